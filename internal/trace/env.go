package trace

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
)

// maxInstances is the most instances or elements that are traced one by one. More are traced as any one of them.
const maxInstances = 32

// maxExpressions bounds the work of a Tracer. Past it, values are equal to no other.
const maxExpressions = 400_000

// Tracer traces the values of one configuration, for one goroutine.
type Tracer struct {
	root        *frame
	expressions int
	hops        int
	given       bool
	visited     []config.Decl
	// general keeps the instances of a block as any one of them, also where their keys are known.
	general bool
	// isOpen tells the locals and variables whose constant values stand for any value. It may be nil.
	isOpen func(config.Decl) bool
}

// New returns a tracer for a configuration.
func New(tree *config.Tree) *Tracer {
	t := &Tracer{hops: maxHops}
	t.root = &frame{tracer: t, scope: tree.Root}
	return t
}

// NewGeneral returns a tracer for which a block with several instances has any one of them, so that what it finds holds for all.
func NewGeneral(tree *config.Tree) *Tracer {
	t := New(tree)
	t.general = true
	return t
}

// isGeneral reports whether the instances of e's block are traced as any one.
func (e *Env) isGeneral(keys *Value) bool {
	t := keys.Term()
	return e.frame.tracer.general && t.Op != Cond && (e.Decl.Repeat().Name == "for_each" || len(t.Args) > 1)
}

// frame is one instance of a module.
type frame struct {
	tracer *Tracer
	scope  *config.Scope
	// call is where the call's arguments are worked out. It is nil at the root.
	call     *Env
	values   map[named]*Value
	children map[childKey]*frame
}

// named is a block's value, at some number of hops from where the trace began.
type named struct {
	block *config.Block
	hops  int
}

// maxHops is the longest chain of names that a proof follows. What lies beyond is equal to no other value,
// so a term is finite even where values are made from each other.
const maxHops = 64

type childKey struct {
	call *config.Block
	key  ID
}

// Env is a place where expressions are worked out: one instance of a block, and any for expressions around.
type Env struct {
	// Decl is the block that holds the expressions.
	Decl config.Decl
	// Key is the instance's count.index or each.key, or nil.
	Key *Value

	frame *frame
	// keys are those of the calls around the block, and Key.
	keys []*Value
	// names are all that are bound here, and own those that the instance itself binds.
	names, own map[string]*Value
	// level counts the keys that are bound here.
	level int
	hops  int
}

func (f *frame) env(b *config.Block) *Env {
	e := &Env{Decl: config.Decl{Scope: f.scope, Block: b}, frame: f}
	if f.call != nil {
		e.keys, e.level = f.call.keys, f.call.level
	}
	return e
}

// at returns e at some number of hops.
func (e *Env) at(hops int) *Env {
	other := *e
	other.hops = hops
	return &other
}

// with returns e with some more names, bound by one more key.
func (e *Env) with(names map[string]*Value) *Env {
	inner := *e
	inner.level++
	inner.names = maps.Clone(e.names)
	if inner.names == nil {
		inner.names = map[string]*Value{}
	}
	maps.Copy(inner.names, names)
	return &inner
}

// Beside reports whether two places lie in the same instance of a module.
func (e *Env) Beside(other *Env) bool { return e.frame == other.frame }

// Caller returns where the arguments of the call around e are worked out, or nil at the root.
func (e *Env) Caller() *Env { return e.frame.call }

// Sibling returns the place of another block in the same instance of the module, outside any instance of that block.
func (e *Env) Sibling(b *config.Block) *Env { return e.frame.env(b) }

// Free returns e with some more names, each of which stands for any value.
func (e *Env) Free(names ...string) *Env {
	values := map[string]*Value{}
	for _, name := range names {
		values[name] = apply(Opaque, name)
	}
	return e.with(values)
}

// Binds reports whether a name such as each, or that of a for expression, has a value in e.
func (e *Env) Binds(name string) bool { return e.names[name] != nil }

// repetition returns the collection that a block has an instance for each key of, or nil.
func (e *Env) repetition() *Value {
	switch arg := e.Decl.Repeat(); {
	case arg == nil:
		return nil
	case arg.Name == "count":
		return lazy(func() *Value { return indices(e.Value(arg.Expr)) })
	default:
		return e.Value(arg.Expr)
	}
}

// indices returns the keys that a count gives.
func indices(count *Value) *Value {
	t := count.Term()
	if t.Op == Cond && MarksOf(count).Has(Sensitive) {
		return apply(Call, "range", apply(Call, "nonsensitive", count)) // instances do not get the mark of their count
	}
	if t.Op == Cond {
		return distribute(t, indices)
	}
	if text, ok := t.Text(); ok {
		if n, err := strconv.Atoi(text); err == nil && n >= 0 && n <= maxInstances {
			keys := make([]*Value, n)
			for i := range keys {
				keys[i] = number(i)
			}
			return apply(Tuple, "", keys...)
		}
	}
	return apply(Call, "range", count)
}

func number(n int) *Value { return constant(cty.NumberIntVal(int64(n))) }

