package forecast

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/trace"
)

// entries returns those of a list in the object's lifecycle block.
func (o *object) entries(name string) []hclsyntax.Expression {
	arg := o.block.Lifecycle(name)
	if arg == nil {
		return nil
	}
	if list, isList := arg.Expr.(*hclsyntax.TupleConsExpr); isList {
		return list.Exprs
	}
	return []hclsyntax.Expression{arg.Expr}
}

// ignores reports whether ignore_changes hides the change of a setting. One that covers only a part of it may.
func (o *object) ignores(setting string) bool {
	if o.leaning == AtLeast {
		return trace.Ignores(o.block, setting)
	}
	return slices.ContainsFunc(o.entries("ignore_changes"), func(entry hclsyntax.Expression) bool {
		return hcl.ExprAsKeyword(entry) == setting || hcl.ExprAsKeyword(entry) == "all"
	})
}

// isTriggered reports whether replace_triggered_by replaces the object.
func (o *object) isTriggered() bool {
	return slices.ContainsFunc(o.entries("replace_triggered_by"), func(entry hclsyntax.Expression) bool {
		names := entry.Variables()
		if len(names) == 0 {
			return false
		}
		b, rest := o.scope.Module.Target(names[0])
		if b == nil || b.Kind != graph.Resource || !o.resource(b).known {
			return o.leaning == AtMost
		}
		if relative, isRelative := entry.(*hclsyntax.RelativeTraversalExpr); isRelative {
			rest = relative.Traversal
		}
		fires := func(other *object) bool { return other.triggers(firstAttribute(rest)) }
		objects := o.resource(b).objects
		// The entry may name any one instance, so it is sure to fire only if all would.
		if o.leaning == AtLeast && slices.ContainsFunc(objects, func(other *object) bool { return !fires(other) }) {
			return false
		}
		return slices.ContainsFunc(objects, fires)
	})
}

func firstAttribute(steps hcl.Traversal) string {
	for _, step := range steps {
		if attribute, isAttribute := step.(hcl.TraverseAttr); isAttribute {
			return attribute.Name
		}
	}
	return ""
}

// triggers reports whether the object's change replaces those that watch it, or one attribute of it.
func (o *object) triggers(attribute string) bool {
	if attribute == "" || o.op == engineio.NoOp {
		return o.op == engineio.Update || o.op == engineio.Replace
	}
	after := lookUp(o.after, attribute)
	if o.after == nil || !after.IsWhollyKnown() {
		return o.leaning == AtMost
	}
	return !after.RawEquals(lookUp(o.before, attribute))
}

// mayBeDeferred reports whether a data source may wait for a change, and so be read only during the apply.
func (o *object) mayBeDeferred() bool {
	if o.leaning == AtLeast {
		return false
	}
	for s := o.scope; s.Parent != nil; s = s.Parent {
		if s.Call.Arg("depends_on") != nil {
			return true
		}
	}
	changes := func(other *object) bool { return other.op != engineio.NoOp }
	for _, ref := range o.block.Refs {
		b := o.scope.Module.Block(ref.Target)
		if b != nil && b.Kind == graph.Resource {
			if r := o.resource(b); !r.known || slices.ContainsFunc(r.objects, changes) {
				return true
			}
		} else if ref.Kind == graph.DependsOn {
			return true
		}
	}
	return false
}
