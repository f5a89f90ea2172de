package moves

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/hcltext"
)

// argumentsOf returns the source of the arguments of a block, which is given as text.
func argumentsOf(block string) map[string]string {
	args := map[string]string{}
	if body, _ := config.Parse("new.tf", []byte(block+"\n")); body != nil && len(body.Blocks) > 0 {
		for name, arg := range body.Blocks[0].Body.Attributes {
			args[name] = string(arg.Expr.Range().SliceBytes([]byte(block)))
		}
	}
	return args
}

// imports returns an import block for each new resource whose entry the state holds. The ids are expressions,
// so that no value of the state is written. Only the root module can hold such blocks.
func (d *detachment) imports() (blocks []string) {
	if d.site.State == nil || d.parent.Scope.Parent != nil {
		return nil
	}
	for _, s := range d.made {
		if s.form.Import == "" {
			continue
		}
		var keys []string
		all := d.instancesOf(s)
		for _, instance := range all {
			if d.isDeployed(s, instance) {
				keys = append(keys, hcltext.Literal(instance.Key))
			}
		}
		id := d.importID(s)
		switch over := s.args["for_each"]; {
		case len(keys) == 0:
		case over != "":
			if len(keys) < len(all) {
				over = "{ for key, value in " + over + " : key => value if contains(" + hcltext.List(keys) + ", key) }"
			}
			blocks = append(blocks, importBlock(s.address+"[each.key]", id, hcltext.Assign("for_each", over)))
		case s.repeat != "":
			for _, key := range keys {
				blocks = append(blocks, importBlock(s.address+"["+key+"]", strings.ReplaceAll(id, "count.index", key)))
			}
		default:
			blocks = append(blocks, importBlock(s.address, id))
		}
	}
	return blocks
}

func importBlock(to, id string, repeat ...string) string {
	return hcltext.Block("import", repeat, []string{hcltext.Assign("to", to), hcltext.Assign("id", id)})
}

// instancesOf returns the instances of a new resource, as far as the files and the state tell them.
func (d *detachment) instancesOf(s standalone) (instances []config.Instance) {
	if s.repeat == "" {
		return []config.Instance{{Key: cty.Zero}}
	}
	over := d.deployed(config.Instance{}, cmp.Or(s.args["for_each"], "range("+s.args["count"]+")"))
	if !over.IsKnown() || over.IsNull() || !over.CanIterateElements() {
		return nil
	}
	for key, value := range over.Elements() {
		if key.IsKnown() {
			instances = append(instances, config.Instance{Key: key, Value: value})
		}
	}
	return instances
}

// deployed works out an expression of the root module, with the attributes that the state gives its resources.
func (d *detachment) deployed(instance config.Instance, source string) cty.Value {
	expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	var evaluator eval.Evaluator
	var names eval.Names
	busy := map[*config.Block]bool{}
	names = func(steps hcl.Traversal) (cty.Value, hcl.Traversal) {
		switch b, rest := d.parent.Scope.Module.Target(steps); {
		case b != nil && (b.Kind == graph.Resource || b.Kind == graph.Data):
			return d.stored(b), rest
		case b != nil && b.Kind == graph.Local && !busy[b]:
			busy[b] = true
			defer delete(busy, b)
			return evaluator.Value(b.LocalExpr(), names), rest
		case steps.RootName() == "each" && instance.Value != cty.NilVal:
			return cty.ObjectVal(map[string]cty.Value{"key": instance.Key, "value": instance.Value}), steps[1:]
		case steps.RootName() == "count" && instance.Value != cty.NilVal:
			return cty.ObjectVal(map[string]cty.Value{"index": instance.Key}), steps[1:]
		default:
			return d.parent.Scope.Value(&hclsyntax.ScopeTraversalExpr{Traversal: steps}), nil
		}
	}
	value, _ := evaluator.Value(expr, names).UnmarkDeep()
	return value
}

