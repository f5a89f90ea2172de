package check

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/fix/known"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/providers"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
	"github.com/tfknot/tfknot/loader"
)

// addFindings adds the provider findings. g is the graph of the files alone.
func (r *root) addFindings(g *graph.Graph) {
	r.opts.progress("Checking providers")
	r.result.Findings, r.edits = providers.Findings(r.wired(r.tree, r.result.Sources, g))
}

// wired returns what the provider rules need of the root, with its tree or an edited one.
func (r *root) wired(tree *config.Tree, sources *result.Sources, g *graph.Graph) providers.Root {
	wired := providers.Root{
		Tree: tree, Sources: sources, Graph: g, Narrate: loop.Config{Tree: tree, Sources: sources}.Step,
		Cycles: r.result.Cycles, State: cmp.Or(r.state, strandedInLog(r.opts.Log)),
	}
	if wired.State != nil {
		wired.Moves = destroy.MovesOf(tree)
	}
	return wired
}

// addFindingFixes gives copies of the root's findings their edits.
func (r *root) addFindingFixes(ctx context.Context, findings []*result.Finding) {
	const most = 20 // edits that are drafted for one root
	drafted := 0
	for _, f := range findings {
		if (r.edits[f.ID] != nil || f.Topic == result.OfPlans) && drafted < most {
			f.Fixes, drafted = r.findingFixes(ctx, f), drafted+1
		}
	}
}

func (r *root) findingFixes(ctx context.Context, f *result.Finding) []result.Fix {
	if editing := r.edits[f.ID]; editing != nil {
		edits := slices.Values([]proposal.Fix{editing(r.fixer.Readers)})
		return r.fixer.ForFinding(ctx, edits, func(edited *config.Tree) bool { return r.ends(f, edited) })
	}
	if site, found := r.unknowns[f.ID]; found {
		return r.planFixes(ctx, site.Decl, known.Instances, known.HasInstances)
	}
	for _, read := range r.deferred {
		if f.Rule == unknown.Deferred && f.Address == read.Data.Address() {
			return r.planFixes(ctx, read.Data, known.Read, known.IsRead)
		}
	}
	return nil
}

// planFixes labels the edit for a block that a plan knows too little of. Its command repeats the flags that found it.
func (r *root) planFixes(ctx context.Context, d config.Decl,
	edits func(config.Decl, known.Roots) iter.Seq[proposal.Fix], ends func(*config.Tree, config.Decl) bool,
) []result.Fix {
	fixes := r.fixer.ForFinding(ctx, edits(d, r.fixer.Readers), func(edited *config.Tree) bool {
		return ends(edited, d) && r.failsNowhereElse(edited)
	})
	flags := r.opts.flags()
	if r.opts.FirstApply {
		flags = append(flags, "--first-apply")
	} else if r.fixer.Base != nil {
		flags = append(flags, "--base", r.fixer.Base.Commit)
	}
	for i := range fixes {
		fixes[i].Flags = flags
	}
	return fixes
}

// failsNowhereElse reports whether a first plan of an edited tree fails only where it did before.
func (r *root) failsNowhereElse(edited *config.Tree) bool {
	after := unknown.Find(edited)
	if len(after) == 0 {
		return true
	}
	before := unknown.Find(r.tree)
	return !slices.ContainsFunc(after, func(site unknown.Site) bool {
		return !slices.ContainsFunc(before, func(was unknown.Site) bool { return was.ID() == site.ID() })
	})
}

// ends reports whether an edited tree is rid of a finding, and has no more errors in its wiring than before.
func (r *root) ends(f *result.Finding, edited *config.Tree) bool {
	g, _ := loader.Link(edited)
	after, _ := providers.Findings(r.wired(edited, result.SourcesOf(edited), g))
	same := func(other *result.Finding) bool { return other.ID == f.ID && other.Title == f.Title }
	return !slices.ContainsFunc(after, same) && errorsIn(after) <= errorsIn(r.result.Findings)
}

func errorsIn(findings []*result.Finding) (count int) {
	for _, f := range findings {
		if f.Severity == result.Error {
			count++
		}
	}
	return count
}
