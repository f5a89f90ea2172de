package unknown

import (
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// advice gives the change that people make for a site.
func (s Site) advice() result.Prose {
	c, kind := s.Causes[0], LossKind(-1)
	if s.Loss != nil {
		kind = s.Loss.Kind
	}
	const moves = "Instances that already exist need `moved` blocks to their new keys, or they are recreated."
	switch late := c.lateRead(); {
	case late != nil:
		return earlierRead(*late)
	case c.Origin.Block == nil:
		return say("Use a value that is fixed before the plan in place of `%s`, such as a variable.", c.value())
	case c.Origin.Kind == config.Call:
		return say("Run tfknot with `--fetch` to follow the value into that module.")
	case s.isOfInstance():
		return say("Write the %s out, or take it from a variable or from an argument that a resource's own block sets.", s.argument())
	case kind == ByTest && s.Decl.Scope.Parent != nil && c.Origin.Scope != s.Decl.Scope:
		return say("Give the module a bool variable that says whether the value is set, have the caller set it, and test that instead.")
	case kind == ByTest:
		return say("Test what decides whether the value exists, such as the variable or condition behind `%s`, instead of the value itself.", c.Origin.Address())
	case kind == ByFilter:
		return say("Filter on something that is known before the apply, such as a key or a flag, or move the condition out of the loop.")
	case kind == ByFunction && slices.Contains([]string{"compact", "distinct", "try"}, s.Loss.function()):
		return say("Drop the `%s`, and leave out what is not wanted with a condition that is known before the apply.", s.Loss.function())
	case s.Arg.Name == "for_each":
		return result.Sentences(say("Use a map whose keys are fixed, or are names that the files set, and keep the unknown values as its values."), say(moves))
	default:
		return say("Take the number from a variable, or from the length of a list that the files spell out.")
	}
}

func earlierRead(late Hop) result.Prose {
	switch d, data := late.Deferral, late.In.Address(); {
	case d.Ref == nil:
		return say("Move the condition of `%s` to a `check` block, or to the resource that uses it.", data)
	case d.In.Kind == config.Call:
		return say("Replace the `depends_on` of `%s` with a reference in the input that needs the wait, "+
			"or read `%s` in the caller and pass its value in.", d.In.Address(), late.In.Name)
	case d.Ref.Kind == graph.DependsOn:
		return say("Drop the `depends_on` of `%s`, unless it looks up what this apply creates. If it does, use that resource's own arguments instead.", data)
	default:
		return say("Use the arguments of `%s` instead of looking it up. If `%s` does not need it to exist, pass the value through a local.", d.Target.Address(), data)
	}
}

// fetched says whose code the site is, if it is not the user's.
func (s Site) fetched() result.Prose {
	if !s.Decl.Scope.Installed {
		return ""
	}
	return say("This code was fetched for `%s`: see first whether that module has an input for this case, since a change inside it needs a fork.",
		syntax.FetchedFor(s.Decl.Scope))
}

// wayThrough gives the command that applies the origins first.
func (r Root) wayThrough(s Site) result.Prose {
	const most = 8
	var targets []string
	var keys result.Prose
	for _, d := range s.awaited() {
		target := Target(d)
		if call := r.Tree.Scope(target); call != nil && s.Decl.Scope.Within(call) { // that would take in the site itself
			target, keys = syntax.KeyedAddress(d, "[KEY]", `["KEY"]`), say("Repeat a `-target` with `KEY` for each instance of the call.")
		}
		if !slices.Contains(targets, "-target="+target) {
			targets = append(targets, "-target="+target)
		}
	}
	if len(targets) == 0 || len(targets) > most || slices.ContainsFunc(s.Causes, func(c Cause) bool { return c.Origin.Block == nil }) {
		return ""
	}
	command := []string{r.Tree.Program(), "apply"}
	return result.Sentences(say("To get through today, run `%s`, then plan again.", shellescape.QuoteCommand(append(command, targets...))), keys)
}

// awaited returns what has to be applied before a plan knows the site.
func (s Site) awaited() []config.Decl {
	awaited := s.Origins()
	for _, c := range s.Causes {
		if late := c.lateRead(); late != nil {
			for _, d := range trace.Deferrals(late.In) {
				if d.Target.Kind == graph.Resource || (d.Target.Kind == config.Call && d.Ref.Attribute() == "") {
					awaited = append(awaited, d.Target)
				}
			}
		}
	}
	return awaited
}
