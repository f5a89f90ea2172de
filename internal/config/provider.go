package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/eval"
)

// ProviderRef names a provider configuration within one module: aws, aws.west or aws.region[each.key].
type ProviderRef struct {
	Name, Alias string
	// Key picks an instance, or is nil.
	Key hclsyntax.Expression
	// Range is nil when the reference is implied by a resource's type.
	Range *graph.Range
	// Computed is true for an expression that the engines refuse here, such as var.provider. It has no Name.
	Computed bool
}

func (p ProviderRef) String() string {
	if p.Alias == "" {
		return p.Name
	}
	return p.Name + "." + p.Alias
}

// Pass is one entry of a call's providers map: the child's name for a configuration, and the caller's.
type Pass struct {
	Inner, Outer ProviderRef
	Range        graph.Range
}

// Requirement is one entry of required_providers.
type Requirement struct {
	Source string
	// Version is the constraint as written, or empty.
	Version string
	// Aliases are those in configuration_aliases. The default configuration is the empty one.
	Aliases []string
	// Range is the name configuration_aliases, if the entry has that.
	Range graph.Range
}

// AliasComputed reports whether b is a provider block whose alias is not a constant. The engines refuse that.
func (b *Block) AliasComputed() bool {
	if b.Kind != graph.Provider || b.Arg("alias") == nil {
		return false
	}
	return b.Label == "" || !isLiteral(b.Arg("alias").Expr)
}

// Placeholder reports whether a provider block is empty but for its alias.
func (b *Block) Placeholder() bool {
	for name := range b.Body.Attributes {
		if name != "alias" && name != "version" {
			return false
		}
	}
	return len(b.Body.Blocks) == 0
}

// ImpliedProvider returns the local name of the provider that a type of resource asks for by itself.
func ImpliedProvider(resourceType string) string {
	name, _, _ := strings.Cut(resourceType, "_")
	return name
}

func (b *Block) providerRef() ProviderRef {
	name := ImpliedProvider(b.Type)
	if arg := b.Arg("provider"); arg != nil {
		return b.File.providerRef(arg.Expr, name)
	}
	return ProviderRef{Name: name}
}

func (b *Block) passes() []Pass {
	arg := b.Arg("providers")
	if arg == nil {
		return nil
	}
	object, ok := arg.Expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		whole := ProviderRef{Computed: true, Range: new(b.File.place(arg.Expr.Range()))}
		return []Pass{{Inner: whole, Outer: whole, Range: *whole.Range}}
	}
	passes := make([]Pass, len(object.Items))
	for i, item := range object.Items {
		whole := hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
		inner := b.File.providerRef(item.KeyExpr, "local")
		passes[i] = Pass{Inner: inner, Outer: b.File.providerRef(item.ValueExpr, inner.Name), Range: b.File.place(whole)}
	}
	return passes
}

// providerRef reads a reference. local.x is a local value, unless the provider that is expected here is hashicorp/local.
func (f *File) providerRef(expr hclsyntax.Expression, expected string) ProviderRef {
	ref := ProviderRef{Range: new(f.place(expr.Range()))}
	computed := ProviderRef{Range: ref.Range, Computed: true}
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		expr = key.Wrapped
	}
	if index, ok := expr.(*hclsyntax.IndexExpr); ok {
		expr, ref.Key = index.Collection, index.Key
	}
	steps, diags := hcl.AbsTraversalForExpr(Unquote(expr)) // this also reads null.x, where null is a keyword
	if diags.HasErrors() {
		return computed
	}
	if index, ok := steps[len(steps)-1].(hcl.TraverseIndex); ok && ref.Key == nil {
		steps, ref.Key = steps[:len(steps)-1], &hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange}
	}
	ref.Name = steps.RootName()
	if len(steps) > 1 {
		alias, ok := steps[1].(hcl.TraverseAttr)
		isValue := ref.Name != expected && slices.Contains([]string{"var", "local", "each", "count", "module", "data"}, ref.Name)
		if !ok || len(steps) > 2 || isValue {
			return computed
		}
		ref.Alias = alias.Name
	}
	return ref
}

func (m *Module) requirement(arg *hclsyntax.Attribute) Requirement {
	required := Requirement{Source: impliedSource(arg.Name)}
	object, ok := arg.Expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		required.Version, _ = eval.String(eval.Constant(arg.Expr))
		return required
	}
	for _, item := range object.Items {
		switch key, _ := eval.String(eval.Constant(item.KeyExpr)); key {
		case "source":
			if source, ok := eval.String(eval.Constant(item.ValueExpr)); ok {
				required.Source = m.Engine.providerSource(source)
			}
		case "version":
			required.Version, _ = eval.String(eval.Constant(item.ValueExpr))
		case "configuration_aliases":
			required.Range = Place(item.KeyExpr.Range())
			entries, _ := hcl.ExprList(item.ValueExpr) // anything but a list declares none
			for _, entry := range entries {
				_, alias, _ := strings.Cut(aliasEntry(entry), ".")
				required.Aliases = append(required.Aliases, alias)
			}
		}
	}
	return required
}

// aliasEntry returns an entry of configuration_aliases, which JSON writes as a string.
func aliasEntry(entry hcl.Expression) string {
	expr, ok := entry.(hclsyntax.Expression)
	if !ok {
		return ""
	}
	if text, ok := eval.String(eval.Constant(expr)); ok {
		return text
	}
	steps, _ := hcl.AbsTraversalForExpr(expr) // anything but a name has none
	return Address(&hclsyntax.ScopeTraversalExpr{Traversal: steps})
}

// providerSource returns the one spelling of a provider's source address: lower case, and without the engine's own host.
func (e Engine) providerSource(source string) string {
	source = strings.TrimPrefix(strings.ToLower(source), e.Dialect().host+"/")
	if !strings.Contains(source, "/") {
		return impliedSource(source)
	}
	return source
}

func impliedSource(name string) string {
	if name == "terraform" {
		return string(tfaddr.BuiltInProviderHost) + "/" + tfaddr.BuiltInProviderNamespace + "/terraform"
	}
	return "hashicorp/" + strings.ToLower(name)
}

// Source returns the source address behind one of the module's local provider names.
func (m *Module) Source(name string) string {
	if required, ok := m.Requirements[name]; ok {
		return required.Source
	}
	return impliedSource(name)
}
