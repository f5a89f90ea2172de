package units

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/workspace"
)

// document is one parsed file of Terragrunt's. It never changes, and all the units that include it share it.
type document struct {
	*config.File
	// body is empty if the file could not be read.
	body     *hclsyntax.Body
	problems hcl.Diagnostics
	// withheld is true for a link that a guarded run does not follow.
	withheld bool
	locals   []*hclsyntax.Attribute
	// uses gives each mention of a dependency.
	uses func() []use
	// fileCalls gives the calls that read a file.
	fileCalls func() []*hclsyntax.FunctionCallExpr
	// inner has the autoinclude blocks, each as a document.
	inner workspace.Once[*hclsyntax.Block, *document]
	// places gives the one range of each expression that has made an edge, so that a shared line counts once in a cut.
	places workspace.Once[hclsyntax.Expression, *graph.Range]
}

func (r *Reader) document(path string) *document {
	return r.documents.Get(path, func() *document {
		text, err := r.files.Read(path)
		if err == nil {
			return r.parses.Get(path, text, func() *document { return parse(path, text) })
		}
		unread := (&document{File: &config.File{Path: path, Refused: true}, body: &hclsyntax.Body{}}).indexed()
		if unread.withheld = errors.Is(err, workspace.ErrWithheld); !unread.withheld {
			unread.problems = hcl.Diagnostics{problem(hcl.Range{Filename: path}, "Cannot read this file: "+workspace.Cause(err), "")}
		}
		return unread
	})
}

func parse(path string, text []byte) *document {
	d := &document{File: &config.File{Path: path, Text: text, JSON: strings.HasSuffix(path, ".json")}}
	switch d.body, d.problems = config.Parse(path, text); {
	case d.body == nil:
		d.body, d.Refused = &hclsyntax.Body{}, true
	case d.JSON:
		d.body = withBlocks(d.body)
	}
	d.body.Blocks = slices.DeleteFunc(d.body.Blocks, func(b *hclsyntax.Block) bool { return b.Body == nil })
	return d.indexed()
}

// autoinclude returns the autoinclude of a unit or stack block as the file that Terragrunt writes from it, or nil.
func (d *document) autoinclude(component *hclsyntax.Block) *document {
	for _, block := range config.Nested(component.Body, "autoinclude") {
		if block.Body != nil && !d.problems.HasErrors() {
			return d.inner.Get(block, func() *document { return (&document{File: d.File, body: block.Body}).indexed() })
		}
	}
	return nil
}

func (d *document) indexed() *document {
	for _, block := range d.blocks("locals") {
		d.locals = append(d.locals, config.Args(block.Body)...)
	}
	d.uses, d.fileCalls = sync.OnceValue(d.findUses), sync.OnceValue(d.findFileCalls)
	return d
}

func (d *document) blocks(kind string) []*hclsyntax.Block { return config.Nested(d.body, kind) }

// block returns the block with a type and label, or nil.
func (d *document) block(kind, name string) *hclsyntax.Block {
	for _, b := range d.body.Blocks {
		if b.Type == kind && label(b) == name {
			return b
		}
	}
	return nil
}

func (d *document) place(expr hclsyntax.Expression) *graph.Range {
	return d.places.Get(expr, func() *graph.Range { return new(config.Place(expr.Range())) })
}

func label(b *hclsyntax.Block) string {
	if b == nil || len(b.Labels) == 0 {
		return ""
	}
	return b.Labels[0]
}

// argument returns the expression of a block's argument, or nil. The block may be nil.
func argument(b *hclsyntax.Block, name string) hclsyntax.Expression {
	if b == nil || b.Body.Attributes[name] == nil {
		return nil
	}
	return b.Body.Attributes[name].Expr
}

// withBlocks turns the properties of a JSON file that stand for blocks into blocks.
func withBlocks(flat *hclsyntax.Body) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, arg := range config.Args(flat) {
		add := func(from *hclsyntax.Attribute, labels ...string) {
			block := &hclsyntax.Block{Type: arg.Name, Labels: labels, TypeRange: from.NameRange, Body: &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}}
			for _, property := range properties(from.Expr) {
				block.Body.Attributes[property.Name] = property
			}
			body.Blocks = append(body.Blocks, block)
		}
		inner := properties(arg.Expr)
		switch {
		case slices.Contains([]string{"terraform", "locals", "dependencies", "remote_state", "exclude"}, arg.Name),
			arg.Name == "include" && slices.ContainsFunc(inner, func(p *hclsyntax.Attribute) bool { return p.Name == "path" }):
			add(arg)
		case slices.Contains([]string{"include", "dependency", "generate", "feature"}, arg.Name):
			for _, named := range inner {
				add(named, named.Name)
			}
		default:
			body.Attributes[arg.Name] = arg
		}
	}
	return body
}

// properties returns the items of an object that is written out, as far as their keys are literal.
func properties(expr hclsyntax.Expression) []*hclsyntax.Attribute {
	object, _ := expr.(*hclsyntax.ObjectConsExpr)
	if object == nil {
		return nil
	}
	var found []*hclsyntax.Attribute
	for _, item := range object.Items {
		if name, known := syntax.ItemKey(item); known {
			found = append(found, &hclsyntax.Attribute{Name: name, Expr: item.ValueExpr, NameRange: item.KeyExpr.Range(), SrcRange: syntax.ItemRange(item)})
		}
	}
	return found
}

// nameAt returns the name in one step of a reference, whether it is written as .name or ["name"].
func nameAt(reference hcl.Traversal, i int) string {
	if i >= len(reference) {
		return ""
	}
	name, _ := syntax.KeyOf(reference[i])
	return name
}

// field returns an attribute of an object or an element of a map. It is null if there is none, and keeps the marks of the whole.
func field(object cty.Value, name string) cty.Value {
	plain, marks := object.Unmark()
	if !plain.IsKnown() {
		return cty.DynamicVal
	}
	switch kind := plain.Type(); {
	case plain.IsNull():
	case kind.IsObjectType() && kind.HasAttribute(name):
		return plain.GetAttr(name).WithMarks(marks)
	case kind.IsMapType() && plain.HasIndex(cty.StringVal(name)).True():
		return plain.Index(cty.StringVal(name)).WithMarks(marks)
	}
	return absent
}

// fields returns what a known object or map holds.
func fields(object cty.Value) map[string]cty.Value {
	object, marks := object.Unmark()
	if kind := object.Type(); !object.IsKnown() || object.IsNull() || (!kind.IsObjectType() && !kind.IsMapType()) {
		return nil
	}
	all := object.AsValueMap()
	for name, value := range all {
		all[name] = value.WithMarks(marks)
	}
	return all
}

// absent is the value of an argument that is not written.
var absent = cty.NullVal(cty.DynamicPseudoType)

func problem(at hcl.Range, summary, detail string) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &at}
}

func startOf(f *config.File) graph.Range {
	return graph.Range{File: f.Path, Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
}
