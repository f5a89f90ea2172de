package tui

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/view"
)

// A document is one load of a root, with what the screens need worked out in the background.
type document struct {
	*query.Subject
	telling
	told *story.Part
	// index has the nodes of the graph, and inside the blocks of an estate's roots.
	index, inside func() []entry
	// title names the folder that is shown.
	title string
	// units are the roots of an estate, and top is the folder that their names start with. A root has neither.
	units []result.Unit
	top   string
	// table and targets are an estate's roots, and where they deploy.
	table   story.RootTable
	targets []story.Target
	// ctx ends when a later load takes the document's place.
	ctx     context.Context
	end     context.CancelFunc
	solving bool

	files   onDemand[string, []string]
	impacts onDemand[impactKey, *query.Tree]
	wiring  onDemand[struct{}, wiring]
	edits   onDemand[*result.Finding, []result.Fix]
}

// A telling is the cycles, and the views of them. It changes with each cycle that gets its fixes, as the first of
// those decides the cut.
type telling struct {
	cycles []*result.Cycle
	atlas  *view.Atlas
	// opened has every module open. It is the costliest view, and each focus starts from it.
	opened func() *view.View
	// cutLines says of each cycle which lines end it. Those of a dense one are too many to go through for each frame.
	cutLines []func() result.Prose
}

func newTelling(cycles []*result.Cycle, atlas *view.Atlas) telling {
	t := telling{cycles: cycles, atlas: atlas, opened: sync.OnceValue(func() *view.View { return atlas.View(view.Options{Open: view.EveryModule}) })}
	for _, c := range cycles {
		t.cutLines = append(t.cutLines, sync.OnceValue(func() result.Prose { return story.Cut(c, nil) }))
	}
	return t
}

// prepare does what some keys need, and the first frame does not. It is for the background.
func (t telling) prepare() {
	t.opened()
	t.atlas.Prepare()
	for _, lines := range t.cutLines {
		lines()
	}
}

func newDocument(ctx context.Context, root *query.Subject) *document {
	doc := &document{
		Subject: root, telling: newTelling(root.Cycles, view.New(root.Part)),
		told: story.PartOf(root.Part), title: filepath.Base(root.Path),
		files: onDemand[string, []string]{}, impacts: onDemand[impactKey, *query.Tree]{}, wiring: onDemand[struct{}, wiring]{},
		edits: onDemand[*result.Finding, []result.Fix]{},
	}
	if estate, is := root.Part.(*result.Estate); is {
		doc.units, doc.top, doc.title = estate.Units, root.Dir+"/", filepath.Base(filepath.Join(root.Path, root.Dir))
		rollout := root.Rollout()
		doc.table, doc.targets = story.TableOf(rollout), story.Targets(rollout)
	}
	atlas := doc.atlas
	doc.index, doc.inside = sync.OnceValue(func() []entry { return newIndex(atlas) }), sync.OnceValue(doc.indexOfMembers)
	doc.ctx, doc.end = context.WithCancel(ctx)
	return doc
}

// prepare is a telling's, and makes the indexes too. A save's verdict does not wait for it.
func (doc *document) prepare() tea.Cmd {
	told := doc.telling
	return func() tea.Msg {
		doc.index()
		told.prepare()
		doc.inside()
		return nil
	}
}

// solve reports whether the cycle with a number has its fixes, and if not asks for them. One cycle is solved at a time.
func (doc *document) solve(w *window, number int) bool {
	given := doc.Cycles[number-1]
	if doc.cycles[number-1] != given {
		return true
	}
	if cycles, atlas := doc.cycles, doc.atlas; !doc.solving {
		doc.solving = true
		w.start(func() func() {
			cycles = slices.Clone(cycles)
			cycles[number-1] = doc.Solved(doc.ctx, given)
			told := newTelling(cycles, atlas.Retold(cycles))
			told.prepare()
			return func() { doc.telling, doc.solving = told, false }
		})
	}
	return false
}

// heirOf returns the cycle that has a member of another load's, or nil. One that has gained or lost members has
// a new ID, but it has not gone.
func (doc *document) heirOf(c *result.Cycle) *result.Cycle {
	for _, member := range c.Members {
		if n := doc.Graph.Lookup(member.Address); n != nil && doc.atlas.CycleOf(n) > 0 {
			return doc.cycles[doc.atlas.CycleOf(n)-1]
		}
	}
	return nil
}

// nodeAt returns the node at an address, or for a module's path the start of its call. It may be nil.
func (doc *document) nodeAt(name string) *graph.Node {
	if module := doc.atlas.Module(name); module != nil {
		return module.Start
	}
	return doc.Graph.Lookup(name)
}

// homeOf returns the module in whose drawing an address has its box, or nil for an unknown one.
func (doc *document) homeOf(name string) *view.Module {
	if module := doc.atlas.Module(name); module != nil {
		return cmp.Or(module.Parent, module)
	}
	if n := doc.Graph.Lookup(name); n != nil {
		return doc.atlas.Home(n)
	}
	return nil
}

// cyclesAt returns the numbers of the cycles that a node is in, or that pass through a module.
func (doc *document) cyclesAt(name string) []int {
	if module := doc.atlas.Module(name); module != nil {
		return module.Cycles
	}
	if n := doc.Graph.Lookup(name); n != nil && doc.atlas.CycleOf(n) > 0 {
		return []int{doc.atlas.CycleOf(n)}
	}
	return nil
}

// nameOf is a node's address, or for the start or end of a call the module's.
func nameOf(n *graph.Node) string { return cmp.Or(address.Call(n), n.Address) }

// inWhatWasRead ends a sentence about what is not there, and points to the gaps if it may be in one.
func (doc *document) inWhatWasRead(absent string) string {
	if doc.MayLackEdges() {
		return absent + ", but not all was read."
	}
	return absent + "."
}
