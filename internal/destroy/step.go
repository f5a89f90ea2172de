package destroy

import (
	"cmp"

	"github.com/tfknot/tfknot/graph"
)

// Member is a node of the apply graph.
type Member struct {
	graph.Node
	// Change is nil for a node of the configuration, and Declared is nil for an object that has left it.
	Change   *Change
	Declared *graph.Node

	// id numbers the members of one builder from 0.
	id int64
	// siblings are the members that differ from this one in their key alone, and were left out of the graph.
	siblings []*Member
}

// Leaves reports whether the member takes an object out of the state.
func (m *Member) Leaves() bool {
	return m.Kind == graph.Destroy || m.Kind == graph.Forget || m.Kind == graph.Orphan
}

// Step is an edge of the apply graph.
type Step struct {
	From, To *Member
	// Rule is why the edge exists. If Reversed, the rule gave an edge from To to From, and
	// create_before_destroy turned it round. Rule is empty for an edge of the configuration.
	Rule graph.EdgeKind
	// Edge is the configuration's edge that this one repeats, or nil.
	Edge     *graph.Edge
	Reversed bool

	// doubtful marks an edge that rests on a guess about a change that no error names.
	doubtful bool
	// droppable marks an edge between providers, which the engine leaves out if it closes a loop.
	droppable bool
	// repeats marks a droppable edge that an earlier rule has given already.
	repeats bool
	// serial numbers the droppable edges of one builder. One that repeats another has its number.
	serial int32
}

// Kind is the step's kind as reports give it.
func (s Step) Kind() graph.EdgeKind {
	switch {
	case s.Reversed:
		return graph.CreateBeforeDestroy
	case s.Rule == "":
		return s.Edge.Evidence[0].Kind
	}
	return s.Rule
}

// Dependency returns the two changes whose dependency makes the step: user depends on used.
// They are nil for a step that has another cause.
func (s Step) Dependency() (user, used *Change) {
	from, to := s.From.Change, s.To.Change
	if s.Reversed {
		from, to = to, from
	}
	switch s.Rule {
	case graph.DependencyDestroyed:
		return from, to
	case graph.DestroyOrder, graph.DependentDestroyed:
		return to, from
	default:
		return nil, nil
	}
}

// turned applies create_before_destroy to an edge. It reports false if the edge's direction is unknown.
func turned(s *Step) (*Step, bool) {
	if s.Rule != graph.Replaces && s.Rule != graph.DependencyDestroyed && s.Rule != graph.DependentDestroyed {
		return s, true
	}
	last, known := s.To.Change.DestroyedLast()
	if last {
		s = new(*s)
		s.From, s.To, s.Reversed = s.To, s.From, true
	}
	return s, known
}

func byAddress(a, b *Member) int { return cmp.Compare(a.Address, b.Address) }
