package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/knot"
)

// How says what one thing has of another that it waits for.
type How string

// The ways to be reached.
const (
	// Value is for what reads the value, however indirectly.
	Value How = "value"
	// Order is for what only waits.
	Order How = "order"
)

// Impact is all that waits for some things or, upstream, all that they wait for.
type Impact struct {
	// From names the things, which are not among the affected.
	From     []string
	Upstream bool
	// Affected has the nearest first.
	Affected []*Affected
	// Difference is set for the impact of a change.
	Difference *Difference

	subject Subject
}

// Affected is one node that is reached.
type Affected struct {
	Node *graph.Node
	How  How
	// Via is the next address on a shortest way back to From. For a value it is a way that the value takes.
	Via string
	// Edge joins Node to Via, and Reference is its most telling evidence.
	Edge      *graph.Edge
	Reference graph.Evidence
	// Cause is the depends_on, or else the reference to a whole module, that something waits for. It may be nil.
	// With Value, it is the depends_on that defers a read.
	Cause *graph.Evidence
}

// Place is the line to see: the cause of the wait, or the reference. It may be nil.
func (a *Affected) Place() *graph.Range {
	if a.Cause != nil {
		return a.Cause.Range
	}
	return a.Reference.Range
}

// Reach works out the impact of an address as people type it. A module stands for its call and everything in it.
func Reach(root Subject, name string, upstream bool) (*Impact, error) {
	nodes, err := address.Resolve(root.Graph, name)
	if err != nil {
		return nil, err
	}
	return reach(root, []origin{originOf(root.Graph, nodes)}, upstream), nil
}

// An origin is where an impact starts.
type origin struct {
	name  string
	nodes []*graph.Node
	// orders is set when only its place in the order is in question, and not its value.
	orders bool
}

func originOf(g *graph.Graph, nodes []*graph.Node) origin {
	o := origin{name: name(nodes), nodes: slices.Clone(nodes)}
	if len(nodes) > 1 {
		for _, n := range g.All() {
			if rest, inside := strings.CutPrefix(n.Module, o.name); inside && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				o.nodes = append(o.nodes, n)
			}
		}
	}
	return o
}

func reach(root Subject, origins []origin, upstream bool) *Impact {
	impact, size := &Impact{Upstream: upstream, subject: root}, len(root.Graph.All())
	named := make([]string, size)
	var all, valued []*graph.Node
	for _, o := range origins {
		impact.From, all = append(impact.From, o.name), append(all, o.nodes...)
		for _, n := range o.nodes {
			if named[n.ID()] = o.name; !o.orders {
				valued = append(valued, n)
			}
		}
	}
	w := walk{size: size, upstream: upstream, ordering: root.ordering()}
	w.ahead, w.back = knot.Downstream(nil), knot.Upstream(nil)
	if upstream {
		w.ahead, w.back = w.back, w.ahead
	}
	values, deferred := w.valuesAndDeferrals(root, valued)
	waits, order := w.from(all, func(*graph.Edge) bool { return true })
	causes, affected := make([]*graph.Evidence, size), make([]Affected, 0, len(order))
	for _, n := range order {
		if named[n.ID()] != "" {
			continue
		}
		a := Affected{Node: n, How: Order, Edge: waits[n.ID()]}
		causes[n.ID()] = cause(a.Edge, causes[w.back.Far(a.Edge).ID()])
		if a.Cause = causes[n.ID()]; deferred[n] != nil {
			a.How, a.Cause = Value, deferred[n]
		} else if values[n.ID()] != nil {
			a.How, a.Edge, a.Cause = Value, values[n.ID()], nil
		}
		via := w.back.Far(a.Edge)
		a.Via, a.Reference = cmp.Or(named[via.ID()], via.Address), telling(a.Edge)
		affected = append(affected, a)
		impact.Affected = append(impact.Affected, &affected[len(affected)-1])
	}
	return impact
}

// A walk goes through a graph in one direction, breadth first.
type walk struct {
	size     int
	upstream bool
	// ahead leads the way that it goes, and back the other.
	ahead, back knot.Walk[*graph.Node, *graph.Edge]
	// ordering has the dependencies between roots through which nothing is read.
	ordering map[*graph.Range]bool
}

// from returns the edge by which each node is first reached, by ID, and the starts and those nodes in that order.
func (w walk) from(starts []*graph.Node, usable func(*graph.Edge) bool) ([]*graph.Edge, []*graph.Node) {
	by, seen, order := make([]*graph.Edge, w.size), make([]bool, w.size), slices.Clone(starts)
	for _, n := range starts {
		seen[n.ID()] = true
	}
	for i := 0; i < len(order); i++ {
		for _, edge := range w.ahead.Edges(order[i]) {
			if next := w.ahead.Far(edge); !seen[next.ID()] && usable(edge) {
				seen[next.ID()], by[next.ID()], order = true, edge, append(order, next)
			}
		}
	}
	return by, order
}

// values returns the edges by which values flow from or to the starts. A block that checks a value uses it, but
// does not pass it on, so a check counts only at the end of the way where the user is.
func (w walk) values(starts []*graph.Node) []*graph.Edge {
	if w.upstream {
		asked := map[*graph.Node]bool{}
		for _, n := range starts {
			asked[n] = true
		}
		by, _ := w.from(starts, func(e *graph.Edge) bool { return w.passesValue(e) || (asked[e.Dependent] && checks(e)) })
		return by
	}
	by, order := w.from(starts, w.passesValue)
	for _, n := range order {
		for _, edge := range n.In() {
			if by[edge.Dependent.ID()] == nil && checks(edge) {
				by[edge.Dependent.ID()] = edge
			}
		}
	}
	return by
}

func checks(e *graph.Edge) bool {
	return slices.ContainsFunc(e.Evidence, func(why graph.Evidence) bool { return isCheck(why.Kind) })
}

func isCheck(kind graph.EdgeKind) bool { return kind == graph.Condition || kind == graph.Validation }

func onlyOrders(kind graph.EdgeKind) bool {
	return kind == graph.DependsOn || kind == graph.Dependencies
}

// passesValue reports whether a change of the dependency's value can change the dependent's.
func (w walk) passesValue(e *graph.Edge) bool {
	return slices.ContainsFunc(e.Evidence, func(why graph.Evidence) bool {
		switch why.Kind {
		case graph.Inside, graph.UsesProvider, graph.Unread, graph.InstanceOf:
			return true // a call's for_each and a provider's settings shape all that they serve
		case graph.Contains:
			return e.Dependency.Kind == graph.Output || e.Dependency.Kind == graph.ModuleStart
		default:
			return why.Kind.Written() && !onlyOrders(why.Kind) && !isCheck(why.Kind) && !w.ordering[why.Range]
		}
	})
}

// telling prefers a reference that reads a value, and then any that somebody wrote.
func telling(e *graph.Edge) graph.Evidence {
	best := e.Evidence[0]
	for _, why := range e.Evidence[1:] {
		if why.Kind.Written() && (!best.Kind.Written() || (onlyOrders(best.Kind) && !onlyOrders(why.Kind))) {
			best = why
		}
	}
	return best
}

// cause returns what is to blame for waiting at the far end of an edge, given what was at its near end.
func cause(e *graph.Edge, before *graph.Evidence) *graph.Evidence {
	if before != nil && onlyOrders(before.Kind) {
		return before
	}
	if why := telling(e); why.Range != nil && (onlyOrders(why.Kind) || (why.Kind.Written() && e.Dependency.Kind == graph.ModuleEnd)) {
		return new(why)
	}
	return before
}
