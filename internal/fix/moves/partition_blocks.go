package moves

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// This file writes the blocks of a partition.

// copyOf returns the block under another label, with another repetition. first takes the early branches, and rename respells the rest.
func (p *partition) copyOf(label, repeat string, first bool, rename func(*hclsyntax.ScopeTraversalExpr) []edit.Edit) string {
	d := p.block
	within := func(r hcl.Range, skip ...hcl.Range) (edits []edit.Edit) {
		for _, name := range syntax.Traversals(d.Body, d.Type, "count") {
			at := name.SrcRange.Start.Byte
			if r.ContainsOffset(at) && !slices.ContainsFunc(skip, func(other hcl.Range) bool { return other.ContainsOffset(at) }) {
				edits = append(edits, rename(name)...)
			}
		}
		return edits
	}
	edits := []edit.Edit{edit.Replacing(d.Syntax.LabelRanges[1], hcltext.Quote(label))}
	skip := []hcl.Range{d.Repeat().SrcRange}
	if r := d.Repeat().SrcRange; repeat == "" && p.May(d) {
		rest := d.File.Text[r.End.Byte:]
		edits = append(edits, edit.Edit{Start: r.Start.Byte, End: r.End.Byte + len(rest) - len(bytes.TrimLeft(rest, " \t\r\n"))})
	} else {
		edits = append(edits, edit.Replacing(r, repeat))
	}
	for _, c := range p.choices {
		branch := map[bool]hclsyntax.Expression{true: c.early, false: c.late}[first].Range()
		edits, skip = append(edits, edit.Replacing(c.Range(), edit.Rewritten(d.File, branch, within(branch)))), append(skip, c.Range())
	}
	return edit.Rewritten(d.File, d.Syntax.Range(), append(edits, within(d.Syntax.Range(), skip...)...))
}

// replace puts some blocks in place of the one, and points its readers at them. first stands for it in the loop's locals.
func (p *partition) replace(blocks, names, moves []string, all string, first func(syntax.Reader) edit.Edit) {
	d, local := p.block, ""
	for _, r := range syntax.Readers(d) {
		switch {
		case r.Block == d.Block:
		case r.Ref.Kind == graph.DependsOn:
			p.ReplaceEntries(r.Decl, []*config.Ref{r.Ref}, names...)
		case r.Ref.Kind == graph.ReplaceTriggeredBy && len(r.Ref.Rest) == 0 && syntax.UseOf(r.Ref).Key == nil:
			p.Replace(r.Decl, config.Span(r.Ref.Range), strings.Join(names, ", "))
		case p.Holds(r.Address()):
			change := first(r)
			p.Splice(r.Decl, change.Start, change.End, change.Text)
		default:
			if local == "" {
				local = p.Name(d.Scope.Module, "local.", "all", d.Label)
				blocks = append(blocks, hcltext.Block("locals", []string{hcltext.Assign(local, all)}))
			}
			p.Replace(r.Decl, syntax.TargetRange(r.Ref), "local."+local)
		}
	}
	p.Replace(d, d.Syntax.Range(), strings.TrimSpace(hcltext.Format(append(blocks, moves...)...)))
}

