package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/topo"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Estate is the roots that a rollout is made of.
type Estate struct {
	Result *result.Estate
	Roots  []units.Root
	// Selected has the absolute paths of those to list. The others only pass a change on.
	Selected map[string]bool
	// Parts are the folders that would be selected, but only hold files for other roots.
	Parts []string
}

// A touch is what a change does to one root.
type touch struct {
	units.Root
	stage result.Planned
	// before is its code at the base commit, if that differs.
	before *config.Tree
	// starts are the nodes of its code whose values may differ. whole is true if any may.
	starts []*graph.Node
	whole  bool
	// unseen is true if a start stands for a change that the code does not show, as in a file that it names.
	unseen bool
	// outputs has those that may differ, and those that are gone. anyOutput is true if their names are not known.
	outputs   map[string]bool
	anyOutput bool
}

// All returns every selected root.
func (e Estate) All() *result.Rollout {
	return e.rollout(e.touches(), func(*touch) bool { return true })
}

// Using returns the roots with code from a folder, which is absolute, and those that a change to it would reach.
func (e Estate) Using(folder string) *result.Rollout {
	touches := e.touches()
	for _, t := range touches {
		if t.Tree == nil {
			continue
		}
		for _, s := range t.Tree.Scopes {
			if s.Module == nil || !workspace.Within(folder, s.Module.Dir) {
				continue
			}
			if s.Call == nil {
				t.change(e.Result.Sources.Locate(t.Node().Range), false)
				t.whole = true
			} else {
				t.change(e.Result.Sources.Locate(&s.Call.Range), false)
				t.start(s.Path + config.StartSuffix)
				t.unseen = true
			}
		}
	}
	e.spread(touches, nil)
	return e.rollout(touches, (*touch).touched)
}

func (e Estate) touches() []*touch {
	touches := make([]*touch, len(e.Roots))
	for i, r := range e.Roots {
		touches[i] = newTouch(r)
	}
	return touches
}

func newTouch(r units.Root) *touch {
	return &touch{Root: r, stage: result.Planned{Dir: r.Name}, outputs: map[string]bool{}}
}

func (t *touch) touched() bool { return t.stage.Why != "" }

// keepsReason reports whether the root's reason stands against another. The first is kept, unless it was assumed and the other is not.
func (t *touch) keepsReason(assumed bool) bool { return t.touched() && (assumed || !t.stage.Assumed) }

// change marks the root as changed at a line.
func (t *touch) change(at *result.Range, assumed bool) {
	if !t.keepsReason(assumed) {
		t.stage.Why, t.stage.Range, t.stage.Assumed, t.stage.Gone = result.Changed, at, assumed, false
	}
}

// start notes that the value at an address may differ. Where there is no such node, anything may.
func (t *touch) start(address string) {
	if code := t.Code(); code != nil && code.Lookup(address) != nil {
		t.starts = append(t.starts, code.Lookup(address))
	} else {
		t.whole = true
	}
}

// startVariable is start for a root variable that need not be declared.
func (t *touch) startVariable(name string) {
	if t.Code() == nil || t.Tree.Root.Module.Block("var."+name) != nil {
		t.start("var." + name)
	}
}

// settle works out the outputs that the starts reach.
func (t *touch) settle() {
	if t.whole {
		names, all := t.Outputs()
		for _, name := range names {
			t.outputs[name] = true
		}
		t.anyOutput = t.anyOutput || !all
	} else if len(t.starts) > 0 {
		w := walk{size: len(t.Code().All()), ahead: knot.Downstream(nil)}
		// A data source that waits for a change is read again after it, and may then say something else.
		_, waiting := w.from(t.starts, func(*graph.Edge) bool { return true })
		reread := slices.DeleteFunc(waiting, func(n *graph.Node) bool { return n.Kind != graph.Data })
		_, reached := w.from(slices.Concat(t.starts, reread), w.passesValue)
		for _, n := range t.byAttribute(reached) {
			if LeavesRoot(n) {
				t.outputs[strings.TrimPrefix(n.Address, "output.")] = true
			}
		}
	}
}

// rollout puts the selected roots that listed accepts in order. A root waits for those that it waits for through others.
func (e Estate) rollout(touches []*touch, listed func(*touch) bool) *result.Rollout {
	rollout, g := &result.Rollout{Estate: e.Result, Total: len(e.Selected)}, e.order(touches)
	shown := func(n *graph.Node) bool { return e.Selected[touches[n.ID()].Dir] && listed(touches[n.ID()]) }
	// last has the latest wave at or before each root, and nearest the listed roots that stand for it.
	last, nearest := make([]int, len(touches)), make([][]string, len(touches))
	for _, set := range topo.TarjanSCC(g) { // each after those that it waits for
		wave, beyond := 0, []string(nil)
		var members []*graph.Node
		var names []string
		for _, member := range set {
			n := g.All()[member.ID()]
			for _, edge := range n.Out() {
				wave, beyond = max(wave, last[edge.Dependency.ID()]), append(beyond, nearest[edge.Dependency.ID()]...)
			}
			if shown(n) {
				members, names = append(members, n), append(names, n.Address)
			}
		}
		if slices.Sort(names); len(names) > 0 {
			wave++
		}
		if len(names) > 1 {
			rollout.Cycles = append(rollout.Cycles, names)
		}
		for _, member := range set {
			last[member.ID()], nearest[member.ID()] = wave, sortedSet(slices.Concat(beyond, names))
		}
		for _, n := range members {
			nearest[n.ID()] = []string{n.Address}
		}
		for _, n := range members {
			stage := touches[n.ID()].stage
			for _, edge := range n.Out() {
				stage.Needs = append(stage.Needs, nearest[edge.Dependency.ID()]...)
			}
			stage.Needs = slices.DeleteFunc(sortedSet(stage.Needs), func(dir string) bool { return dir == stage.Dir })
			stage.Wave, stage.Outputs = wave, sortedSet(stage.Outputs)
			rollout.Roots = append(rollout.Roots, stage)
		}
	}
	slices.SortFunc(rollout.Cycles, slices.Compare)
	slices.SortFunc(rollout.Roots, func(a, b result.Planned) int { return cmp.Or(a.Wave-b.Wave, cmp.Compare(a.Dir, b.Dir)) })
	neededBy := map[string][]string{}
	for _, stage := range rollout.Roots {
		for _, dir := range stage.Needs {
			neededBy[dir] = append(neededBy[dir], stage.Dir)
		}
	}
	for i, stage := range rollout.Roots {
		rollout.Roots[i].NeededBy = sortedSet(neededBy[stage.Dir])
	}
	return rollout
}

// order returns the graph between roots, with the unknown edges by which a root was reached, unless they close a loop.
func (e Estate) order(touches []*touch) *graph.Graph {
	g := &graph.Graph{}
	for _, t := range touches {
		g.Add(graph.Node{Address: t.Name, Kind: graph.Root})
	}
	for i, t := range touches {
		for _, edge := range t.Node().Out() {
			g.Connect(g.All()[i], g.All()[edge.Dependency.ID()], edge.Evidence[0])
		}
	}
	for i, t := range touches {
		n, from := g.All()[i], g.Lookup(t.stage.From)
		if from != nil && !g.HasEdgeFromTo(n.ID(), from.ID()) && knot.Path(from, n, nil) == nil {
			g.Connect(n, from, graph.Evidence{Kind: graph.Reference})
		}
	}
	return g
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
