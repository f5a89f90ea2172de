package moves

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/syntax"
)

// entry is one inline rule, whether it is written as a block, a dynamic block, or an object in a list.
type entry struct {
	whole  hcl.Range
	args   []*hclsyntax.Attribute
	blocks []*hclsyntax.Block
	// dynamic is the block that repeats it, or nil.
	dynamic *hclsyntax.Block
	// ofValues is true where that repeats it over a set, whose keys are its values.
	ofValues bool
}

func (e entry) arg(name string) *hclsyntax.Attribute {
	if i := slices.IndexFunc(e.args, func(arg *hclsyntax.Attribute) bool { return arg.Name == name }); i >= 0 {
		return e.args[i]
	}
	return nil
}

// entries takes the parent's inline rules of one kind out of it. It reports false if they are computed.
func (d *detachment) entries(form *catalog.Form) ([]entry, bool) {
	var entries []entry
	inline := form.Inline
	for _, b := range d.parent.Body.Blocks {
		if config.NestedType(b) != inline || (form.Partial && !d.isCaught(b.Range())) {
			continue
		}
		e, body := entry{whole: b.Range()}, b.Body
		if b.Type == "dynamic" {
			content := config.Nested(body, "content")
			if len(content) != 1 || body.Attributes["for_each"] == nil {
				return nil, false
			}
			e.dynamic, body = b, content[0].Body
		}
		e.args, e.blocks = config.Args(body), body.Blocks
		entries = append(entries, e)
		d.editor.Remove(d.parent, b.Range())
	}
	arg := d.parent.Arg(inline)
	if arg == nil {
		return entries, true
	}
	if form.Partial {
		return nil, false
	}
	d.editor.Remove(d.parent, arg.SrcRange)
	tuple, ok := arg.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil, false
	}
	for _, element := range tuple.Exprs {
		object, ok := element.(*hclsyntax.ObjectConsExpr)
		if !ok {
			return nil, false
		}
		e := entry{whole: object.Range()}
		for _, item := range object.Items {
			// This form has to set every argument, and gives the unused ones an empty value.
			if key, _ := syntax.ItemKey(item); !slices.Contains([]string{"null", `""`, "[]"}, d.parent.File.Source(item.ValueExpr.Range())) {
				e.args = append(e.args, &hclsyntax.Attribute{Name: key, Expr: item.ValueExpr, SrcRange: syntax.ItemRange(item)})
			}
		}
		entries = append(entries, e)
	}
	return entries, true
}

// entryWords returns what tells an entry from its siblings: its own name, or else what it points at.
func (d *detachment) entryWords(e entry, siblings int) []string {
	if arg := e.arg("name"); arg != nil && constant(arg.Expr) != "" {
		return []string{constant(arg.Expr)}
	}
	refs := syntax.RefsIn(d.parent.Block, e.whole)
	if siblings == 1 || len(refs) == 0 {
		return nil
	}
	named := refs[len(refs)-1]
	if i := slices.IndexFunc(refs, d.leadsBack); i >= 0 {
		named = refs[i]
	}
	if syntax.LastName(named.Target) == d.parent.Label {
		return []string{edit.Noun(named.Target[:len(named.Target)-len(d.parent.Label)-1])}
	}
	return []string{syntax.LastName(named.Target)}
}

// constant returns the text of a string or number that names nothing.
func constant(expr hclsyntax.Expression) string {
	value := eval.Constant(expr)
	if text, ok := eval.String(value); ok || !value.IsWhollyKnown() || value.IsMarked() {
		return text
	}
	return hcltext.Literal(value)
}

// isCaught reports whether a part of the parent leads into the cycle.
func (d *detachment) isCaught(r hcl.Range) bool {
	return slices.ContainsFunc(syntax.RefsIn(d.parent.Block, r), d.leadsBack)
}

