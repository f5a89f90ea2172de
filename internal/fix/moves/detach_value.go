package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// argumentParts takes a setting that is an argument out of the parent.
func (d *detachment) argumentParts(form *catalog.Form) ([]part, bool) {
	ref, f := d.site.At(0).Ref, d.parent.File
	arg, within := ref.Arg, ref.Within
	if len(within) != strings.Count(form.Inline, ".") || (len(within) > 0 && within[0].Type == "dynamic") {
		return nil, false
	}
	whole := part{lines: []string{edit.Commented(f, arg.SrcRange, hcltext.Assign(form.Into, f.Source(arg.Expr.Range())))}, refs: syntax.RefsIn(d.parent.Block, arg.SrcRange)}
	switch {
	case form.Shape == catalog.Keys:
		early, late := d.site.withoutLate(d.parent, arg.Expr, 0)
		if whole.lines = []string{hcltext.Assign(form.Into, late)}; early != "" {
			d.editor.Replace(d.parent, arg.Expr.Range(), early)
		} else {
			d.editor.Remove(d.parent, arg.SrcRange)
		}
		return []part{whole}, late != ""
	case form.Shape == catalog.Elements && len(within) > 0 && len(within[0].Body.Attributes)+len(within[0].Body.Blocks) == 1:
		d.editor.Replace(d.parent, arg.Expr.Range(), "[]") // the provider refuses an empty block
	default:
		d.editor.Remove(d.parent, arg.SrcRange)
	}
	for _, name := range form.Along {
		if along := d.parent.Arg(name); along != nil {
			d.editor.Remove(d.parent, along.SrcRange)
			whole.lines = append(whole.lines, edit.Copied(f, along.SrcRange))
		}
	}
	if form.Shape != catalog.Elements {
		return []part{whole}, true
	}
	parts := d.elementParts(arg.Expr, form.Into, f.Source)
	if len(parts) > 0 {
		parts[0].above, _ = edit.Comments(f, arg.SrcRange)
	}
	return parts, true
}

// gatheredParts takes nested blocks that all go into one resource out of the parent.
func (d *detachment) gatheredParts(form *catalog.Form) ([]part, bool) {
	var whole part
	for _, b := range d.parent.Body.Blocks {
		if config.NestedType(b) == form.Inline {
			whole.lines = append(whole.lines, "", edit.Copied(d.parent.File, b.Range()))
			whole.refs = append(whole.refs, syntax.RefsIn(d.parent.Block, b.Range())...)
			d.editor.Remove(d.parent, b.Range())
		}
	}
	return []part{whole}, form.Into == form.Inline
}

// elementParts returns a part for each element of a list that is written out, or one that counts through any other list.
func (d *detachment) elementParts(expr hclsyntax.Expression, into string, source func(hcl.Range) string) []part {
	tuple, ok := expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		// count and not for_each, since the elements are often unknown until the apply.
		all := source(expr.Range())
		return []part{{
			repeat: hcltext.Assign("count", "length("+all+")"), lines: []string{hcltext.Assign(into, "tolist("+all+")[count.index]")},
			refs: syntax.RefsIn(d.parent.Block, expr.Range()),
		}}
	}
	parts := make([]part, len(tuple.Exprs))
	for i, element := range tuple.Exprs {
		refs := syntax.RefsIn(d.parent.Block, element.Range())
		parts[i] = part{lines: []string{edit.Commented(d.parent.File, element.Range(), hcltext.Assign(into, source(element.Range())))}, refs: refs}
		if len(refs) > 0 {
			parts[i].words = []string{syntax.LastName(refs[0].Target)}
		}
	}
	return parts
}

// detachInCaller gives a setting that a module takes as an input a resource of its own, beside the call.
func (l site) detachInCaller() []proposal.Fix {
	k, inner := l.At(0), l.At(-1)
	form := inner.Detachable()
	if k.From.Kind != graph.Variable || k.In.Kind != config.Call || form == nil || form.Shape != catalog.Value || form.Ignored || form.Flag != "" ||
		inner.From.Scope != k.From.Scope || k.From.Arg("default") == nil || len(syntax.Readers(k.From)) > len(inner.Refs) {
		return nil
	}
	call, parent, e := k.In, inner.From, l.editor()
	repeat, key := edit.Repetition(call)
	provider, found := providerFor(call.Scope, parent)
	cases := l.tracer.Cases(parent)
	if !found || len(cases) != 1 {
		return nil
	}
	var lines []string
	for _, f := range form.Link {
		wanted := trace.Get(cases[0].Object(), trace.Text(f.Value))
		i := slices.IndexFunc(parent.Scope.Module.OfKind(graph.Output), func(b *config.Block) bool {
			return len(trace.Compare(wanted, cases[0].Sibling(b).Declared(), cases[0].Facts, false).Differences) == 0 && len(trace.Mentions(cases[0].Sibling(b).Declared())) > 0
		})
		var output string
		switch {
		case i >= 0:
			output = parent.Scope.Module.OfKind(graph.Output)[i].Label
		case parent.Repeat() == nil:
			output = addOutput(e, parent, parent.Name+"."+f.Value, edit.Word(parent.Block), f.Value)
		default:
			return nil
		}
		lines = append(lines, hcltext.Assign(f.Name, call.Name+key+"."+output))
	}
	arg := k.Ref.Arg
	lines = append(lines, edit.Commented(call.File, arg.SrcRange, hcltext.Assign(form.Into, syntax.ArgSource(call, arg))))
	label := e.Name(call.Scope.Module, form.Standalone+".", call.Label)
	e.Remove(call, arg.SrcRange)
	e.AddAfter(call, hcltext.Block(hcltext.Head("resource", form.Standalone, label), append(repeat, providerLines(form.Standalone, provider)...), lines, edit.EnabledLike(call)))
	p := proposal.Fix{
		Title:  say("move the `%s` of `%s` to `%s`, beside the call", arg.Name, call.Address(), form.Standalone),
		Detail: say("`%s` is then created first, and the setting is added afterwards.", parent.Address()),
		Later:  form.Last,
	}
	for _, r := range syntax.Readers(call) {
		if form.Gates && r.Kind == graph.Resource && !l.Holds(r.Address()) && !r.File.JSON && !r.Overridden && r.Ref == firstRef(r.Block, call.Name) {
			e.AddDependsOn(r.Decl, []string{form.Standalone + "." + label})
			p.Detail = result.Sentences(p.Detail, say("`%s` gets a `depends_on`, to keep waiting for it.", r.Address()))
		}
	}
	return []proposal.Fix{e.Propose(p)}
}

func firstRef(b *config.Block, target string) *config.Ref {
	return b.Refs[slices.IndexFunc(b.Refs, func(ref *config.Ref) bool { return ref.Target == target })]
}
