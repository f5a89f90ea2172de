package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
)

// Marks is a set of the marks that the engines put on a value.
type Marks uint8

// The marks.
const (
	Sensitive Marks = 1 << iota
	Ephemeral
)

// Has reports whether a mark is in the set.
func (m Marks) Has(mark Marks) bool { return m&mark != 0 }

// markers are the calls that stand for a marked value. Only the first is a function of the language.
var markers = map[string]Marks{"sensitive": Sensitive, "ephemeral": Ephemeral}

func (t *Term) isMarker() bool { return t.Op == Call && markers[t.Name] != 0 && len(t.Args) == 1 }

// marked returns a value with some more marks. Errors and conditionals stay outermost, where others look for them.
func marked(v *Value, marks Marks) *Value {
	if marks == 0 {
		return v
	}
	return lazy(func() *Value {
		switch t := v.Term(); t.Op {
		case Fail:
			return v
		case Cond:
			return distribute(t, func(branch *Value) *Value { return marked(branch, marks) })
		}
		inner, own := peeled(v)
		if own|marks == own {
			return v
		}
		for _, name := range []string{"sensitive", "ephemeral"} {
			if (own | marks).Has(markers[name]) {
				inner = apply(Call, name, inner)
			}
		}
		return inner
	})
}

// peeled returns what is inside the calls that only mark a value, and their marks.
func peeled(v *Value) (inner *Value, marks Marks) {
	for t := v.Term(); t.isMarker(); t = v.Term() {
		v, marks = t.Args[0], marks|markers[t.Name]
	}
	return v, marks
}

// Bare returns a value without the calls around it that only put a mark on or take one off.
func Bare(v *Value) *Value {
	for t := v.Term(); t.isMarker() || (t.isCall("nonsensitive") && len(t.Args) == 1); t = v.Term() {
		v = t.Args[0]
	}
	return v
}

// MarksOf returns the marks that a value, or any part of it, can have. An output or variable that is to hold the value
// must allow them.
func MarksOf(v *Value) Marks {
	marks := marksOn(v)
	return marks.whole | marks.parts
}

// OuterMarks returns the marks of a value as a whole, which its keys and its length have too.
func OuterMarks(v *Value) Marks { return marksOn(v).whole }

// marking tells the marks of a value itself from those that only some of its elements have.
type marking struct{ whole, parts Marks }

func (m marking) and(other marking) marking {
	return marking{m.whole | other.whole, m.parts | other.parts}
}

func marksOn(v *Value) marking {
	t := v.Term()
	if t.marks == nil {
		t.marks = new(findMarks(v))
	}
	return *t.marks
}

func findMarks(v *Value) marking {
	if read, ok := PartOf(v); ok {
		return read.marks()
	}
	switch t := v.Term(); t.Op {
	case Object, Tuple:
		return marking{parts: marksAmong(t.Args)}
	case Key:
		return marking{whole: OuterMarks(t.Args[0])}
	case Each:
		return eachMarks(t)
	case Cond:
		// The engines give a conditional the marks of both branches, whichever is taken.
		return marking{whole: MarksOf(t.Args[0])}.and(marksOn(t.Args[1])).and(marksOn(t.Args[2]))
	case Convert:
		if !t.Type.IsSetType() {
			return marksOn(t.Args[0])
		}
	case Call:
		return callMarks(t)
	case Opaque, Ambient:
		return marking{}
	}
	return marking{whole: marksAmong(v.Term().Args)}
}

func marksAmong(values []*Value) (marks Marks) {
	for _, v := range values {
		marks |= MarksOf(v)
	}
	return marks
}

func eachMarks(t *Term) marking {
	if len(t.Args) == 2 {
		return marking{OuterMarks(t.Args[0]), MarksOf(t.Args[1])}
	}
	return marking{OuterMarks(t.Args[0]) | MarksOf(t.Args[1]) | MarksOf(t.Args[3]), MarksOf(t.Args[2])}
}

// carriers are the functions that leave each mark on the element that had it. Others put all marks on their result.
var carriers = []string{"merge", "concat", "values", "try", "default", "splat"}

