package check

import (
	"context"
	"sync"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/pattern"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/verify"
	"github.com/tfknot/tfknot/internal/workspace"
)

// finder returns what looks for fixes in a root. made are the edits that its tree has beyond the files on disk.
func (r *run) finder(root *verify.Root, made workspace.Changes) *fix.Finder {
	reader := r.opts.reader()
	var edited workspace.Once[*config.Tree, *config.Tree]
	asEdited := func(tree *config.Tree) *config.Tree {
		if tree == nil || len(made) == 0 {
			return tree
		}
		return edited.Get(tree, func() *config.Tree { return tree.Edited(made.Texts()) })
	}
	return &fix.Finder{Root: root, State: r.state(), Base: r.baseText, Repository: &verify.Repository{
		Reading: func(files []string) ([]*config.Tree, bool) {
			trees, complete := reader.Reading(r.root.BasePath, files, r.Tree.Dir)
			for i := range trees {
				trees[i] = asEdited(trees[i])
			}
			return trees, complete && !r.isSparse()
		},
		Load: func(dir string) *config.Tree { return asEdited(reader.Tree(dir)) },
		Twin: sync.OnceValue(func() *config.Tree {
			opts := r.opts.Options
			opts.Engine, opts.Unit = map[config.Engine]config.Engine{config.Tofu: config.Terraform, config.Terraform: config.Tofu}[r.Tree.Engine], r.Tree.Unit
			twin, _ := config.Load(r.Tree.Dir, opts) // the other engine may find nothing to load
			return asEdited(twin)
		}),
		Name: r.Sources.Relative,
	}}
}

// offers returns the fixes of a cycle of the configuration, best first. There is always at least one.
func (r *run) offers(ctx context.Context, f *fix.Finder, set *graph.Cycle, account pattern.Account, closedBy *result.Range) []fix.Offer {
	if !set.Certain && len(set.Members) > 1 {
		return []fix.Offer{{Move: pattern.ByHand, Fix: result.Fix{
			Title: result.Say("check again with `--fetch`, or after `%s get`", r.Tree.Engine),
			Detail: result.Say("With the modules read, tfknot can tell whether the loop is real. If you know that it is not, write "+
				"`# tfknot:ignore %s` and your reason above one of the module blocks.", possibleCycleRule),
		}}}
	}
	var line *graph.Range
	if closedBy != nil {
		line = closedBy.Place
	}
	offers := f.Offers(ctx, set, account, line)
	for i, o := range offers {
		offers[i].Sketch = result.CleanLines(o.Sketch)
		r.addDiff(&offers[i].Fix)
		if r.opts.State != "" {
			offers[i].Flags = []string{"--state", r.opts.State}
		}
		if o.ByBase {
			offers[i].Flags = append(offers[i].Flags, "--base", r.baseCommit)
		}
	}
	return offers
}

// solve returns a copy of one of the root's cycles with its fixes, told from the step that the first of them changes.
func (r *run) solve(ctx context.Context, cycle *result.Cycle) *result.Cycle {
	solved := *cycle
	if search := r.searches[cycle]; search != nil {
		account, offers := search(ctx)
		solved.Fixes = make([]result.Fix, len(offers))
		for i, o := range offers {
			solved.Fixes[i] = o.Fix
		}
		r.retell(&solved, account, offers[0])
	} else {
		solved.Fixes = r.fixes[cycle](ctx)
	}
	return &solved
}

// retell makes a cycle blame the step that a fix changes.
func (r *run) retell(cycle *result.Cycle, account pattern.Account, by fix.Offer) {
	if !cycle.Certain {
		return
	}
	var cut knot.Cut
	cycle.Knot, cut = account.Retell(by.Step, by.Move)
	cycle.Cut = r.places(cut.References)
}

// addDiff gives a fix that is an edit its diffs.
func (r *run) addDiff(f *result.Fix) {
	if len(f.Changes) > 0 {
		exact, shown := r.differ.Diffs(f.Changes, r.root.BasePath, mask.Audience(r.opts.Published))
		f.Diff, f.Shown = &exact, shown
	}
}
