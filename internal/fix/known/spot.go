package known

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// spot is an expression in a block.
type spot struct {
	config.Decl
	expr hclsyntax.Expression
}

// at returns another expression of the same block, without any parentheses around it.
func (p spot) at(expr hclsyntax.Expression) spot {
	for {
		wrapped, ok := expr.(*hclsyntax.ParenthesesExpr)
		if !ok {
			return spot{p.Decl, expr}
		}
		expr = wrapped.Expression
	}
}

// text returns the source of a part of the block, which an override file may hold.
func (p spot) text(expr hclsyntax.Expression) string { return p.Scope.Module.Text(expr.Range()) }

func (p spot) source() string  { return p.text(p.expr) }
func (p spot) operand() string { return syntax.Operand(p.expr, p.source()) }

// call returns the arguments of a call of one of some functions, or nil.
func (p spot) call(names ...string) []hclsyntax.Expression {
	if x, ok := p.expr.(*hclsyntax.FunctionCallExpr); ok && !x.ExpandFinal && slices.Contains(names, x.Name) {
		return x.Args
	}
	return nil
}

// peeled returns what is inside any calls of some functions that take one argument.
func (p spot) peeled(names ...string) spot {
	if args := p.at(p.expr).call(names...); len(args) == 1 {
		return p.at(args[0]).peeled(names...)
	}
	return p.at(p.expr)
}

// named returns the block that the expression is just the name of. Its Block is nil if there is none.
func (p spot) named() config.Decl {
	if x, ok := p.expr.(*hclsyntax.ScopeTraversalExpr); ok {
		if b, rest := p.Scope.Module.Target(x.Traversal); len(rest) == 0 && b != nil {
			return config.Decl{Scope: p.Scope, Block: b}
		}
	}
	return config.Decl{}
}

func (p spot) names(kind graph.NodeKind) bool {
	return p.named().Block != nil && p.named().Kind == kind
}

// maxHops bounds the names that are followed, which may be made from each other.
const maxHops = 64

// throughLocals returns the expression that a local stands for, or the expression itself.
func (p spot) throughLocals() spot {
	p = p.at(p.expr)
	for hops := 0; p.names(graph.Local) && hops < maxHops; hops++ {
		p = spot{Decl: p.named()}.at(p.named().LocalExpr())
	}
	return p
}

// feedOf returns an expression and those of the locals, inputs and outputs that it reads, the nearest first.
func feedOf(start spot) []spot {
	feed := []spot{start}
	for i := 0; i < len(feed) && i < maxHops; i++ {
		for _, ref := range syntax.RefsIn(feed[i].Block, feed[i].expr.Range()) {
			for _, next := range givers(feed[i].Scope, ref) {
				if !slices.Contains(feed, next) {
					feed = append(feed, next)
				}
			}
		}
	}
	return feed
}

// givers returns the expressions that give a reference its value or its keys.
func givers(in *config.Scope, ref *config.Ref) (found []spot) {
	d := config.Decl{Scope: in, Block: in.Module.Block(ref.Target)}
	switch {
	case d.Block == nil:
	case d.Kind == graph.Local:
		found = append(found, spot{d, d.LocalExpr()})
	case d.Kind == graph.Variable && in.Parent != nil && in.Call.Input(d.Label) != nil:
		found = append(found, spot{in.CallDecl(), in.Call.Input(d.Label).Expr})
	case d.Kind == config.Call && in.Child(d.Label).Module != nil:
		called := in.Child(d.Label)
		if b := called.Module.Block("output." + syntax.UseOf(ref).First()); b != nil && b.Arg("value") != nil {
			found = append(found, spot{config.Decl{Scope: called, Block: b}, b.Arg("value").Expr})
		}
	}
	return found
}

// nodesIn returns the expressions of one type in some others.
func nodesIn[N hclsyntax.Expression](spots []spot) (found []spot) {
	for _, p := range spots {
		for _, node := range syntax.Nodes[N](p.expr) {
			found = append(found, spot{p.Decl, node})
		}
	}
	return found
}

func (s *site) tracer(tree *config.Tree) *trace.Tracer {
	if s.tracers[tree] == nil {
		s.tracers[tree] = trace.Given(tree)
	}
	return s.tracers[tree]
}

// places returns where an expression is worked out: in each instance, and for each element of the loops around it.
func (s *site) places(p spot) (places []*trace.Env) {
	cases := s.tracer(p.Scope.Tree).Places(p.Decl)
	if repeat := p.Repeat(); repeat != nil && !repeat.SrcRange.Overlaps(p.expr.Range()) {
		cases = s.tracer(p.Scope.Tree).Cases(p.Decl)
	}
	for _, c := range cases {
		places = append(places, c.Env)
	}
	for _, loop := range syntax.LoopsAround(p.Body, p.expr) {
		var inner []*trace.Env
		for _, place := range places {
			more, _ := place.Inside(loop)
			inner = append(inner, more...)
		}
		places = inner[:min(len(inner), 4*maxHops)]
	}
	return places
}

func (s *site) values(p spot) (values []*trace.Value) {
	for _, place := range s.places(p) {
		values = append(values, place.Value(p.expr))
	}
	return values
}

// everywhere returns an expression at each use of its module.
func (s *site) everywhere(p spot) (spots []spot) {
	for _, use := range s.uses(p.Decl) {
		spots = append(spots, spot{use, p.expr})
	}
	return spots
}

func (s *site) isUnknown(p spot) bool { return slices.ContainsFunc(s.values(p), isUnknown) }

func isUnknown(v *trace.Value) bool { return len(trace.Unknowns(v)) > 0 }

// freeName returns a name for a loop's variable that nothing in an expression has.
func freeName(p spot, name string) string {
	for len(syntax.Traversals(p.expr, name)) > 0 || strings.Contains(p.source(), "for "+name+" ") {
		name += "_"
	}
	return name
}
