package verify

import (
	"strconv"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/trace"
)

// answersEmptiness reports whether two values differ only in that the later one takes attributes of resources to be set,
// where the earlier one tested them or sieved out the empty ones. The schema has to bear that out, and it still needs care.
func (j *judge) answersEmptiness(before, after *trace.Value, facts trace.Facts, converted bool) bool {
	var tested trace.Read
	trace.Walk(before, func(v *trace.Value) bool {
		t := v.Term()
		if t.Op != trace.Call || (t.Name != "==" && t.Name != "!=" && t.Name != ">") {
			return true
		}
		for i, arg := range t.Args {
			other := t.Args[1-i]
			if read, ok := setAttribute(arg); ok && t.Name != ">" && other.Term().Op == trace.Const && !trace.IsSet(other) {
				facts, tested = facts.And(v, t.Name == "!="), read
			}
			if _, read := sievedLength(arg); read.Object != nil && i == 0 && isNumber(other, 0) {
				facts, tested = facts.And(v, t.Name != "=="), read
			}
		}
		return true
	})
	if length, read := sievedLength(before); read.Object != nil && isNumber(after, length) {
		tested, before = read, after
	}
	if tested.Object == nil {
		return false
	}
	if found := trace.Compare(before, after, facts, converted); len(found.Differences)+len(found.Echoes) > 0 {
		return false
	}
	j.add(Unproved, say("The edit relies on `%s.%s` never being empty.", tested.Object.Name, tested.Name()))
	return true
}

func setAttribute(v *trace.Value) (trace.Read, bool) {
	read, isRead := trace.ReadOf(v)
	return read, isRead && read.Object.Decl.Kind == graph.Resource && trace.IsSet(v)
}

// sievedLength returns the length of a list behind compact or distinct, and one attribute in it, if all its members
// are set and no two are the same term. Otherwise the attribute is empty.
func sievedLength(v *trace.Value) (length int, one trace.Read) {
	t := v.Term()
	if t.Op != trace.Call || t.Name != "length" || len(t.Args) != 1 {
		return 0, trace.Read{}
	}
	for t = t.Args[0].Term(); t.Op == trace.Call && (t.Name == "compact" || t.Name == "distinct") && len(t.Args) == 1; {
		t = t.Args[0].Term()
	}
	seen := map[trace.ID]bool{}
	for _, member := range t.Args {
		if t.Op != trace.Tuple || !trace.IsSet(member) || seen[member.ID()] {
			return 0, trace.Read{}
		}
		if read, ok := setAttribute(member); ok {
			one = read
		}
		seen[member.ID()] = true
	}
	return len(t.Args), one
}

func isNumber(v *trace.Value, n int) bool {
	text, _ := v.Term().Text()
	return text == strconv.Itoa(n)
}
