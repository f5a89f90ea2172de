package destroy

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/syntax"
)

// withCopies adds the blocks that are the same lines in other calls of a module, since an edit changes them all.
func (a account) withCopies(blocks []engineio.Block) []engineio.Block {
	written, known := map[*config.Block]bool{}, map[engineio.Block]bool{}
	for _, b := range blocks {
		block, _ := a.scenario.Declaration(b)
		written[block], known[b] = true, true
	}
	all := slices.Clone(blocks)
	for _, n := range a.scenario.Graph.All() {
		b := engineio.Block(n.Address)
		if n.Kind == graph.Resource && !known[b] && written[a.scenario.Tree.Decl(n).Block] {
			all = append(all, b)
		}
	}
	return all
}

// inEach returns an edit that makes one change in the lines of some resources.
func (a account) inEach(blocks []engineio.Block, change func(*edit.Editor, config.Decl)) func(*edit.Editor) bool {
	return func(e *edit.Editor) bool {
		done := map[*config.Block]bool{}
		for _, b := range blocks {
			if d := a.scenario.Tree.Decl(a.scenario.Node(b)); !done[d.Block] && e.May(d) {
				done[d.Block] = true
				change(e, d)
			}
		}
		return true
	}
}

// setting returns the change that gives a lifecycle argument a value.
func setting(name, value string) func(*edit.Editor, config.Decl) {
	return func(e *edit.Editor, d config.Decl) { e.SetLifecycle(d, name, value) }
}

// eventsAfter turns each before_ event of a resource's actions into its after_ event.
func eventsAfter(e *edit.Editor, d config.Decl) {
	for _, trigger := range syntax.InLifecycle(d.Block, "action_trigger") {
		arg := trigger.Body.Attributes["events"]
		if arg == nil {
			continue
		}
		entries, _ := hcl.ExprList(arg.Expr) // anything but a list has no events
		var events []string
		for _, entry := range entries {
			if event := strings.Replace(d.File.Source(entry.Range()), "before_", "after_", 1); !slices.Contains(events, event) {
				events = append(events, event)
			}
		}
		e.Replace(d, arg.Expr.Range(), hcltext.List(events))
	}
}

// singleOutputs returns the edit that puts an object of the outputs which are read in place of each reference to a whole module.
func (a account) singleOutputs(edges []*graph.Edge) func(*edit.Editor) bool {
	return func(e *edit.Editor) bool {
		done := map[*config.Ref]bool{}
		for _, edge := range edges {
			d := a.scenario.Tree.Decl(edge.Dependent)
			for _, why := range edge.Evidence {
				if d.Block == nil {
					return false
				}
				ref := d.RefAt(why.Range)
				if ref == nil {
					return false
				}
				call, outputs := d.Scope.Module.Block(ref.Target), syntax.Reader{Decl: d, Ref: ref}.Outputs()
				if call == nil || call.Repeat() != nil || len(ref.Rest) > 0 || len(outputs) == 0 {
					return false
				}
				items := make([]string, len(outputs))
				for j, output := range outputs {
					items[j] = hcltext.Assign(output, ref.Target+"."+output)
				}
				if !done[ref] {
					done[ref] = true
					e.Replace(d, syntax.TargetRange(ref), strings.TrimSpace(hcltext.Block("", items)))
				}
			}
		}
		return true
	}
}

// drafted gives a checked remedy its edit, where the files can be edited. Its sketch keeps the steps by hand all the same.
func (r remedy) drafted() remedy {
	if e := edit.New(); r.Rehearsed && r.edit != nil && r.edit(e) {
		r.Changes, _ = e.Changes() // with none, the sketch still says what to do
	}
	return r
}
