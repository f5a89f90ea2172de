package verify

import (
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Units judges an edit of Terragrunt's files. It returns nil if the edit breaks a unit, or does not end a cycle.
func Units(cycle *units.Account, changes workspace.Changes) *Verdict {
	const named = 4
	found := cycle.Compare(changes)
	if found.Broken || found.Remains {
		return nil
	}
	v := &Verdict{}
	v.checkComments(changes)
	if found.Incomplete {
		v.add(Unproved, "Not every unit of the repository could be read, so check those that read the same files.")
	}
	if len(found.Bystanders) > 0 {
		v.add(Unproved, say("The same lines are used by %s, where the dependency is removed too.", result.Names(found.Bystanders, named)))
	}
	return v
}
