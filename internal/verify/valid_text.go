package verify

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// This file has the rules of validity that need only a block's text.

func reservedName(_ *trace.Tracer, d config.Decl) []result.Prose {
	if d.Kind == graph.Variable && syntax.IsReserved(d.Label) {
		return []result.Prose{say("cannot be declared, since the name `%s` is reserved", d.Label)}
	}
	return nil
}

func missingArguments(_ *trace.Tracer, d config.Decl) (flaws []result.Prose) {
	if d.Kind != graph.Resource {
		return nil
	}
	schema := catalog.SchemaOf(d.Type)
	for _, name := range slices.Sorted(maps.Keys(schema)) {
		if !schema[name].Required || strings.Contains(name, ".") || d.Arg(name) != nil {
			continue
		}
		if !slices.ContainsFunc(d.Body.Blocks, func(b *hclsyntax.Block) bool { return config.NestedType(b) == name }) {
			flaws = append(flaws, say("would lack `%s`, which `%s` requires", name, d.Type))
		}
	}
	return flaws
}

// invalidTargets finds the entries of the two lists that take addresses, and not values.
func invalidTargets(_ *trace.Tracer, d config.Decl) (flaws []result.Prose) {
	if d.Kind == graph.Local {
		return nil
	}
	if slices.ContainsFunc(entriesOf(d.Arg("depends_on")), isComputed) {
		flaws = append(flaws, say("would have an expression in its `depends_on`, which takes only addresses"))
	}
	if slices.ContainsFunc(entriesOf(d.Lifecycle("replace_triggered_by")), func(entry hclsyntax.Expression) bool {
		return !namesResource(d.Scope.Module, entry)
	}) {
		flaws = append(flaws, say("would have something in its `replace_triggered_by` that is not a resource"))
	}
	return flaws
}

func entriesOf(arg *hclsyntax.Attribute) []hclsyntax.Expression {
	if arg != nil {
		if list, isList := arg.Expr.(*hclsyntax.TupleConsExpr); isList {
			return list.Exprs
		}
	}
	return nil
}

func isComputed(expr hclsyntax.Expression) bool {
	_, isAddress := expr.(*hclsyntax.ScopeTraversalExpr)
	return !isAddress
}

// namesResource reports whether an expression is a resource or a part of one, with keys made from each and count alone.
func namesResource(m *config.Module, expr hclsyntax.Expression) bool {
	switch x := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		b, _ := m.Target(x.Traversal)
		return b != nil && b.Kind == graph.Resource
	case *hclsyntax.RelativeTraversalExpr:
		return namesResource(m, x.Source)
	case *hclsyntax.IndexExpr:
		return namesResource(m, x.Collection) && !slices.ContainsFunc(x.Key.Variables(), func(steps hcl.Traversal) bool {
			return steps.RootName() != "each" && steps.RootName() != "count"
		})
	default:
		return false
	}
}

// shadowedNames finds the addresses that lead to the variable of a for expression, and not to their declaration.
func shadowedNames(_ *trace.Tracer, d config.Decl) (flaws []result.Prose) {
	var names []string
	for _, loop := range syntax.Nodes[*hclsyntax.ForExpr](d.Body) {
		for _, steps := range syntax.BoundBy(loop) {
			if b, _ := d.Scope.Module.Target(steps); b != nil {
				names = append(names, b.Name)
			}
		}
	}
	slices.Sort(names)
	for _, name := range names {
		flaws = append(flaws, say("cannot read `%s` inside a `for` whose variable hides it", name))
	}
	return flaws
}

// recentAttributes finds the reads of an attribute that an allowed version of the provider lacks.
func recentAttributes(_ *trace.Tracer, d config.Decl) (flaws []result.Prose) {
	for _, ref := range d.Refs {
		for _, a := range catalog.Ambients {
			isLookup := strings.HasPrefix(ref.Target, "data."+a.Data+".")
			if a.Since == "" || !isLookup || ref.Attribute() != a.Attributes[0] {
				continue
			}
			data := config.Decl{Scope: d.Scope, Block: d.Scope.Module.Block(ref.Target)}
			if data.Block != nil && allowsEarlier(providerVersions(data), a.Since) {
				flaws = append(flaws, say("reads the `%s` of `%s`, which needs version %s of the provider, "+
					"and this root allows earlier ones", a.Attributes[0], a.Data, a.Since))
			}
		}
	}
	return flaws
}
