package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Reference returns the value of a traversal.
func (e *Env) Reference(steps hcl.Traversal) *Value {
	root := steps.RootName()
	if bound := e.names[root]; bound != nil {
		return Follow(bound, steps[1:])
	}
	if b, rest := e.frame.scope.Module.Target(steps); b != nil {
		return Follow(e.frame.declared(b, e.hops), rest)
	}
	second, _ := syntax.KeyOf(steps[min(1, len(steps)-1)])
	switch {
	case root == "self":
		return Follow(e.self(), steps[1:])
	case root == "path" && second == "module":
		return apply(Opaque, "path "+e.frame.scope.Module.Dir)
	case root == "output" && e.frame.scope.Module.Block("output."+second) != nil: // in a test
		return Follow(e.frame.declared(e.frame.scope.Module.Block("output."+second), e.hops), steps[2:])
	case len(steps) == 1 || slices.Contains([]string{"path", "terraform", "tofu", "run"}, root):
		return Follow(apply(Opaque, root), steps[1:])
	default:
		return apply(Opaque, undeclared+e.frame.scope.Address(root+"."+second), Follow(apply(Opaque, root), steps[1:]))
	}
}

// Follow returns what some steps lead to in a value.
func Follow(v *Value, steps hcl.Traversal) *Value {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v = Get(v, Text(step.Name))
		case hcl.TraverseIndex:
			v = Get(v, constant(step.Key))
		}
	}
	return v
}

// Declared returns the value that the name of e's block has.
func (e *Env) Declared() *Value { return e.frame.declared(e.Decl.Block, e.hops) }

func (f *frame) declared(b *config.Block, hops int) *Value {
	key := named{b, hops + 1}
	if hops >= f.tracer.hops {
		return unknowable()
	}
	if f.values[key] == nil {
		if f.values == nil {
			f.values = map[named]*Value{}
		}
		f.values[key] = lazy(f.env(b).at(key.hops).define)
	}
	return f.values[key]
}

// Visited returns the named blocks whose values have been worked out so far, some of them several times.
func (t *Tracer) Visited() []config.Decl { return t.visited }

func (e *Env) define() *Value {
	d := e.Decl
	e.frame.tracer.visited = append(e.frame.tracer.visited, d)
	switch d.Kind {
	case graph.Local:
		return e.opened(e.argument(d.Label))
	case graph.Output:
		return e.marked(e.output())
	case graph.Variable:
		return e.marked(e.opened(e.variable()))
	}
	if arg := d.Lifecycle("enabled"); arg != nil {
		return choose(e.Value(arg.Expr), lazy(e.Object), constant(cty.NullVal(cty.DynamicPseudoType)))
	}
	keys := e.repetition()
	if keys == nil {
		return e.Object()
	}
	kind := Object
	if d.Repeat().Name == "count" {
		kind = Tuple
	}
	instance := func(key, value *Value) *Value { return lazy(e.instance(key, value).Object) }
	if e.isGeneral(keys) {
		return each(kind, keys, e.level, instance, true)
	}
	return mapped(kind, keys, e.level, instance)
}

func (e *Env) argument(name string) *Value {
	if arg := e.Decl.Arg(name); arg != nil {
		return e.Value(arg.Expr)
	}
	return failure()
}

// marked gives a value the marks that its variable or output asks for.
func (e *Env) marked(v *Value) *Value {
	var marks Marks
	for flag, mark := range markers {
		if e.Decl.Flag(flag) {
			marks |= mark
		}
	}
	return marked(v, marks)
}

// output returns an output's value, in the type that it declares.
func (e *Env) output() *Value {
	wanted, defaults := e.Decl.VariableType()
	if wanted == cty.NilType {
		return unknowable()
	}
	return convert(e.argument("value"), wanted, defaults)
}

// Object returns the one object or module that e is an instance of.
func (e *Env) Object() *Value {
	if e.Decl.Kind != config.Call {
		return of(Term{Op: Instance, Name: e.Decl.Address(), Args: e.keys, Decl: e.Decl, env: e})
	}
	child := e.child()
	if child.scope == nil || child.scope.Module == nil {
		return of(Term{Op: Opaque, Name: e.Decl.Address(), Args: e.keys, Decl: e.Decl})
	}
	outputs := map[string]*Value{}
	for _, b := range child.scope.Module.OfKind(graph.Output) {
		outputs[b.Label] = child.declared(b, e.hops)
	}
	return object("", outputs)
}

func (e *Env) self() *Value {
	if e.hops >= e.frame.tracer.hops || !e.Decl.UsesProvider() {
		return unknowable()
	}
	instance := e.at(e.hops + 1)
	instance.names = e.own
	return instance.Object()
}

func (e *Env) variable() *Value {
	d, call := e.Decl, e.frame.call
	wanted, defaults := d.VariableType()
	if wanted == cty.NilType {
		return unknowable()
	}
	if call == nil {
		return e.frame.tracer.input(Term{Op: Input, Name: d.Name, Type: wanted, Decl: d})
	}
	given := call.Decl.Input(d.Label)
	if given == nil {
		return convert(e.argument("default"), wanted, defaults)
	}
	v := call.at(e.hops).Value(given.Expr)
	if syntax.RefusesNull(d.Block) && d.Arg("default") != nil {
		v = orElse(v, e.argument("default"))
	}
	return convert(v, wanted, defaults)
}

// mayBeGivenNull reports whether a value is a root variable, or a part of one, that takes null.
func mayBeGivenNull(v *Value) bool {
	switch t := v.Term(); t.Op {
	case Input:
		return !syntax.RefusesNull(t.Decl.Block)
	case Cond:
		return mayBeGivenNull(t.Args[1]) || mayBeGivenNull(t.Args[2])
	case Index:
		_, isRead := ReadOf(v)
		return !isRead
	default:
		return (t.Op == Convert || t.isMarker()) && mayBeGivenNull(t.Args[0])
	}
}

// orElse is v, or where that is null a default.
func orElse(v, fallback *Value) *Value {
	return lazy(func() *Value {
		switch {
		case v.Term().isNull():
			return fallback
		case NotNull(v) && !mayBeGivenNull(v):
			return v
		default:
			return apply(Call, "default", v, fallback)
		}
	})
}
