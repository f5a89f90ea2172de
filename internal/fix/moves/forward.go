package moves

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// forward lets step 0 take its value from where that comes from, or builds it from what it follows from.
func (l site) forward() []proposal.Fix {
	k := l.At(0)
	cases := l.tracer.Cases(k.In)
	if len(cases) == 0 || l.UndeclaredName() != "" || slices.ContainsFunc(k.Refs, func(ref *config.Ref) bool {
		return ref.Kind == graph.DependsOn || ref.Kind == graph.ReplaceTriggeredBy || !syntax.Holds(k.In.Syntax.Range(), ref) || syntax.UseOf(ref).Expr == nil
	}) {
		return nil
	}
	w := l.speller()
	var read, instead string
	var done []hcl.Range
	for _, ref := range k.Refs {
		if slices.ContainsFunc(done, func(r hcl.Range) bool { return syntax.Holds(r, ref) }) {
			continue
		}
		expr, text, ok := w.respell(cases[0], ref)
		if !ok {
			return nil
		}
		w.put(ref, expr, text)
		done, read, instead = append(done, expr.Range()), cmp.Or(read, k.In.File.Source(syntax.UseOf(ref).Expr.Range())), cmp.Or(instead, text)
	}
	read = l.Sources.Expression(read)
	p := proposal.Fix{
		Title:  say("let %s read `%s` in place of `%s`", k.Subject(), l.Sources.Expression(instead), read),
		Detail: say("That is where the value comes from, and it does not depend on the loop."),
	}
	switch {
	case w.built && k.In.Kind == graph.Output:
		return nil // no caller would wait for the object any more
	case w.built:
		p.Move, p.Title = proposal.Build, say("build `%s` from its name, in place of reading it", read)
		p.Detail = say("That value follows from the configuration, so it can be written out before the object exists.")
	case w.shared != "":
		p.Title, p.Detail = w.shared, say("`%s` then has that value without waiting for `%s`.", k.FromName(), l.Peer())
	case !isPlain(instead):
		p.Title = say("let %s compute `%s` instead of reading it", k.Subject(), read)
	}
	if slices.ContainsFunc(k.Refs, l.lacksIndex) {
		p.Risk = say("`%s` has a `count` and was read without an index, which is an error. The edit assumes that you meant its only instance.", k.ToName())
	}
	// An output that reads no object gives no caller an order.
	p.Later = k.In.Kind == graph.Output && w.echoed && (strings.HasPrefix(instead, "var.") || strings.HasPrefix(instead, "local."))
	if w.echoed && k.Kind == graph.Condition {
		return nil // a condition is there to look at the object
	}
	if !w.echoed && !w.built {
		p.Move = proposal.Split
	}
	return []proposal.Fix{w.Propose(p)}
}

var plain = regexp.MustCompile(`^[\w.\[\]-]{1,80}$`)

func isPlain(text string) bool { return plain.MatchString(text) }

// takers are the functions that pick from what a reference gives, and so belong to the read.
var takers = []string{"try", "one", "element", "join", "concat", "coalescelist", "lookup"}

// respell returns the widest expression around a reference that only picks a value, and that value without the wait.
func (w *speller) respell(c trace.Case, ref *config.Ref) (hclsyntax.Expression, string, bool) {
	use := syntax.UseOf(ref)
	exprs := []hclsyntax.Expression{use.Expr}
	picks := true
	for _, node := range slices.Backward(use.Parents) {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		switch x := node.(type) {
		case *hclsyntax.ConditionalExpr:
			// Where the reference is the switch itself, the conditional stays and only the switch is forwarded.
			isConstant := w.envFor(c, x).Value(x.Condition).Term().Op == trace.Const
			isDirective := !syntax.StandsAlone(x, w.in.File.Source(x.Range()))
			if isConstant && !isDirective && !syntax.Holds(x.Condition.Range(), ref) {
				exprs = append(exprs, x)
			}
			picks = false
		case *hclsyntax.ParenthesesExpr: // they may be what makes a key computed
		case *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr, *hclsyntax.FunctionCallExpr:
			picks = picks && (!isCall || slices.Contains(takers, call.Name))
			if picks || (isCall && call.Name == "try" && w.catchesAbsence(c, use.Expr, call)) {
				exprs = append(exprs, x.(hclsyntax.Expression))
			}
		default:
			picks = false
		}
	}
	for w.reach = ownModule; w.reach <= byCopying; w.reach++ {
		for _, expr := range slices.Backward(exprs) {
			w.env, w.facts = w.envFor(c, expr), c.Facts
			trial := *w
			trial.Editor, trial.named, trial.lookups = w.editor(), maps.Clone(w.named), maps.Clone(w.lookups)
			value := w.env.Value(w.indexed(ref, expr))
			if text, ok := trial.spell(value, 0); ok && !isPasted(text) {
				text, _ = w.spell(value, 0)
				return expr, text, true
			}
		}
	}
	return nil, "", false
}