// instance returns the place of one instance of e's block.
func (e *Env) instance(key, value *Value) *Env {
	names := map[string]*Value{"each": object("", map[string]*Value{"key": key, "value": value})}
	if e.Decl.Repeat().Name == "count" {
		names = map[string]*Value{"count": object("", map[string]*Value{"index": key})}
	}
	inner := e.with(names)
	inner.own, inner.Key, inner.keys = names, key, append(slices.Clip(e.keys), key)
	return inner
}

// child returns the instance of a module that a call's place makes.
func (e *Env) child() *frame {
	key := childKey{call: e.Decl.Block}
	if e.Key != nil {
		key.key = e.Key.ID()
	}
	if e.frame.children[key] == nil {
		if e.frame.children == nil {
			e.frame.children = map[childKey]*frame{}
		}
		e.frame.children[key] = &frame{tracer: e.frame.tracer, scope: e.Decl.Scope.Child(e.Decl.Label), call: e}
	}
	return e.frame.children[key]
}

// Case is one instance of a block, or any one of them, with what must hold for it to exist.
type Case struct {
	*Env
	Facts Facts
}

// Facts says of some conditions whether they hold.
type Facts map[ID]bool

// And returns the facts with one more.
func (f Facts) And(condition *Value, holds bool) Facts {
	more := Facts{}
	maps.Copy(more, f)
	more.add(condition, holds)
	return more
}

func (f Facts) add(condition *Value, holds bool) {
	f[condition.ID()] = holds
	if t := condition.Term(); t.isCall("!") {
		f.add(t.Args[0], !holds)
	} else if (t.isCall("&&") && holds) || (t.isCall("||") && !holds) {
		f.add(t.Args[0], holds)
		f.add(t.Args[1], holds)
	}
}

// Settle returns the branch of a value that is taken where the facts hold.
func (f Facts) Settle(v *Value) *Value {
	for v.Term().Op == Cond {
		args := v.Term().Args
		holds, known := f.truth(args[0])
		switch {
		case !known:
			return v
		case holds:
			v = args[1]
		default:
			v = args[2]
		}
	}
	return v
}

func (f Facts) truth(condition *Value) (holds, known bool) {
	if holds, known = f[condition.ID()]; known {
		return holds, true
	}
	switch t := condition.Term(); {
	case t.isCall("!"):
		holds, known = f.truth(t.Args[0])
		return !holds, known
	case t.isCall("&&"), t.isCall("||"):
		decisive := t.Name == "||"
		a, knownA := f.truth(t.Args[0])
		b, knownB := f.truth(t.Args[1])
		if (knownA && a == decisive) || (knownB && b == decisive) {
			return decisive, true
		}
		return !decisive, knownA && knownB
	}
	return false, false
}

// Places returns the place of a block in each instance of its module, outside any instance of the block itself.
func (t *Tracer) Places(d config.Decl) []Case {
	if d.Scope.Parent == nil {
		return []Case{{Env: t.root.env(d.Block)}}
	}
	calls := t.Cases(d.Scope.CallDecl())
	places := make([]Case, len(calls))
	for i, call := range calls {
		places[i] = Case{call.child().env(d.Block), call.Facts}
	}
	return places
}

// Cases returns the instances of a block. Together they stand for all that it can have.
func (t *Tracer) Cases(d config.Decl) []Case {
	var cases []Case
	places := t.Places(d)
	for _, place := range places {
		if arg := d.Lifecycle("enabled"); arg != nil {
			place.Facts = place.Facts.And(place.Value(arg.Expr), true)
		}
		if keys := place.repetition(); keys != nil {
			cases = append(cases, place.split(keys, maxInstances/len(places))...)
		} else {
			cases = append(cases, place)
		}
	}
	return cases
}

func (c Case) split(collection *Value, most int) []Case {
	collection = c.Facts.Settle(collection)
	if t := collection.Term(); t.Op == Cond && most > 0 {
		yes, no := Case{c.Env, c.Facts.And(t.Args[0], true)}, Case{c.Env, c.Facts.And(t.Args[0], false)}
		return append(yes.split(t.Args[1], most/2), no.split(t.Args[2], most/2)...)
	}
	keys, values, known := entries(collection)
	if !known || len(keys) > max(most, 1) || c.isGeneral(collection) {
		key := anyKey(collection, c.level)
		keys, values = []*Value{key}, []*Value{element(collection, key)}
	}
	cases := make([]Case, len(keys))
	for i, key := range keys {
		cases[i] = Case{c.instance(key, values[i]), c.Facts}
	}
	return cases
}

// Name identifies a case among those of its block, also between two configurations.
func (c Case) Name() string {
	name := make([]string, 0, len(c.keys)+len(c.Facts))
	for _, key := range c.keys {
		name = append(name, fmt.Sprint(key.ID()))
	}
	for id, holds := range c.Facts {
		name = append(name, fmt.Sprint(id, holds))
	}
	slices.Sort(name[len(c.keys):])
	return strings.Join(name, " ")
}

// Top returns the place of an expression that stands outside the root's blocks, as a test's does.
func (t *Tracer) Top() *Env { return t.root.env(&config.Block{Body: &hclsyntax.Body{}}) }
