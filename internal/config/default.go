package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// RestsOnDefault reports whether an expression is made from a root variable that was not given, which a command line may set.
func (s *Scope) RestsOnDefault(expr hclsyntax.Expression) bool {
	s.Tree.evaluating.Lock()
	defer s.Tree.evaluating.Unlock()
	type named struct {
		*Scope
		name string
	}
	seen := map[named]bool{}
	var rests func(*Scope, hclsyntax.Expression) bool
	rests = func(s *Scope, expr hclsyntax.Expression) bool {
		for _, ref := range expr.Variables() {
			if len(ref) < 2 {
				continue
			}
			step, _ := ref[1].(hcl.TraverseAttr)
			name := ref.RootName() + "." + step.Name
			b := s.Module.Block(name)
			if b == nil || seen[named{s, name}] {
				continue
			}
			seen[named{s, name}] = true
			switch {
			case ref.RootName() == "local":
				if rests(s, b.LocalExpr()) {
					return true
				}
			case ref.RootName() != "var":
			case s.Parent == nil:
				if _, given := s.given(step.Name); !given {
					return true
				}
			case s.Call.Arg(step.Name) != nil && rests(s.Parent, s.Call.Arg(step.Name).Expr):
				return true
			}
		}
		return false
	}
	return rests(s, expr)
}
