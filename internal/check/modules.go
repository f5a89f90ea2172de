package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/modules"
	"github.com/tfknot/tfknot/internal/result"
)

// listModules says where the code of each call was found.
func (r *reading) listModules() {
	for _, s := range r.tree.Scopes[1:] {
		r.root.Modules = append(r.root.Modules, result.Module{
			Address: s.Path, Source: modules.Mask(s.Source), Version: s.Version, Origin: string(s.Origin()),
		})
	}
}

// noteUnread lists the calls that were not read, and says what to do about each kind.
func (r *reading) noteUnread() {
	calls := map[config.Reason][]string{}
	for _, s := range r.tree.Scopes {
		if s.Unread != "" {
			name := callName(s)
			r.root.Unread = append(r.root.Unread, name)
			calls[s.Unread] = append(calls[s.Unread], name)
		}
	}
	for _, m := range r.tree.Modules() {
		for _, link := range m.Withheld {
			name := r.root.Sources.Relative(link)
			r.root.Unread = append(r.root.Unread, name)
			calls[config.Withheld] = append(calls[config.Withheld], name)
		}
		for _, skip := range m.Skipped {
			calls[skip.Reason] = append(calls[skip.Reason], r.placeName(skip.At))
		}
	}
	for _, lack := range r.tree.Lacks() {
		calls[lacking] = append(calls[lacking], lack.Names()...)
	}
	if r.tree.Unit != nil {
		r.root.Unread = append(r.root.Unread, r.tree.Unit.Unread...)
	}
	slices.Sort(r.root.Unread)
	r.diagnose(append(notFetched(r.tree), outages(r.tree)...))
	install := result.Say("`%s get` installs it.", r.tree.Engine)
	if r.tree.Root.Unread != "" {
		install = "Only Terragrunt can get that source."
	}
	fetch := result.Say("`--fetch` downloads modules, and needs no init or cloud credentials.")
	for _, kind := range []struct {
		reason config.Reason
		remedy result.Prose
	}{
		{config.NotInstalled, fetch},
		{config.Outdated, fetch},
		{config.NotFetched, result.Say("A warning gives the cause.")},
		{config.EngineOnly, result.Sentences(install, "tfknot cannot fetch from buckets, Mercurial or OCI, nor Git submodules or links to folders.")},
		{config.Empty, result.Say("Its folder holds no configuration file. If that is a Git submodule, run `git submodule update --init`.")},
		{config.Absent, result.Say("If a script, `init` or a Git submodule supplies it, run that first. Otherwise correct the `source`.")},
		{config.DeadLink, result.Say("If a script or a Git submodule supplies it, run that first.")},
		{config.NotUnderstood, result.Say("If your engine accepts it, it is newer than this tfknot, and a cycle through it may be missed.")},
		{lacking, result.Say("If a script copies or renders files into the folder, run that first.")},
		{config.UnknownSource, result.Sentences(result.Say("Give its variables a value with `--var` or `--var-file`."), r.withheldVariables())},
		{config.Withheld, grant("--allow-path")},
	} {
		r.root.AddGap(result.Gap{Reason: result.Prose(kind.reason), Remedy: kind.remedy, Names: calls[kind.reason], Fetchable: fetchable(kind.reason)})
	}
}

// fetchable reports whether fetching, or fetching again, could give a module that is unread for a reason.
func fetchable(reason config.Reason) bool {
	return reason == config.NotInstalled || reason == config.Outdated || reason == config.NotFetched
}

const lacking config.Reason = "declared in files that are not there"

// placeName names a line, or a whole file.
func (r *reading) placeName(at hcl.Range) string {
	if at.Start.Line == 0 {
		return r.root.Sources.Relative(at.Filename)
	}
	return fmt.Sprint(r.root.Sources.Locate(new(config.Place(at))))
}

// callName also names the source of a Terragrunt unit.
func callName(s *config.Scope) string { return cmp.Or(s.Path, "terraform.source") }

// notFetched gives one warning for all the calls of a source that failed alike, at the first of them.
func notFetched(tree *config.Tree) hcl.Diagnostics {
	var diags hcl.Diagnostics
	calls := map[string][]string{}
	for _, s := range tree.Scopes {
		if s.Failure == nil {
			continue
		}
		detail := fmt.Sprintf("%s: %s.", modules.Mask(s.Source), strings.TrimSuffix(s.Failure.Error(), "."))
		if calls[detail] = append(calls[detail], callName(s)); len(calls[detail]) == 1 {
			diags = append(diags, config.OfKind("not fetched", config.Warning(sourceRange(s), "", detail)))
		}
	}
	for _, d := range diags {
		d.Summary = "Cannot fetch " + result.Names(calls[d.Detail], 2).Plain()
	}
	return diags
}

// outages gives one warning for each failure of a registry that the cache made up for.
func outages(tree *config.Tree) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, s := range tree.Scopes {
		if s.Package == nil || s.Package.Outage == nil {
			continue
		}
		detail := s.Package.Outage.Error() + ". A newer version may fit."
		if !slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Detail == detail }) {
			diags = append(diags, config.Warning(sourceRange(s), "The registry is down, so the versions that it last listed are used", detail))
		}
	}
	return diags
}

// sourceRange returns the place of a call's source. That of a unit has none.
func sourceRange(s *config.Scope) hcl.Range {
	if s.Call == nil {
		return hcl.Range{}
	}
	return s.Call.Arg("source").Expr.Range()
}

// noteFetched says whose code it is, when a loop shows lines from the cache.
func (r *reading) noteFetched() {
	var names []string
	for _, cycle := range r.root.Cycles {
		for _, step := range cycle.Loop {
			if name := r.root.Sources.Package(step.Range); name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) > 0 {
		r.root.Notes = append(r.root.Notes, result.Say("The lines in %s are fetched code, and not yours to edit.", result.Names(names, 3)))
	}
}
