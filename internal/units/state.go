package units

import (
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/parallel"
)

// stateRead is one instance of a data source that reads another root's outputs.
type stateRead struct {
	data config.Decl
	location
}

// linkStates gives each member a link for each state of another that it reads.
func (e *Estate) linkStates() {
	reads := parallel.Map(e.members, func(m *member) []stateRead { return stateReads(m.Tree) })
	if !slices.ContainsFunc(reads, func(some []stateRead) bool { return len(some) > 0 }) {
		return
	}
	index := stateIndex{byName: map[[2]string][]keeper{}}
	for i, kept := range parallel.Map(e.members, (*member).location) {
		index.add(keeper{e.members[i], kept})
	}
	for i, m := range e.members {
		for _, read := range reads[i] {
			e.linkState(m, read, index)
		}
	}
}

func (e *Estate) linkState(m *member, read stateRead, index stateIndex) {
	owners, exact := index.owners(read.location)
	at := &read.data.Range
	if exact && owners[0] == m {
		// With a workspace, or only in some of them, it may read what another run of the same code wrote.
		if read.data.MustExist() && (read.data.Type == "tfe_outputs" || read.data.Arg("workspace") == nil) {
			m.ownReads = append(m.ownReads, read.data)
		}
		return
	}
	owners = slices.DeleteFunc(owners, func(owner *member) bool { return owner == m })
	// A partial match is evidence only where all the roots that it might name have been found.
	if len(owners) == 0 || (!exact && !e.searched(m.Dir)) {
		if !slices.Contains(m.unmatched, at) {
			m.unmatched = append(m.unmatched, at)
		}
		return
	}
	for _, owner := range owners {
		if slices.ContainsFunc(m.links, func(l *link) bool { return l.reader == read.data && l.to == owner.Dir }) {
			continue
		}
		l := &link{kind: graph.RemoteState, to: owner.Dir, at: at, possible: true, reader: read.data}
		if !exact {
			l.assumed = []string{"backend"}
		}
		m.links = append(m.links, l)
	}
}

func stateReads(tree *config.Tree) (reads []stateRead) {
	if tree == nil {
		return nil
	}
	for _, s := range tree.Scopes {
		if s.Module == nil {
			continue
		}
		for _, b := range s.Module.Blocks {
			d := config.Decl{Scope: s, Block: b}
			readsState := b.Kind == graph.Data && (b.Type == "terraform_remote_state" || b.Type == "tfe_outputs")
			if !readsState || !d.MayExist() {
				continue
			}
			instances, known := s.Instances(b)
			if !known {
				instances = []config.Instance{anyInstance}
			}
			for _, instance := range instances {
				reads = append(reads, stateRead{d, site{s, instance}.readBy(b)})
			}
		}
	}
	return reads
}

// keeper is a root with the place where it keeps its state.
type keeper struct {
	*member
	location
}

// stateIndex finds the root that keeps a state.
type stateIndex struct {
	// byName has the roots whose state's name is known, by backend and name, and vague the others.
	byName     map[[2]string][]keeper
	all, vague []keeper
}

func (x *stateIndex) add(k keeper) {
	if k.backend == "" {
		return
	}
	x.all = append(x.all, k)
	if name := k.name(); name.known() {
		key := [2]string{k.backend, name[0]}
		x.byName[key] = append(x.byName[key], k)
	} else {
		k.labels = append(k.tags(), filepath.Base(k.Dir))
		x.vague = append(x.vague, k)
	}
}

// owners returns the one root that fits a location better than any other. Unless that fit is exact,
// it adds the one root whose labels fit best.
func (x *stateIndex) owners(wanted location) (owners []*member, exact bool) {
	if wanted.backend == "" {
		return nil, false
	}
	candidates := x.all
	if name := wanted.name(); name.known() {
		candidates = slices.Concat(x.byName[[2]string{wanted.backend, name[0]}], x.vague)
	}
	named, best := single(candidates, wanted.fit)
	labelled, _ := single(x.vague, wanted.labelFit)
	if named != nil {
		owners = append(owners, named)
	}
	if labelled != nil && labelled != named && best < exactFit {
		owners = append(owners, labelled)
	}
	return owners, named != nil && best == exactFit
}
