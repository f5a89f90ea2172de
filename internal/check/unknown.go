package check

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
)

// planned returns what package unknown needs of the root. g is the graph of the files alone.
func (r *root) planned(g *graph.Graph) unknown.Root {
	sources := r.result.Sources
	return unknown.Root{Tree: r.tree, Graph: g, Sources: sources, Narrate: loop.Config{Tree: r.tree, Sources: sources}.Step}
}

// addUnknowns adds the findings of values that a plan needs and lacks, if they were asked for.
func (r *root) addUnknowns(g *graph.Graph) {
	if r.opts.FirstApply {
		root := r.planned(g)
		for _, site := range root.Sites() {
			r.addUnknown(site, root.Finding(site, result.Error))
		}
	}
}

func (r *root) addUnknown(site unknown.Site, f *result.Finding) {
	if r.unknowns == nil {
		r.unknowns = map[string]unknown.Site{}
	}
	if _, told := r.unknowns[f.ID]; !told {
		r.unknowns[f.ID], r.result.Findings = site, append(r.result.Findings, f)
	}
}
