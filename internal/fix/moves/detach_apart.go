package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/hcltext"
)

// apartParts returns a part for each single source of a rule, or none if they cannot be told apart.
func (d *detachment) apartParts(form *catalog.Form, e entry, common part) []part {
	source := func(r hcl.Range) string { return d.source(e, r) }
	var parts []part
	for _, field := range form.Apart {
		arg := e.arg(field.Name)
		if arg == nil {
			continue
		}
		switch text := source(arg.Expr.Range()); {
		case text == "null" || text == "false":
		case catalog.SchemaOf(form.Parent)[form.Inline+"."+field.Name].Type != cty.Bool:
			parts = append(parts, d.elementParts(arg.Expr, field.Value, source)...)
		case text == "true":
			parts = append(parts, part{lines: []string{hcltext.Assign(field.Value, d.self+"."+form.Link[0].Value)}, words: []string{field.Name}})
		default:
			return nil
		}
	}
	for i, p := range parts {
		if len(p.words) == 0 {
			parts[i].words = []string{portOf(e)}
		}
	}
	return sharing(common, parts)
}

// isLeftOut reports whether the standalone resource refuses an argument of a rule, and whether the files tell that.
func isLeftOut(form *catalog.Form, e entry, name string) (is, known bool) {
	decisive := e.arg(form.Portless.Name)
	if decisive == nil || !slices.Contains(form.Ports, name) {
		return false, true
	}
	value := constant(decisive.Expr)
	return catalog.Canonical(value) == form.Portless.Value, value != ""
}