func callMarks(t *Term) (marks marking) {
	if len(t.Args) == 0 {
		return marks
	}
	switch first := marksOn(t.Args[0]); {
	case t.isMarker():
		return first.and(marking{whole: markers[t.Name]})
	case t.Name == "nonsensitive":
		return marking{first.whole &^ Sensitive, first.parts}
	case t.Name == "ephemeralasnull":
		return marking{first.whole &^ Ephemeral, first.parts &^ Ephemeral}
	case t.Name == "length" || t.Name == "keys" || t.Name == "has":
		return marking{whole: first.whole | marksAmong(t.Args[1:])}
	case t.Name == "pair":
		return marking{first.whole, marksAmong(t.Args[1:])}
	case t.Name == "attempt" || t.Name == "unify":
		return first
	case t.Name == "can" || t.Name == "issensitive":
		return marks
	case !slices.Contains(carriers, t.Name):
		return marking{whole: marksAmong(t.Args)}
	}
	for _, arg := range t.Args {
		marks = marks.and(marksOn(arg))
	}
	return marks
}

// marks returns those that the provider's schema gives an attribute, and those of the argument that sets it.
// What a provider works out from a marked argument is not marked.
func (r Read) marks() (marks marking) {
	d, name := r.Object.Decl, r.Name()
	if d.Kind == graph.Ephemeral {
		marks.whole = Ephemeral
	}
	// The catalog has the schemas of resources, and a data source mostly marks what the resource of its name does.
	for path, attribute := range catalog.SchemaOf(d.Type) {
		switch {
		case !attribute.Sensitive:
		case name == path || strings.HasPrefix(name, path+"."):
			marks.whole |= Sensitive
		case name == "" || strings.HasPrefix(path, name+"."):
			marks.parts |= Sensitive
		}
	}
	if written, found := r.Written(); found {
		given := marksOn(written)
		marks = marks.and(marking{given.whole & Sensitive, given.parts & Sensitive})
	} else if len(r.Path) == 0 {
		marks.parts |= MarksOf(r.Object.settings()) & Sensitive
	}
	return marks
}

// MarkChange is a part of a value that has other marks than it had.
type MarkChange struct {
	// Path holds the keys that lead to it.
	Path          []string
	Before, After Marks
}

// CompareMarks returns the places where two values are not marked alike.
func CompareMarks(before, after *Value) (changes []MarkChange) {
	if MarksOf(before)|MarksOf(after) == 0 {
		return nil
	}
	eachChange(before, after, func(path []string, a, b *Value) {
		if was, is := marksOn(a), marksOn(b); was.whole != is.whole {
			changes = append(changes, MarkChange{path, was.whole, is.whole})
		} else if MarksOf(a) != MarksOf(b) {
			changes = append(changes, MarkChange{path, MarksOf(a), MarksOf(b)})
		}
	})
	return changes
}

// eachChange visits the innermost places at which two values are not the same term.
func eachChange(before, after *Value, visit func(path []string, a, b *Value)) {
	steps := 0
	var walk func(a, b *Value, s spot)
	walk = func(a, b *Value, s spot) {
		if a.ID() == b.ID() {
			return
		}
		keys := sharedKeys(a, b)
		if steps++; len(keys) == 0 || steps > maxSteps {
			visit(s.path, a, b)
			return
		}
		for _, key := range keys {
			walk(Get(a, Text(key)), Get(b, Text(key)), s.at(key))
		}
	}
	walk(before, after, spot{})
}

// sharedKeys returns the keys or indices that two values both spell out.
func sharedKeys(a, b *Value) []string {
	others := spelledKeys(b)
	return slices.DeleteFunc(spelledKeys(a), func(key string) bool { return !slices.Contains(others, key) })
}

func spelledKeys(v *Value) (keys []string) {
	switch t := Bare(v).Term(); t.Op {
	case Object:
		return slices.Clone(t.Keys)
	case Tuple:
		for i := range t.Args {
			keys = append(keys, strconv.Itoa(i))
		}
	case Cond:
		keys = slices.Concat(spelledKeys(t.Args[1]), spelledKeys(t.Args[2]))
		slices.Sort(keys)
	}
	return slices.Compact(keys)
}
