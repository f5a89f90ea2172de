package verify

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// A setting that a call or a local fixes is a constant in a term. Writing that constant out changes no value today,
// but the setting no longer has its effect. So switches are looked for in the text.

// checkSwitches proves that the edit leaves as many conditionals as it found, and no count that reads nothing.
func (j *judge) checkSwitches() {
	balance := 0
	for _, d := range j.edited {
		balance += len(switchesIn(d))
	}
	earlier := j.earlier()
	for _, d := range earlier {
		balance -= len(switchesIn(d))
	}
	for _, d := range earlier {
		now := counterpart(j.Tree, d)
		if now.Block == nil {
			continue
		}
		isFolded := balance < 0 && len(switchesIn(now)) < len(switchesIn(d)) && j.hasFixedSwitch(d)
		if isFolded || (readsName(d.Repeat()) && now.Repeat() != nil && !readsName(now.Repeat())) {
			j.add(Unproved, say("A condition in `%s` is replaced by its current result, so changing its "+
				"inputs later has no effect there.", d.Address()))
		}
	}
	if j.Weight() == Proved {
		j.checkFollowing(earlier)
	}
}

// checkFollowing proves that an edited setting still follows the constants of its own module: one that picks a branch or
// a key, overrides a default, or says which instances exist, also by way of other names.
func (j *judge) checkFollowing(earlier []config.Decl) {
	for _, d := range earlier {
		now := counterpart(j.Tree, d)
		if now.Block == nil {
			continue
		}
		isOpen := func(name config.Decl) bool {
			return (name.Scope.Path == d.Scope.Path || j.isFixedBy(d.Scope, name)) && j.isKnob(name)
		}
		before, after := trace.NewOpen(j.root.Tree, isOpen), trace.NewOpen(j.Tree, isOpen)
		for _, setting := range j.keptSettings(d, now) {
			pair(before.Cases(d), after.Cases(now), func(was, is trace.Case) {
				if name := droppedName(field(was.Settings(), setting), field(is.Settings(), setting), was.Facts); name != "" {
					j.add(Unproved, say("`%s` no longer follows `%s`, so changing that later has no effect there.",
						d.Address(), name))
				}
			})
		}
	}
}

// isKnob reports whether a block is a variable, or a local that reads no name, which the edit leaves as it is.
func (j *judge) isKnob(d config.Decl) bool {
	was, now := counterpart(j.root.Tree, d), counterpart(j.Tree, d)
	switch {
	case was.Block == nil || now.Block == nil:
		return false
	case d.Kind == graph.Local:
		return len(d.Refs) == 0 && written(was, d.Label) == written(now, d.Label)
	default:
		return written(was, "type") == written(now, "type") && written(was, "default") == written(now, "default")
	}
}

// isFixedBy reports whether a block is a variable for which a call in a module has the same literal before and after.
func (j *judge) isFixedBy(caller *config.Scope, d config.Decl) bool {
	if d.Kind != graph.Variable || d.Scope.Parent == nil || d.Scope.Parent.Path != caller.Path {
		return false
	}
	call := d.Scope.CallDecl()
	was, now := counterpart(j.root.Tree, call), counterpart(j.Tree, call)
	return was.Block != nil && now.Block != nil && was.Arg(d.Label) != nil && !readsName(was.Arg(d.Label)) &&
		written(was, d.Label) == written(now, d.Label)
}

// keptSettings returns the settings of a block that have the values which they had, as the files stand.
func (j *judge) keptSettings(d, now config.Decl) []string {
	kept := map[string]bool{}
	pair(j.before.Cases(d), j.after.Cases(now), func(was, is trace.Case) {
		before, after := was.Settings().Term(), is.Settings().Term()
		for i, setting := range before.Keys {
			text, other := written(d, setting), after.Field(setting)
			if other != nil && (text == "" || text != written(now, setting)) {
				kept[setting] = kept[setting] || len(trace.Compare(before.Args[i], other, was.Facts, true).Differences) == 0
			}
		}
	})
	return slices.DeleteFunc(slices.Sorted(maps.Keys(kept)), func(setting string) bool { return !kept[setting] })
}

// droppedName returns an open name that only the earlier of two values follows, if they can differ.
func droppedName(before, after *trace.Value, facts trace.Facts) string {
	if before == nil || after == nil {
		return ""
	}
	followed := trace.OpenNames(after)
	dropped := slices.DeleteFunc(trace.OpenNames(before), func(name string) bool { return slices.Contains(followed, name) })
	if len(dropped) == 0 || len(trace.Compare(before, after, facts, true).Differences) == 0 {
		return ""
	}
	return dropped[0]
}

func readsName(arg *hclsyntax.Attribute) bool { return arg != nil && len(arg.Expr.Variables()) > 0 }

// switchesIn returns the conditionals in a block whose conditions read a name.
func switchesIn(d config.Decl) []*hclsyntax.ConditionalExpr {
	return slices.DeleteFunc(syntax.Nodes[*hclsyntax.ConditionalExpr](d.Body), func(x *hclsyntax.ConditionalExpr) bool {
		return len(x.Condition.Variables()) == 0
	})
}

// hasFixedSwitch reports whether a block has a condition whose outcome is known. Any other is a part of the terms.
func (j *judge) hasFixedSwitch(d config.Decl) bool {
	for _, c := range j.before.Cases(d) {
		for _, x := range switchesIn(d) {
			if _, known := c.Value(x.Condition).Term().Text(); known {
				return true
			}
		}
	}
	return false
}
