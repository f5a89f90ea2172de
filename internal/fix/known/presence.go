package known

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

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

// test asks whether a value is set: subject != null, subject != "", or length(subject) > 0 of a text.
type test struct {
	spot
	subject spot
	// empty is the source of what stands for no value. ifSet is the outcome for any other.
	empty string
	ifSet bool
}

func (s *site) testAt(p spot) (test, bool) {
	x, ok := p.expr.(*hclsyntax.BinaryOpExpr)
	if !ok {
		return test{}, false
	}
	left, right := p.at(x.LHS), p.at(x.RHS)
	isEquality := x.Op == hclsyntax.OpEqual || x.Op == hclsyntax.OpNotEqual
	if args := left.call("length"); len(args) == 1 && right.source() == "0" && (isEquality || x.Op == hclsyntax.OpGreaterThan) {
		values := s.values(p.at(args[0]))
		return test{p, p.at(args[0]), `""`, x.Op != hclsyntax.OpEqual}, len(values) > 0 && trace.TypeOf(values[0]) == cty.String
	}
	if isEmpty(left.source()) {
		left, right = right, left
	}
	return test{p, left, right.source(), x.Op == hclsyntax.OpNotEqual}, isEquality && isEmpty(right.source())
}

func isEmpty(source string) bool { return source == "null" || source == `""` }

// outcome spells the test, given a condition for its subject being set.
func (t test) outcome(isSet string) string {
	if t.ifSet {
		return isSet
	}
	return not(isSet)
}

func not(condition string) string {
	if positive, negated := strings.CutPrefix(condition, "!"); negated && grouped(condition) == condition {
		return positive
	}
	if opposite := map[string]string{"true": "false", "false": "true"}[condition]; opposite != "" {
		return opposite
	}
	return "!" + grouped(condition)
}

// grouped returns a condition so that it can be an operand.
func grouped(condition string) string {
	switch expr, _ := hclsyntax.ParseExpression([]byte(condition), "", hcl.InitialPos); expr.(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.ConditionalExpr:
		return "(" + condition + ")"
	default:
		return condition
	}
}

// switches is an edit that gives tests of unknown values a known outcome.
type switches struct {
	*site
	*edit.Editor
	// flags are the new variables, by the variable that each is about and its empty value.
	flags map[flagKey]string
	hops  int
}

type flagKey struct {
	blockID
	empty string
}

// testKnown replaces each test of whether an unknown value is set with what decides that: a condition in the same
// module, or a flag from the caller.
func (s *site) testKnown() []proposal.Fix {
	w := &switches{site: s, Editor: edit.New(), flags: map[flagKey]string{}}
	var subjects, flags []string
	done := map[flagKey]bool{}
	for _, p := range nodesIn[*hclsyntax.BinaryOpExpr](s.feed) {
		t, ok := s.testAt(p)
		if !ok || len(syntax.LoopsAround(p.Body, p.expr)) > 0 || !s.isUnknown(p) {
			continue
		}
		if variable := t.subject.throughLocals(); variable.names(graph.Variable) {
			if key := (flagKey{idOf(variable.named()), t.empty}); !done[key] {
				done[key], flags = true, append(flags, w.flag(variable.named(), t.empty))
				w.useFlag(variable.named(), t.empty, w.flags[key])
			}
			continue
		}
		condition := w.isSet(t.subject, t.empty)
		if condition == "" {
			return nil
		}
		w.answer(t, t.outcome(condition))
		subjects = append(subjects, t.subject.source())
	}
	switch {
	case slices.Contains(flags, ""), len(flags)+len(subjects) == 0:
		return nil
	case len(flags) > 0:
		return propose(w.Editor, proposal.Fix{
			Title: say("let the caller say that the value is set, with %s", result.Names(flags, 2)),
			Detail: say("A plan cannot tell whether an unknown value is empty, but the caller can. " +
				"Calls that leave the new input out work as before."),
		})
	}
	return propose(w.Editor, proposal.Fix{
		Title:  say("test what decides whether the value exists, not the value"),
		Detail: say("A plan cannot tell whether an unknown value is empty, but it knows whether the object that gives it is created."),
	})
}

