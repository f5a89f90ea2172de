package check

import (
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// addGoneModules reports each call that was read at the base commit and now names no folder. By itself that is only
// a gap, since a script may supply the folder. Here it is the change that took the code away.
func (r *root) addGoneModules(earlier *root) {
	const rule = "module-gone"
	if r.tree == nil || earlier.tree == nil {
		return
	}
	for _, s := range r.tree.Scopes {
		was := earlier.tree.Scope(s.Path)
		if s.Unread != config.Absent || was == nil || was.Module == nil || was.Unread != "" || (s.Call != nil && s.Call.Ignores(rule)) {
			continue
		}
		f := &result.Finding{
			ID: result.FindingID(rule, callName(s)), Rule: rule, RuleTitle: "A change leaves a source without its folder",
			Topic: result.OfDependencies, Severity: result.Error, Address: callName(s),
			Title:   result.Say("The folder of `%s` is not there, and its code was at the base commit", callName(s)),
			Message: result.Say("`init` fails unless something puts the folder there first."),
			Advice:  result.Say("Correct the `source` or restore the folder. If a script now supplies it, run that before tfknot."),
		}
		if s.Call != nil {
			f.Range = r.result.Sources.Locate(&s.Call.Range)
		}
		r.result.Findings = append(r.result.Findings, f)
	}
}
