package trace

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Difference is a part of a value that is not proved to be the same.
type Difference struct {
	// Path holds the keys that lead to it.
	Path []string
	// Before is nil for a key that is new, and After for one that has gone.
	Before, After *Value
}

// Echo is a read of an object that is proved equal by way of the object's own arguments.
type Echo struct {
	Source
	// Path holds the keys that lead to it, and Whole is true when it is all of the value there.
	Path  []string
	Whole bool
	// Added is true when the read is in the later value, and not in the earlier one.
	Added bool
}

// Comparison is what tells two values apart.
type Comparison struct {
	Differences []Difference
	Echoes      []Echo

	steps int
}

// maxSteps bounds one comparison. What is left over then is a difference.
const maxSteps = 20_000

// spot is a place in two values that are compared.
type spot struct {
	facts Facts
	path  []string
	// partial is true inside a text or a function. caught is true where an error has a fallback, and so is a value too.
	partial, caught bool
	// loose is true where a list is as good as a tuple.
	loose bool
}

func (s spot) at(key string) spot {
	s.path = append(slices.Clip(s.path), key)
	return s
}

func (s spot) given(condition *Value, holds bool) spot {
	s.facts = s.facts.And(condition, holds)
	return s
}

// settle returns what a value is here. Marks are left to CompareMarks.
func (s spot) settle(v *Value) *Value {
	for {
		settled := Bare(s.facts.Settle(v))
		if settled == v {
			return v
		}
		v = settled
	}
}

// Compare proves that a value stays the same wherever the facts hold and the earlier one is no error.
// If loose is true, lists may become tuples and maps objects, as they may where a provider converts them.
func Compare(before, after *Value, facts Facts, loose bool) *Comparison {
	c := &Comparison{}
	c.compare(before, after, spot{facts: facts, loose: loose})
	return c
}

func (c *Comparison) differ(before, after *Value, s spot) {
	c.Differences = append(c.Differences, Difference{s.path, before, after})
}

func (c *Comparison) compare(before, after *Value, s spot) {
	if before.ID() == after.ID() {
		return
	}
	wasFailure := alwaysFails(before)
	before, after = s.settle(before), s.settle(after)
	a, b := before.Term(), after.Term()
	switch c.steps++; {
	case before.ID() == after.ID(), a.Op == Fail && !wasFailure && !s.caught, s.loose && a.isNull() && b.isNull():
	case c.steps > maxSteps, looksAtMarks(a):
		c.differ(before, after, s)
	case c.refolds(before, after, s):
	case a.Op == Cond && b.Op == Cond && c.tentatively(func() { c.compare(a.Args[0], b.Args[0], s.within(a)) }):
		for _, holds := range []bool{true, false} {
			c.compare(before, after, s.given(a.Args[0], holds).given(b.Args[0], holds))
		}
	case a.Op == Cond:
		c.split(a.Args[0], before, after, s)
	case b.Op == Cond && addsRisk(before, b.Args[0]):
		c.differ(before, after, s)
	case b.Op == Cond:
		c.split(b.Args[0], before, after, s)
	case a.Op == Object && b.Op == Object && (s.loose || a.Name == b.Name):
		c.objects(a, b, s)
	case a.Op == Template || b.Op == Template:
		c.texts(before, after, s)
	case a.Op != Index && a.Op != Ambient && c.sameStep(a, b, s):
		for i := range a.Args {
			c.compare(a.Args[i], b.Args[i], s.within(a))
		}
	case c.sameStep(a, b, s) && a.Op == Index && c.tentatively(func() {
		c.compare(a.Args[0], b.Args[0], s.within(a))
		c.compare(a.Args[1], b.Args[1], s.within(a))
	}):
	case !c.unfold(before, after, s):
		c.differ(before, after, s)
	}
}

func alwaysFails(v *Value) bool {
	t := v.Term()
	return t.Op == Fail || (t.Op == Cond && alwaysFails(t.Args[1]) && alwaysFails(t.Args[2]))
}

func (c *Comparison) sameStep(a, b *Term, s spot) bool {
	return a.head() == b.head() || (s.loose && a.Op == Tuple && b.Op == Tuple && len(a.Args) == len(b.Args))
}

// within returns the spot of a term's arguments.
func (s spot) within(t *Term) spot {
	encodes := t.Op == Call && isEncoding(t.Name)
	keeps := encodes || t.Op == Tuple || t.Op == Each || t.Op == Convert ||
		(t.Op == Call && slices.Contains([]string{"merge", "concat", "try", "compact", "unify"}, t.Name))
	s.partial, s.loose = s.partial || !keeps, encodes || (s.loose && keeps)
	s.caught = s.caught || t.isCall("try") || t.isCall("can")
	return s
}

