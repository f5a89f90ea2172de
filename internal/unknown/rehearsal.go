package unknown

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/syntax"
)

// What a rehearsal may cost. Past these, values are vague.
const (
	maxWork      = 10_000_000
	maxDepth     = 2000
	maxInstances = 256
	// stepWork is what any expression costs, besides the weight of its value.
	stepWork = 20
)

// rehearsal works values out as a plan does, with the unknown values of the engines' own library. Terms cannot do that:
// they say what a value is made from, and leave out what try or a set does to one that is not known.
type rehearsal struct {
	Root
	assumptions
	top         *frame
	objects     []*object
	waits       *Tracer
	imported    map[string]bool
	work, depth int
	// cutShort is true once a limit has made a value vague. settled has the sites that were tried and had a known value.
	cutShort bool
	settled  map[siteKey]bool
}

// assumptions say which plan is rehearsed.
type assumptions struct {
	// isNew tells the resources that the plan creates. If it is nil, all are.
	isNew func(config.Decl) bool
	// gloomy takes a vague value to be whichever makes the plan fail. open makes the root's variables vague.
	gloomy, open bool
	// dated is an early engine, for which an operator has no outcome until both of its sides are known.
	dated bool
}

func (r Root) rehearse(assumed assumptions) *rehearsal {
	p := &rehearsal{Root: r, assumptions: assumed, waits: NewTracer(r), imported: map[string]bool{}, settled: map[siteKey]bool{}}
	p.top, p.waits.pending = p.newFrame(r.Tree.Root, nil), p.isPending
	for d := range syntax.Decls(r.Tree, config.Import) {
		p.imported[addressOf(d)] = true
	}
	return p
}

// tooCostly returns the value of what a limit keeps from being worked out.
func (p *rehearsal) tooCostly() cty.Value {
	p.cutShort = true
	return cty.DynamicVal
}

// frame is one instance of a module.
type frame struct {
	*rehearsal
	scope *config.Scope
	// call is where the call's arguments are worked out. It is nil at the root.
	call      *place
	values    map[*config.Block]cty.Value
	instances map[*config.Block][]*object
}

func (p *rehearsal) newFrame(scope *config.Scope, call *place) *frame {
	return &frame{rehearsal: p, scope: scope, call: call, values: map[*config.Block]cty.Value{}, instances: map[*config.Block][]*object{}}
}

// place is where an expression is worked out: a block in a frame, and the names that are bound there.
type place struct {
	*frame
	block *config.Block
	names map[string]cty.Value
	outer *place
}

func (f *frame) at(b *config.Block) *place { return &place{frame: f, block: b} }

func (e *place) with(names map[string]cty.Value) *place { return &place{e.frame, e.block, names, e} }

func (e *place) decl() config.Decl { return config.Decl{Scope: e.scope, Block: e.block} }

func (e *place) bound(name string) (cty.Value, bool) {
	for ; e != nil; e = e.outer {
		if v, found := e.names[name]; found {
			return v, true
		}
	}
	return cty.NilVal, false
}

// frames returns the instances of a module that the plan has.
func (p *rehearsal) frames(s *config.Scope) (frames []*frame) {
	if s.Parent == nil {
		return []*frame{p.top}
	}
	for _, outer := range p.frames(s.Parent) {
		for _, call := range outer.objectsOf(s.Call) {
			if call.child != nil {
				frames = append(frames, call.child)
			}
		}
	}
	return frames
}

func (f *frame) objectsOf(b *config.Block) []*object {
	f.named(b)
	return f.instances[b]
}

// creates reports whether the plan makes a resource's objects, if it has any.
func (p *rehearsal) creates(d config.Decl) bool {
	return d.Kind == graph.Resource && !p.imported[d.Address()] && (p.isNew == nil || p.isNew(d))
}

func (p *rehearsal) isPending(d config.Decl) bool {
	return p.creates(d) && slices.ContainsFunc(p.frames(d.Scope), func(f *frame) bool { return len(f.objectsOf(d.Block)) > 0 })
}

func (e *place) reference(x *hclsyntax.ScopeTraversalExpr) cty.Value {
	if v, found := e.bound(x.Traversal.RootName()); found {
		return e.follow(v, x.Traversal[1:])
	}
	b, rest := e.scope.Module.Target(x.Traversal)
	if b == nil {
		if root := x.Traversal.RootName(); root == "path" || root == "terraform" {
			return cty.UnknownVal(cty.String)
		}
		return cty.DynamicVal
	}
	return e.taken(e.follow(e.named(b), rest), x.Range())
}

// taken records that a value comes by the reference that starts at a place.
func (e *place) taken(v cty.Value, at hcl.Range) cty.Value {
	if failed(v) || !v.ContainsMarked() {
		return v
	}
	if hop, found := hopIn(e.decl(), at); found {
		return e.through(v, &hop)
	}
	return v
}

