package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A function of constants is worked out at once, and the same function of a value that is read back is not.
// So upper(x.name) and upper("a") have no step in common, though x.name is "a".

// maxRefolded is how many calls deep a value is worked out again.
const maxRefolded = 8

// refolder works a value out again, with what objects are given in place of what is read from them.
type refolder struct{ sources []Source }

func (r *refolder) refold(v *Value, depth int) *Value {
	v = Bare(v)
	if source, found := SourceOf(v); found && depth < maxRefolded {
		r.sources = append(r.sources, source)
		return r.refold(source.Value, depth+1)
	}
	t := v.Term()
	if depth >= maxRefolded || len(r.sources) > maxBranches || len(t.Args) > maxNesting {
		return v
	}
	args := func() []*Value {
		args := slices.Clone(t.Args)
		for i, arg := range args {
			args[i] = r.refold(arg, depth+1)
		}
		return args
	}
	switch {
	case t.Op == Template:
		return join(args())
	case t.Op == Tuple:
		return apply(Tuple, t.Name, args()...)
	case t.Op == Convert && len(t.Args) == 1:
		return As(args()[0], t.Type)
	case t.Op == Cond:
		return choose(r.refold(t.Args[0], depth+1), t.Args[1], t.Args[2])
	case t.Op == Call && operatorNamed(t.Name) != nil:
		return operate(operatorNamed(t.Name), args())
	case t.Op == Call && isFunction(t.Name) && !looksAtMarks(t):
		return call(t.Name, args()...)
	default:
		return v
	}
}

func operatorNamed(name string) *hclsyntax.Operation {
	for op, spelling := range operators {
		if spelling == name {
			return op
		}
	}
	return nil
}

func looksAtMarks(t *Term) bool { return t.isCall("issensitive") || t.isCall("ephemeralasnull") }

// refolds compares again with the earlier value worked out anew, and reports whether that proves the two equal.
func (c *Comparison) refolds(before, after *Value, s spot) bool {
	a := before.Term()
	if (a.Op != Call && a.Op != Cond) || a.head() == after.Term().head() {
		return false
	}
	var r refolder
	folded := r.refold(before, 0)
	return len(r.sources) > 0 && folded.Term().head() != a.head() && c.tentatively(func() {
		for _, source := range r.sources {
			c.Echoes = append(c.Echoes, Echo{source, s.path, false, false})
		}
		c.compare(folded, after, s)
	})
}
