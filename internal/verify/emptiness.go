package verify

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/trace"
)

// answersEmptiness reports whether two values differ only in that the later one takes an attribute of a resource to be
// set, where the earlier one tested it. The schema has to bear that out, and it still needs care.
func (j *judge) answersEmptiness(before, after *trace.Value, facts trace.Facts, converted bool) bool {
	var tested trace.Read
	trace.Walk(before, func(v *trace.Value) bool {
		t := v.Term()
		if t.Op != trace.Call || (t.Name != "==" && t.Name != "!=") {
			return true
		}
		for i, arg := range t.Args {
			other := t.Args[1-i]
			read, isRead := trace.ReadOf(arg)
			if isRead && read.Object.Decl.Kind == graph.Resource && trace.IsSet(arg) && other.Term().Op == trace.Const && !trace.IsSet(other) {
				facts, tested = facts.And(v, t.Name == "!="), read
			}
		}
		return true
	})
	if tested.Object == nil {
		return false
	}
	if found := trace.Compare(before, after, facts, converted); len(found.Differences)+len(found.Echoes) > 0 {
		return false
	}
	j.add(Unproved, say("The edit takes `%s.%s` never to be empty.", tested.Object.Name, tested.Name()))
	return true
}