// source returns the text of a range in an entry, with a dynamic block's iterator turned into each, and its names as the form has them.
func (d *detachment) source(e entry, r hcl.Range, edits ...edit.Edit) string {
	if e.dynamic != nil {
		for _, expr := range syntax.Traversals(e.dynamic, config.Iterator(e.dynamic)) {
			if !r.ContainsOffset(expr.SrcRange.Start.Byte) {
				continue
			}
			if steps := expr.Traversal; e.ofValues && len(steps) > 1 {
				edits = append(edits, edit.Replacing(steps[:2].SourceRange(), "each.value"))
			} else {
				edits = append(edits, edit.Replacing(steps[0].SourceRange(), "each"))
			}
		}
	}
	return edit.Rewritten(d.parent.File, r, edits)
}

// keyed returns the for_each for the entries of a dynamic block. References that are written out get their names as keys,
// since their values may not be known until the apply.
func (d *detachment) keyed(e *entry) string {
	over := e.dynamic.Body.Attributes["for_each"]
	list := over.Expr
	if call, ok := list.(*hclsyntax.FunctionCallExpr); ok && call.Name == "toset" && len(call.Args) == 1 {
		list = call.Args[0]
	}
	var items []string
	if tuple, ok := list.(*hclsyntax.TupleConsExpr); ok && list != over.Expr && len(tuple.Variables()) > 0 {
		for i, element := range tuple.Exprs {
			key := "entry_" + strconv.Itoa(i+1)
			if refs := syntax.RefsIn(d.parent.Block, element.Range()); len(refs) == 1 && !slices.ContainsFunc(items, func(item string) bool { return strings.HasPrefix(item, syntax.LastName(refs[0].Target)+" ") }) {
				key = syntax.LastName(refs[0].Target)
			}
			items = append(items, hcltext.Assign(key, d.parent.File.Source(element.Range())))
		}
		e.ofValues = true
		return objectOf(items)
	}
	return "{ for key, value in " + syntax.ArgSource(d.parent, over) + " : key => value }"
}

func (d *detachment) blockParts(form *catalog.Form) ([]part, bool) {
	entries, ok := d.entries(form)
	var parts []part
	for _, e := range entries {
		common, can := d.common(form, &e)
		switch {
		case !can:
			return nil, false
		case len(form.Sources)+len(form.Apart) == 0:
			common.words = d.entryWords(e, len(entries))
			parts = append(parts, common)
		default:
			sources := d.sourceParts(form, e, common)
			if parts = append(parts, sources...); len(sources) == 0 {
				return nil, false
			}
		}
	}
	return parts, ok
}

// common returns what goes into every resource that is made of an entry.
func (d *detachment) common(form *catalog.Form, e *entry) (part, bool) {
	f := d.parent.File
	common := part{refs: syntax.RefsIn(d.parent.Block, e.whole), spinoffs: map[string]string{}}
	if common.above, _ = edit.Comments(f, e.whole); e.dynamic != nil {
		common.repeat = hcltext.Assign("for_each", d.keyed(e))
	}
	for _, arg := range e.args {
		switch leftOut, known := isLeftOut(form, *e, arg.Name); {
		case slices.Contains(form.Lacks, arg.Name) || !known:
			return common, false
		case leftOut || slices.ContainsFunc(form.Apart, func(field catalog.Field) bool { return field.Name == arg.Name }):
		case slices.ContainsFunc(form.Spinoffs, func(spinoff catalog.Form) bool { return spinoff.Inline == arg.Name }):
			common.spinoffs[arg.Name] = d.source(*e, arg.Expr.Range())
		case arg.Name != form.Each.Name && !slices.Contains(slices.Concat(form.Sources...), arg.Name):
			line := hcltext.Assign(cmp.Or(form.Renamed[arg.Name], arg.Name), d.source(*e, arg.Expr.Range()))
			common.lines = append(common.lines, edit.Commented(f, arg.SrcRange, line))
		}
	}
	for _, nested := range e.blocks {
		renames, can := renamed(form, nested)
		if !can {
			return common, false
		}
		common.lines = append(common.lines, "", edit.Commented(f, nested.Range(), d.source(*e, nested.Range(), renames...)))
	}
	return common, true
}

