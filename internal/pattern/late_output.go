package pattern

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// lateOutput: a module holds an output back until an attachment is in place, and the attachment needs that output.
var lateOutput = pattern{
	id: "late-output", rank: narrowsWait, match: view.lateOutput,
	moves: []proposal.Move{proposal.Forward, proposal.Loosen},
}

func (l view) lateOutput() *match {
	k := l.At(0)
	if k.Dependent.Kind != graph.Output || k.Dependency.Kind != graph.Resource || (k.Kind != graph.Reference && k.Kind != graph.DependsOn) {
		return nil
	}
	parent := l.attachedTo(k)
	if parent == nil {
		return nil
	}
	how := say("is read from")
	if k.Kind == graph.DependsOn {
		how = say("has a `depends_on` for")
	}
	return &match{
		title: say("`%s` waits for `%s`, which needs that output", k.FromName(), k.To.Name),
		explanation: say("The output `%s` of `%s` %s `%s`, so it is not ready until that is in place. But `%s` needs something that is made from the output%s. "+
			"The value itself exists earlier, on `%s`.",
			k.From.Label, k.From.Scope.Path, how, k.To.Name, k.To.Name, l.WayBack(), parent.Name),
		advise: func() []proposal.Fix {
			return []proposal.Fix{{
				Title:    say("create `%s` outside the module", k.To.Name),
				Detail:   say("Declare it beside the call of `%s`, where it can come after everything that it names. Or take the output from `%s`, if that has the same value.", k.From.Scope.Path, parent.Name),
				Effects:  say("It needs a `moved` block, or it is destroyed and made again."),
				Fallback: true,
			}}
		},
	}
}

// attachedTo returns the resource off the loop that the link's dependency is attached to, if that has the value which the link reads.
func (l view) attachedTo(k loop.Link) *config.Block {
	var repeated trace.Read
	if source, found := k.Source(l.tracer); found {
		repeated, _ = trace.ReadOf(source.Value)
	}
	for _, ref := range k.To.Refs {
		b := k.To.Scope.Module.Block(ref.Target)
		if b == nil || b.Kind != graph.Resource || len(ref.Within) > 0 || ref.Kind != graph.Reference || !syntax.IsWhole(ref) || l.Caught(k.Dependency, ref) {
			continue
		}
		extends := strings.HasPrefix(k.To.Type, b.Type+"_")
		readsParent := slices.ContainsFunc(k.From.Refs, func(r *config.Ref) bool { return r.Target == b.Name })
		if (extends || catalog.IsGate(k.To.Type) || len(catalog.FormsAs(k.To.Type)) > 0) &&
			((repeated.Object != nil && repeated.Object.Decl.Block == b) || (k.Kind == graph.DependsOn && readsParent) || (k.Kind == graph.Reference && k.Attribute() == "id" && extends)) {
			return b
		}
	}
	return nil
}
