package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
)

// Trigger is an action_trigger block. Its references are kept apart, since what waits for them depends on the engine.
type Trigger struct {
	Actions, Condition []*Ref
	// Before is true if the actions run before the resource is created or updated.
	Before bool
}

// analyse finds a block's references and provider. Which parts of a block count is the engines' choice.
func (b *Block) analyse() {
	c := collector{block: b}
	switch b.Kind {
	case graph.Resource, graph.Data, graph.Ephemeral, graph.Action:
		b.Provider = b.providerRef()
		c.declaration("provider")
		c.providerKey(b.Arg("provider"), b.Provider)
	case Call:
		b.Passes = b.passes()
		c.declaration("source", "version", "providers")
		for _, pass := range b.Passes {
			c.providerKey(b.Arg("providers"), pass.Outer)
		}
	case graph.Provider:
		c.declaration("alias", "version")
	case graph.Output:
		c.declaration("description", "sensitive", "ephemeral", "type", "deprecated")
	case graph.Local:
		c.argument(b.Arg(b.Label), graph.Reference)
	case graph.Variable:
		c.blocksOf("validation", graph.Validation)
	case graph.Check:
		c.blocksOf("assert", graph.Condition)
	case Import:
		c.importBlock()
	}
	slices.SortStableFunc(c.refs, func(x, y *Ref) int { return compareRanges(Span(x.Range), Span(y.Range)) })
	b.Refs = c.refs
}

// collector gathers the references of one block.
type collector struct {
	block *Block
	refs  []*Ref

	kind   graph.EdgeKind
	arg    *hclsyntax.Attribute
	within []*hclsyntax.Block
	// hidden holds the names that for expressions and dynamic blocks have bound around this point.
	hidden []string
}

// declaration reads a block that may have meta-arguments, leaving out the arguments named.
func (c *collector) declaration(skip ...string) {
	for name, arg := range c.block.Body.Attributes {
		switch {
		case slices.Contains(skip, name):
		case name == "depends_on":
			c.addresses(arg, graph.DependsOn)
		case name == "count":
			c.argument(arg, graph.Count)
		case name == "for_each":
			c.argument(arg, graph.ForEach)
		default:
			c.argument(arg, graph.Reference)
		}
	}
	for _, nested := range c.block.Body.Blocks {
		switch managed := c.block.Kind == graph.Resource; {
		case nested.Type == "lifecycle":
			c.inside(nested, func() { c.lifecycle(nested.Body) })
		case nested.Type == "precondition" && c.block.Kind == graph.Output:
			c.nested(nested, graph.Condition)
		case nested.Type == "connection" && managed:
			c.nested(nested, graph.Provisioner)
		case nested.Type == "provisioner" && managed:
			if !RunsOnDestroy(nested) {
				c.nested(nested, graph.Provisioner)
			}
		default:
			c.nested(nested, graph.Reference)
		}
	}
}

// RunsOnDestroy reports whether a provisioner has when = destroy. Such a one may name nothing but self.
func RunsOnDestroy(provisioner *hclsyntax.Block) bool {
	when := provisioner.Body.Attributes["when"]
	return when != nil && hcl.ExprAsKeyword(Unquote(when.Expr)) == "destroy"
}

func (c *collector) lifecycle(body *hclsyntax.Body) {
	c.argument(body.Attributes["replace_triggered_by"], graph.ReplaceTriggeredBy)
	c.argument(body.Attributes["enabled"], graph.Enabled)
	if arg := body.Attributes["prevent_destroy"]; arg == c.block.Lifecycle("prevent_destroy") { // else an override has replaced it
		c.argument(arg, graph.PreventDestroy)
	}
	for _, nested := range body.Blocks {
		switch nested.Type {
		case "precondition", "postcondition":
			c.nested(nested, graph.Condition)
		case "action_trigger":
			apart := func(name string) []*Ref {
				other := collector{block: c.block, within: append(slices.Clip(c.within), nested)}
				other.argument(nested.Body.Attributes[name], graph.Trigger)
				return other.refs
			}
			c.block.Triggers = append(c.block.Triggers, Trigger{Actions: apart("actions"), Condition: apart("condition"), Before: runsBefore(nested)})
		}
	}
}

func runsBefore(trigger *hclsyntax.Block) bool {
	if trigger.Body.Attributes["events"] == nil {
		return false
	}
	events, _ := hcl.ExprList(trigger.Body.Attributes["events"].Expr) // anything but a list names no event
	return slices.ContainsFunc(events, func(event hcl.Expression) bool {
		return slices.Contains([]string{"before_create", "before_update"}, hcl.ExprAsKeyword(event))
	})
}

func (c *collector) importBlock() {
	for _, name := range []string{"id", "identity", "for_each"} {
		c.argument(c.block.Arg(name), graph.Import)
	}
	to := c.block.Arg("to")
	if to == nil {
		return
	}
	for expr := to.Expr; ; {
		switch step := expr.(type) {
		case *hclsyntax.RelativeTraversalExpr:
			expr = step.Source
		case *hclsyntax.IndexExpr:
			c.expression(to, step.Key, graph.Import)
			expr = step.Collection
		default:
			return
		}
	}
}

func (c *collector) providerKey(arg *hclsyntax.Attribute, provider ProviderRef) {
	if provider.Key != nil {
		c.expression(arg, provider.Key, graph.ProviderKey)
	}
}

