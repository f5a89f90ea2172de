package verify

import (
	"path/filepath"

	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/workspace"
)

// checkComments proves that each comment is still somewhere in the changed files.
func (v *Verdict) checkComments(changes workspace.Changes) {
	if lost := edit.LostComments(changes); len(lost) > 0 {
		v.add(Step, say("The edit removes the comment at `%s:%d`. Put back whatever is still true.",
			filepath.Base(lost[0].Filename), lost[0].Start.Line))
	}
}
