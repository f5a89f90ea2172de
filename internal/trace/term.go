// Package trace follows values by attribute and key, through locals, inputs, outputs and instances.
//
// It writes an expression out as a term in which only root variables and the attributes of objects remain. Two terms
// that are equal have the same value whatever the variables are. Terms are worked out on demand, so an object that is on
// a cycle still gives up the keys that are not.
package trace

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
)

// A value that repeats another twice doubles in size with each name. Past these sizes, a term is left as the call that makes it.
const (
	maxBranches = 64
	maxParts    = 2000
)

// Op is the kind of a term.
type Op uint8

// The kinds of term.
const (
	// Const is a primitive value, a null or a set, in Literal.
	Const Op = iota
	// Fail is an error.
	Fail
	// Input is the root's variable Decl.
	Input
	// Opaque is equal only to a term with the same Name and Args.
	Opaque
	// Key is any one key of the collection Args[0].
	Key
	// Instance is one object of Decl. Args are the keys of the calls around it, and its own.
	Instance
	// Object has a value in Args for each of Keys, and Tuple has only Args. Name is "map" or "list" if they are converted.
	Object
	Tuple
	// Each makes a collection from the collection Args[0]. The other Args are the key, value and filter for any one Key.
	Each
	// Index is Args[0][Args[1]].
	Index
	// Cond is Args[0] ? Args[1] : Args[2].
	Cond
	// Template joins Args as text.
	Template
	// Convert is Args[0] as a Type.
	Convert
	// Call is the function or operator Name.
	Call
	// Ambient is what the provider configuration Args[0] knows as Name, such as its account.
	Ambient
)

// Term is the outermost step of a value.
type Term struct {
	Op      Op
	Name    string
	Literal cty.Value
	Type    cty.Type
	Keys    []string
	Args    []*Value
	Decl    config.Decl
	// Unconverted is what a Const was before it was given its type, or nil.
	Unconverted *Value

	// env is where an Instance's arguments are worked out.
	env *Env
	// own holds those arguments, so that all reads of the object share what is worked out of them.
	own *Value
	// at gives an Each's element for a key of its collection. It is nil unless the keys stay the same.
	at func(key *Value) *Value
	id *ID
	// kind is the type, once it is worked out. spread is how many branches a Cond has, or pieces a Template, less one.
	kind   *cty.Type
	spread int
	marks  *marking
}

// Value is a term that may not have been worked out yet.
type Value struct {
	// Site is the expression that gives it, if there is one.
	Site *Site

	compute func() *Value
	next    *Value
	term    *Term
}

// Site is an expression, and where it is worked out.
type Site struct {
	Expr hclsyntax.Expression
	Env  *Env
}

func lazy(compute func() *Value) *Value { return &Value{compute: compute} }

func of(t Term) *Value { return &Value{term: &t} }

func apply(op Op, name string, args ...*Value) *Value {
	return of(Term{Op: op, Name: name, Args: args})
}

// Text returns a constant string.
func Text(text string) *Value { return constant(cty.StringVal(text)) }

func constant(v cty.Value) *Value {
	if !v.IsWhollyKnown() {
		return unknowable()
	}
	return of(Term{Op: Const, Literal: v})
}

func failure() *Value { return apply(Fail, "") }

// unknowable returns a value that is equal to no other.
func unknowable() *Value {
	v := apply(Opaque, "")
	v.term.Name = fmt.Sprintf("?%d", unknowables.Add(1))
	return v
}

// Term works out the outermost step.
func (v *Value) Term() *Term {
	if v.term == nil {
		v.next = v.compute()
		v.term, v.compute = v.next.Term(), nil
	}
	return v.term
}

// Origins returns the expressions that have this very value, from the reader's to the one that makes it.
func (v *Value) Origins() []*Site { return slices.Collect(v.EachOrigin) }

// EachOrigin yields the same one by one, for a reader that needs only the first few of a long chain.
func (v *Value) EachOrigin(yield func(*Site) bool) {
	for v.Term(); v != nil; v = v.next {
		if v.Site != nil && !yield(v.Site) {
			return
		}
	}
}

// ID is equal for equal terms, also between two configurations.
type ID [16]byte

// ID works out the whole term.
func (v *Value) ID() ID {
	t := v.Term()
	if t.id == nil {
		t.id = new(t.hash())
	}
	return *t.id
}

