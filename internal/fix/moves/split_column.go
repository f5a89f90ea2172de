package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// splitColumn takes a late key out of every row of a local that is a table, where all rows give it the same value.
func (l site) splitColumn() []proposal.Fix {
	k := l.At(0)
	if k.Dependent.Kind != graph.Local || k.Kind != graph.Reference || k.Dependent == k.Dependency {
		return nil
	}
	table := k.From
	rows := rowsOf(table.LocalExpr())
	key, value := columnOf(table, rows, k.Ref)
	if key == "" {
		return nil
	}
	e := l.editor()
	label := e.Name(table.Scope.Module, "local.", key)
	if !repointColumn(e, table, key, "local."+label) {
		return nil
	}
	for _, row := range rows {
		takeItems(e, table, row, map[string]string{key: label})
	}
	e.AddLocal(table, label, value)
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("give `%s` a local of its own", key),
		Detail: say("It is the same in every entry of `%s`. What needs it reads `local.%s`, and the rest no longer waits for it.", table.Name, label),
	})}
}

// rowsOf returns the values of an object, if all are objects.
func rowsOf(expr hclsyntax.Expression) (rows []*hclsyntax.ObjectConsExpr) {
	table, isObject := expr.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return nil
	}
	for _, item := range table.Items {
		row, isObject := item.ValueExpr.(*hclsyntax.ObjectConsExpr)
		if !isObject {
			return nil
		}
		rows = append(rows, row)
	}
	return rows
}

// columnOf returns the key whose value holds a reference, and the source of that value. The key is empty unless every row has the same.
func columnOf(d config.Decl, rows []*hclsyntax.ObjectConsExpr, ref *config.Ref) (key, value string) {
	for _, row := range rows {
		for _, item := range row.Items {
			if syntax.Holds(item.ValueExpr.Range(), ref) {
				key, _ = syntax.ItemKey(item)
				value = d.File.Source(item.ValueExpr.Range())
			}
		}
	}
	if slices.ContainsFunc(rows, func(row *hclsyntax.ObjectConsExpr) bool {
		own := syntax.Item(row, key)
		return own == nil || d.File.Source(own.Range()) != value
	}) {
		return "", ""
	}
	return key, value
}

// repointColumn sends the readers of one key of a table's rows to another name. It reports whether every reader picks
// a row and then a literal key, at once or by way of a local that is the row.
func repointColumn(e *edit.Editor, table config.Decl, key, name string) bool {
	repoint := func(r syntax.Reader, steps hcl.Traversal) bool {
		if len(steps) == 0 {
			return false
		}
		picked, isLiteral := syntax.KeyOf(steps[0])
		if picked == key {
			if syntax.IsTried(r.Ref.Arg.Expr, config.Span(r.Ref.Range)) { // a row that is not there must still give the fallback
				return false
			}
			e.Replace(r.Decl, syntax.UpTo(r.Ref, steps[0]), name)
		}
		return isLiteral
	}
	for _, r := range syntax.Readers(table) {
		use := syntax.UseOf(r.Ref)
		var steps hcl.Traversal // what follows the row
		switch picked, isPicked := use.Expr.(*hclsyntax.RelativeTraversalExpr); {
		case len(r.Ref.Rest) > 0:
			steps = r.Ref.Rest[1:]
		case use.Key == nil:
			return false
		case isPicked:
			steps = picked.Traversal
		}
		if repoint(r, steps) {
			continue
		}
		if len(steps) > 0 || r.Kind != graph.Local || !syntax.IsWhole(r.Ref) {
			return false
		}
		for _, ofRow := range syntax.Readers(r.Decl) {
			if !repoint(ofRow, ofRow.Ref.Rest) {
				return false
			}
		}
	}
	return true
}
