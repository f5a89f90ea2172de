package check

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/fix/known"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
)

// planned returns what package unknown needs of the root. g is the graph of the files alone.
func (r *root) planned(g *graph.Graph) unknown.Root {
	sources := r.result.Sources
	return unknown.Root{Tree: r.tree, Graph: g, Sources: sources, Narrate: loop.Config{Tree: r.tree, Sources: sources}.Step}
}

// addUnknowns adds the findings of values that a plan needs and lacks, if an error or a flag asks for them.
func (r *root) addUnknowns(g *graph.Graph) {
	if r.tree.Diagnostics.HasErrors() {
		return
	}
	root := r.planned(g)
	if log := r.opts.Log; log != nil && len(log.Errors) > 0 {
		for _, site := range root.Explain(log.Errors) {
			r.addUnknown(site, root.Finding(site, result.Error))
		}
		r.dropMended()
		r.result.Findings = append(r.result.Findings, root.Sensitive(log.Errors)...)
	}
	if r.opts.FirstApply {
		r.addFirstPlan(root)
	}
}

// dropMended takes out the findings that an edit has ended since the error. Their sites still account for that error.
func (r *root) dropMended() {
	r.result.Findings = slices.DeleteFunc(r.result.Findings, func(f *result.Finding) bool {
		site, found := r.unknowns[f.ID]
		mended := found && slices.Contains(r.opts.Mended, f.ID) && known.HasInstances(r.tree, site.Decl)
		if mended {
			r.result.Notes = append(r.result.Notes, result.Say("The error about `%s` is older than its edit. Plan again to confirm the fix.", f.Address))
		}
		return mended
	})
}

func (r *root) addFirstPlan(root unknown.Root) {
	r.opts.progress("Checking a first apply")
	plan := root.FirstPlan()
	r.result.FirstPlan = result.NotStopped
	if len(plan.Failing) > 0 {
		r.result.FirstPlan = result.StoppedQuietly
	}
	for _, site := range slices.DeleteFunc(plan.Failing, unknown.Site.Silenced) {
		r.addUnknown(site, root.Finding(site, result.Error))
		r.result.FirstPlan = result.Stopped
	}
	r.addUndecided(plan.Doubtful, "may stop a first plan, depending on values that tfknot lacks",
		result.Say("Give the root's variables with `--var-file`, or the plan's error to `tfknot explain`."))
	r.addUndecided(plan.Unfinished, "may stop a first plan, and is too costly to work out", "")
}

// addUndecided adds a gap for those of some sites that no comment silences and no finding tells.
func (r *root) addUndecided(sites []unknown.Site, reason, remedy result.Prose) {
	gap := result.Gap{Reason: reason, Remedy: remedy, Undecided: true}
	for _, site := range sites {
		if _, told := r.unknowns[site.ID()]; !told && !site.Silenced() {
			gap.Names = append(gap.Names, site.Address())
		}
	}
	r.result.AddGap(gap)
}

// addNewUnknowns warns of the sites whose origins are new since an earlier version of the root.
func (r *root) addNewUnknowns(base *snapshot, earlier *root) {
	isNewRoot := len(earlier.result.Folders) == 0
	if r.fixer == nil || r.tree.Diagnostics.HasErrors() || (earlier.fixer == nil && !isNewRoot) {
		return
	}
	root, before := r.planned(r.fixer.Baseline.Graph), earlier.tree
	if isNewRoot {
		before = nil
	}
	sites := slices.DeleteFunc(root.Since(before), unknown.Site.Silenced)
	if isNewRoot && len(sites) > 0 && base.seemsMoved(r.tree.Root.Module) {
		return // its resources may well exist
	}
	for _, site := range sites {
		r.addUnknown(site, root.Finding(site, result.Warning))
	}
}

// seemsMoved reports whether a module has a file that the base commit had somewhere else, and that is gone from there.
func (s *snapshot) seemsMoved(m *config.Module) bool {
	paths, _ := s.changedPaths() // without them, nothing shows a move
	return slices.ContainsFunc(paths, func(path string) bool {
		if !config.IsConfigFile(filepath.Base(path)) || s.now.Files().Exists(path) {
			return false
		}
		text, err := s.then.Files().Read(path)
		return err == nil && len(text) > 0 && slices.ContainsFunc(m.Files, func(f *config.File) bool { return bytes.Equal(f.Text, text) })
	})
}

// silencedUnknowns returns the IDs of the sites that a comment silences.
func (r *root) silencedUnknowns() (ids []string) {
	if r.opts.FirstApply {
		for _, site := range r.planned(r.fixer.Baseline.Graph).Sites() {
			if site.Silenced() {
				ids = append(ids, site.ID())
			}
		}
	}
	return ids
}

func (r *root) addUnknown(site unknown.Site, f *result.Finding) {
	if r.unknowns == nil {
		r.unknowns = map[string]unknown.Site{}
	}
	if _, told := r.unknowns[f.ID]; !told {
		r.unknowns[f.ID], r.result.Findings = site, append(r.result.Findings, f)
	}
}
