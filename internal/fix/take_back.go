package fix

import (
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/verify"
	"github.com/tfknot/tfknot/internal/workspace"
)

// takeBack offers to undo the changed lines that closed the loop, unless one of the edits does just that.
func (s *search) takeBack() []offer {
	at := s.closedBy
	if s.root.Base == nil || at == nil {
		return nil
	}
	now, err := s.root.Baseline.Tree.Files().Read(at.File)
	was, _ := s.root.Base.Files.Read(at.File) // a new file has nothing to go back to
	if err != nil || was == nil {
		return nil
	}
	changes := workspace.Changes{{Path: at.File, Before: now, After: edit.Revert(was, now, at.Byte)}}
	t := s.root.Baseline.Try(changes, s.cycle)
	if t == nil || len(t.Left(s.cycle)) > 0 || s.knows(changes) {
		return nil
	}
	o := s.offer(attempt{trial: t, steps: []proposal.Fix{{
		Title:  say("revert the change at `%s`", s.root.Sources.Locate(at)),
		Detail: say("This restores those lines from the base commit."),
		Risk:   say("You also lose whatever that change was meant to do."),
		Move:   proposal.TakeBack,
	}}})
	if o.rank.weight == verify.Harm {
		return nil
	}
	o.byBase = true
	return []offer{o}
}