// answer puts a condition in place of a test. Where that is constant and picks a branch, only the branch stays.
func (w *switches) answer(t test, condition string) {
	for _, choice := range syntax.Nodes[*hclsyntax.ConditionalExpr](t.Body) {
		branch := map[string]hclsyntax.Expression{"true": choice.TrueResult, "false": choice.FalseResult}[condition]
		if branch != nil && t.at(choice.Condition).expr == t.expr {
			w.Replace(t.Decl, choice.SrcRange, t.text(branch))
			return
		}
	}
	isOperand := slices.ContainsFunc(syntax.Nodes[*hclsyntax.BinaryOpExpr](t.Body), func(x *hclsyntax.BinaryOpExpr) bool {
		return x.LHS == t.expr || x.RHS == t.expr
	})
	if isOperand || strings.Contains(condition, "?") {
		condition = grouped(condition)
	}
	w.Replace(t.Decl, t.expr.Range(), condition)
}

// isSet spells a known condition for an expression being other than empty. It returns nothing if it finds none.
func (w *switches) isSet(p spot, empty string) string {
	if w.hops++; w.hops > maxHops {
		return ""
	}
	p = p.at(p.expr)
	switch inner := p.throughLocals(); {
	case p.source() == empty:
		return "false"
	case isEmpty(p.source()):
		return "true"
	case !w.isUnknown(p):
		return p.operand() + " != " + empty
	case inner.names(graph.Variable):
		if flag := w.flag(inner.named(), empty); flag != "" {
			return flagged(flag, inner.named(), empty)
		}
		return ""
	default:
		p = inner
	}
	if x, ok := p.expr.(*hclsyntax.ConditionalExpr); ok && !w.isUnknown(p.at(x.Condition)) {
		return either(p.at(x.Condition).source(), w.isSet(p.at(x.TrueResult), empty), w.isSet(p.at(x.FalseResult), empty))
	}
	if object := optionalIn(p, empty); object.Block != nil {
		return exists(object)
	}
	if slices.ContainsFunc(w.places(p), func(place *trace.Env) bool { return !w.isAlwaysMade(p, place) }) {
		return ""
	}
	return "true"
}

// isAlwaysMade reports whether an expression is the address of an object, whatever the variables are.
func (w *switches) isAlwaysMade(p spot, place *trace.Env) bool {
	if p.Scope.Parent != nil && slices.ContainsFunc(feedOf(p), func(other spot) bool { return !other.Scope.Within(p.Scope) }) {
		return false // another caller may decide otherwise
	}
	open := trace.New(p.Scope.Tree).Cases(p.Decl)
	return isFilled(place.Value(p.expr)) && !slices.ContainsFunc(open, func(c trace.Case) bool { return !isFilled(c.Value(p.expr)) })
}

// isFilled reports whether a value is a text that is not empty, or one by which a provider identifies an object.
func isFilled(v *trace.Value) bool {
	if t := v.Term(); t.Op == trace.Cond {
		return !slices.ContainsFunc(t.Args[1:], func(branch *trace.Value) bool { return !trace.IsError(branch) && !isFilled(branch) })
	}
	return slices.ContainsFunc(trace.Parts(v), func(part *trace.Value) bool {
		text, _ := part.Term().Text()
		read, isRead := trace.ReadOf(part)
		return text != "" || (isRead && read.Object.Decl.Kind == graph.Resource && isUnknown(part) &&
			catalog.Identifies(read.Object.Decl.Type, read.Name()))
	})
}

// either spells a condition that is yes where another holds, and no elsewhere.
func either(condition, yes, no string) string {
	switch {
	case yes == "" || no == "":
		return ""
	case yes == no:
		return yes
	case yes == "true" && no == "false":
		return condition
	case yes == "false" && no == "true":
		return not(condition)
	}
	if strings.Contains(condition, "?") {
		condition = grouped(condition)
	}
	return condition + " ? " + grouped(yes) + " : " + grouped(no)
}

