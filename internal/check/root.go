package check

import (
	"context"
	"slices"
	"sync"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/fix/moves"
	"github.com/tfknot/tfknot/internal/git"
	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/moved"
	"github.com/tfknot/tfknot/internal/providers"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
	"github.com/tfknot/tfknot/internal/verify"
)

// root is one analyzed root: its result, and what fixes and questions need besides.
type root struct {
	result *result.Root
	opts   Options
	isUnit bool
	// tree is nil if nothing could be loaded.
	tree  *config.Tree
	state *engineio.State
	plan  *engineio.Plan
	// narrate puts an edge of the result's graph into words.
	narrate func(*graph.Edge) result.Step

	fixer *fix.Root
	// families has each cycle of the files, and remedies each that needs the state or is among moved blocks.
	families map[*result.Cycle]*fix.Family
	remedies map[*result.Cycle]destroy.Remedies
	// edits has, by ID, the findings that an edit may end.
	edits map[string]providers.Editing
	// unknowns has, by ID, the site of each unknown-at-plan finding.
	unknowns map[string]unknown.Site
	// deferred has the read of each deferred-read finding.
	deferred []unknown.DeferredRead
}

// analyzeRoot checks the root module in dir, and compares it with the base commit unless that is nil.
// What goes wrong is in the result's diagnostics and verdict. If ctx ends, the result is not whole.
func analyzeRoot(ctx context.Context, dir string, opts Options, base *snapshot) *root {
	if opts.Log != nil && opts.EngineVersion == "" {
		opts.EngineVersion = opts.Log.Since
	}
	files := &reading{opts: opts, root: newRoot(dir, opts.Engine)}
	loaded := files.load(dir)
	r := &root{result: files.root, opts: opts, isUnit: files.unit != nil, tree: files.tree}
	if loaded && ctx.Err() == nil {
		r.find(files)
	} else if opts.Log != nil {
		r.result.Diagnostics = append(r.result.Diagnostics, destroy.FromNames(opts.Log)...)
		for _, failure := range opts.Log.Moves {
			r.result.Diagnostics = append(r.result.Diagnostics, moved.FromError(failure))
		}
	}
	r.result.Verdict = verdict(&r.result.Common)
	if base != nil {
		base.review(ctx, r)
	}
	return r
}

// find adds the cycles and findings of a configuration that has been read.
func (r *root) find(files *reading) {
	r.opts.progress("Finding cycles")
	sets := files.graph.Cycles()
	baseline := verify.NewRoot(r.tree, files.graph, sets, files.dangling)
	r.addCycles(sets)
	r.addStateCycles()
	r.addMoveCycles()
	baseline.State = r.state
	files.noteFetched()
	files.noteWithheld()
	r.addFindings(files.graph)
	r.addUnknowns(files.graph)
	r.addReplacingReads(files.graph)
	r.matchErrors()
	files.diagnose(providers.Overruled(r.tree))
	r.fixer = &fix.Root{
		Baseline: baseline, Repository: r.repository(), Judge: newJudge(&r.result.Common, r.opts), Sources: r.result.Sources,
		Facts: moves.Facts{State: r.state}, StateFile: r.opts.State,
	}
	if top := r.tree.Files().Top(r.tree.Dir); top != "" {
		r.fixer.History = git.NewHistory(top)
	}
}

func newJudge(root *result.Common, opts Options) *fix.Judge {
	return &fix.Judge{Top: root.BasePath, Audience: mask.Audience(opts.Published)}
}

func (r *root) repository() *verify.Repository {
	top, tree, other := r.result.BasePath, r.tree, r.opts.Options
	other.Engine, other.Unit = config.Tofu, tree.Unit
	if tree.Engine == config.Tofu {
		other.Engine = config.Terraform
	}
	return &verify.Repository{
		Reader: r.opts.reader(), Top: top, Name: r.result.Sources.Relative,
		IsSparse: sync.OnceValue(func() bool { return tree.Files().Top(top) != "" && git.IsSparse(top) }),
		OtherEngine: sync.OnceValue(func() *config.Tree {
			loaded, _ := config.Load(tree.Dir, other) // the other engine may find nothing to load
			return loaded
		}),
	}
}

func verdict(root *result.Common) result.Verdict {
	switch {
	case slices.ContainsFunc(root.Diagnostics, func(d result.Diagnostic) bool { return d.Severity == result.Error }):
		return result.Failed
	case slices.ContainsFunc(root.Cycles, func(c *result.Cycle) bool { return c.Certain }):
		return result.Cyclic
	case len(root.Cycles) > 0 || root.HasGaps():
		return result.Incomplete
	default:
		return result.Acyclic
	}
}

// slimmed lets go of the graph of a root that has nothing to tell. Among thousands, that is a fifth of the memory.
func (r *root) slimmed() *root {
	if len(r.result.Cycles)+len(r.result.Findings)+len(r.result.Diagnostics) > 0 {
		return r
	}
	r.result.Graph = &graph.Graph{}
	return &root{result: r.result, tree: r.tree}
}

func (r *root) subject() *query.Subject {
	return &query.Subject{
		Common: &r.result.Common, Part: r.result, Tree: r.tree, Step: r.narrate, Solved: r.solve, Wiring: r.wiring, Edits: r.findingFixes,
	}
}

func (r *root) wiring() *result.Wiring {
	if r.tree == nil || r.tree.TooLarge {
		return &result.Wiring{Partial: true}
	}
	return providers.Bindings(r.tree, r.result.Sources)
}

func (r *root) solve(ctx context.Context, cycle *result.Cycle) *result.Cycle {
	if family := r.families[cycle]; family != nil {
		return r.fixer.Solve(ctx, family, cycle)
	}
	solved := *cycle
	solved.Fixes = r.remedyFixes(ctx, cycle)
	return &solved
}

func (r *root) remedyFixes(ctx context.Context, cycle *result.Cycle) []result.Fix {
	return r.fixer.Remedies(r.remedies[cycle](ctx))
}

func (r *root) repair(ctx context.Context, choice fix.Choice) (*result.Repair, error) {
	if r.result.Verdict == result.Failed {
		return &result.Repair{Part: r.result}, nil
	}
	return fix.Repair(ctx, r.problems(), choice)
}

func (r *root) problems() fix.Problems {
	return fix.Problems{Part: r.result, Draft: r.fixer, Remedies: r.remedyFixes, Edits: r.findingFixes}
}
