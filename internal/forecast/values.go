package forecast

import (
	"maps"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/syntax"
)

// module is one instance of a module. Each of its tables holds an unknown entry while that is being worked out,
// which is what a loop finds when it comes round.
type module struct {
	*Forecast
	scope *config.Scope
	path  engineio.Module
	// caller is where the arguments of its call are worked out. It is nil for the root.
	caller *place

	values    map[*config.Block]cty.Value
	calls     map[*config.Block]call
	resources map[*config.Block]resource
}

func (f *Forecast) newModule(scope *config.Scope, path engineio.Module, caller *place) *module {
	return &module{
		Forecast: f, scope: scope, path: path, caller: caller,
		values: map[*config.Block]cty.Value{}, calls: map[*config.Block]call{}, resources: map[*config.Block]resource{},
	}
}

// place is where an expression is worked out: a module, and names such as each or a dynamic block's iterator.
type place struct {
	*module
	bound map[string]cty.Value
}

func (p place) with(name string, value cty.Value) place {
	bound := map[string]cty.Value{}
	maps.Copy(bound, p.bound)
	bound[name] = value
	return place{p.module, bound}
}

// value has no marks, as the state keeps those apart.
func (p place) value(expr hclsyntax.Expression) cty.Value {
	value, _ := p.evaluator.Value(expr, p.named).UnmarkDeep()
	return value
}

func (p place) named(steps hcl.Traversal) (cty.Value, hcl.Traversal) {
	if value, isBound := p.bound[steps.RootName()]; isBound {
		return value, steps[1:]
	}
	switch b, rest := p.scope.Module.Target(steps); {
	case b == nil && steps.RootName() == "path":
		return p.paths(), steps[1:]
	case b == nil && (steps.RootName() == "terraform" || steps.RootName() == "tofu"):
		run := map[string]cty.Value{"workspace": cty.StringVal(p.workspace), "applying": cty.DynamicVal}
		return cty.ObjectVal(run), steps[1:]
	case b == nil:
	case b.Kind == graph.Local || b.Kind == graph.Variable:
		return p.declared(b), rest
	case b.Kind == config.Call:
		return p.call(b).outputs(rest), rest
	case b.Kind == graph.Resource || b.Kind == graph.Data:
		return p.resource(b).value, rest
	}
	return cty.DynamicVal, nil
}

func (m *module) paths() cty.Value {
	paths := map[string]cty.Value{"root": cty.StringVal("."), "module": cty.DynamicVal, "cwd": cty.DynamicVal}
	// Where installed code lies is up to the engine.
	if dir, err := filepath.Rel(m.scope.Tree.Dir, m.scope.Module.Dir); err == nil && !m.scope.Installed {
		paths["module"] = cty.StringVal(filepath.ToSlash(dir))
	}
	return cty.ObjectVal(paths)
}

// declared returns the value of a local, a variable or an output.
func (m *module) declared(b *config.Block) cty.Value {
	if _, begun := m.values[b]; !begun {
		m.values[b] = cty.DynamicVal
		switch here := (place{module: m}); {
		case b.Kind == graph.Local:
			m.values[b] = here.value(b.LocalExpr())
		case b.Kind == graph.Variable:
			m.values[b] = m.variable(b)
		case b.Arg("value") != nil:
			m.values[b] = here.value(b.Arg("value").Expr)
		}
	}
	return m.values[b]
}

func (m *module) variable(b *config.Block) cty.Value {
	if m.caller == nil {
		value, _ := m.scope.Value(syntax.Variable(b.Label)).UnmarkDeep()
		return value
	}
	value, given := cty.DynamicVal, m.scope.Call.Input(b.Label)
	if given != nil {
		value = m.caller.value(given.Expr)
	}
	refused := value.IsNull() && syntax.RefusesNull(b)
	if fallback := b.Arg("default"); fallback != nil && (given == nil || refused) {
		value = place{module: m}.value(fallback.Expr)
	}
	wanted, defaults := b.VariableType()
	if wanted == cty.NilType {
		return cty.DynamicVal
	}
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	return as(value, wanted)
}

// as converts a value. One that does not fit is unknown.
func as(value cty.Value, wanted cty.Type) cty.Value {
	converted, err := convert.Convert(value, wanted)
	if err != nil {
		return cty.DynamicVal
	}
	return converted
}

// call is the instances that a module block makes.
type call struct {
	repetition
	modules []*module
}

func (m *module) call(b *config.Block) call {
	scope := m.scope.Child(b.Label)
	if _, begun := m.calls[b]; !begun && scope != nil && scope.Module != nil {
		m.calls[b] = call{}
		c := call{repetition: m.repeat(b)}
		for _, in := range c.instances {
			path := m.path.Child(engineio.Call{Name: b.Label, Key: in.key})
			c.modules = append(c.modules, m.newModule(scope, path, &in.place))
		}
		m.calls[b] = c
	}
	return m.calls[b]
}

// outputs returns the value of a call, for a reference that goes on with some steps. If those name an output, the
// others are left out, since they may wait for the very value that is being asked for.
func (c call) outputs(steps hcl.Traversal) cty.Value {
	if c.known && c.block.Repeat() != nil && len(steps) > 0 {
		steps = steps[1:]
	}
	var wanted string
	if len(steps) > 0 {
		wanted, _ = syntax.KeyOf(steps[0])
	}
	return c.gather(func(i int) cty.Value {
		outputs := map[string]cty.Value{}
		for _, b := range c.modules[i].scope.Module.OfKind(graph.Output) {
			if wanted == "" || wanted == b.Label {
				outputs[b.Label] = c.modules[i].declared(b)
			}
		}
		return cty.ObjectVal(outputs)
	})
}
