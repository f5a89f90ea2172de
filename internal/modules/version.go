package modules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// constraint is a call's version argument. The zero value admits every release.
type constraint struct {
	text  string
	parts version.Constraints
}

func parseConstraint(text string) (constraint, error) {
	if strings.TrimSpace(text) == "" {
		return constraint{}, nil
	}
	parts, err := version.NewConstraint(text)
	if err != nil {
		return constraint{}, fmt.Errorf("%q is not a version constraint", text)
	}
	return constraint{text, parts}, nil
}

// exact reports whether the constraint names one version.
func (c constraint) exact() bool {
	return slices.ContainsFunc(c.parts, func(part *version.Constraint) bool { return !strings.ContainsAny(part.String(), "<>~!") })
}

// choose returns the highest version that fits, as the list spells it, or nothing. A prerelease must be named exactly.
func (c constraint) choose(listed []string) string {
	var best *version.Version
	for _, text := range listed {
		v, err := version.NewVersion(text)
		if err == nil && (v.Prerelease() == "" || c.exact()) && (best == nil || v.GreaterThan(best)) && c.parts.Check(v) {
			best = v
		}
	}
	if best == nil {
		return ""
	}
	return best.Original()
}

// plainVersion returns a listed version as the engines spell it, which is without a v.
func plainVersion(listed string) string {
	if v, err := version.NewVersion(listed); err == nil {
		return v.String()
	}
	return listed
}

// missing says what a list lacks that has nothing to choose.
func (c constraint) missing(listed []string) string {
	if newest := (constraint{}).choose(listed); newest != "" {
		return fmt.Sprintf("no version that fits %q; its newest is %s", c.text, newest)
	}
	return "no released version"
}
