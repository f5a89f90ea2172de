package knot

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/tfknot/tfknot/graph"
)

// tangled returns a random graph in which one reference can be several edges, and one edge several references.
func tangled(seed uint64, nodes, count int) (*graph.Graph, []*graph.Range) {
	random, g := rand.New(rand.NewPCG(seed, 0)), &graph.Graph{}
	for i := range nodes {
		g.Add(graph.Node{Address: fmt.Sprint("n", i), Kind: graph.Resource})
	}
	references := make([]*graph.Range, count)
	for i := range references {
		references[i] = &graph.Range{File: "main.tf", Line: i + 1, Byte: i}
		for range 1 + random.IntN(5)/4 {
			g.Connect(g.All()[random.IntN(nodes)], g.All()[random.IntN(nodes)], graph.Evidence{Kind: graph.Reference, Range: references[i]})
		}
	}
	return g, references
}

func noBlame(*graph.Edge) int { return 0 }

func TestSmallCutsAreTheFewest(t *testing.T) {
	for seed := range uint64(150) {
		g, references := tangled(seed, 5, 9)
		for _, cycle := range g.Cycles() {
			fewest := len(references)
			for subset := range uint(1) << len(references) {
				var removed []*graph.Range
				for i, reference := range references {
					if subset>>i&1 == 1 {
						removed = append(removed, reference)
					}
				}
				if bits.OnesCount(subset) < fewest && len(Without(cycle, removed)) == 0 {
					fewest = len(removed)
				}
			}
			if cut := Find(cycle, noBlame, 10); !cut.Exact || len(cut.References) != fewest || len(Without(cycle, cut.References)) > 0 {
				t.Fatalf("seed %d: a cut of %d (exact: %t), but trying all gives %d", seed, len(cut.References), cut.Exact, fewest)
			}
		}
	}
}

func TestLargeCutsFreeEveryMember(t *testing.T) {
	for seed := range uint64(5) {
		g, _ := tangled(seed, 200, 700)
		for _, cycle := range g.Cycles() {
			cut := Find(cycle, noBlame, 10)
			if left := Without(cycle, cut.References); len(left) > 0 {
				t.Fatalf("seed %d: %d cycles are left", seed, len(left))
			}
			for _, loop := range cut.Loops {
				for i, edge := range loop {
					if edge.Dependency != loop[(i+1)%len(loop)].Dependent {
						t.Fatalf("seed %d: a loop is not closed", seed)
					}
				}
			}
		}
	}
}
