package fix

import (
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// advice returns what is worth saying beside the edits that were found.
func (s *search) advice() []offer {
	var offers []offer
	edits, severalKnots := len(s.edits), len(s.account.Knots) > 1
	// Where the one cut is in installed code, the caller has several to make.
	severalCuts := severalKnots || s.account.Loops[0].At(0).Ref != nil && s.account.Loops[0].At(0).In.Scope.Installed
	if edits == 0 && len(s.byHand) > 0 && (s.byHand[0].Changes == nil || severalCuts) {
		p := s.byHand[0]
		told := proposal.Fix{Title: p.Title, Detail: result.Sentences(p.Detail, p.Refusal), Risk: p.Risk, Step: p.Step, Move: p.Move}
		offers = append(offers, offer{Fix: told})
	}
	for knot := range s.account.Knots {
		for _, advice := range s.account.Advice(knot) {
			if edits > 0 && (advice.Fallback || severalKnots) {
				continue
			}
			if advice.Move = proposal.ByHand; knot > 0 {
				advice.Title = say("for loop %d, %s", knot+1, advice.Title)
			}
			if offers = append(offers, offer{Fix: advice}); severalKnots {
				break
			}
		}
	}
	if severalKnots {
		return offers[:min(len(offers), 1+maxAdvice)]
	}
	return offers[:min(len(offers), max(maxAdvice-edits, 1))]
}

// rather returns the advice that the best edit gives way to.
func (s *search) rather() []offer {
	if len(s.edits) == 0 {
		return nil
	}
	var offers []offer
	for _, advice := range s.edits[0].steps[0].Rather {
		advice.Step, advice.Move = s.edits[0].Step, s.edits[0].Move
		offers = append(offers, offer{Fix: advice})
	}
	return offers
}
