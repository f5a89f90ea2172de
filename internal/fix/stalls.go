package fix

import "slices"

// planning leaves out the edits after which the plan ends in a cycle of destroys, unless there is no other.
func planning(edits []offer) []offer {
	others := slices.DeleteFunc(slices.Clone(edits), func(o offer) bool { return o.verdict.Stalls })
	if len(others) > 0 {
		return others
	}
	return edits
}
