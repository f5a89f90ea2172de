package destroy

import (
	"context"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// shown is the graph that a root with destroy-time cycles is drawn from: the configuration's, and those cycles.
// The rest of the apply graph would bury them.
type shown struct {
	graph.Graph
	edges map[[2]*graph.Node]*graph.Edge
	nodes map[*Member]*graph.Node
	// words tells the edges that the configuration does not have.
	words map[*graph.Edge]func() result.Step
}

func (g *shown) connect(dependent, dependency *graph.Node, evidence ...graph.Evidence) *graph.Edge {
	key := [2]*graph.Node{dependent, dependency}
	if g.edges[key] == nil {
		for _, why := range evidence {
			g.Connect(dependent, dependency, why)
		}
		g.edges[key] = dependent.Out()[len(dependent.Out())-1]
	}
	return g.edges[key]
}

// show puts cycles into words, and gives the outcome a graph that has them.
func (r inquiry) show(cycles []caught) {
	size := 0
	for _, c := range cycles {
		size += len(c.Steps)
	}
	g := &shown{edges: make(map[[2]*graph.Node]*graph.Edge, size), nodes: map[*Member]*graph.Node{}, words: make(map[*graph.Edge]func() result.Step, size)}
	for _, n := range r.Graph.All() {
		g.Add(*n)
	}
	for _, n := range r.Graph.All() {
		for _, edge := range n.Out() {
			g.connect(g.Add(*n), g.Add(*edge.Dependency), edge.Evidence...)
		}
	}
	for _, cycle := range r.found.Kept {
		g.adopt(cycle)
	}
	r.found.Graph = &g.Graph
	r.found.Narrate = func(edge *graph.Edge) result.Step {
		words := g.words[edge]
		if words == nil {
			return r.Narrate(edge)
		}
		step := words()
		step.Edge = edge
		return step
	}
	all := make([]*Cycle, len(cycles))
	for i, c := range cycles {
		all[i] = c.Cycle
	}
	for i, c := range cycles {
		teller := teller{scenario: c.scenario, sources: r.Sources, narrate: r.Narrate}
		told := teller.Tell(c.Cycle, func(step Step) *graph.Edge { return g.add(&step, teller) })
		if c.assumed {
			told.Explanation = result.Sentences(told.Explanation,
				say("A plan does not say which removed objects are `create_before_destroy`, so pass `--state` to be sure."))
		}
		set := &graph.Cycle{ID: c.ID(), Certain: !c.Sometimes && !c.assumed}
		for _, m := range c.Members {
			set.Members = append(set.Members, g.Add(m.Node))
		}
		steps := c.AllSteps()
		seen := make(map[*graph.Edge]bool, len(steps))
		include := func(step *Step) {
			if edge := g.add(step, teller); !seen[edge] {
				seen[edge], set.Edges = true, append(set.Edges, edge)
			}
		}
		for i := range c.Loop {
			include(&c.Loop[i])
		}
		for _, step := range steps {
			include(step)
		}
		r.found.Cycles = append(r.found.Cycles, Told{Set: set, Knot: told, Remedies: func(ctx context.Context) []proposal.Fix {
			return teller.Fixes(ctx, c.Cycle, slices.Delete(slices.Clone(all), i, i+1))
		}})
	}
}

func (g *shown) node(m *Member) *graph.Node {
	n := g.nodes[m]
	if n == nil {
		n = g.Add(m.Node)
		g.nodes[m] = n
	}
	return n
}

// add returns the edge of a step, and makes it if the configuration has none.
func (g *shown) add(step *Step, teller teller) *graph.Edge {
	from, to := g.node(step.From), g.node(step.To)
	if edge := g.edges[[2]*graph.Node{from, to}]; edge != nil {
		return edge
	}
	evidence := []graph.Evidence{{Kind: step.Kind(), Range: teller.Place(*step), Possible: step.Rule == graph.Unproven}}
	if step.Edge != nil {
		evidence = step.Edge.Evidence
	}
	edge := g.connect(from, to, evidence...)
	g.words[edge] = func() result.Step { return teller.Step(*step) }
	return edge
}

// adopt points a cycle of the configuration at g's nodes and edges.
func (g *shown) adopt(cycle *result.Cycle) {
	own := func(e *graph.Edge) *graph.Edge {
		return g.edges[[2]*graph.Node{g.Add(*e.Dependent), g.Add(*e.Dependency)}]
	}
	for i, n := range cycle.Set.Members {
		cycle.Set.Members[i] = g.Lookup(n.Address)
	}
	for i, edge := range cycle.Set.Edges {
		cycle.Set.Edges[i] = own(edge)
	}
	for _, told := range append([]result.Knot{cycle.Knot}, cycle.MoreLoops...) {
		for i, step := range told.Loop {
			told.Loop[i].Edge = own(step.Edge)
		}
	}
}