func (p *partition) leader(others []string) proposal.Fix {
	d := p.block
	leader := d.Type + "." + p.Name(d.Scope.Module, d.Type+".", d.Label, "leader")
	rest := d.Type + "." + p.Name(d.Scope.Module, d.Type+".", d.Label, "follower")
	renamer := func(index string) func(*hclsyntax.ScopeTraversalExpr) []edit.Edit {
		return func(name *hclsyntax.ScopeTraversalExpr) []edit.Edit {
			if name.Traversal.RootName() == "count" {
				return []edit.Edit{edit.Replacing(name.SrcRange, index)}
			}
			if b, after := d.Scope.Module.Target(name.Traversal); b == d.Block && len(after) > 0 {
				return []edit.Edit{edit.Replacing(name.Traversal[:len(name.Traversal)-len(after)+1].SourceRange(), leader)}
			}
			return nil
		}
	}
	fewer := syntax.Operand(d.Repeat().Expr, syntax.ArgSource(d, d.Repeat())) + " - 1"
	if len(d.Repeat().Expr.Variables()) == 0 {
		fewer = strconv.Itoa(len(others))
	}
	moves := []string{hcltext.Moved(d.Name+"[0]", leader)}
	for i, key := range others {
		moves = append(moves, hcltext.Moved(d.Name+"["+key+"]", fmt.Sprintf("%s[%d]", rest, i)))
	}
	p.replace([]string{
		p.copyOf(syntax.LastName(leader), "", true, renamer("0")), p.copyOf(syntax.LastName(rest), hcltext.Assign("count", fewer), false, renamer("(count.index + 1)")),
	}, []string{leader, rest}, moves, "concat(["+leader+"], "+rest+")", func(r syntax.Reader) edit.Edit {
		if !r.Ref.Keyed() {
			return edit.Edit{}
		}
		return edit.Replacing(syntax.UpTo(r.Ref, r.Ref.Rest[0]), leader)
	})
	return p.Propose(proposal.Fix{
		Title:  say("give the first instance of `%s` a block of its own", d.Name),
		Detail: say("`%s` reads no other instance, and `%s` reads that. `moved` blocks keep the existing objects.", leader, rest),
	})
}

func (p *partition) tree(levels [][]string) proposal.Fix {
	d := p.block
	inFor := func(expr hclsyntax.Expression) string {
		if literal, isLiteral := expr.(*hclsyntax.LiteralValueExpr); isLiteral {
			return hcltext.Literal(literal.Val)
		}
		return strings.NewReplacer("each.key", "key", "each.value", "item").Replace(d.File.Source(expr.Range()))
	}
	isFirst := inFor(p.choices[0].Condition)
	if p.choices[0].late == p.choices[0].TrueResult {
		isFirst = "!" + syntax.Operand(p.choices[0].Condition, isFirst)
	}
	var blocks, names, sets, locals, moves []string
	for i, keys := range levels {
		label := p.Name(d.Scope.Module, d.Type+".", d.Label, "level", strconv.Itoa(i+1))
		set := p.Name(d.Scope.Module, "local.", label)
		filter := isFirst
		switch { // the last level takes all that is left, so that a deeper entry is an error and not left out
		case i == 1 && len(levels) == 2:
			filter = "!contains(keys(" + sets[0] + "), key)"
		case i == len(levels)-1:
			filter = "!contains(keys(merge(" + strings.Join(sets, ", ") + ")), key)"
		case i > 0:
			filter = "try(contains(keys(" + sets[i-1] + "), " + inFor(p.parent) + "), false)"
		}
		locals = append(locals, hcltext.Assign(set, "{ for key, item in "+syntax.ArgSource(d, d.Repeat())+" : key => item if "+filter+" }"))
		blocks = append(blocks, p.copyOf(label, hcltext.Assign("for_each", "local."+set), i == 0, func(name *hclsyntax.ScopeTraversalExpr) []edit.Edit {
			if b, _ := d.Scope.Module.Target(name.Traversal); b == d.Block && i > 0 {
				return []edit.Edit{edit.Replacing(name.Traversal[:2].SourceRange(), names[i-1])}
			}
			return nil
		}))
		names, sets = append(names, d.Type+"."+label), append(sets, "local."+set)
		for _, key := range keys {
			moves = append(moves, hcltext.Moved(d.Name+"["+key+"]", names[i]+"["+key+"]"))
		}
	}
	p.replace(append([]string{hcltext.Block("locals", locals)}, blocks...), names, moves, "merge("+strings.Join(names, ", ")+")", func(r syntax.Reader) edit.Edit {
		return edit.Replacing(syntax.TargetRange(r.Ref), names[0])
	})
	return p.Propose(proposal.Fix{
		Title:  say("split `%s` into one block for each of its %d levels", d.Name, len(levels)),
		Detail: say("Each reads the one above it, and `moved` blocks keep the existing objects. A deeper entry needs one more block."),
	})
}