// renamed returns the edits that give a nested block the names that it has in the standalone resource. It reports false if any has no place there.
func renamed(form *catalog.Form, block *hclsyntax.Block) (edits []edit.Edit, ok bool) {
	name := config.NestedType(block)
	if slices.Contains(form.Lacks, name) || (block.Type == "dynamic" && form.Renamed[name] != "") {
		return nil, false
	}
	if form.Renamed[name] != "" {
		edits = append(edits, edit.Replacing(block.TypeRange, form.Renamed[name]))
	}
	for _, arg := range config.Args(block.Body) {
		if slices.Contains(form.Lacks, arg.Name) {
			return nil, false
		} else if form.Renamed[arg.Name] != "" {
			edits = append(edits, edit.Replacing(arg.NameRange, form.Renamed[arg.Name]))
		}
	}
	for _, nested := range block.Body.Blocks {
		inner, ok := renamed(form, nested)
		if !ok {
			return nil, false
		}
		edits = append(edits, inner...)
	}
	return edits, true
}

// sourceParts returns a part for each source of a rule that needs a resource to itself, or none if they cannot be told apart.
func (d *detachment) sourceParts(form *catalog.Form, e entry, common part) []part {
	if len(form.Apart) > 0 {
		return d.apartParts(form, e, common)
	}
	source := func(r hcl.Range) string { return d.source(e, r) }
	var sources []part
	for _, names := range form.Sources {
		var p part
		var present []string
		for _, name := range names {
			if arg := e.arg(name); arg != nil && !slices.Contains([]string{"false", "[]", "null"}, source(arg.Expr.Range())) {
				p.lines, p.words = append(p.lines, edit.Commented(d.parent.File, arg.SrcRange, hcltext.Assign(name, source(arg.Expr.Range())))), []string{form.Inline, portOf(e)}
				present = append(present, isPresent(form, name, arg.Expr, source(arg.Expr.Range())))
			}
		}
		// A source that is computed may be empty, and a resource must have one.
		if len(present) > 0 && !slices.Contains(present, "") && len(present) < sourcesOf(form, e) {
			p.repeat = hcltext.Assign("count", strings.Join(present, " || ")+" ? 1 : 0")
		}
		if len(p.lines) > 0 {
			sources = append(sources, p)
		}
	}
	if arg := e.arg(form.Each.Name); arg != nil {
		for _, p := range d.elementParts(arg.Expr, form.Each.Value, source) {
			p.words = append([]string{map[bool]string{true: "from", false: "to"}[form.Inline == "ingress"]}, p.words...)
			sources = append(sources, p)
		}
	}
	return sharing(common, sources)
}

// sharing gives each source of a rule what they have in common. It returns none if one would repeat over two things.
func sharing(common part, sources []part) []part {
	for i, p := range sources {
		if p.repeat != "" && common.repeat != "" {
			return nil
		}
		sources[i] = part{repeat: cmp.Or(p.repeat, common.repeat), lines: slices.Concat(common.lines, p.lines), words: p.words, refs: common.refs}
	}
	if len(sources) > 0 {
		sources[0].above = common.above
	}
	return sources
}

// sourcesOf counts the arguments of a rule that say where it applies.
func sourcesOf(form *catalog.Form, e entry) int {
	return len(slices.DeleteFunc(append(slices.Concat(form.Sources...), form.Each.Name), func(name string) bool { return e.arg(name) == nil }))
}

// isPresent returns the condition that a source is not empty, or nothing if it never is.
func isPresent(form *catalog.Form, name string, expr hclsyntax.Expression, text string) string {
	switch _, isList := expr.(*hclsyntax.TupleConsExpr); {
	case isList || constant(expr) != "":
		return ""
	case catalog.SchemaOf(form.Standalone)[name].Type == cty.Bool:
		return syntax.Operand(expr, text) + " == true"
	default:
		return "try(length(" + text + "), 0) > 0"
	}
}

func portOf(e entry) string {
	if port := e.arg("to_port"); port != nil && constant(port.Expr) != "0" {
		return constant(port.Expr)
	}
	return "all"
}

// leadsBack reports whether one of the parent's references leads into the cycle.
func (d *detachment) leadsBack(ref *config.Ref) bool {
	return d.site.Caught(d.site.At(0).Dependent, ref)
}
