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
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// speller writes a value as an expression for one place, out of what is not in the cycle.
type speller struct {
	site
	*edit.Editor
	// in is the block that the expression is for, env the place in it, and facts what holds there.
	in    config.Decl
	env   *trace.Env
	facts trace.Facts

	// reach says how far from the reader a value may be taken.
	reach reach

	pieces int

	// named holds the expressions that have been given a name, and lookups the new data sources by type.
	named   map[hclsyntax.Expression]string
	lookups map[string]string
	// shared says what was given a name. echoed is true once an argument stood in for an attribute, and built once a format did.
	shared        result.Prose
	echoed, built bool
}

type reach int

const (
	// ownModule takes only what the reader's module has, byOutputs also what it calls, and byCopying repeats what other modules spell out.
	ownModule reach = iota
	byOutputs
	byCopying
)

// No more is written out than a person would want to read.
const (
	maxSpellingDepth  = 24
	maxSpellingPieces = 400
)

// speller returns one for the block that holds step 0.
func (l site) speller() *speller {
	return &speller{site: l, Editor: l.editor(), in: l.At(0).In, named: map[hclsyntax.Expression]string{}, lookups: map[string]string{}}
}

// parsed returns the expression of a text that a speller wrote.
func parsed(text string) hclsyntax.Expression {
	expr, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos) // an edit that does not parse fails its trial
	return expr
}

// unquoted returns what stands between the quotes of a text that is one template.
func unquoted(text string) (string, bool) {
	if _, isTemplate := parsed(text).(*hclsyntax.TemplateExpr); !isTemplate || text[0] != '"' {
		return "", false
	}
	return text[1 : len(text)-1], true
}

// spell returns an expression for a value, and reports false if there is none.
func (w *speller) spell(v *trace.Value, depth int) (string, bool) {
	if w.pieces++; depth > maxSpellingDepth || w.pieces > maxSpellingPieces {
		return "", false
	}
	if settled := w.settle(v); settled != v {
		return w.spellAs(v, settled, depth)
	}
	if !slices.ContainsFunc(v.Origins(), w.isAtHand) && slices.ContainsFunc(v.Origins(), func(s *trace.Site) bool { return !s.Env.Decl.Scope.Within(w.in.Scope) }) {
		return "", false // a module knows nothing of its caller but its inputs
	}
	origins := slices.DeleteFunc(v.Origins(), func(s *trace.Site) bool { return w.isLate(s.Env.Decl.Scope, s.Expr) })
	if i := slices.IndexFunc(origins, func(s *trace.Site) bool { return s.Env.Beside(w.env) }); i >= 0 {
		if text, ok := w.fromSite(origins[i], depth); ok {
			return text, true
		}
	}
	if text, ok := w.ownName(v); ok {
		return text, true
	}
	for i := 0; w.reach >= byOutputs && i < len(origins); i++ {
		if text, ok := w.fromModule(origins[i], v); ok {
			return text, true
		}
	}
	if text, _ := v.Term().Text(); w.reach < byCopying && len(origins) > 0 && text != "" && v.Term().Unconverted == nil {
		return "", false
	}
	if t := v.Term(); t.Op == trace.Const && (slices.ContainsFunc(origins, isSwitch) || isWorkedOut(v)) {
		return "", false // a copy would stay as it is when what it follows from is changed
	}
	return w.fromTerm(v, depth)
}

func isSwitch(s *trace.Site) bool {
	x, isConditional := s.Expr.(*hclsyntax.ConditionalExpr)
	return isConditional && len(x.Condition.Variables()) > 0
}

// isWorkedOut reports whether a constant is the result of a function or operator on some names.
func isWorkedOut(v *trace.Value) bool {
	origins := v.Origins()
	if len(origins) == 0 || v.Term().Unconverted != nil || !trace.NotNull(v) {
		return false
	}
	switch maker := origins[len(origins)-1].Expr; maker.(type) {
	case *hclsyntax.FunctionCallExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return len(maker.Variables()) > 0
	default:
		return false
	}
}

// spellAs spells one value in place of another that is equal, with the sensitive mark of that.
func (w *speller) spellAs(original, v *trace.Value, depth int) (string, bool) {
	text, ok := w.spell(v, depth)
	switch was, is := trace.OuterMarks(original).Has(trace.Sensitive), trace.OuterMarks(v).Has(trace.Sensitive); {
	case was && !is:
		return "sensitive(" + text + ")", ok
	case is && !was:
		return "nonsensitive(" + text + ")", ok // the object did not hand the mark on
	default:
		return text, ok
	}
}

// isAtHand reports whether an expression is in the reader's module, and off the cycle.
func (w *speller) isAtHand(s *trace.Site) bool {
	return s.Env.Beside(w.env) && !w.isLate(s.Env.Decl.Scope, s.Expr)
}

// settle passes over the conditions under which a value is an error, and those that are known.
func (w *speller) settle(v *trace.Value) *trace.Value {
	for {
		if v.Term().Op != trace.Cond || slices.ContainsFunc(v.Origins(), w.isAtHand) {
			return v
		}
		switch args, settled := v.Term().Args, w.facts.Settle(v); {
		case settled != v:
			v = settled
		case args[2].Term().Op == trace.Fail:
			v = args[1]
		case args[1].Term().Op == trace.Fail:
			v = args[2]
		default:
			return v
		}
	}
}