func (e *place) follow(v cty.Value, steps hcl.Traversal) cty.Value {
	for _, step := range steps {
		switch step := step.(type) {
		case syntax.Attribute:
			v = e.index(v, cty.StringVal(step.Name))
		case hcl.TraverseIndex:
			v = e.index(v, step.Key)
		}
	}
	return v
}

// named returns the value that a block's name has.
func (f *frame) named(b *config.Block) cty.Value {
	if v, done := f.values[b]; done {
		return v
	}
	f.values[b] = cty.DynamicVal // what a loop finds when it comes round
	var v cty.Value
	switch e := f.at(b); b.Kind {
	case graph.Local:
		v = e.value(b.LocalExpr())
	case graph.Output:
		v = e.typed(e.argument("value"))
	case graph.Variable:
		v = e.variable()
	default:
		v = e.expand()
	}
	if !failed(v) {
		f.values[b] = v
	}
	return f.values[b]
}

func (e *place) argument(name string) cty.Value {
	if arg := e.block.Arg(name); arg != nil {
		return e.value(arg.Expr)
	}
	return cty.DynamicVal
}

func (e *place) variable() cty.Value {
	if e.call == nil {
		if e.open {
			return e.typed(cty.DynamicVal)
		}
		return bare(e.scope.Value(syntax.Variable(e.block.Label)))
	}
	if given := e.call.block.Input(e.block.Label); given != nil {
		v := e.call.value(given.Expr)
		if failed(v) || !v.IsNull() || !syntax.RefusesNull(e.block) {
			return e.typed(v)
		}
	}
	return e.typed(e.argument("default"))
}

// typed converts a value to the type of e's variable or output.
func (e *place) typed(v cty.Value) (typed cty.Value) {
	wanted, defaults := e.block.VariableType()
	switch {
	case failed(v) || wanted == cty.NilType:
		return cty.DynamicVal
	case wanted == cty.DynamicPseudoType:
		return v
	}
	defer vagueOnPanic(&typed)
	if v = e.spelled(v, wanted); defaults != nil && !v.IsNull() {
		v = defaults.Apply(v)
	}
	return e.converted(v, wanted, e.block.Arg("type").Expr)
}

// converted gives a value a type. by is the expression that asks for it.
func (e *place) converted(v cty.Value, wanted cty.Type, by hclsyntax.Expression) cty.Value {
	made, err := convert.Convert(v, wanted)
	switch {
	case err != nil:
		return cty.NilVal
	case !wanted.IsSetType() || !v.IsKnown() || v.Type().IsSetType():
		return remarked(made, func(own []*reason) []*reason { return own })
	case holdsVague(v) && !made.Type().ElementType().IsPrimitiveType() && !e.gloomy:
		return bare(made) // a set does not say which of its parts has a mark
	}
	return because(made, e.lost(lacking(gaps(v)...), Loss{e.decl(), by, BySet}))
}

// expand makes the instances of e's block, and returns them as its name gives them.
func (e *place) expand() cty.Value {
	repeat := e.block.Repeat()
	if enabled := e.block.Lifecycle("enabled"); enabled != nil {
		switch on, known := truthOf(e.value(enabled.Expr)); {
		case known && !on:
			return cty.NullVal(cty.DynamicPseudoType)
		case !known && !e.gloomy:
			return cty.DynamicVal
		}
	}
	if e.block.Kind == config.Import {
		repeat = e.block.Arg("for_each")
	}
	if repeat == nil {
		return e.instantiate()
	}
	over := e.value(repeat.Expr)
	if failed(over) || (!e.gloomy && shortfall(repeat, over) != nil) {
		return cty.DynamicVal
	}
	if repeat.Name == "count" {
		return e.counted(over)
	}
	keys, values, known := e.entries(over)
	if !known {
		return cty.DynamicVal
	}
	if len(keys) > maxInstances {
		return e.tooCostly()
	}
	fields := map[string]cty.Value{}
	for i, key := range keys {
		if !key.IsKnown() && !e.gloomy { // each member is an instance, but there is no telling under which key
			return cty.DynamicVal
		}
		each := cty.ObjectVal(map[string]cty.Value{"key": key, "value": values[i]})
		name, known := eval.Text(key)
		if !known {
			name = anyKey + strconv.Itoa(i)
		}
		fields[name] = e.with(map[string]cty.Value{"each": each}).instantiate()
	}
	return cty.ObjectVal(fields)
}

func (e *place) counted(count cty.Value) cty.Value {
	text, known := eval.Text(count)
	if !known && e.gloomy {
		text = "1"
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return cty.DynamicVal
	}
	if n > maxInstances {
		return e.tooCostly()
	}
	objects := make([]cty.Value, n)
	for i := range objects {
		index := cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(int64(i))})
		objects[i] = e.with(map[string]cty.Value{"count": index}).instantiate()
	}
	return cty.TupleVal(objects)
}

// shortfall returns why a plan cannot use a value as a count, for_each, enabled or id.
func shortfall(arg *hclsyntax.Attribute, v cty.Value) []*reason {
	if failed(v) || (v.IsKnown() && arg.Name != "for_each") {
		return nil
	}
	return lacking(v)
}
