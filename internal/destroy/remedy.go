package destroy

import (
	"context"
	"iter"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

const (
	// maxFixes keeps a report short, and maxTries bounds the variants of one remedy that are checked.
	maxFixes = 4
	maxTries = 8
	// stepBudget lowers maxTries for a cycle with so many steps that each try takes a while.
	stepBudget = 200_000
	// named is how many names a sentence lists before it counts the rest.
	named = 4
)

// remedy is a way out, and the runs that following it leads to.
type remedy struct {
	proposal.Fix
	runs []*Scenario
	cost cost
	// edit, if set, makes the change to the files that the remedy starts with. It reports false if it cannot.
	edit func(*edit.Editor) bool
}

// Fixes returns the remedies for one of the run's cycles, best first. others are the rest of its cycles.
func (r teller) Fixes(ctx context.Context, c *Cycle, others []*Cycle) []proposal.Fix {
	a := r.account(c)
	var fixes []proposal.Fix
	if !r.scenario.HasState || !c.Proven() {
		fixes = append(fixes, a.getState())
	}
	var remedies []remedy
	room := maxFixes - len(fixes)
	for _, variants := range a.kinds() {
		if room == 0 || ctx.Err() != nil {
			break
		}
		if found, ok := a.best(variants, others); ok {
			if remedies = append(remedies, found); !found.lastResort() {
				room--
			}
		}
	}
	fixes = append(fixes, a.inOrder(remedies)...)
	for i, steps := range fixes {
		fixes[i].Otherwise = []proposal.Fix{steps} // without its edit, a remedy keeps its steps by hand
	}
	return fixes
}

// kinds lists the remedies worth trying for the cycle's cause, the least disruptive first.
func (a account) kinds() []iter.Seq[remedy] {
	switch {
	case a.pattern == unproven:
		return a.likelyKinds()
	case a.pattern == orphanInModule:
		return []iter.Seq[remedy]{a.readOneOutput, a.stateRm}
	case a.scenario.DestroyAll:
		return []iter.Seq[remedy]{a.noRefresh, a.applyFirst}
	case a.pattern == actionBeforeChange:
		return []iter.Seq[remedy]{a.actionAfter, a.target, a.hold}
	case a.pattern == providerOfDestroy:
		return []iter.Seq[remedy]{a.hold, a.pinProvider, a.readLastInChain, a.target, a.noRefresh, a.stateRm}
	case a.pattern == mixedOrder && a.loop[0].From.Change.Forgets():
		return []iter.Seq[remedy]{a.stateRm, a.target, a.hold, a.dropFlag}
	case a.pattern == mixedOrder:
		return []iter.Seq[remedy]{a.target, a.flagFirst, a.hold, a.addFlag, a.noRefresh, a.dropFlag, a.stateRm}
	default:
		return []iter.Seq[remedy]{a.hold, a.noRefresh, a.target, a.stateRm}
	}
}

// best returns the first variant that ends the cycle, preferring one that is no last resort.
func (a account) best(variants iter.Seq[remedy], others []*Cycle) (found remedy, ok bool) {
	for variant := range variants {
		if ok && variant.lastResort() || !a.endedBy(variant, others) {
			continue
		}
		// With no state, edges are missing from the graph, so their absence proves nothing.
		variant.Rehearsed = a.scenario.HasState
		if found, ok = variant, true; !variant.lastResort() {
			break
		}
	}
	return found.drafted(), ok
}

// endedBy reports whether the cycle is gone from each run of a remedy, in every order, and none is new.
func (a account) endedBy(r remedy, others []*Cycle) bool {
	for _, run := range r.runs {
		for cycles := range run.runs {
			isSameOrNew := func(left *Cycle) bool {
				return left.Overlaps(a.cycle) || !slices.ContainsFunc(others, left.Overlaps)
			}
			if slices.ContainsFunc(cycles, isSameOrNew) {
				return false
			}
		}
	}
	return true
}

// changes returns the changes of the cycle's members that fit, each once, those on the loop first.
func (a account) changes(fits func(*Change) bool) []*Change {
	var changes []*Change
	seen := map[*Change]bool{nil: true}
	add := func(m *Member) {
		if !seen[m.Change] && fits(m.Change) {
			changes = append(changes, m.Change)
		}
		seen[m.Change] = true
	}
	for _, s := range a.loop {
		add(s.From)
	}
	for _, m := range a.cycle.Members {
		add(m)
	}
	return changes
}

func blocksOf(changes []*Change) []engineio.Block {
	var blocks []engineio.Block
	seen := map[engineio.Block]bool{}
	for _, c := range changes {
		if !seen[c.Block] {
			seen[c.Block], blocks = true, append(blocks, c.Block)
		}
	}
	return blocks
}

func (a account) tries() int { return min(maxTries, 1+stepBudget/(len(a.cycle.Steps)+1)) }

// choices yields a few of the blocks alone, and then all of them together.
func (a account) choices(blocks []engineio.Block) iter.Seq[[]engineio.Block] {
	return func(yield func([]engineio.Block) bool) {
		for i := range min(len(blocks), a.tries()) {
			if !yield(blocks[i : i+1]) {
				return
			}
		}
		if len(blocks) > 1 {
			yield(blocks)
		}
	}
}

func blockNames(blocks []engineio.Block) result.Prose {
	names := make([]string, len(blocks))
	for i, b := range blocks {
		names[i] = string(b)
	}
	return result.Names(names, named)
}

func changeNames(changes []*Change) result.Prose {
	names := make([]string, len(changes))
	for i, c := range changes {
		names[i] = c.Address.String()
	}
	return result.Names(slices.Compact(names), named)
}

// command returns a line that runs the engine or Terragrunt, quoted for a POSIX shell. A long one is continued over several.
func (a account) command(words ...string) string {
	const width = 90
	quoted := []string{a.scenario.Tree.Program()}
	for _, word := range words {
		quoted = append(quoted, shellescape.Quote(word))
	}
	if line := strings.Join(quoted, " "); len(line) <= width || len(words) < 3 {
		return line
	}
	return strings.Join(quoted[:2], " ") + " \\\n  " + strings.Join(quoted[2:], " \\\n  ")
}

// ifDestroying returns a command that destroys everything as a comment, so that pasting a remedy does not run it.
func ifDestroying(command string) string {
	return "# Only if you were destroying everything: " + command
}

func lines(all ...string) string { return strings.Join(all, "\n") }

// inLifecycles returns a comment for each block that says where to put a lifecycle setting.
func (a account) inLifecycles(blocks []engineio.Block, verb, setting string) string {
	var comments []string
	for _, b := range slices.Sorted(slices.Values(blocks)) {
		comment := say("# In %s (%s), %s: lifecycle { %s }", b, a.declaredAt(b), verb, setting)
		if block, _ := a.scenario.Declaration(b); len(config.Nested(block.Body, "lifecycle")) > 0 {
			comment = say("# In the lifecycle of %s (%s), %s: %s", b, a.declaredAt(b), verb, setting)
		}
		comments = append(comments, comment.Plain())
	}
	return lines(comments...)
}

func (a account) getState() proposal.Fix {
	detail := say("The missing steps come from dependencies recorded in the state. Save the state to a file, and run tfknot again with it and the same error: repeat the command that failed, or give its saved output with `--error`.")
	switch {
	case a.cycle.Proven():
		detail = say("Only the state says what each object used, and which are `create_before_destroy`. With it, tfknot can check its remedies.")
	case a.scenario.HasState:
		detail = say("The error may come from another workspace, another commit or an earlier state. Pull the state and repeat the command that failed, from the same files.")
	}
	const explain = " | tfknot explain --state state.json"
	// The engine's output alone would not show the next run of tfknot that a destroy was asked for.
	destroy := "(echo " + a.command("plan", "-destroy") + "; " + a.command("plan", "-destroy") + " 2>&1)" + explain
	again := lines("# With the flags of the command that failed:", a.command("plan")+" 2>&1"+explain)
	switch {
	case a.scenario.AskedToDestroy:
		again = destroy
	case a.scenario.MayDestroyAll:
		again = lines(again, "# Or, if you were destroying everything: "+destroy)
	}
	return proposal.Fix{
		Title: say("get the state, and run tfknot again"), Detail: detail,
		Effects: say("The file holds secrets, so delete it afterwards. tfknot reads no values from it."),
		Sketch:  lines(a.command("state", "pull")+" > state.json", again),
	}
}

func (a account) twoApplies() proposal.Fix {
	return proposal.Fix{
		Title: say("spread the change over two applies"),
		Detail: say("First apply the part that replaces nothing: removals, moves, changed references and `create_before_destroy` settings. " +
			"That brings the state into line with the files. Then apply the replacements."),
		Effects: say("Read each plan before you approve it: an object that is still in use may refuse to be destroyed."),
	}
}