// ownName returns the name that the reader's own instance has for a value.
func (w *speller) ownName(v *trace.Value) (string, bool) {
	for _, name := range []string{"each.key", "each.value", "count.index"} {
		expr := parsed(name)
		if w.env.Binds(expr.Variables()[0].RootName()) && v.Term().Op != trace.Const && w.env.Value(expr).ID() == v.ID() {
			return name, true
		}
	}
	return "", false
}

// fromSite takes an expression of the same module. One that is more than a name gets a local, where it can.
func (w *speller) fromSite(s *trace.Site, depth int) (string, bool) {
	owner, module := s.Env.Decl, s.Env.Decl.Scope.Module
	if owner.File.JSON {
		return "", false
	}
	text := module.Text(s.Expr.Range())
	_, isLiteral := s.Expr.(*hclsyntax.LiteralValueExpr)
	if !isLiteral && !syntax.StandsAlone(s.Expr, text) {
		return "", false
	}
	if isLiteral && s.Env == w.env {
		return hcltext.Literal(eval.Constant(s.Expr)), true
	}
	if s.Env == w.env {
		return text, true
	}
	var edits []edit.Edit
	for _, steps := range s.Expr.Variables() {
		if root := steps.RootName(); root == "self" || s.Env.Binds(root) {
			name := steps[:min(len(steps), 1+count(root == "each" || root == "count"))]
			value, ok := w.spell(s.Env.Reference(name), depth+1)
			if !ok || root == "self" || owner.Overridden {
				return "", false
			}
			edits = append(edits, edit.Replacing(name.SourceRange(), value))
		}
	}
	arg, isWhole := argumentOf(owner, s.Expr)
	_, isName := s.Expr.(*hclsyntax.ScopeTraversalExpr)
	switch always := owner.Repeat() == nil && owner.Lifecycle("enabled") == nil; {
	case len(edits) > 0:
		return edit.Rewritten(owner.File, s.Expr.Range(), edits), true
	case w.named[s.Expr] != "":
		return w.named[s.Expr], true
	case isLiteral && !isWhole:
		return hcltext.Literal(eval.Constant(s.Expr)), true // it may be a piece of a template
	case isName || !isWhole || owner.Overridden || owner.Kind == graph.Variable || (!always && !trace.Total(s.Env.Value(s.Expr))):
		return text, true
	}
	words := []string{edit.Word(owner.Block), arg}
	if strings.HasPrefix(arg, words[0]) {
		words = words[1:]
	}
	name := "local." + w.Name(module, "local.", words...)
	w.Replace(owner, s.Expr.Range(), name)
	w.AddLocal(owner, syntax.LastName(name), text)
	w.named[s.Expr] = name
	if w.shared = say("put the `%s` of `%s` in a local that both read", arg, owner.Address()); owner.Kind == graph.Local {
		w.shared = say("give `%s` of `%s` a local of its own", arg, owner.Address())
	}
	return name, true
}

// argumentOf returns the name of the argument or key whose whole value an expression is, outside any conditional or dynamic block.
func argumentOf(d config.Decl, expr hclsyntax.Expression) (string, bool) {
	var inValue func(name string, value hclsyntax.Expression) string
	inValue = func(name string, value hclsyntax.Expression) (found string) {
		switch x := value.(type) {
		case *hclsyntax.ObjectConsExpr:
			for _, item := range x.Items {
				key, _ := syntax.ItemKey(item)
				found = cmp.Or(found, inValue(key, item.ValueExpr))
			}
		case *hclsyntax.FunctionCallExpr:
			for i := 0; x.Name == "merge" && i < len(x.Args); i++ {
				found = cmp.Or(found, inValue("", x.Args[i]))
			}
		}
		if value == expr {
			return name
		}
		return found
	}
	var inBody func(*hclsyntax.Body) string
	inBody = func(body *hclsyntax.Body) (found string) {
		for name, arg := range body.Attributes {
			found = cmp.Or(found, inValue(name, arg.Expr))
		}
		for _, nested := range body.Blocks {
			if nested.Type != "dynamic" {
				found = cmp.Or(found, inBody(nested.Body))
			}
		}
		return found
	}
	name := inBody(d.Body)
	return name, name != ""
}

// fromModule takes an expression of a called module through an output: one that has it already, or else a new one.
func (w *speller) fromModule(s *trace.Site, v *trace.Value) (string, bool) {
	call, owner := s.Env.Caller(), s.Env.Decl
	if call == nil || !call.Beside(w.env) || w.Holds(call.Decl.Address()+config.StartSuffix) {
		return "", false
	}
	instance := call.Decl.Name
	if call.Key != nil {
		if call.Key.Term().Op != trace.Const {
			return "", false // a computed key waits for the whole module
		}
		instance += "[" + hcltext.Literal(call.Key.Term().Literal) + "]"
	}
	for _, b := range owner.Scope.Module.OfKind(graph.Output) {
		if !w.Holds(owner.Scope.Address(b.Name)) && s.Env.Sibling(b).Declared().ID() == v.ID() {
			return instance + "." + b.Label, true
		}
	}
	arg, isWhole := argumentOf(owner, s.Expr)
	if !isWhole || (owner.Kind == graph.Output && arg == "value") || owner.Scope.Installed || owner.File.JSON || syntax.PerInstance(s.Expr) {
		return "", false
	}
	if w.named[s.Expr] == "" {
		w.named[s.Expr] = addOutput(w.Editor, owner, owner.Scope.Module.Text(s.Expr.Range()), edit.Word(owner.Block), arg)
		w.shared = say("give `%s` an output for the `%s` of `%s` alone", call.Decl.Address(), arg, owner.Name)
	}
	return instance + "." + w.named[s.Expr], true
}
