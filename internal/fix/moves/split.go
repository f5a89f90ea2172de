package moves

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// splitLate takes the late keys out of a local or a variable. Every reader must pick a literal key.
func (l site) splitLate() []proposal.Fix {
	b, found := l.Bundle()
	if !found || !b.Alone || b.Link.From.Kind == config.Call || b.Link.Dependent.Kind == graph.Output {
		return nil
	}
	late, known := l.LateItems(b)
	if !known {
		return nil
	}
	holder, e := b.Link.From, l.editor()
	prefix := holder.Name[:len(holder.Name)-len(holder.Label)]
	labels := map[string]string{}
	var addresses []string
	for _, key := range late {
		labels[key] = e.Name(holder.Scope.Module, prefix, key)
		addresses = append(addresses, prefix+labels[key])
	}
	for _, r := range syntax.Readers(holder) {
		step := syntax.PickedKey(r.Ref)
		key, picked := syntax.KeyOf(step)
		if !picked {
			return nil
		}
		if label := labels[key]; label != "" && r.Block != holder.Block {
			e.Replace(r.Decl, syntax.UpTo(r.Ref, step), prefix+label)
		}
	}
	p := proposal.Fix{
		Title:  say("give %s a %s of %s own", result.Names(late, 3), map[string]string{"local.": "local", "var.": "variable"}[prefix], loop.Verb(len(late), "its", "their")),
		Detail: say("What needs %s reads %s, and the rest of `%s` does not depend on the loop.", loop.Verb(len(late), "it", "them"), result.Names(addresses, 3), holder.Name),
	}
	if holder.Kind == graph.Local {
		if slices.ContainsFunc(holder.Refs, func(ref *config.Ref) bool { return ref.Target == holder.Name }) {
			return nil // the late key reads the object itself
		}
		hoistItems(e, holder, b.Object, labels)
		return []proposal.Fix{e.Propose(p)}
	}
	for _, s := range l.callers(holder) {
		if arg := s.Call.Arg(holder.Label); arg != nil {
			object, ok := arg.Expr.(*hclsyntax.ObjectConsExpr)
			if !ok {
				return nil
			}
			hoistItems(e, s.CallDecl(), object, labels)
		}
	}
	splitVariable(e, holder, late, labels)
	return []proposal.Fix{e.Propose(p)}
}

// hoistItems turns some items of an object into arguments of the block that holds it, under new labels.
func hoistItems(e *edit.Editor, d config.Decl, object *hclsyntax.ObjectConsExpr, labels map[string]string) {
	values := takeItems(e, d, object, labels)
	for _, item := range object.Items {
		if key, _ := syntax.ItemKey(item); values[key] != nil {
			e.AddLast(d, d.Syntax, edit.Commented(d.File, syntax.ItemRange(item), hcltext.Assign(labels[key], d.File.Source(item.ValueExpr.Range()))))
		}
	}
}

// takeItems removes the items with some keys from an object, and returns their values.
func takeItems(e *edit.Editor, d config.Decl, object *hclsyntax.ObjectConsExpr, keys map[string]string) map[string]hclsyntax.Expression {
	values := map[string]hclsyntax.Expression{}
	e.RemoveItems(d, object, func(i int) bool {
		key, _ := syntax.ItemKey(object.Items[i])
		if keys[key] != "" {
			values[key] = object.Items[i].ValueExpr
		}
		return keys[key] != ""
	})
	return values
}

// splitVariable declares a variable for each of some keys, with the type, default and validations that the key had.
func splitVariable(e *edit.Editor, variable config.Decl, keys []string, labels map[string]string) {
	source := func(expr hclsyntax.Expression) string { return variable.File.Source(expr.Range()) }
	var types, defaults map[string]hclsyntax.Expression
	var element hclsyntax.Expression
	// notes are the places of the items that leave the type and the default, whose comments go along.
	notes := map[hclsyntax.Expression]hcl.Range{}
	take := func(object *hclsyntax.ObjectConsExpr) map[string]hclsyntax.Expression {
		for _, item := range object.Items {
			notes[item.ValueExpr] = syntax.ItemRange(item)
		}
		return takeItems(e, variable, object, labels)
	}
	assign := func(name, value string, from hclsyntax.Expression) string {
		if from == nil {
			return hcltext.Assign(name, value)
		}
		return edit.Commented(variable.File, notes[from], hcltext.Assign(name, value))
	}
	if arg := variable.Arg("type"); arg != nil {
		if call, ok := arg.Expr.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) == 1 {
			if object, ok := call.Args[0].(*hclsyntax.ObjectConsExpr); ok {
				types = take(object)
			} else {
				element = call.Args[0]
			}
		}
	}
	if arg := variable.Arg("default"); arg != nil {
		if object, ok := arg.Expr.(*hclsyntax.ObjectConsExpr); ok {
			defaults = take(object)
		}
	}
	var blocks []string
	for _, key := range keys {
		kind, fallback := types[key], ""
		if kind == nil {
			kind = element
		}
		if optional, ok := kind.(*hclsyntax.FunctionCallExpr); ok && optional.Name == "optional" && len(optional.Args) > 0 {
			kind, fallback = optional.Args[0], "null"
			if len(optional.Args) > 1 {
				fallback = source(optional.Args[1])
			}
		}
		if value := defaults[key]; value != nil {
			fallback = source(value)
		} else if fallback == "" && (variable.Arg("default") != nil || types[key] == nil) {
			fallback = "null" // a caller could do without it before
		}
		var lines []string
		if kind != nil {
			lines = append(lines, assign("type", source(kind), types[key]))
		}
		if fallback != "" {
			lines = append(lines, assign("default", fallback, defaults[key]))
		}
		for _, flag := range []string{"sensitive", "ephemeral"} {
			if variable.Flag(flag) {
				lines = append(lines, hcltext.Assign(flag, "true"))
			}
		}
		blocks = append(blocks, hcltext.Block(hcltext.Head("variable", labels[key]), lines, takeValidations(e, variable, key, labels)))
	}
	e.AddAfter(variable, blocks...)
}

// takeValidations removes the validations of a variable that read one key of it first among those that move, and returns them for the key's own variable.
func takeValidations(e *edit.Editor, variable config.Decl, key string, labels map[string]string) []string {
	var moved []string
	for _, validation := range config.Nested(variable.Body, "validation") {
		var edits []edit.Edit
		first := ""
		for _, ref := range syntax.RefsIn(variable.Block, validation.Range()) {
			if picked, _ := syntax.KeyOf(syntax.PickedKey(ref)); ref.Target == variable.Name && labels[picked] != "" {
				edits, first = append(edits, edit.Replacing(syntax.UpTo(ref, syntax.PickedKey(ref)), "var."+labels[picked])), cmp.Or(first, picked)
			}
		}
		if first == key {
			e.Remove(variable, validation.Range())
			moved = append(moved, edit.Commented(variable.File, validation.Range(), edit.Rewritten(variable.File, validation.Range(), edits)))
		}
	}
	return moved
}
