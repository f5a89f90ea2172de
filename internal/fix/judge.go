package fix

import (
	"iter"
	"slices"

	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/verify"
)

// Judge turns proposals into fixes. Nothing else labels one. It is safe for concurrent use.
type Judge struct {
	// Top is the folder where the paths in diffs start.
	Top      string
	Audience mask.Audience

	differ edit.Differ
}

// label gives a proposal the verdict on its edit. With a nil verdict, it is advice.
func (j *Judge) label(p proposal.Fix, verdict *verify.Verdict) result.Fix {
	fix := result.Fix{
		Title: p.Title, Detail: p.Detail, Sketch: result.CleanLines(p.Sketch),
		Checked: verdict != nil || p.Rehearsed,
	}
	if verdict == nil {
		verdict = &verify.Verdict{}
	} else {
		exact, shown, hunks := j.differ.Diffs(p.Changes, j.Top, j.Audience)
		fix.Changes, fix.Diff, fix.Shown, fix.Hunks = p.Changes, &exact, shown, hunks
		if p.Temporary {
			verdict.Doubt("The edit is for one apply, so undo it afterwards.")
		}
	}
	verdict.Doubt(p.Risk)
	fix.Safe = fix.Checked && verdict.Weight() == verify.Proved

	var unchanged result.Prose
	if fix.Safe && verdict.ComparedValues && !p.Rehearsed { // the applies of a remedy do replace things
		unchanged = "Nothing is replaced, and the values stay the same."
	}
	fix.Effects = result.Sentences(verdict.Concerns(), unchanged, verdict.Notes(), p.Effects)
	return fix
}

// comparison gives the verdict on an edit, or nil if the edit does not load or does not end its problem.
type comparison func(proposal.Fix) *verify.Verdict

// each labels some proposals, in their order, until it has enough. A refused edit gives way to its advice.
func (j *Judge) each(proposals iter.Seq[proposal.Fix], compare comparison, enough int) []result.Fix {
	var fixes []result.Fix
	add := func(p proposal.Fix, verdict *verify.Verdict) {
		if !slices.ContainsFunc(fixes, func(other result.Fix) bool { return other.Title == p.Title }) {
			fixes = append(fixes, j.label(p, verdict))
		}
	}
	for p := range proposals {
		var verdict *verify.Verdict
		if len(p.Changes) > 0 {
			verdict = compare(p)
		}
		if verdict != nil && verdict.Weight() < verify.Harm {
			add(p, verdict)
		} else {
			for _, advice := range p.Otherwise {
				add(advice, nil)
			}
		}
		if len(fixes) >= enough {
			break
		}
	}
	return fixes
}
