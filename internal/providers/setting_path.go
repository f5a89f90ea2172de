package providers

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/hcltext"
)

// setting is the way to one value in a provider block, through nested blocks and objects that are written out.
type setting []opening

// opening is a nested block, or the name of an argument or key.
type opening struct {
	name    string
	isBlock bool
}

func (s setting) names() []string {
	names := make([]string, len(s))
	for i, o := range s {
		names[i] = o.name
	}
	return names
}

func (s setting) then(name string, isBlock bool) setting {
	return append(slices.Clip(s), opening{name, isBlock})
}

// assignment gives a setting a new value.
type assignment struct {
	setting
	value string
}

// assignments writes settings, and joins neighbours that lie in the same block or object.
func assignments(all []assignment) string {
	var lines []string
	for len(all) > 0 {
		outer, name := all[0].setting[0], all[0].setting[0].name
		if !hclsyntax.ValidIdentifier(name) {
			name = hcltext.Quote(name)
		}
		if len(all[0].setting) == 1 {
			lines, all = append(lines, name+" = "+all[0].value), all[1:]
			continue
		}
		var inner []assignment
		for ; len(all) > 0 && all[0].setting[0] == outer && len(all[0].setting) > 1; all = all[1:] {
			inner = append(inner, assignment{all[0].setting[1:], all[0].value})
		}
		if !outer.isBlock {
			name += " ="
		}
		lines = append(lines, block(name, assignments(inner)))
	}
	return strings.Join(lines, "\n")
}

// settingAt returns the setting that holds a reference. The collection of a dynamic block stands for the block.
func settingAt(ref *config.Ref) setting {
	var s setting
	for i, within := range ref.Within {
		if within.Type != "content" || i == 0 || ref.Within[i-1].Type != "dynamic" {
			s = s.then(config.NestedType(within), true)
		}
	}
	found := s.then(ref.Arg.Name, false)
	eachLeaf(found, ref.Arg.Expr, func(leaf setting, expr hclsyntax.Expression) {
		if expr.Range().ContainsOffset(ref.Range.Byte) {
			found = leaf
		}
	})
	if len(found) > 1 && found[len(found)-1].name == "for_each" {
		return setting{{name: found[0].name}}
	}
	return found
}

// eachLeaf visits the values of an object that is written out, at any depth, or else the expression itself.
func eachLeaf(s setting, expr hclsyntax.Expression, visit func(setting, hclsyntax.Expression)) {
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok || len(object.Items) == 0 || slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
		_, known := eval.Text(eval.Constant(item.KeyExpr))
		return !known
	}) {
		if expr != nil {
			visit(s, expr)
		}
		return
	}
	if len(s) == 1 && strings.HasSuffix(object.SrcRange.Filename, ".json") {
		s = setting{{s[0].name, true}} // JSON does not say, and a provider's objects are mostly blocks
	}
	for _, item := range object.Items {
		key, _ := eval.Text(eval.Constant(item.KeyExpr))
		eachLeaf(s.then(key, false), item.ValueExpr, visit)
	}
}
