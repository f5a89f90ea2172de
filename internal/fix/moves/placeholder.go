package moves

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// placeholder is a text that a module looks for in an input, and the expression that it puts there.
type placeholder struct {
	text  string
	value hclsyntax.Expression
}

// usePlaceholder writes a module's own placeholder where the caller hands the module one of its outputs.
func (l site) usePlaceholder() []proposal.Fix {
	k := l.At(0)
	called := k.To.Scope
	if k.Dependency.Kind != graph.Output || k.To.Block == nil || k.To.Kind != graph.Output || called.Parent != k.In.Scope || called.Call.Repeat() != nil {
		return nil
	}
	// Follow the value from where the caller reads it, through an input, to where the module fills it in.
	var input config.Decl
	for step := 0; step > -len(l.Links); step-- {
		carrier := l.At(step)
		if input.Block != nil {
			if found, ok := l.placeholderFor(carrier, k.To); ok && onlyReader(carrier) {
				return l.writePlaceholder(found, input)
			}
		}
		if !handsTextOn(carrier) || (step < 0 && !onlyReader(carrier)) {
			return nil
		}
		if carrier.From.Kind == graph.Variable && carrier.From.Scope == called {
			input = carrier.From
		}
	}
	return nil
}

func (l site) writePlaceholder(p placeholder, input config.Decl) []proposal.Fix {
	k, w, quoted := l.At(0), l.speller(), hcltext.Quote(p.text)
	for _, ref := range k.Refs {
		use := syntax.UseOf(ref)
		if len(ref.Rest) != 1 || use.Expr == nil {
			return nil
		}
		w.put(ref, use.Expr, quoted)
	}
	read := k.To.Scope.Call.Name + "." + k.To.Label
	return []proposal.Fix{w.Propose(proposal.Fix{
		Title: say("write the module's placeholder `%s` in place of `%s`", l.Sources.Expression(quoted), read),
		Detail: say("The module replaces it in `%s` with that same value, at `%s`.",
			input.Label, l.Sources.Locate(new(config.Place(p.value.Range())))),
	})}
}

// placeholderFor returns the placeholder that a link's reader fills with the value of an output.
func (l site) placeholderFor(k loop.Link, output config.Decl) (placeholder, bool) {
	if k.Ref == nil || k.In.Scope != output.Scope {
		return placeholder{}, false
	}
	places := l.tracer.Places(k.In)
	if len(places) == 0 {
		return placeholder{}, false
	}
	wanted := places[0].Sibling(output.Block).Declared()
	var found []placeholder
	for _, ref := range k.Refs {
		offered := placeholdersAround(k.In, ref)
		i := slices.IndexFunc(offered, func(p placeholder) bool {
			return survivesEncoding.MatchString(p.text) && len(trace.Compare(wanted, places[0].Value(p.value), places[0].Facts, true).Differences) == 0
		})
		switch {
		case i >= 0 && (len(found) == 0 || found[0].text == offered[i].text):
			found = append(found, offered[i])
		case !isTested(ref):
			return placeholder{}, false
		}
	}
	if len(found) == 0 {
		return placeholder{}, false
	}
	return found[0], true
}

// survivesEncoding matches a text that JSON leaves as it is, and that replace does not take for a regular expression.
var survivesEncoding = regexp.MustCompile(`^[\w${}%@#:.()\[\]-]+$`)

// placeholdersAround returns what is filled into the text that a reference gives.
func placeholdersAround(in config.Decl, ref *config.Ref) (found []placeholder) {
	variables := func(expr hclsyntax.Expression) {
		if object, isObject := expr.(*hclsyntax.ObjectConsExpr); isObject {
			for _, item := range object.Items {
				if key, known := syntax.ItemKey(item); known {
					found = append(found, placeholder{"${" + key + "}", item.ValueExpr})
				}
			}
		}
	}
	if text, vars := catalog.TemplateArguments(in.Type); ref.Arg.Name == text && syntax.IsWhole(ref) && in.Arg(vars) != nil {
		variables(in.Arg(vars).Expr)
	}
	for _, node := range slices.Backward(syntax.UseOf(ref).Parents) {
		switch call, _ := node.(*hclsyntax.FunctionCallExpr); {
		case !keepsText(node, ref):
			return found
		case call == nil:
		case call.Name == "replace" && len(call.Args) == 3:
			found = append(found, placeholder{constant(call.Args[1]), call.Args[2]})
		case call.Name == "templatestring" && len(call.Args) == 2 && syntax.Holds(call.Args[0].Range(), ref):
			variables(call.Args[1])
		}
	}
	return found
}

// handsTextOn reports whether a link's reader holds what it reads as text, unchanged.
func handsTextOn(k loop.Link) bool {
	isCarrier := k.From.Block != nil && (k.From.Kind == graph.Local || k.From.Kind == graph.Variable || catalog.IsPolicyDocument(k.From.Type))
	return isCarrier && len(k.Refs) > 0 && !slices.ContainsFunc(k.Refs, func(ref *config.Ref) bool {
		return ref.Kind == graph.DependsOn || slices.ContainsFunc(syntax.UseOf(ref).Parents, func(n hclsyntax.Node) bool { return !keepsText(n, ref) })
	})
}

// textKeepers are the functions whose result holds the texts in their arguments.
var textKeepers = []string{"jsonencode", "yamlencode", "concat", "compact", "flatten", "merge", "join", "format", "coalesce", "tolist", "toset", "trimspace", "chomp", "templatefile", "templatestring"}

// keepsText reports whether an expression around a reference holds the text that this gives.
func keepsText(node hclsyntax.Node, ref *config.Ref) bool {
	switch x := node.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.ParenthesesExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return true
	case *hclsyntax.ConditionalExpr:
		return !syntax.Holds(x.Condition.Range(), ref)
	case *hclsyntax.FunctionCallExpr:
		if x.Name == "format" && len(x.Args) > 0 && syntax.Holds(x.Args[0].Range(), ref) {
			return false // it would take a placeholder's % for a verb
		}
		return slices.Contains(textKeepers, x.Name) || (x.Name == "replace" && syntax.Holds(x.Args[0].Range(), ref))
	default:
		return false
	}
}

// isTested reports whether a reference only decides a conditional.
func isTested(ref *config.Ref) bool {
	return slices.ContainsFunc(syntax.UseOf(ref).Parents, func(n hclsyntax.Node) bool {
		x, isConditional := n.(*hclsyntax.ConditionalExpr)
		return isConditional && syntax.Holds(x.Condition.Range(), ref)
	})
}

// onlyReader reports whether a link is the only way on for the value that it reads. Any other reader would get the bare placeholder.
func onlyReader(k loop.Link) bool {
	return k.To.Block != nil && !slices.ContainsFunc(syntax.Readers(k.To), func(r syntax.Reader) bool {
		return !slices.Contains(k.Refs, r.Ref) && r.Ref.Kind != graph.DependsOn && r.Block != k.To.Block && !isTested(r.Ref)
	})
}