// stored returns a resource as the state has it, with the attributes that the catalog knows.
func (d *detachment) stored(b *config.Block) cty.Value {
	byKey := map[string]cty.Value{}
	for _, address := range d.site.State.Instances(engineio.Block(b.Name)) {
		attributes := map[string]cty.Value{}
		for _, name := range append(slices.Collect(maps.Keys(catalog.SchemaOf(b.Type))), "id") {
			if value, found := d.site.State.Attribute(address, name); found && !strings.Contains(name, ".") {
				attributes[name] = value
			}
		}
		byKey[strings.Trim(string(address.Key), `["]`)] = cty.ObjectVal(attributes)
	}
	if object, found := byKey[""]; found {
		return object
	}
	if len(byKey) == 0 {
		return cty.DynamicVal
	}
	return cty.ObjectVal(byKey)
}

// isDeployed reports whether the parent in the state has the entry that an instance of a new resource stands for.
func (d *detachment) isDeployed(s standalone, instance config.Instance) bool {
	entries := d.deployed(instance, d.selfIn(s)+"."+strings.Replace(s.form.Inline, ".", "[0].", 1))
	if s.form.Shape != catalog.Blocks {
		return holdsAll(entries, d.deployed(instance, s.args[s.form.Into]))
	}
	return entries.IsKnown() && !entries.IsNull() && entries.CanIterateElements() && slices.ContainsFunc(entries.AsValueSlice(), func(entry cty.Value) bool {
		return !slices.ContainsFunc(s.form.Identity, func(name string) bool {
			own := cmp.Or(s.form.Renamed[name], name)
			if name == s.form.Each.Name {
				own = s.form.Each.Value
			}
			has, _ := hcl.GetAttr(entry, name, nil)
			return s.args[own] != "" && !holdsAll(has, d.deployed(instance, s.args[own]))
		})
	})
}

// selfIn returns how a new resource names its parent.
func (d *detachment) selfIn(s standalone) string {
	if repeat, _ := edit.Repetition(d.parent); s.repeat != strings.Join(repeat, "") {
		return strings.ReplaceAll(d.self, "[count.index]", "[0]")
	}
	return d.self
}

// holdsAll reports whether a stored value is a wanted one, or as a list holds all of it.
func holdsAll(stored, wanted cty.Value) bool {
	if !wanted.IsWhollyKnown() || !stored.IsWhollyKnown() {
		return false
	}
	has := texts(stored)
	return !slices.ContainsFunc(texts(wanted), func(text string) bool { return !slices.Contains(has, text) })
}

func texts(value cty.Value) (all []string) {
	if !value.IsNull() && value.CanIterateElements() {
		for _, element := range value.AsValueSlice() {
			all = append(all, texts(element)...)
		}
	} else if text, ok := eval.Text(value); ok {
		all = append(all, catalog.Canonical(text))
	}
	return all
}

// importID fills in the catalog's format for the id of a new resource, as a template.
func (d *detachment) importID(s standalone) string {
	piece := func(source string) string {
		if expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos); !diags.HasErrors() && constant(expr) != "" {
			return strings.Trim(hcltext.Quote(constant(expr)), `"`)
		}
		return "${" + source + "}"
	}
	return `"` + catalog.Placeholder.ReplaceAllStringFunc(s.form.Import, func(placeholder string) string {
		name := strings.Trim(placeholder, "{}")
		if attribute, ofParent := strings.CutPrefix(name, "^"); ofParent {
			return "${" + d.selfIn(s) + "." + attribute + "}"
		}
		name, each := strings.CutSuffix(name, "*")
		var source string
		for choice := range strings.SplitSeq(name, "|") {
			source = cmp.Or(source, s.args[choice])
		}
		switch kind := catalog.SchemaOf(s.form.Standalone)[name].Type; {
		case source == "":
			return ""
		case !each:
			return piece(source)
		case kind == cty.Bool:
			return "_" + name
		case kind == cty.String:
			return "_" + piece(source)
		default:
			return "_" + piece(`join("_", `+source+`)`)
		}
	}) + `"`
}
