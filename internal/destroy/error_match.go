package destroy

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
)

const (
	// namesShown is how many names a message lists before it counts the rest.
	namesShown = 3
	// maxMismatches is how many errors that fit nothing are told.
	maxMismatches = 10
)

// explainLog narrows the root's cycles to those that an engine's errors name, and returns the ones among them that need the state.
func (r inquiry) explainLog(cfg *Config, log *engineio.Log, plan *engineio.Plan, state *engineio.State) []caught {
	inFiles := r.Cycles
	r.found.Kept = []*result.Cycle{}
	var run *Scenario
	var found []caught
	var mismatches []result.Prose

	// A self reference is told with the larger cycle that it lies in, so those come first.
	for _, self := range []bool{false, true} {
		for _, failure := range log.Cycles {
			var mismatch result.Prose
			switch {
			case failure.Self != self:
			case !slices.ContainsFunc(failure.Members, engineio.Node.NeedsState) && aboutChanges(failure) && r.matchInFiles(cfg, failure, inFiles) == "":
				// An action that runs first closes a cycle that the files show too.
			case !aboutChanges(failure):
				mismatch = r.matchInFiles(cfg, failure, inFiles)
			default:
				if run == nil {
					run = r.failedRun(cfg, log, plan, state)
				}
				cycle, strangers := run.build().explain(failure)
				if slices.ContainsFunc(found, func(other caught) bool { return cycle.Overlaps(other.Cycle) }) {
					continue
				}
				if mismatch = r.matchInRun(run, cycle, strangers); mismatch == "" {
					found = append(found, caught{Cycle: cycle, scenario: run})
				}
			}
			if mismatch != "" {
				mismatches = append(mismatches, mismatch)
			}
		}
	}

	for _, cycle := range inFiles {
		if !slices.Contains(r.found.Kept, cycle) && slices.ContainsFunc(log.Errors, func(e engineio.Error) bool {
			return e.Heading == engineio.SelfReferential && e.IsOn(r.Tree.Root.Module.Dir, cycle.Set)
		}) {
			r.found.Kept = append(r.found.Kept, cycle)
		}
	}

	report := r.warn
	if len(found)+len(r.found.Kept) == 0 {
		report = r.refuse
	}
	for _, mismatch := range mismatches[:min(len(mismatches), maxMismatches)] {
		report(say("The error does not match this folder"), mismatch)
	}
	if len(found) > 0 && state != nil && !run.Whole && !run.DestroyAll {
		r.found.Notes = append(r.found.Notes, say("Remedies were checked against the changes that the error names. Give the plan's whole output, or `--plan`, to check them against the other changes too."))
	}
	if len(log.Cycles)+len(log.Moves)+len(log.Errors) == 0 {
		r.refuse(say("The input holds no cycle error"), r.noCycleHint(log))
	}
	if others := len(inFiles) - len(r.found.Kept); others > 0 {
		r.found.Notes = append(r.found.Notes, say("The files hold %s that the error does not mention; see `tfknot check`.", result.Plural(others, "cycle", "cycles")))
	}
	return found
}

func (r inquiry) noCycleHint(log *engineio.Log) result.Prose {
	if log.OtherErrors > 0 {
		return say("The input has %s of another kind. tfknot explains cycles, blocks that refer to themselves, "+
			"values that are not known until apply, and \"Provider configuration not present\".", result.Plural(log.OtherErrors, "error", "errors"))
	}
	return say("The engine writes errors to stderr, so pipe both streams: %s plan 2>&1 | tfknot explain", r.Tree.Program())
}

// failedRun returns the run that failed. A plan says more than an error, if it is of the same run.
func (r inquiry) failedRun(cfg *Config, log *engineio.Log, plan *engineio.Plan, state *engineio.State) *Scenario {
	if plan != nil {
		run := cfg.FromPlan(plan, state)
		if !slices.ContainsFunc(log.Cycles, func(failure engineio.Cycle) bool {
			_, strangers := run.build().resolve(failure)
			return slices.ContainsFunc(strangers, engineio.Node.NeedsState)
		}) {
			return run
		}
		r.warn(say("The plan was not used"), say("It does not destroy everything that the error names, so it is probably from another run."))
	}
	return cfg.FromError(log, state)
}

