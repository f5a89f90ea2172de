package units

import (
	"context"
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// MostFixes is how many ways out of one loop are worth offering.
const MostFixes = 3

// Proposals yields the ways out of the cycle, best first. Each is an edit, which may lack Changes, with its advice.
func (a *Account) Proposals(ctx context.Context) iter.Seq[proposal.Fix] {
	return func(yield func(proposal.Fix) bool) {
		first := a.Cut.Loops[0]
		whole := a.edit(ctx, a.cutWaits(), first)
		for _, loop := range a.Cut.Loops[:min(len(a.Cut.Loops), MostFixes)] {
			whole.Otherwise = append(whole.Otherwise, a.advise(a.waits[loop[0]], loop))
		}
		// Where the first loop's cause is plain, cutting another of its steps would be a worse answer and no more.
		waits := a.ranked(first)
		if !yield(whole) || waits[0].cause > unused {
			return
		}
		for _, w := range waits[1:] {
			if w.cause == needed {
				return
			}
			alone := a.edit(ctx, []*wait{w}, first)
			if w.cause < waits[0].cause && (w.cause != divided || w.leavesSome()) {
				alone.Otherwise = []proposal.Fix{a.advise(w, first)}
			}
			if !yield(alone) {
				return
			}
		}
	}
}

// cutWaits returns the waits that the cut takes out, the first loop's first.
func (a *Account) cutWaits() []*wait {
	waits := []*wait{a.waits[a.Cut.Loops[0][0]]}
	for _, edge := range a.Set.Edges {
		w := a.waits[edge]
		if w != waits[0] && !slices.ContainsFunc(w.links, func(l *link) bool { return !slices.Contains(a.Cut.References, l.at) }) {
			waits = append(waits, w)
		}
	}
	return waits
}

// draft is an edit in the making.
type draft struct {
	*edit.Editor
	done map[hclsyntax.Node]bool
	// entries are those that go from each list or object, by their places in it.
	entries map[hclsyntax.Expression]*leaving
}

type leaving struct {
	in    *document
	block *hclsyntax.Block
	all   []hcl.Range
	gone  map[int]bool
}

// edit returns one fix that takes out some waits. It has no Changes if that cannot be written.
func (a *Account) edit(ctx context.Context, waits []*wait, loop []*graph.Edge) proposal.Fix {
	if !a.Set.Certain || ctx.Err() != nil {
		return proposal.Fix{}
	}
	d := &draft{Editor: edit.New(), done: map[hclsyntax.Node]bool{}, entries: map[hclsyntax.Expression]*leaving{}}
	var told []proposal.Fix
	for _, w := range waits {
		if !a.write(d, w) {
			return proposal.Fix{}
		}
		if fix := a.words(w, loop); !slices.ContainsFunc(told, func(other proposal.Fix) bool { return other.Title == fix.Title }) {
			told = append(told, fix)
		}
	}
	d.finish()
	fix := told[0]
	for _, more := range told[1:min(len(told), MostFixes)] {
		fix.Detail, fix.Effects = result.Sentences(fix.Detail, say("Also %s.", more.Title)), result.Sentences(fix.Effects, more.Effects)
	}
	if len(told) > 1 {
		fix.Title = say("%s, and %s", fix.Title, result.Plural(len(told)-1, "more", "more"))
	}
	if slices.ContainsFunc(waits, func(w *wait) bool { return w.cause != shared && w.cause != revived }) {
		fix.Risk, fix.Effects = fix.Effects, "" // an order goes that somebody may have meant
	}
	fix.Changes, _ = d.Changes()
	return fix
}

// words are those of an edit that takes out a wait.
func (a *Account) words(w *wait, loop []*graph.Edge) proposal.Fix {
	fix := a.advise(w, loop)
	if fix.Sketch = ""; w.cause == shared {
		_, to, file := a.names(w)
		caught := result.Names(a.labels(a.caughtBy(w.links[0])), mostNames)
		fix.Title, fix.Detail = say("disable the dependency on `%s` for %s", to, caught), say("Every other unit that includes `%s` keeps it.", file)
		fix.Effects = say("In %s, no resource or output uses that dependency's outputs.", caught)
		if len(w.flows) > 0 {
			fix.Effects = result.Sentences(fix.Effects, say("What reads it there now gets the `mock_outputs`, also on apply."))
		}
	}
	return fix
}

// write adds the changes that take out a wait, and reports whether there are any that would do.
func (a *Account) write(d *draft, w *wait) bool {
	l := w.links[0]
	own := w.from.unit.own
	switch w.cause {
	case overridden:
		d.set(own.document, l.include().block, "merge_strategy", func(string) string { return hcltext.Quote(string(deep)) })
	case revived:
		d.AddAfter(declaration(own.document, l.include().block), disabling(l))
	case shared:
		d.set(l.in.document, l.block, "enabled", func(old string) string {
			if old == "" {
				return a.guard(l)
			}
			return syntax.Operand(argument(l.block, "enabled"), old) + " && " + a.guard(l)
		})
		return l.kind == graph.Dependency && mocked(l, w.flows)
	case itself, unused, ordering:
		for _, l := range w.links {
			if l.include() != nil || w.from.sharesLine(l) || !d.remove(l) {
				return false
			}
		}
		for _, f := range w.flows {
			if f.input == nil || f.label == "" || f.in != own.document {
				return false
			}
			d.leave(f.in, f.input.within, f.input.object, f.input.index)
		}
		return w.undeclared()
	case needed, divided, constant:
		return false
	}
	return true
}

// mocked reports whether a block's mock_outputs have all that is read of it. Terragrunt fails on any other where it is disabled.
func mocked(l *link, flows []flow) bool {
	mocks := argument(l.block, "mock_outputs")
	return !slices.ContainsFunc(flows, func(f flow) bool { return f.output == "" || !leadsInto(mocks, f.steps) })
}

// leadsInto reports whether some steps surely lead to a part of an expression.
func leadsInto(expr hclsyntax.Expression, steps hcl.Traversal) bool {
	if expr == nil || len(steps) == 0 {
		return expr != nil
	}
	if object, written := expr.(*hclsyntax.ObjectConsExpr); written {
		key, _ := syntax.KeyOf(steps[0])
		return leadsInto(syntax.Item(object, key), steps[1:])
	}
	part, diags := steps.TraverseRel(eval.Constant(expr))
	return !diags.HasErrors() && part.IsKnown()
}

// declaration presents a block of Terragrunt's to the editor. A copy that a stack has made counts as somebody else's code.
func declaration(in *document, block *hclsyntax.Block) config.Decl {
	return config.Decl{Scope: &config.Scope{Installed: isGenerated(in.Path)}, Block: &config.Block{File: in.File, Syntax: block, Body: block.Body}}
}

// set gives an argument of a block a new value, which is made from the source of the old one, if any.
func (d *draft) set(in *document, block *hclsyntax.Block, name string, value func(old string) string) {
	if d.done[block] {
		return
	}
	d.done[block] = true
	if old := argument(block, name); old != nil {
		d.Replace(declaration(in, block), old.Range(), value(in.Source(old.Range())))
	} else {
		d.AddLast(declaration(in, block), block, hcltext.Assign(name, value("")))
	}
}

// remove takes out the block or list entry of a link, and reports whether it is written so that it can be.
func (d *draft) remove(l *link) bool {
	if l.kind == graph.Dependency {
		d.RemoveDecls(declaration(l.in.document, l.block))
		return true
	}
	list, written := argument(l.block, "paths").(*hclsyntax.TupleConsExpr)
	if written {
		d.leave(l.in.document, l.block, list, slices.Index(list.Exprs, l.expr))
	}
	return written
}

func (d *draft) leave(in *document, block *hclsyntax.Block, collection hclsyntax.Expression, index int) {
	if d.entries[collection] == nil {
		entries := &leaving{in: in, block: block, gone: map[int]bool{}}
		switch collection := collection.(type) {
		case *hclsyntax.TupleConsExpr:
			for _, entry := range collection.Exprs {
				entries.all = append(entries.all, entry.Range())
			}
		case *hclsyntax.ObjectConsExpr:
			for _, entry := range collection.Items {
				entries.all = append(entries.all, syntax.ItemRange(entry))
			}
		}
		d.entries[collection] = entries
	}
	d.entries[collection].gone[index] = true
}

// finish takes out the entries, and with the last of its paths a whole dependencies block.
func (d *draft) finish() {
	for _, entries := range d.entries {
		if decl := declaration(entries.in, entries.block); len(entries.gone) == len(entries.all) && entries.block.Type == "dependencies" {
			d.RemoveDecls(decl)
		} else {
			d.RemoveEntries(decl, entries.all, func(i int) bool { return entries.gone[i] })
		}
	}
}
