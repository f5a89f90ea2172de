package units

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// rule is one kind of finding about what a root reads of others. All are warnings.
type rule struct {
	id, title string
	find      func(*Estate, *member) []finding
}

var rules = []rule{
	{"missing-output", "A root reads an output that the other does not declare", (*Estate).missingOutputs},
	{"own-state", "A root reads its own state", (*Estate).ownStates},
	{"unordered-state", "A unit reads another's state without depending on it", (*Estate).unorderedStates},
}

// finding is what a rule has to say about one read.
type finding struct {
	// on is the block that an ignore comment stands on.
	on                     *config.Block
	address                string
	at                     *graph.Range
	title, message, advice result.Prose
	sketch                 string
	// likely is true if the read is only assumed to name that root.
	likely bool
}

// Findings returns what is wrong in how one root reads others, with ranges as that root's sources give them.
func (e *Estate) Findings(root string, sources *result.Sources) (all []*result.Finding) {
	n := e.Graph.Lookup(root)
	if n == nil {
		return nil
	}
	for _, r := range rules {
		for _, f := range r.find(e, e.member(n)) {
			id := result.FindingID(r.id, f.address)
			if f.on.Ignores(r.id) || slices.ContainsFunc(all, func(told *result.Finding) bool { return told.ID == id }) {
				continue
			}
			all = append(all, &result.Finding{
				ID: id, Rule: r.id, RuleTitle: r.title, Topic: result.OfDependencies, Severity: result.Warning, Likely: f.likely,
				Address: f.address, Range: sources.Locate(f.at), Title: f.title, Message: f.message, Advice: f.advice, Sketch: f.sketch,
			})
		}
	}
	return all
}

func (e *Estate) missingOutputs(m *member) (found []finding) {
	for _, l := range m.links {
		other := e.byDir[l.to]
		// A missing output speaks against an assumed match as much as against the read.
		if other == nil || l.shadowed || l.alone || len(l.assumed) > 0 || !other.isReadWhole() {
			continue
		}
		for _, u := range m.uses(l) {
			if u.output == "" || u.guarded || other.Tree.Root.Module.Block("output."+u.output) != nil || m.standsIn(l, u.output) {
				continue
			}
			f := finding{
				on: l.head(), address: l.address() + ".outputs." + u.output, at: u.at,
				title: result.Say("`%s` declares no output `%s`", other.Name, u.output),
				message: result.Say("`%s` reads it through `%s`. Its plan fails as soon as `%s` has been applied as it is now.",
					m.Name, l.address(), other.Name),
				advice: result.Say("Declare that output in `%s`, or read another. The outputs of its modules do not count.", other.Name),
			}
			if nearest := other.Tree.Root.Module.Nearest("output." + u.output); nearest != "" {
				f.advice = result.Sentences(result.Say("Did you mean `%s`?", syntax.LastName(nearest)), f.advice)
			}
			found = append(found, f)
		}
	}
	return found
}

// isReadWhole reports whether a root has code, and no output of it can hide in what was not read.
func (m *member) isReadWhole() bool {
	if m.Template || !isWhole(m.Tree) {
		return false
	}
	code := m.Tree.Root.Module
	return !code.Broken() && slices.ContainsFunc(code.Blocks, func(b *config.Block) bool {
		return b.Kind == graph.Resource || b.Kind == config.Call || b.Kind == graph.Output
	})
}

// standsIn reports whether a link may give a value of its own for an output that the other root lacks.
func (m *member) standsIn(l *link, output string) bool {
	if l.kind == graph.RemoteState {
		defaults := l.reader.Arg("defaults")
		return defaults != nil && mayHave(defaults.Expr, output)
	}
	skips, merges, mocks := false, false, false
	for _, block := range m.unit.blocksOf(l) {
		if expr := argument(block, "skip_outputs"); expr != nil {
			written, _ := expr.(*hclsyntax.LiteralValueExpr)
			skips = skips || written == nil || written.Val == cty.True
		}
		merges = merges || argument(block, "mock_outputs_merge_strategy_with_state") != nil || argument(block, "mock_outputs_merge_with_state") != nil
		if expr := argument(block, "mock_outputs"); expr != nil {
			mocks = mocks || mayHave(expr, output)
		}
	}
	return l.disabled || l.possible || skips || (merges && mocks)
}

// blocksOf returns the block of a dependency, and those of its name that a deep merge joins with it.
func (u *Unit) blocksOf(l *link) []*hclsyntax.Block {
	blocks := []*hclsyntax.Block{l.block}
	for _, in := range u.own.includes {
		if in.scope == nil || in.strategy != deep || l.in == u.own.auto {
			continue
		}
		if block := in.scope.block("dependency", label(l.block)); block != nil {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// mayHave reports whether an object has a key, or is not written out.
func mayHave(object hclsyntax.Expression, key string) bool {
	written, isWritten := object.(*hclsyntax.ObjectConsExpr)
	return !isWritten || syntax.Item(written, key) != nil
}

func (e *Estate) ownStates(m *member) (found []finding) {
	for _, data := range m.ownReads {
		found = append(found, finding{
			on: data.Block, address: data.Address(), at: &data.Range,
			title: result.Say("`%s` reads this root's own state", data.Address()),
			message: "A first plan fails, since there is no state to read yet. Later plans get the outputs of the last apply, " +
				"so a change takes two applies to arrive.",
			advice: "Refer to the resource or local that the output is made from. If another root was meant, correct the state's name.",
		})
	}
	return found
}

func (e *Estate) unorderedStates(m *member) (found []finding) {
	if m.unit == nil {
		return nil
	}
	for _, l := range m.links {
		other := e.byDir[l.to]
		if l.kind != graph.RemoteState || other == nil || other.unit == nil || e.mayRunAfter(m, other) || e.mayRunAfter(other, m) {
			continue // the opposite order makes a possible cycle, which is told as one
		}
		found = append(found, finding{
			on: l.reader.Block, address: l.address(), at: l.at, likely: len(l.assumed) > 0,
			title: result.Say("`%s` reads the state of `%s`, but Terragrunt does not know that order", m.Name, other.Name),
			message: result.Say("`terragrunt run --all` may run both at once. `%s` then finds no state on a first apply, and old outputs on later ones.",
				l.address()),
			advice: result.Say("Add the unit to `dependencies` in `%s`.", unitFile),
			sketch: hcltext.Format(hcltext.Block("dependencies", []string{
				hcltext.Assign("paths", hcltext.List([]string{hcltext.Quote(relative(m.Dir, other.Dir))})),
			})),
		})
	}
	return found
}

// mayRunAfter reports whether Terragrunt runs one unit after another, or may by a dependency that is not known.
func (e *Estate) mayRunAfter(later, earlier *member) bool {
	declared := knot.Upstream(func(edge *graph.Edge) bool {
		return slices.ContainsFunc(edge.Evidence, func(why graph.Evidence) bool { return why.Kind != graph.RemoteState })
	})
	for n := range declared.From(later.node) {
		if m := e.member(n); m == earlier || (m.unit != nil && m.unit.unsure) {
			return true
		}
	}
	return false
}

// address names the block that makes a link.
func (l *link) address() string {
	if l.kind == graph.RemoteState {
		return l.reader.Address()
	}
	return named(string(l.kind), l.block)
}

// head returns the block that makes a link, as far as an ignore comment needs it.
func (l *link) head() *config.Block {
	if l.kind == graph.RemoteState {
		return l.reader.Block
	}
	return &config.Block{File: l.in.File, Range: config.Place(l.block.TypeRange)}
}
