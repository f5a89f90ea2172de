package query

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
)

// This file follows a change from root to root. A read of remote state that matches no root may be of any, even where
// the keys differ: flags of init, variable files and workspaces all change a key, and a missed root is worse than a needless one.

// feeds reports whether what another root takes from this one may differ.
func (t *touch) feeds(in units.Intake) bool {
	return t.anyOutput || t.outputs[in.Output] || (in.Output == "" && len(t.outputs) > 0) || (in.Inputs && t.touched())
}

// reader is one place where a root takes a value from another. It is done once a change has come through it.
type reader struct {
	*touch
	in   units.Intake
	done bool
}

// spread follows changed outputs from root to root. gone are the roots that have been deleted.
// What is certain goes first. A root that only the second pass reaches is assumed.
func (e Estate) spread(touches, gone []*touch) {
	changed := slices.DeleteFunc(slices.Concat(touches, gone), func(t *touch) bool { return !t.touched() })
	if len(changed) == 0 {
		return
	}
	for _, t := range changed {
		t.settle()
	}
	readers := e.readers(touches)
	reached := e.follow(changed, readers, false)
	e.follow(slices.Concat(changed, reached), readers, true)
}

// readers lists them by the folder that they take from. Where that is not known, it is empty.
func (e Estate) readers(touches []*touch) map[string][]*reader {
	unmatched := map[string]map[*graph.Range]bool{}
	for _, read := range e.Result.Unmatched {
		if unmatched[read.From] == nil {
			unmatched[read.From] = map[*graph.Range]bool{}
		}
		unmatched[read.From][read.Range.Place] = true
	}
	readers := map[string][]*reader{}
	for _, t := range touches {
		if !t.Template {
			for _, in := range t.Intakes(unmatched[t.Name]) {
				readers[in.From] = append(readers[in.From], &reader{touch: t, in: in})
			}
		}
	}
	return readers
}

// follow passes the changes of some roots on until no more outputs differ, and returns the roots that it has fed.
// Unless it is guessing, it keeps to the reads that name their root, and to the roots that are not assumed.
func (e Estate) follow(queue []*touch, readers map[string][]*reader, guessing bool) (reached []*touch) {
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		candidates := readers[from.Dir]
		if guessing {
			candidates = slices.Concat(candidates, readers[""])
		} else if from.stage.Assumed {
			continue
		}
		var fed []*touch
		for _, r := range candidates {
			if r.done || r.touch == from || !from.feeds(r.in) {
				continue
			}
			if !r.touched() {
				r.stage = result.Planned{
					Dir: r.Name, Why: result.Reached, From: from.Name, Range: e.Result.Sources.Locate(r.in.At),
					Assumed: guessing, FromAssumed: guessing && (r.in.From != "" || from.stage.Assumed),
				}
			}
			r.take(from)
			fed = append(fed, r.touch)
		}
		for _, t := range slices.Compact(fed) {
			t.settle()
			queue, reached = append(queue, t), append(reached, t) // even with no new output, as others may read its inputs
		}
	}
	return reached
}

// take lets a change in another root come through a reader.
func (r *reader) take(from *touch) {
	r.done = true
	if r.stage.From == from.Name && r.in.Output != "" && !slices.Contains(r.stage.Outputs, r.in.Output) {
		r.stage.Outputs = append(r.stage.Outputs, r.in.Output)
	}
	entries, known := r.Entries(r.in)
	r.unseen = r.unseen || slices.ContainsFunc(entries, func(n *graph.Node) bool { return n.Kind != graph.Variable || n.Module != "" })
	r.starts, r.whole = append(r.starts, entries...), r.whole || !known
}
