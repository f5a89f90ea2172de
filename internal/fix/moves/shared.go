package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// splitShared gives the sources of an object's late keys the rest of it. Everything else keeps all.
func (l site) splitShared() []proposal.Fix {
	k := l.At(0)
	if k.Dependent.Kind != graph.Local || l.At(-1).Ref == nil || !takesAll(l.At(-1).Ref) || k.Dependent == k.Dependency || l.At(-1).Dependent.Kind == graph.Provider {
		return nil
	}
	holder, e := k.From, l.editor()
	expr := holder.LocalExpr()
	early, late := l.withoutLate(holder, expr, 0)
	if early == "" {
		return nil
	}
	base := "local." + e.Name(holder.Scope.Module, "local.", "base", holder.Label)
	e.AddLocal(holder, syntax.LastName(base), early)
	if late != "" {
		e.Replace(holder, expr.Range(), "merge("+base+", "+late+")")
	}
	var sources []string
	for _, r := range syntax.Readers(holder) {
		address := r.Address()
		if r.Kind == config.Call {
			address += ".var." + r.Ref.Arg.Name
		}
		if l.Holds(address) && r.Block != holder.Block && r.Kind != graph.Provider && takesAll(r.Ref) {
			e.Replace(r.Decl, syntax.TargetRange(r.Ref), base)
			sources = append(sources, r.Address())
		}
	}
	if len(sources) == 0 {
		return nil
	}
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("give %s only the keys of `%s` that do not depend on the loop", result.Names(slices.Compact(sources), 2), holder.Name),
		Detail: say("They are in `%s`. Whatever else reads `%s` keeps all its keys.", base, holder.Name),
	})}
}

func takesAll(ref *config.Ref) bool {
	_, picks := pickedKey(ref)
	return !picks && len(ref.Rest) == 0 && syntax.UseOf(ref).Key == nil
}

// withoutLate returns the source of an object without the keys that lead into the cycle, or nothing if that leaves none.
// Where merging those keys in last gives the object again, it also returns their source.
func (l site) withoutLate(d config.Decl, expr hclsyntax.Expression, depth int) (early, late string) {
	const deepest = 4
	source := d.Scope.Module.Text
	if !l.isLate(d.Scope, expr) {
		return source(expr.Range()), ""
	}
	switch x := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		var items [2][]string
		for _, item := range x.Items {
			side := count(l.isLate(d.Scope, item.ValueExpr) || l.isLate(d.Scope, item.KeyExpr))
			items[side] = append(items[side], edit.Copied(d.File, syntax.ItemRange(item)))
		}
		return objectOf(items[0]), objectOf(items[1])
	case *hclsyntax.FunctionCallExpr:
		if x.Name != "merge" || x.ExpandFinal {
			return "", ""
		}
		var args []string
		last := len(x.Args) - 1
		for i, arg := range x.Args {
			if early, late = l.withoutLate(d, arg, depth); early != "" {
				args = append(args, early)
			}
			if i < last && l.isLate(d.Scope, arg) {
				depth = max(depth, 1)
			}
		}
		if depth > 0 {
			late = ""
		}
		if len(args) < 2 {
			return strings.Join(args, ""), late
		}
		return "merge(" + strings.Join(args, ", ") + ")", late
	case *hclsyntax.ScopeTraversalExpr:
		if b := d.Scope.Module.LocalNamed(x); b != nil && depth < deepest && !b.File.JSON {
			early, _ = l.withoutLate(config.Decl{Scope: d.Scope, Block: b}, b.LocalExpr(), depth+1)
		}
	}
	return early, ""
}

func objectOf(items []string) string {
	switch {
	case len(items) == 0:
		return ""
	case len(items) == 1 && !strings.ContainsAny(items[0], "#/\n"):
		return "{ " + items[0] + " }"
	default:
		return "{\n" + strings.Join(items, "\n") + "\n}"
	}
}
