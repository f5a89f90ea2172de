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
	// No comparison can show these, and they are told whatever else there is to tell.
	doubts := p.Risk
	if p.Temporary {
		doubts = result.Sentences(doubts, "The edit is for one apply, so undo it afterwards.")
	}
	if verdict == nil {
		verdict = &verify.Verdict{}
	} else {
		exact, shown, hunks := j.differ.Diffs(p.Changes, j.Top, j.Audience)
		fix.Patch, fix.Diff, fix.Shown, fix.Hunks = p.Changes.Patch(), &exact, shown, hunks
	}
	fix.Safe = fix.Checked && weigh(p, verdict) == verify.Proved

	var unchanged result.Prose
	if fix.Safe && verdict.ComparedValues && !p.Rehearsed { // the applies of a remedy do replace things
		unchanged = "Nothing is replaced, and the values stay the same."
	}
	if p.Unmeant {
		verdict = verdict.OfSlip()
	}
	told := effects{doubts, verdict.Reasons(), slices.Concat([]result.Prose{unchanged, p.Effects}, verdict.Notes())}
	fix.Effects, fix.AllEffects = told.gist(), told.all()
	return fix
}

// weigh returns the worst that is known of a proposal, from itself and from its verdict.
func weigh(p proposal.Fix, verdict *verify.Verdict) verify.Weight {
	if p.Risk != "" || p.Temporary {
		return max(verdict.Weight(), verify.Unproved)
	}
	return verdict.Weight()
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
		switch {
		case verdict != nil && verdict.Weight() < verify.Harm:
			add(p, verdict)
		case len(p.Changes) == 0 && len(p.Otherwise) == 0 && p.Title != "":
			add(p, nil)
		default:
			for _, advice := range p.Otherwise {
				if verdict != nil && advice.Title == p.Title { // made by hand, the edit does the same harm
					advice.Risk = result.Sentences(verdict.Concerns(), advice.Risk)
				}
				add(advice, nil)
			}
		}
		if len(fixes) >= enough {
			break
		}
	}
	return fixes
}
