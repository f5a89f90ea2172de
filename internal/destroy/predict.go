package destroy

import (
	"slices"

	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
)

// maxAssumptions bounds the removed resources whose stored flag is tried both ways when there is no state.
const maxAssumptions = 16

// predict finds the cycles that the engine would report.
func (r inquiry) predict(cfg *Config, plan *engineio.Plan, state *engineio.State) []caught {
	var found []caught
	add := func(s *Scenario, assumed bool) {
		for _, c := range s.Cycles() {
			if !slices.ContainsFunc(found, func(other caught) bool { return c.Overlaps(other.Cycle) }) {
				found = append(found, caught{c, s, assumed})
			}
		}
	}
	// A loop in the files, or in planning, stops the engine before it gets to anything later.
	stopped := slices.ContainsFunc(r.Cycles, func(c *result.Cycle) bool { return c.Certain })
	if state != nil && !stopped {
		add(cfg.Planning(state), false)
	}
	if plan == nil || len(found) > 0 {
		return found
	}

	s := cfg.FromPlan(plan, state)
	if !r.planFits(s, plan) {
		return nil
	}
	add(s, false)
	var unknown []engineio.Block
	for _, c := range s.Changes {
		if _, known := c.DestroyedLast(); !known && c.Address.Mode == engineio.Managed && !slices.Contains(unknown, c.Block) {
			unknown = append(unknown, c.Block)
		}
	}
	if len(unknown) > 0 {
		add(s.Assuming(func(*Change) bool { return false }), true)
		add(s.Assuming(func(*Change) bool { return true }), true)
		for _, b := range unknown[:min(len(unknown), maxAssumptions)] {
			add(s.Assuming(func(c *Change) bool { return c.Block == b }), true)
		}
	}
	return found
}

// planFits reports whether a plan can have been made from these files and this state, and says so if not.
func (r inquiry) planFits(s *Scenario, plan *engineio.Plan) bool {
	var undeclared, unstored []string
	for _, c := range s.Changes {
		if c.Writes() && s.Node(c.Block) == nil && s.Unread(c.Address.Module) == "" && c.Address.Mode == engineio.Managed {
			undeclared = append(undeclared, c.Address.String())
		}
		if c.Destroys() && s.HasState && c.Object == nil && c.Address.Mode == engineio.Managed {
			unstored = append(unstored, c.Address.String())
		}
	}
	switch {
	case len(undeclared) > 0:
		r.refuse(say("The plan does not match this folder"),
			say("It changes %s, which these files do not declare. Run tfknot on the folder and commit that the plan was made from.", result.Names(undeclared, namesShown)))
	case len(unstored) > 0:
		r.refuse(say("The plan does not match the state"),
			say("It destroys %s, which the state does not hold. Pull the state that the plan was made from: %s state pull > state.json", result.Names(unstored, namesShown), r.Tree.Program()))
	case plan.Errored:
		r.refuse(say("The plan is not complete"), say("Planning stopped at another error, so changes are missing. Fix that error and plan again."))
	default:
		return true
	}
	return false
}