func (c *collector) blocksOf(blockType string, kind graph.EdgeKind) {
	for _, nested := range Nested(c.block.Body, blockType) {
		c.nested(nested, kind)
	}
}

// nested reads all of a nested block. A dynamic block's iterator hides a real name everywhere but in its own for_each.
func (c *collector) nested(block *hclsyntax.Block, kind graph.EdgeKind) {
	c.inside(block, func() {
		dynamic := block.Type == "dynamic" && len(block.Labels) > 0
		if dynamic {
			c.argument(block.Body.Attributes["for_each"], kind)
			c.hidden = append(c.hidden, Iterator(block))
			defer func() { c.hidden = c.hidden[:len(c.hidden)-1] }()
		}
		for name, arg := range block.Body.Attributes {
			if !dynamic || name == "labels" {
				c.argument(arg, kind)
			}
		}
		for _, inner := range block.Body.Blocks {
			c.nested(inner, kind)
		}
	})
}

// Iterator returns the name that a dynamic block binds.
func Iterator(dynamic *hclsyntax.Block) string {
	if arg := dynamic.Body.Attributes["iterator"]; arg != nil {
		return hcl.ExprAsKeyword(arg.Expr)
	}
	return NestedType(dynamic)
}

func (c *collector) inside(block *hclsyntax.Block, read func()) {
	if block.Body == nil {
		return // a syntax error
	}
	outer := c.within
	c.within = append(slices.Clip(outer), block)
	read()
	c.within = outer
}

// addresses reads a list such as depends_on, whose entries may be quoted.
func (c *collector) addresses(arg *hclsyntax.Attribute, kind graph.EdgeKind) {
	list, ok := arg.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		c.argument(arg, kind)
		return
	}
	for _, entry := range list.Exprs {
		c.expression(arg, Unquote(entry), kind)
	}
}

func (c *collector) argument(arg *hclsyntax.Attribute, kind graph.EdgeKind) {
	if arg != nil {
		c.expression(arg, arg.Expr, kind)
	}
}

func (c *collector) expression(arg *hclsyntax.Attribute, expr hclsyntax.Expression, kind graph.EdgeKind) {
	c.arg, c.kind = arg, kind
	c.walk(expr)
}

// walk does what hclsyntax.Walk would, which allocates for every node. A nil expression is skipped.
func (c *collector) walk(exprs ...hclsyntax.Expression) {
	for _, expr := range exprs {
		switch expr := expr.(type) {
		case nil, *hclsyntax.LiteralValueExpr:
		case *hclsyntax.ScopeTraversalExpr:
			c.traversal(expr.Traversal, expr.SrcRange)
		case *hclsyntax.FunctionCallExpr:
			c.function(expr)
			c.walk(expr.Args...)
		case *hclsyntax.ForExpr:
			c.walk(expr.CollExpr)
			outer := len(c.hidden)
			c.hidden = append(c.hidden, expr.KeyVar, expr.ValVar)
			c.walk(expr.KeyExpr, expr.ValExpr, expr.CondExpr)
			c.hidden = c.hidden[:outer]
		case *hclsyntax.ObjectConsExpr:
			for _, item := range expr.Items {
				c.walk(item.KeyExpr, item.ValueExpr)
			}
		case *hclsyntax.ObjectConsKeyExpr:
			c.walk(expr.Wrapped) // a bare key is one name, and so no reference
		case *hclsyntax.TupleConsExpr:
			c.walk(expr.Exprs...)
		case *hclsyntax.TemplateExpr:
			c.walk(expr.Parts...)
		case *hclsyntax.TemplateWrapExpr:
			c.walk(expr.Wrapped)
		case *hclsyntax.TemplateJoinExpr:
			c.walk(expr.Tuple)
		case *hclsyntax.ParenthesesExpr:
			c.walk(expr.Expression)
		case *hclsyntax.ConditionalExpr:
			c.walk(expr.Condition, expr.TrueResult, expr.FalseResult)
		case *hclsyntax.BinaryOpExpr:
			c.walk(expr.LHS, expr.RHS)
		case *hclsyntax.UnaryOpExpr:
			c.walk(expr.Val)
		case *hclsyntax.IndexExpr:
			c.walk(expr.Collection, expr.Key)
		case *hclsyntax.SplatExpr:
			c.walk(expr.Source, expr.Each)
		case *hclsyntax.RelativeTraversalExpr:
			c.walk(expr.Source)
		default: // a leaf, or a kind that hcl has gained
			for _, traversal := range expr.Variables() {
				c.traversal(traversal, traversal.SourceRange())
			}
		}
	}
}

func (c *collector) traversal(traversal hcl.Traversal, at hcl.Range) {
	if slices.Contains(c.hidden, traversal.RootName()) {
		return
	}
	if target, rest := splitTarget(traversal); target != "" {
		c.add(c.kind, target, rest, at)
	}
}

func (c *collector) function(call *hclsyntax.FunctionCallExpr) {
	if strings.HasPrefix(call.Name, "provider::") && strings.Count(call.Name, "::") > 1 {
		c.add(graph.ProviderFunction, strings.ReplaceAll(call.Name[:strings.LastIndex(call.Name, "::")], "::", "."), nil, call.NameRange)
	}
}

func (c *collector) add(kind graph.EdgeKind, target string, rest hcl.Traversal, at hcl.Range) {
	c.refs = append(c.refs, &Ref{Kind: kind, Target: target, Rest: rest, Range: c.block.File.place(at), Arg: c.arg, Within: c.within})
}
