package units

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Shift is what a change to a unit's Terragrunt files may have altered, beyond the values and code that can be compared.
type Shift struct {
	// Inputs are the names of those that may differ. Generated is true if unknown values in generated code may.
	Inputs    []string
	Generated bool
	// Whole is true if anything may differ.
	Whole bool
}

// Shift compares a unit with itself as it was, given those of its Origins' files that differ.
// same compares two pieces of code.
func (r Root) Shift(before Root, files []string, same func(a, b []byte) bool) (shift Shift) {
	now, then := r.unit, before.unit
	if now == nil || then == nil {
		return Shift{Whole: now != then}
	}
	indirect := false
	for _, path := range files {
		is, was := now.layerAt(path), then.layerAt(path)
		if is == nil || was == nil || is.JSON {
			shift.Whole, indirect = shift.Whole || is != nil || was != nil, true
			continue
		}
		a, b := is.parts(), was.parts()
		indirect = indirect || is == now.own.auto // which may be only a block of its file
		for _, name := range slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b))) {
			switch input, isInput := strings.CutPrefix(name, "inputs."); {
			case same(a[name], b[name]):
			case isInput:
				shift.Inputs, indirect = append(shift.Inputs, input), indirect || (is.through != nil && is.through.exposed)
			case slices.Contains([]string{"inputs", "locals", "dependency", "dependencies", "feature", "generate"}, name):
				indirect = true
			default:
				shift.Whole = true
			}
		}
	}
	if !indirect {
		return shift
	}
	for name, value := range now.inputs() {
		if !value.IsWhollyKnown() {
			shift.Inputs = append(shift.Inputs, name)
		}
	}
	passesArguments := slices.ContainsFunc(now.own.layers(), func(layer *scope) bool {
		settings := layer.block("terraform", "")
		return settings != nil && slices.ContainsFunc(config.Nested(settings.Body, "extra_arguments"), func(b *hclsyntax.Block) bool {
			return strings.Contains(strings.ToLower(layer.Source(b.Body.Range())), "var")
		})
	})
	shift.Generated = true
	shift.Whole = shift.Whole || passesArguments || now.source != then.source || !reflect.DeepEqual(r.location(), before.location())
	return shift
}

// HoldsUnknown reports whether a block was generated with a value that is not known.
func HoldsUnknown(b *config.Block) bool { return b.File.Generated != nil && holdsPlaceholder(b) }

func (u *Unit) layerAt(path string) *scope {
	for _, layer := range u.own.layers() {
		if layer.Path == path {
			return layer
		}
	}
	return nil
}

// parts returns the text of a file by argument and type of block. Inputs that are written out are each a part: inputs.NAME.
func (d *document) parts() map[string][]byte {
	parts := map[string][]byte{}
	add := func(name string, r hcl.Range) {
		parts[name] = append(append(parts[name], r.SliceBytes(d.Text)...), '\n')
	}
	for _, block := range d.body.Blocks {
		add(block.Type, block.Range())
	}
	for name, arg := range d.body.Attributes {
		object, written := arg.Expr.(*hclsyntax.ObjectConsExpr)
		if name != "inputs" || !written {
			add(name, arg.Expr.Range())
			continue
		}
		for _, item := range object.Items {
			if key, known := syntax.ItemKey(item); known {
				add("inputs."+key, item.ValueExpr.Range())
			} else {
				add(name, syntax.ItemRange(item))
			}
		}
	}
	return parts
}