// optionalIn returns the repeated block of one(a[*].id), join("", a[*].id) or try(a[0].id, null), which are empty
// just where it has no instance.
func optionalIn(p spot, empty string) config.Decl {
	var read hclsyntax.Expression
	if args := p.call("one"); len(args) == 1 && empty == "null" {
		read = args[0]
	} else if args := p.call("join"); len(args) == 2 && empty == `""` && p.at(args[0]).source() == empty {
		read = args[1]
	} else if args := p.call("try"); len(args) == 2 && p.at(args[1]).source() == empty {
		read = args[0]
	} else {
		return config.Decl{}
	}
	refs := syntax.RefsIn(p.Block, read.Range())
	if len(refs) != 1 || syntax.UseOf(refs[0]).Expr != read {
		return config.Decl{}
	}
	b := p.Scope.Module.Block(refs[0].Target)
	isFirst := syntax.UseOf(refs[0]).Splat || strings.HasPrefix(p.at(read).source(), refs[0].Target+"[0]")
	if b == nil || b.Arg("count") == nil || !isFirst {
		return config.Decl{}
	}
	return config.Decl{Scope: p.Scope, Block: b}
}

// exists spells the condition on which a block with a count has an instance.
func exists(d config.Decl) string {
	condition, present := syntax.OnOff(d)
	if condition == nil {
		return "length(" + d.Name + ") > 0"
	}
	return test{ifSet: present}.outcome(spot{Decl: d}.at(condition).source())
}

// flag declares a variable that says whether another is set, and has the callers whose value is unknown set it.
// It returns the new label, or nothing if one of them cannot say.
func (w *switches) flag(variable config.Decl, empty string) string {
	key := flagKey{idOf(variable), empty}
	if label, made := w.flags[key]; made || variable.Scope.Parent == nil {
		return label
	}
	label := w.Name(variable.Scope.Module, "var.", "has", variable.Label)
	w.flags[key] = label
	w.AddAfter(variable, hcltext.Block(hcltext.Head("variable", label), []string{
		hcltext.Assign("description", hcltext.Quote("Whether "+variable.Label+" is set. Needed when its value is known only after apply.")),
		hcltext.Assign("type", "bool"), hcltext.Assign("default", "null"),
	}))
	calls, _ := w.calls(variable)
	for i, call := range calls {
		input := call.Input(variable.Label)
		if input == nil || !w.isOwn(call) || !w.isUnknown(spot{call, input.Expr}) {
			continue
		}
		given, condition := spot{call, input.Expr}.throughLocals(), ""
		if !given.names(graph.Variable) {
			condition = w.isSet(spot{call, input.Expr}, empty)
		} else if outer := w.flag(given.named(), empty); outer != "" {
			condition = "var." + outer
		}
		if condition != "" {
			w.AddBelow(call, input, hcltext.Assign(label, condition))
		} else if i == 0 {
			w.flags[key] = ""
		}
	}
	return w.flags[key]
}

func flagged(flag string, variable config.Decl, empty string) string {
	return "coalesce(var." + flag + ", " + variable.Name + " != " + empty + ")"
}

// useFlag makes each test of a variable in its module ask the flag first.
func (w *switches) useFlag(variable config.Decl, empty, flag string) {
	var tests []test
	for _, b := range variable.Scope.Module.Blocks {
		for _, x := range syntax.Nodes[*hclsyntax.BinaryOpExpr](b.Body) {
			t, ok := w.testAt(spot{config.Decl{Scope: variable.Scope, Block: b}, x})
			if ok && b.Kind != graph.Variable && t.empty == empty && t.subject.throughLocals().named() == variable {
				tests = append(tests, t)
			}
		}
	}
	condition := flagged(flag, variable, empty)
	if len(tests) > 1 {
		label := w.Name(variable.Scope.Module, "local.", flag)
		w.AddLocal(tests[0].Decl, label, condition)
		condition = "local." + label
	}
	for _, t := range tests {
		w.Replace(t.Decl, t.expr.Range(), t.outcome(condition))
	}
}
