package known

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// dropSieves takes out each compact, distinct and filter for empty values that hides a length and removes nothing.
func (s *site) dropSieves() []proposal.Fix {
	e := edit.New()
	var dropped []string
	for _, p := range nodesIn[*hclsyntax.FunctionCallExpr](s.feed) {
		if args := p.call("compact", "distinct"); len(args) == 1 && s.isUnknown(p) && s.removesNothing(p) {
			e.Splice(p.Decl, p.expr.Range().Start.Byte, args[0].Range().Start.Byte, "")
			e.Splice(p.Decl, args[0].Range().End.Byte, p.expr.Range().End.Byte, "")
			dropped = append(dropped, p.expr.(*hclsyntax.FunctionCallExpr).Name)
		}
	}
	for _, p := range nodesIn[*hclsyntax.ForExpr](s.feed) {
		if loop := p.expr.(*hclsyntax.ForExpr); loop.CondExpr != nil && s.isUnknown(p.at(loop.CondExpr)) && s.alwaysHolds(p.at(loop.CondExpr)) {
			e.Splice(p.Decl, loop.ValExpr.Range().End.Byte, loop.CondExpr.Range().End.Byte, map[bool]string{true: "..."}[loop.Group])
			dropped = append(dropped, "if")
		}
	}
	if len(dropped) == 0 {
		return nil
	}
	return propose(e, proposal.Fix{
		Title:  say("keep the length known, by dropping %s", result.Names(slices.Compact(slices.Sorted(slices.Values(dropped))), 3)),
		Detail: say("A plan cannot tell how many unknown values would be left. With the values that are passed now, none is removed."),
		Risk:   say("An empty or repeated value that is added later is no longer left out."),
	})
}

// removesNothing reports whether the list in some calls of compact and distinct has no empty value and none twice,
// at any use of its module.
func (s *site) removesNothing(p spot) bool {
	for _, use := range s.everywhere(p.peeled("compact", "distinct", "tolist", "toset", "sort")) {
		for _, list := range s.values(use) {
			t := list.Term()
			if t.Op != trace.Tuple || !areDistinct(t.Args) || slices.ContainsFunc(t.Args, isUnfilled) {
				return false
			}
		}
	}
	return true
}

func isUnfilled(v *trace.Value) bool { return !isFilled(v) }

func areDistinct(values []*trace.Value) bool {
	ids := map[trace.ID]bool{}
	for _, v := range values {
		ids[v.ID()] = true
	}
	return len(ids) == len(values)
}

// alwaysHolds reports whether a filter only asks for values to be set which are, at any use of its module.
func (s *site) alwaysHolds(filter spot) bool {
	if x, ok := filter.expr.(*hclsyntax.BinaryOpExpr); ok && x.Op == hclsyntax.OpLogicalAnd {
		return s.alwaysHolds(filter.at(x.LHS)) && s.alwaysHolds(filter.at(x.RHS))
	}
	t, ok := s.testAt(filter)
	return ok && t.ifSet && !slices.ContainsFunc(s.everywhere(t.subject), func(use spot) bool {
		return slices.ContainsFunc(s.values(use), isUnfilled)
	})
}