// tentatively keeps what a step finds only if it finds no difference.
func (c *Comparison) tentatively(step func()) bool {
	differences, echoes := len(c.Differences), len(c.Echoes)
	if step(); len(c.Differences) == differences {
		return true
	}
	c.Differences, c.Echoes = c.Differences[:differences], c.Echoes[:echoes]
	return false
}

func (c *Comparison) split(condition, before, after *Value, s spot) {
	for _, holds := range []bool{true, false} {
		c.compare(before, after, s.given(condition, holds))
	}
}

func (c *Comparison) objects(a, b *Term, s spot) {
	for i, key := range a.Keys {
		if other := b.Field(key); other != nil {
			c.compare(a.Args[i], other, s.at(key))
		} else {
			c.differ(a.Args[i], nil, s.at(key))
		}
	}
	for i, key := range b.Keys {
		if a.Field(key) == nil {
			c.differ(nil, b.Args[i], s.at(key))
		}
	}
}

// unfold compares again with one side's read replaced by its source, and reports whether that proves them equal.
func (c *Comparison) unfold(before, after *Value, s spot) bool {
	if source, ok := SourceOf(before); ok && c.tentatively(func() {
		c.Echoes = append(c.Echoes, Echo{source, s.path, !s.partial, false})
		c.compare(source.Value, after, s)
	}) {
		return true
	}
	source, ok := SourceOf(after)
	return ok && c.tentatively(func() {
		c.Echoes = append(c.Echoes, Echo{source, s.path, !s.partial, true})
		c.compare(before, source.Value, s)
	})
}

// texts compares two values, of which one is a template, piece by piece.
func (c *Comparison) texts(before, after *Value, s spot) {
	isText := func(v *Value) bool { return s.partial || s.loose || TypeOf(v) == cty.String }
	if !isText(before) || !isText(after) {
		if !c.unfold(before, after, s) {
			c.differ(before, after, s)
		}
		return
	}
	a, b := Parts(before), Parts(after)
	whole := [2]bool{len(a) == 1 && !s.partial, len(b) == 1 && !s.partial}
	if s.partial = true; !c.tentatively(func() { c.pieces(a, b, whole, s) }) {
		c.differ(before, after, s)
	}
}

// pieces matches two texts from the left. whole says of each whether it is still one read that is all of its value.
func (c *Comparison) pieces(a, b []*Value, whole [2]bool, s spot) {
	for ; len(a) > 0 && len(b) > 0 && c.steps < maxSteps; c.steps++ {
		x, y := s.settle(a[0]), s.settle(b[0])
		textX, knownX := x.Term().Text()
		textY, knownY := y.Term().Text()
		sourceX, foundX := SourceOf(x)
		sourceY, foundY := SourceOf(y)
		switch {
		case x.ID() == y.ID():
			a, b = a[1:], b[1:]
		case x.Term().Op == Fail && x != a[0] && !s.caught:
			return
		case x != a[0] || y != b[0]:
			a, b = append(Parts(x), a[1:]...), append(Parts(y), b[1:]...)
		case knownX && knownY && (strings.HasPrefix(textX, textY) || strings.HasPrefix(textY, textX)):
			common := min(len(textX), len(textY))
			a, b = prepend(textX[common:], a[1:]), prepend(textY[common:], b[1:])
		case foundX:
			c.Echoes = append(c.Echoes, Echo{sourceX, s.path, whole[0], false})
			a = append(Parts(sourceX.Value), a[1:]...)
		case foundY:
			c.Echoes = append(c.Echoes, Echo{sourceY, s.path, whole[1], true})
			b = append(Parts(sourceY.Value), b[1:]...)
		case x.Term().Op == Cond || y.Term().Op == Cond:
			conditional := map[bool]*Value{true: x, false: y}[x.Term().Op == Cond]
			for _, holds := range []bool{true, false} {
				c.pieces(a, b, whole, s.given(conditional.Term().Args[0], holds))
			}
			return
		default:
			c.compare(x, y, s)
			a, b = a[1:], b[1:]
		}
	}
	if len(a)+len(b) > 0 {
		c.differ(nil, nil, s)
	}
}

func prepend(text string, parts []*Value) []*Value {
	if text == "" {
		return parts
	}
	return append([]*Value{Text(text)}, parts...)
}