// matchInFiles keeps the configuration's cycles that an error names. If there is none, it says why.
func (r inquiry) matchInFiles(cfg *Config, failure engineio.Cycle, inFiles []*result.Cycle) result.Prose {
	named := map[string]bool{}
	var strangers []engineio.Node
	for _, n := range failure.Members {
		if node := cfg.Find(n); node != nil {
			named[node.Address] = true
		} else {
			strangers = append(strangers, n)
		}
	}
	foreign, unread := sortStrangers(cfg, strangers)
	matched := false
	for _, cycle := range inFiles {
		shared := 0
		for _, m := range cycle.Members {
			if named[m.Address] {
				shared++
			}
		}
		// One name in common can be chance, as with provider.aws.
		if shared < min(2, len(cycle.Members), len(named)+len(foreign)) || shared == 0 {
			continue
		}
		if matched = true; !slices.Contains(r.found.Kept, cycle) {
			r.found.Kept = append(r.found.Kept, cycle)
		}
	}
	switch {
	case matched && len(foreign) > 0:
		r.warn(say("The error matches this folder only in part"), notDeclared(foreign))
		return ""
	case matched:
		return ""
	case len(foreign) > 0:
		return notDeclared(foreign)
	case len(unread) > 0:
		return say("The cycle runs through %s, which could not be read. Try again with --fetch, or after %s get.", result.Names(unread, namesShown), r.Tree.Engine)
	default:
		return say("These files declare the blocks in the error, such as %s, but those form no cycle. They may have been fixed since, or be meant for the other engine (--engine).", failure.Members[0].Text)
	}
}

// sortStrangers returns the names that this folder does not have, and the unread modules that the others lie in.
func sortStrangers(cfg *Config, strangers []engineio.Node) (foreign, unread []string) {
	for _, n := range strangers {
		if module := cfg.Unread(n.Module()); module != "" {
			unread = append(unread, module)
		} else if !n.Hidden() {
			foreign = append(foreign, n.Text)
		}
	}
	slices.Sort(foreign)
	slices.Sort(unread)
	return foreign, slices.Compact(unread)
}

func notDeclared(names []string) result.Prose {
	return say("It names %s, which these files do not declare. Run tfknot on the folder and commit that the error came from.", result.Names(names, namesShown))
}

// matchInRun says why a cycle from an error cannot be one of this folder and state, or nothing if it can.
func (r inquiry) matchInRun(s *Scenario, cycle *Cycle, strangers []engineio.Node) result.Prose {
	foreign, unread := sortStrangers(s.Config, strangers)
	var unstored []string
	recognised := false
	for _, m := range cycle.Members {
		stored := m.Change != nil && m.Change.Object != nil
		if m.Leaves() && s.HasState && !stored {
			unstored = append(unstored, m.Change.Address.String())
		}
		if m.Change != nil && s.Unread(m.Change.Address.Module) != "" {
			unread = append(unread, m.Module)
		}
		recognised = recognised || stored || m.Declared != nil && m.Kind != graph.Provider
	}
	notStored := say("It destroys %s, which the state does not hold.", result.Names(unstored, namesShown))
	switch {
	case len(foreign) > 0 && !cycle.Proven():
		return notDeclared(foreign)
	case len(cycle.Members) == 0:
		return say("The error has no complete address that tfknot can read.")
	case !recognised && len(unstored) > 0:
		return result.Sentences(notStored, say("These files declare none of the blocks in the error either."))
	case len(foreign) > 0:
		r.warn(say("The error matches this folder only in part"), notDeclared(foreign))
	case len(unstored) > 0:
		r.warn(say("The error does not match the state"), notStored)
	case !recognised && len(unread) == 0:
		r.warn(say("The error may not match this folder"), say("These files declare none of the blocks in the error. The state would show whether they were removed from here."))
	case s.HasState && !cycle.Proven() && len(unread) == 0 && len(strangers) == 0:
		r.warn(say("The error does not match this folder and state"), say("They contain the objects in the error, but those form no loop. The files or the state may have changed since."))
	}
	return ""
}
