package moves

import (
	"cmp"
	"slices"
	"strings"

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

// earlyCopy declares a local, variable or output once more, with only the keys that the cycle reads of it. The copy has
// the wrappers, type, marks, waits and conditions of the original, which stays as it is for every other reader.
type earlyCopy struct {
	site
	*edit.Editor
	holder config.Decl
	label  string
	keys   []string
}

// copyEarly lets the readers on the cycle take their keys from a copy of the object that step 0 makes late.
func (l site) copyEarly() []proposal.Fix {
	k := l.At(0)
	if !k.Dependent.Kind.IsValue() || k.From.Kind == config.Call || k.Kind != graph.Reference || l.At(-1).Ref == nil {
		return nil
	}
	proposals := l.copyWith(nil)
	// The other early keys bring waits along that the readers may rely on. The search keeps the better of the two.
	if others := l.waitingKeys(); len(proposals) > 0 && len(others) > 0 {
		proposals = append(proposals, l.copyWith(others)...)
	}
	return proposals
}

// copyWith proposes a copy with the keys that the cycle reads, and some others.
func (l site) copyWith(others []string) []proposal.Fix {
	c := &earlyCopy{site: l, Editor: l.editor(), holder: l.At(0).From}
	prefix := c.holder.Name[:len(c.holder.Name)-len(c.holder.Label)]
	c.label = c.Name(c.holder.Scope.Module, prefix, "early", c.holder.Label)
	if !c.repoint(l.At(0).Dependent) {
		return nil
	}
	read := c.keys
	if c.keys = slices.Concat(read, others); !c.declare() {
		return nil
	}
	return []proposal.Fix{c.Propose(proposal.Fix{
		Title:  say("read %s from a copy of `%s` without the keys that cause the loop", result.Names(read, 3), c.holder.Name),
		Detail: say("`%s` does not depend on the loop. Whatever else reads `%s` keeps all its keys.", prefix+c.label, c.holder.Name),
		Later:  true, // it repeats what other splits only move
	})}
}

// waitingKeys returns the keys beside the late one of step 0 that name something, and nothing on the cycle.
func (l site) waitingKeys() (keys []string) {
	k, end := l.At(0), 0
	for _, object := range syntax.Nodes[*hclsyntax.ObjectConsExpr](k.Ref.Arg.Expr) {
		if object.SrcRange.Start.Byte < end {
			continue // it is the value of a key
		}
		end = object.SrcRange.End.Byte
		for _, item := range object.Items {
			key, known := syntax.ItemKey(item)
			if known && len(item.ValueExpr.Variables()) > 0 && !l.isLate(k.In.Scope, item.ValueExpr) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// repoint sends the readers on the cycle to the copy, and reports whether each of them picks a literal key.
func (c *earlyCopy) repoint(holder *graph.Node) bool {
	for _, edge := range holder.In() {
		if !c.Members[edge.Dependent] || edge.Dependent == holder {
			continue
		}
		for _, r := range c.readersBehind(edge) {
			key, picked := pickedKey(r.Ref)
			if !picked {
				return false
			}
			if !slices.Contains(c.keys, key) {
				c.keys = append(c.keys, key)
			}
			c.Replace(r.Decl, c.nameIn(r.Ref), "."+c.label)
		}
	}
	return len(c.keys) > 0
}

// readersBehind returns the references that make an edge to the holder.
func (c *earlyCopy) readersBehind(edge *graph.Edge) []syntax.Reader {
	named := c.holder
	if named.Kind == graph.Output {
		if named.Scope.Parent == nil {
			return nil
		}
		named = named.Scope.CallDecl()
	}
	return slices.DeleteFunc(syntax.Readers(named), func(r syntax.Reader) bool {
		return !slices.ContainsFunc(edge.Evidence, func(why graph.Evidence) bool { return why.Range == &r.Ref.Range })
	})
}

// nameIn returns the range of the holder's label in a reference, with the dot before it.
func (c *earlyCopy) nameIn(ref *config.Ref) hcl.Range {
	if steps := syntax.AfterKey(ref); c.holder.Kind == graph.Output && len(steps) > 0 {
		return steps[0].SourceRange()
	}
	r := syntax.TargetRange(ref)
	r.Start.Byte = r.End.Byte - len("."+c.holder.Label)
	return r
}

// pickedKey returns the literal key that a reference takes from a local, variable or output, also by lookup.
func pickedKey(ref *config.Ref) (string, bool) {
	if step := syntax.PickedKey(ref); step != nil {
		return syntax.KeyOf(step)
	}
	use := syntax.UseOf(ref)
	call, isCall := use.Parent().(*hclsyntax.FunctionCallExpr)
	if !isCall || call.Name != "lookup" || len(call.Args) < 2 || call.Args[0] != use.Expr {
		return "", false
	}
	return eval.String(eval.Constant(call.Args[1]))
}

// declare writes the copy, and for a variable gives it its value in every call.
func (c *earlyCopy) declare() bool {
	d := c.holder
	if !c.May(d) {
		return false
	}
	if d.Kind == graph.Local {
		value, ok := c.pruned(d, d.LocalExpr())
		c.AddLocal(d, c.label, value)
		return ok
	}
	var lines []string
	for _, arg := range config.Args(d.Body) {
		value, ok := syntax.ArgSource(d, arg), true
		switch arg.Name {
		case "description":
			value = hcltext.Quote("The part of " + d.Label + " that is known early.")
		case "value", "type", "default":
			value, ok = c.pruned(d, arg.Expr)
		}
		if lines = append(lines, hcltext.Assign(arg.Name, value)); !ok {
			return false
		}
	}
	c.AddAfter(d, hcltext.Block(hcltext.Head(d.Syntax.Type, c.label), lines, c.conditions()))
	return d.Kind == graph.Output || c.pass()
}

// pass gives the copy of a variable its value wherever the variable gets one.
func (c *earlyCopy) pass() bool {
	for _, s := range c.callers(c.holder) {
		if s.Parent == nil {
			return false
		}
		if arg, call := s.Call.Arg(c.holder.Label), s.CallDecl(); arg != nil {
			value, ok := c.pruned(call, arg.Expr)
			if !ok {
				return false
			}
			c.AddLast(call, call.Syntax, hcltext.Assign(c.label, value))
		}
	}
	return true
}

// conditions returns the holder's preconditions and validations for the copy, less those about keys that it lacks.
func (c *earlyCopy) conditions() (blocks []string) {
	for _, condition := range c.holder.Body.Blocks {
		var edits []edit.Edit
		fits := true
		for _, ref := range syntax.RefsIn(c.holder.Block, condition.Range()) {
			if ref.Target == c.holder.Name {
				key, picked := pickedKey(ref)
				fits = fits && picked && slices.Contains(c.keys, key)
				edits = append(edits, edit.Replacing(syntax.TargetRange(ref), "var."+c.label))
			}
		}
		if fits {
			blocks = append(blocks, edit.Rewritten(c.holder.File, condition.Range(), edits))
		}
	}
	return blocks
}

// pruned returns the source of an object or its type with only the copy's keys. What wraps the object stays, since
// that decides when it is null or an error. It reports false if what is left still leads into the cycle.
func (c *earlyCopy) pruned(d config.Decl, expr hclsyntax.Expression) (string, bool) {
	text := c.prune(d, expr)
	rest := parsed(text + "\n")
	return text, rest != nil && !c.isLate(d.Scope, rest)
}

// passers are the functions, and the one type, whose arguments are objects with the keys of their result.
var passers = []string{"try", "coalesce", "tomap", "sensitive", "nonsensitive", "object"}

func (c *earlyCopy) prune(d config.Decl, expr hclsyntax.Expression) string {
	var parts []hclsyntax.Expression
	switch x := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		return c.pruneObject(d, x)
	case *hclsyntax.ParenthesesExpr:
		parts = append(parts, x.Expression)
	case *hclsyntax.ConditionalExpr:
		parts = append(parts, x.TrueResult, x.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		if x.Name == "merge" && !x.ExpandFinal {
			return c.pruneMerge(d, x)
		}
		if slices.Contains(passers, x.Name) {
			parts = x.Args
		}
	}
	var edits []edit.Edit
	for _, part := range parts {
		edits = append(edits, edit.Replacing(part.Range(), c.prune(d, part)))
	}
	return edit.Rewritten(d.File, expr.Range(), edits)
}

const emptyObject = "{}"

func (c *earlyCopy) pruneObject(d config.Decl, object *hclsyntax.ObjectConsExpr) string {
	var items []string
	for _, item := range object.Items {
		// A computed key may be any of them.
		if key, known := syntax.ItemKey(item); !known || slices.Contains(c.keys, key) {
			items = append(items, d.File.Source(syntax.ItemRange(item)))
		}
	}
	return cmp.Or(objectOf(items), emptyObject)
}

func (c *earlyCopy) pruneMerge(d config.Decl, call *hclsyntax.FunctionCallExpr) string {
	var args []string
	for _, arg := range call.Args {
		if text := c.prune(d, arg); text != emptyObject {
			args = append(args, text)
		}
	}
	if len(args) == 1 && strings.HasPrefix(args[0], "{") {
		return args[0]
	}
	return called("merge", args)
}
