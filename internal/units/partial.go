package units

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/syntax"
)

// partial is a text that is known in pieces. Between two of them stands something that is not known.
type partial []string

var anything = partial{"", ""}

func (p partial) known() bool { return len(p) == 1 }

func (p partial) blank() bool {
	return !p.known() && !slices.ContainsFunc(p, func(piece string) bool { return piece != "" })
}

func (p partial) then(next partial) partial {
	return slices.Concat(p[:len(p)-1], partial{p[len(p)-1] + next[0]}, next[1:])
}

// overlaps reports whether both may be the same text.
func (p partial) overlaps(q partial) bool {
	first, last := p[0], p[len(p)-1]
	switch {
	case p.known() && q.known():
		return first == q[0]
	case p.known():
		return q.overlaps(p)
	case !q.known():
		return (strings.HasPrefix(first, q[0]) || strings.HasPrefix(q[0], first)) &&
			(strings.HasSuffix(last, q[len(q)-1]) || strings.HasSuffix(q[len(q)-1], last))
	}
	rest, fits := strings.CutPrefix(q[0], first)
	for _, piece := range p[1 : len(p)-1] {
		_, after, found := strings.Cut(rest, piece)
		rest, fits = after, fits && found
	}
	return fits && strings.HasSuffix(rest, last)
}

func partialOf(value cty.Value) partial {
	if text, known := textOf(value); known {
		return partial{text}
	}
	return anything
}

// spell returns as much of a text as is known. value evaluates, and behind gives the expression that a name stands for, or nil.
func spell(expr hclsyntax.Expression, value func(hclsyntax.Expression) cty.Value, behind func(*hclsyntax.ScopeTraversalExpr) hclsyntax.Expression) partial {
	budget := 200 // which also ends a local that is made from itself
	var of func(hclsyntax.Expression) partial
	of = func(expr hclsyntax.Expression) partial {
		if budget--; expr == nil || budget < 0 {
			return anything
		}
		whole := partialOf(value(expr))
		if whole.known() {
			return whole
		}
		switch expr := expr.(type) {
		case *hclsyntax.TemplateWrapExpr:
			return of(expr.Wrapped)
		case *hclsyntax.ScopeTraversalExpr:
			return of(behind(expr))
		case *hclsyntax.TemplateExpr:
			whole = partial{""}
			for _, part := range expr.Parts {
				whole = whole.then(of(part))
			}
		}
		return whole
	}
	return of(expr)
}

// choices returns the texts that an expression may give whichever way its conditions go, as far as they are known.
func (s *scope) choices(expr hclsyntax.Expression) []string {
	const most = 64
	budget := 200 // which also ends a local that is made from itself
	var of func(hclsyntax.Expression) []string
	of = func(expr hclsyntax.Expression) (texts []string) {
		if budget--; expr == nil || budget < 0 {
			return nil
		}
		if text, known := textOf(s.evaluate(expr).Value); known {
			return []string{text}
		}
		switch expr := expr.(type) {
		case *hclsyntax.ParenthesesExpr:
			return of(expr.Expression)
		case *hclsyntax.TemplateWrapExpr:
			return of(expr.Wrapped)
		case *hclsyntax.ConditionalExpr:
			return append(of(expr.TrueResult), of(expr.FalseResult)...)
		case *hclsyntax.ScopeTraversalExpr:
			if local := s.behind(expr); local != nil {
				return of(local)
			}
		case *hclsyntax.TemplateExpr:
			texts = []string{""}
			for _, part := range expr.Parts {
				var longer []string
				for _, end := range of(part) {
					for _, start := range texts {
						longer = append(longer, start+end)
					}
				}
				texts = longer[:min(len(longer), most)]
			}
		}
		return texts
	}
	return of(expr)
}

// item returns the expression of a key in an object that is written out, and otherwise one that picks the key from it.
func item(object hclsyntax.Expression, key string) hclsyntax.Expression {
	written, _ := object.(*hclsyntax.ObjectConsExpr)
	switch {
	case object == nil:
		return nil
	case written == nil:
		return &hclsyntax.IndexExpr{Collection: object, Key: &hclsyntax.LiteralValueExpr{Val: cty.StringVal(key)}}
	}
	return syntax.Item(written, key)
}
