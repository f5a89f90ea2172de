package fix

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/verify"
)

// maxAdded is the most entries of depends_on that are added to one edit. With more, nobody would want to read it.
const maxAdded = 6

// keepingOrder returns an edit with a depends_on for each order that it would lose, if that keeps them all.
// Otherwise it returns the edit as it is.
func (s *search) keepingOrder(a attempt, plain offer) offer {
	lost := plain.verdict.Lost
	if len(lost) == 0 || len(lost) > maxAdded || (len(a.steps) == 1 && a.steps[0].Unmeant) {
		return plain
	}
	if plain.undoesNewWait() {
		return plain
	}
	var waiters []config.Decl
	entries := map[config.Decl][]string{}
	for _, wait := range lost {
		waiter, entry := s.dependsOn(a.trial.Tree, wait)
		if entry == "" {
			return plain
		}
		// One block may be in several calls of a module.
		at := slices.IndexFunc(waiters, func(known config.Decl) bool { return known.Block == waiter.Block })
		if at < 0 {
			at, waiters = len(waiters), append(waiters, waiter)
		}
		if !slices.Contains(entries[waiters[at]], entry) {
			entries[waiters[at]] = append(entries[waiters[at]], entry)
		}
	}
	e := edit.New()
	var names []string
	for _, waiter := range waiters {
		e.AddDependsOn(waiter, entries[waiter])
		names = append(names, waiter.Address())
	}
	more, _ := e.Changes()
	trial := s.root.Baseline.Try(a.trial.Changes.Then(more), s.cycle)
	if more == nil || trial == nil || len(trial.Left(s.cycle)) > 0 {
		return plain
	}
	kept := s.offer(attempt{a.steps, trial})
	if len(kept.verdict.Lost) > 0 || kept.rank.weight > plain.rank.weight {
		return plain
	}
	kept.Detail = result.Sentences(kept.Detail, say("The edit adds a `depends_on` to %s, to keep the existing order.", result.Names(names, 2)))
	return kept
}

// dependsOn returns the block and the entry that make one node wait for another. The entry is empty if none would.
func (s *search) dependsOn(tree *config.Tree, wait verify.Wait) (config.Decl, string) {
	waiter, object := tree.Decl(wait.Waiter), tree.Decl(wait.Object)
	// A depends_on can put off the read of a data source until the apply, also of one in a call.
	if waiter.Block == nil || waiter.Kind != graph.Resource {
		return waiter, ""
	}
	if object.Block == nil {
		return waiter, unreadOutput(waiter.Scope, tree, wait.Object)
	}
	for !object.Scope.Within(waiter.Scope) {
		if waiter = waiter.Scope.CallDecl(); hasData(waiter.Scope.Child(waiter.Label)) {
			return waiter, ""
		}
	}
	if object.Scope == waiter.Scope && object.Kind != graph.Output {
		return waiter, object.Name
	}
	return waiter, s.outputAfter(waiter.Scope, wait)
}

// unreadOutput returns the entry for an output of a module that was not read, or the empty string.
func unreadOutput(caller *config.Scope, tree *config.Tree, n *graph.Node) string {
	called := tree.Scope(n.Module)
	if n.Kind != graph.Output || called == nil || called.Parent != caller {
		return ""
	}
	key, known := syntax.FirstKey(called.CallDecl())
	if !known {
		return ""
	}
	return called.Call.Name + key + "." + syntax.LastName(n.Address)
}

func hasData(s *config.Scope) bool {
	return s.Module == nil || len(s.Module.OfKind(graph.Data)) > 0 || slices.ContainsFunc(s.Children, hasData)
}

// outputAfter returns an output by which a module's caller can wait for something inside, or the empty string.
func (s *search) outputAfter(caller *config.Scope, wait verify.Wait) string {
	baseline := s.root.Baseline
	readers := knot.Downstream(func(edge *graph.Edge) bool {
		return edge.Dependent.Kind == graph.Output || edge.Dependent.Kind == graph.Local
	})
	for n := range readers.From(wait.Object) {
		d := baseline.Tree.Decl(n)
		if n.Kind != graph.Output || d.Scope.Parent == nil || d.Scope.Parent.Path != caller.Path {
			continue
		}
		if key, known := syntax.FirstKey(d.Scope.CallDecl()); known {
			return d.Scope.Call.Name + key + "." + d.Label
		}
	}
	return ""
}
