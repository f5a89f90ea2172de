package verify

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// checkVersions proves that required_version allows each new kind of block.
func (j *judge) checkVersions() {
	var constraints []string
	for _, m := range j.Tree.Modules() {
		constraints = append(constraints, m.RequiredVersions...)
	}
	for _, d := range j.edited {
		if what, since := feature(d); since != "" && counterpart(j.root.Tree, d).Block == nil && !allows(constraints, since) {
			j.add(Harm, say("%s needs version %s, which `required_version` does not allow.", what, since))
		}
	}
}

// feature returns what is recent about a block, and the first version that has it.
func feature(d config.Decl) (what result.Prose, since string) {
	switch {
	case d.Kind == config.Import && d.Repeat() != nil:
		return say("An `import` block with `for_each`"), "1.7.0"
	case d.Kind == config.Import && len(d.Refs) > 0:
		return say("An `import` block whose id is an expression"), "1.6.0"
	case d.Kind == config.Import:
		return say("An `import` block"), "1.5.0"
	case d.Type == "terraform_data":
		return say("`terraform_data`"), "1.4.0"
	case d.Kind == config.Moved:
		return say("A `moved` block"), "1.1.0"
	default:
		return "", ""
	}
}

// checkProviderVersion proves that the provider has the standalone resource of a part.
// A root that says nothing of versions gets the newest.
func (j *judge) checkProviderVersion(p *part) {
	switch constraints := providerVersions(p.parent); {
	case !allows(constraints, p.Since):
		j.add(Harm, say("The move to `%s` needs version %s of the provider, which this root does not allow.", p.Standalone, p.Since))
	case len(constraints) > 0 && allowsEarlier(constraints, p.Since):
		j.add(Step, say("The move to `%s` needs version %s of the provider, and this root allows earlier ones. Raise the version constraint.",
			p.Standalone, p.Since))
	}
}

// providerVersions returns what a root asks of the provider of a block. The lock file settles that.
func providerVersions(d config.Decl) []string {
	tree, source := d.Scope.Tree, d.Scope.Module.Source(d.Provider.Name)
	if locked := tree.Locked(source); locked != "" {
		return []string{locked}
	}
	var constraints []string
	for _, m := range tree.Modules() {
		for _, required := range m.Requirements {
			if required.Source == source && required.Version != "" {
				constraints = append(constraints, required.Version)
			}
		}
	}
	return constraints
}

// ProviderHas reports whether the provider of a block is of a version or a later one, wherever a module is used.
// Another root may call that, so for a called module only its own requirement counts.
func ProviderHas(d config.Decl, in *config.Scope, since string) bool {
	if in.Parent == nil {
		return !allowsEarlier(providerVersions(d), since)
	}
	own := in.Module.Requirements[in.Module.LocalName(d.Scope.Module.Source(d.Provider.Name))]
	return !allowsEarlier([]string{own.Version}, since)
}

// allows reports whether some version from one on meets all constraints.
func allows(constraints []string, since string) bool {
	return since == "" || admits(constraints, since, (*version.Version).GreaterThanOrEqual)
}

// allowsEarlier reports whether some version before one meets all constraints.
func allowsEarlier(constraints []string, since string) bool {
	return since != "" && admits(constraints, since, (*version.Version).LessThan)
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// admits reports whether some version on one side of a limit meets all constraints.
// If any does, then one at a bound does, or just past it.
func admits(constraints []string, limit string, isOnSide func(v, limit *version.Version) bool) bool {
	all := strings.Join(constraints, ",")
	wanted, err := version.NewConstraint(all)
	if err != nil {
		return true
	}
	first := version.Must(version.NewVersion(limit))
	for _, bound := range append(versionNumber.FindAllString(all, -1), limit, "0") {
		v, err := version.NewVersion(bound)
		if err != nil {
			continue
		}
		at := v.Segments()
		next := version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", at[0], at[1], at[2]+1)))
		if (isOnSide(v, first) && wanted.Check(v)) || (isOnSide(next, first) && wanted.Check(next)) {
			return true
		}
	}
	return false
}
