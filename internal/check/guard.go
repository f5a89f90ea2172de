package check

import (
	"slices"

	"github.com/tfknot/tfknot/internal/result"
)

// This file says what a guarded run has not read.

// grant says which flag lets a guarded run read something. The reader may be looking at a stranger's request for a token.
func grant(flag string) result.Prose {
	return result.Say("If it holds no secret, allow it with `%s`.", flag)
}

// withheldVariables names the environment variables that would have given the root's variables a value, if there are any.
func (r *reading) withheldVariables() result.Prose {
	const named = 3
	withheld := r.tree.WithheldVariables()
	if len(withheld) == 0 {
		return ""
	}
	return result.Sentences(result.Say("A guarded run does not read %s.", result.Names(withheld, named)), grant("--env "+withheld[0]))
}

// noteWithheld tells of withheld variables where they may be why a cycle is only possible.
func (r *reading) noteWithheld() {
	possible := slices.ContainsFunc(r.root.Cycles, func(c *result.Cycle) bool { return !c.Certain })
	if note := r.withheldVariables(); possible && note != "" {
		r.root.Notes = append(r.root.Notes, note)
	}
}
