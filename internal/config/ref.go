package config

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/lazy"
)

// Ref is one place where a block names another.
type Ref struct {
	// Kind says where in the block the reference stands.
	Kind graph.EdgeKind
	// Target is the Name of what is named: aws_vpc.main, var.cidr, module.net. For a provider's function it is
	// the configuration, such as provider.aws.
	Target string
	// Rest is what follows the target, as far as the keys are literal: the [0].id of aws_subnet.a[0].id.
	Rest hcl.Traversal
	// Range covers the target and the rest. The graph's evidence points at this very field.
	Range graph.Range
	// Arg is the argument that holds the reference, and Within the nested blocks around that, outermost first.
	Arg    *hclsyntax.Attribute
	Within []*hclsyntax.Block
}

// Attribute returns the first name after the target and its literal key, if there is one:
// a resource's attribute, a module's output, or the key of an object.
func (r *Ref) Attribute() string {
	rest := r.Rest
	if r.Keyed() {
		rest = rest[1:]
	}
	if len(rest) > 0 {
		if attr, ok := rest[0].(hcl.TraverseAttr); ok {
			return attr.Name
		}
	}
	return ""
}

// Keyed reports whether a literal key follows the target.
func (r *Ref) Keyed() bool {
	if len(r.Rest) == 0 {
		return false
	}
	_, keyed := r.Rest[0].(hcl.TraverseIndex)
	return keyed
}

// Call returns the name of the module call that r names, if it names one.
func (r *Ref) Call() (string, bool) { return strings.CutPrefix(r.Target, "module.") }

// Setting returns the name of the block's own argument or nested block that holds r. A dynamic block goes by its label.
func (r *Ref) Setting() string {
	if len(r.Within) == 0 {
		return r.Arg.Name
	}
	return NestedType(r.Within[0])
}

// NestedType returns the type of a nested block, or of the blocks that a dynamic one makes.
func NestedType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) > 0 {
		return block.Labels[0]
	}
	return block.Type
}

// splitTarget separates the declaration that a traversal names from what follows.
// It returns no target for names that are not declared anywhere, such as each.key and path.module.
func splitTarget(traversal hcl.Traversal) (target string, rest hcl.Traversal) {
	parts, skip := 2, 0
	switch traversal.RootName() {
	case "count", "each", "self", "path", "terraform", "tofu", "caller":
		return "", nil
	case "data", "ephemeral", "action":
		parts = 3
	case "resource":
		parts, skip = 3, 1
	}
	if len(traversal) < parts {
		return "", nil
	}
	names := [3]string{traversal.RootName()}
	for i := 1; i < parts; i++ {
		attr, ok := traversal[i].(hcl.TraverseAttr)
		if !ok {
			return "", nil
		}
		names[i] = attr.Name
	}
	return strings.Join(names[skip:parts], "."), traversal[parts:]
}

// Address returns the address in an expression such as an import's to or a move's from, without any keys.
func Address(expr hclsyntax.Expression) string { return WithoutResourcePrefix(namesIn(expr)) }

var resourcePrefix = lazy.Regexp(`^((?:module\.[^.]+\.)*)resource\.`)

// WithoutResourcePrefix takes out the "resource." that Terraform allows before a type. The address has no keys.
func WithoutResourcePrefix(address string) string {
	return resourcePrefix().ReplaceAllString(address, "$1")
}

// namesIn joins the names in a chain of attributes and indices.
func namesIn(expr hclsyntax.Expression) string {
	names := func(traversal hcl.Traversal) (text string) {
		for _, step := range traversal {
			switch step := step.(type) {
			case hcl.TraverseRoot:
				text += step.Name
			case hcl.TraverseAttr:
				text += "." + step.Name
			}
		}
		return text
	}
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return names(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return namesIn(expr.Source) + names(expr.Traversal)
	case *hclsyntax.IndexExpr:
		return namesIn(expr.Collection)
	default:
		return ""
	}
}

// Unquote reads an address that is written in quotes, as it was before Terraform 0.12.
// Any other expression is returned as it is.
func Unquote(expr hclsyntax.Expression) hclsyntax.Expression {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || !template.IsStringLiteral() {
		return expr
	}
	text, _ := template.Value(nil) // a literal cannot fail
	inner := template.Parts[0].Range()
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text.AsString()), inner.Filename, inner.Start)
	if diags.HasErrors() {
		return expr
	}
	return &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: inner}
}

func compareRanges(a, b hcl.Range) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Start.Byte, b.Start.Byte))
}
