package check

import (
	"cmp"
	"context"

	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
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

func (r *run) deployed() destroy.Root {
	return destroy.Root{Root: r.root, Tree: r.Tree, Narrate: r.narrate, Progress: r.progress}
}

// state returns the state that was named, or else the local one that the engine would use, or nil.
func (r *run) state() *engineio.State {
	if !r.opts.read.done {
		r.opts.read = stateOnce{done: true, state: r.deployed().State(r.opts.State)}
	}
	return r.opts.read.state
}

// addState adds the cycles that need the state.
func (r *run) addState() {
	found := r.deployed().Find(r.state(), r.opts.Plan, r.opts.Log)
	r.narrate, r.root.StateFlags = found.Narrate, r.opts.flags()
	for _, told := range found.Cycles {
		cycle := r.newCycle(told.Set, result.Apply, []result.Knot{told.Knot}, knot.Cut{})
		r.root.Cycles = append(r.root.Cycles, cycle)
		r.fixes[cycle] = func(ctx context.Context) []result.Fix { return r.judgeRemedies(told.Remedies(ctx)) }
	}
}