// lacksIndex reports whether a reference of step 0 reads an attribute of a resource that a count switches on and off, as if it had none.
func (l site) lacksIndex(ref *config.Ref) bool {
	target := l.At(0).To
	if target.Block == nil || target.Kind != graph.Resource || target.Arg("count") == nil || ref.Keyed() || len(ref.Rest) == 0 {
		return false
	}
	condition, _ := syntax.OnOff(target)
	return condition != nil
}

// indexed supplies the index that a read lacks. Any other expression stays as it is.
func (l site) indexed(ref *config.Ref, expr hclsyntax.Expression) hclsyntax.Expression {
	read, isName := expr.(*hclsyntax.ScopeTraversalExpr)
	if !isName || !l.lacksIndex(ref) {
		return expr
	}
	steps := slices.Insert(slices.Clone(read.Traversal), len(read.Traversal)-len(ref.Rest), hcl.Traverser(hcl.TraverseIndex{Key: cty.Zero}))
	return &hclsyntax.ScopeTraversalExpr{Traversal: steps, SrcRange: read.SrcRange}
}

// maxLine is the longest line that a value is written out on.
const maxLine = 240

// isPasted reports whether a text is a copy that nobody would write: a very long line, or several lines made into one.
func isPasted(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return len(line) > maxLine || strings.Count(line, `\n`) > 1 })
}

// catchesAbsence reports whether a try is there for the case that an instance is missing. It then goes with the read.
func (w *speller) catchesAbsence(c trace.Case, read hclsyntax.Expression, try *hclsyntax.FunctionCallExpr) bool {
	return trace.FailsByCondition(w.envFor(c, read).Value(read)) && w.envFor(c, try).Value(try).Term().Op == trace.Cond
}

// envFor returns a case's place, with any value for the names that for expressions and dynamic blocks bind around an expression.
func (w *speller) envFor(c trace.Case, expr hclsyntax.Expression) *trace.Env {
	var free []string
	for _, steps := range expr.Variables() {
		root := steps.RootName()
		if b, _ := w.in.Scope.Module.Target(steps); b == nil && !c.Binds(root) && !slices.Contains([]string{"self", "path", "terraform", "module", "var", "local"}, root) {
			free = append(free, root)
		}
	}
	return c.Free(free...)
}

// put writes a text in place of an expression. Inside a template, a quoted text is spliced in.
func (w *speller) put(ref *config.Ref, expr hclsyntax.Expression, text string) {
	if !w.May(w.in) {
		return
	}
	r, source := expr.Range(), w.in.File.Text
	unshadow(w.Editor, w.in, expr, text)
	parents := syntax.UseOf(ref).Parents
	var parent hclsyntax.Node
	for _, node := range parents {
		if node.Range() != r && node.Range().Start.Byte <= r.Start.Byte && node.Range().End.Byte >= r.End.Byte {
			parent = node
		}
	}
	switch around := parent.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		whole, isAlone := syntax.Interpolation(w.in.File, r)
		keepsEscapes := source[around.Range().Start.Byte] == '"' || !strings.Contains(text, `\`)
		if inside, isQuoted := unquoted(text); isQuoted && isAlone && keepsEscapes && !strings.HasSuffix(text, `$"`) {
			w.Replace(w.in, whole, inside)
			return
		}
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.ConditionalExpr, *hclsyntax.IndexExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.SplatExpr:
		text = operand(text)
	}
	w.Replace(w.in, r, text)
}

// siblingOutput reads another output of the same module, which has the same value and is ready early.
func (l site) siblingOutput() []proposal.Fix {
	k := l.At(0)
	if k.Dependency.Kind != graph.Output || k.To.Kind != graph.Output || k.Kind == graph.DependsOn {
		return nil
	}
	places := l.tracer.Places(k.To)
	for _, b := range k.To.Scope.Module.OfKind(graph.Output) {
		if len(places) == 0 || l.Holds(k.To.Scope.Address(b.Name)) ||
			len(trace.Compare(places[0].Declared(), places[0].Sibling(b).Declared(), places[0].Facts, false).Differences) > 0 {
			continue
		}
		e := l.editor()
		for _, ref := range k.Refs {
			if path := syntax.UseOf(ref).Path; len(path) > 0 {
				e.Replace(k.In, path[0].SrcRange, "."+b.Label)
			}
		}
		return []proposal.Fix{e.Propose(proposal.Fix{
			Title:  say("read the output `%s` of `%s` in place of `%s`", b.Label, k.To.Scope.Path, k.To.Label),
			Detail: say("It has the same value, and does not depend on the loop."),
		})}
	}
	return nil
}