func (t *Term) hash() ID {
	text := []byte(t.head())
	for _, arg := range t.Args {
		id := arg.ID()
		text = append(text, id[:]...)
	}
	sum := sha256.Sum256(text)
	return ID(sum[:len(ID{})])
}

// head spells all of a term but its arguments.
func (t *Term) head() string {
	spelt := strconv.AppendInt(make([]byte, 0, 64), int64(t.Op), 10)
	spelt = strconv.AppendInt(append(spelt, ' '), int64(len(t.Args)), 10)
	for _, word := range append([]string{t.Name}, t.Keys...) {
		spelt = strconv.AppendInt(append(spelt, ' '), int64(len(word)), 10)
		spelt = append(append(spelt, ':'), word...)
	}
	text := string(spelt) + ";"
	switch t.Op {
	case Const:
		if t.Literal.Type() == cty.String && t.Literal.IsKnown() && !t.Literal.IsNull() && !t.Literal.IsMarked() {
			return text + `"` + t.Literal.AsString()
		}
		if t.Literal.IsNull() {
			return text + "null " + t.Literal.Type().GoString()
		}
		return text + t.Literal.GoString()
	case Convert, Input:
		return text + t.Type.GoString()
	default:
		return text
	}
}

// Field returns the value of one of an Object's keys, or nil.
func (t *Term) Field(key string) *Value {
	if i, found := slices.BinarySearch(t.Keys, key); found && t.Op == Object {
		return t.Args[i]
	}
	return nil
}

// Text returns the text of a constant string, number or bool.
func (t *Term) Text() (string, bool) {
	if t.Op != Const {
		return "", false
	}
	return eval.Text(t.Literal)
}

func (t *Term) isNull() bool { return t.Op == Const && t.Literal.IsNull() }

// isPlainNull reports whether a term is a null that has no type, and so converts nothing beside it.
func (t *Term) isPlainNull() bool {
	return t.isNull() && t.Name == "" && t.Literal.Type() == cty.DynamicPseudoType
}

func (t *Term) isCall(name string) bool { return t.Op == Call && t.Name == name }

func object(kind string, fields map[string]*Value) *Value {
	t := Term{Op: Object, Name: kind, Keys: slices.Sorted(maps.Keys(fields))}
	for _, key := range t.Keys {
		t.Args = append(t.Args, fields[key])
	}
	return of(t)
}

// literal takes a known value apart.
func literal(v cty.Value) *Value {
	kind := v.Type()
	if v.IsNull() || kind.IsPrimitiveType() || kind.IsSetType() {
		return constant(v)
	}
	t := Term{Op: Tuple}
	if kind.IsObjectType() || kind.IsMapType() {
		t.Op = Object
	}
	if kind.IsCollectionType() {
		t.Name = collectionName[t.Op]
	}
	for key, element := range v.Elements() {
		if t.Args = append(t.Args, literal(element)); t.Op == Object {
			t.Keys = append(t.Keys, key.AsString())
		}
	}
	return of(t)
}

var collectionName = map[Op]string{Object: "map", Tuple: "list"}

// concrete is the inverse of literal.
func concrete(v *Value) (cty.Value, bool) {
	parts := maxParts
	return concreteWithin(v, &parts)
}

func concreteWithin(v *Value, parts *int) (cty.Value, bool) {
	t := v.Term()
	if t.Op == Const {
		return t.Literal, true
	}
	if *parts -= len(t.Args); (t.Op != Object && t.Op != Tuple) || *parts < 0 {
		return cty.NilVal, false
	}
	elements, fields := make([]cty.Value, len(t.Args)), map[string]cty.Value{}
	for i, arg := range t.Args {
		var known bool
		if elements[i], known = concreteWithin(arg, parts); !known {
			return cty.NilVal, false
		}
		if t.Op == Object {
			fields[t.Keys[i]] = elements[i]
		}
	}
	whole, collection := cty.TupleVal(elements), conversions["tolist"]
	if t.Op == Object {
		whole, collection = cty.ObjectVal(fields), conversions["tomap"]
	}
	if t.Name == "" {
		return whole, true
	}
	converted, err := ctyconvert.Convert(whole, collection)
	return converted, err == nil
}

var unknowables atomic.Int64

// Nothing returns an object with no keys.
func Nothing() *Value { return object("", nil) }
