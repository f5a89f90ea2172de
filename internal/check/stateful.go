package check

import (
	"cmp"

	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/result"
)

// Stateful names what an engine wrote. Each field may be empty.
type Stateful struct {
	// State and Plan are the paths of raw state and of a plan as JSON.
	State, Plan string
	// Log is an engine's output. With it, only the cycles that it names are reported.
	Log *engineio.Log

	read stateOnce
}

// flags spells the same inputs for another command.
func (s Stateful) flags() (words []string) {
	if s.Log != nil {
		words = append(words, "--error", cmp.Or(s.Log.File, "-"))
	}
	if s.State != "" {
		words = append(words, "--state", s.State)
	}
	if s.Plan != "" {
		words = append(words, "--plan", s.Plan)
	}
	return words
}

// stateOnce remembers the reading of a root's state.
type stateOnce struct {
	done  bool
	state *engineio.State
}

// addStateCycles reads the state that was named, or else the local one that the engine would use, and adds the cycles
// that need it.
func (r *root) addStateCycles() {
	root := r.result
	files := destroy.Files{
		Tree: r.tree, Sources: root.Sources, Graph: root.Graph, Cycles: root.Cycles,
		Narrate: loop.Config{Tree: r.tree, Sources: root.Sources}.Step, Progress: r.opts.progress,
	}
	if !r.opts.read.done {
		state, problems := files.State(r.opts.State)
		r.opts.read, root.Diagnostics = stateOnce{done: true, state: state}, append(root.Diagnostics, problems...)
	}
	r.state, files.Broken = r.opts.read.state, verdict(&root.Common) == result.Failed
	found := files.Find(r.state, r.opts.Plan, r.opts.Log)
	root.Graph, root.Cycles, root.Stateful, root.StateFlags = found.Graph, found.Kept, found.Searched, r.opts.flags()
	root.Diagnostics, root.Notes = append(root.Diagnostics, found.Diagnostics...), append(root.Notes, found.Notes...)
	r.plan, r.narrate, r.remedies = found.Plan, found.Narrate, map[*result.Cycle]destroy.Remedies{}
	for _, told := range found.Cycles {
		cycle := newCycle(root.Sources, told.Set, result.Apply, []result.Knot{told.Knot}, knot.Cut{})
		root.Cycles, r.remedies[cycle] = append(root.Cycles, cycle), told.Remedies
	}
}
