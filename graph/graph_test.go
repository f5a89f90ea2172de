package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/tfknot/tfknot/graph"
)

// build reads edges such as "a>b", and "a?b" for one that is only possible.
func build(edges string) *graph.Graph {
	g := &graph.Graph{}
	for edge := range strings.FieldsSeq(edges) {
		g.Connect(g.Add(graph.Node{Address: edge[:1]}), g.Add(graph.Node{Address: edge[2:]}), graph.Evidence{Possible: edge[1] == '?'})
	}
	return g
}

func TestCycles(t *testing.T) {
	for edges, want := range map[string]string{
		"a>b b>c a>c":             "",
		"a>a":                     "a true;",
		"x>d d>c c>d c>b b>a a>b": "ab true;cd true;",
		"a>b b?a c>d d>c":         "cd true;ab false;",
		"a?b a>b b>a":             "ab true;",
		"a>b b>a b?c c>a":         "ab true;",
	} {
		got := ""
		for _, cycle := range build(edges).Cycles() {
			for _, member := range cycle.Members {
				got += member.Address
			}
			got += fmt.Sprintf(" %t;", cycle.Certain)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", edges, got, want)
		}
	}
}

// Saved reports and --cycle flags hold these IDs, so the way they are made cannot change.
func TestIDDependsOnTheMembersAlone(t *testing.T) {
	const want = "911169dd" // the start of the SHA-256 of "a\nb\n"
	for _, edges := range []string{"a>b b>a", "x>b b>a a>b a>a"} {
		if got := build(edges).Cycles()[0].ID; got != want {
			t.Errorf("%s: got %s, want %s", edges, got, want)
		}
	}
}

func TestGonumRunsOnIt(t *testing.T) {
	g := build("a>b b>c a>d d>e e>c")
	if order, err := topo.Sort(g); err != nil || order[0] != g.Lookup("a") || order[4] != g.Lookup("c") {
		t.Errorf("order %v, %v", order, err)
	}
	if _, length := path.DijkstraFrom(g.Lookup("a"), g).To(g.Lookup("c").ID()); length != 2 {
		t.Errorf("the shortest path has %v edges", length)
	}
}
