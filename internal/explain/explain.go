// Package explain says why a cycle is there and proposes ways out. Each pattern has a file of its own.
// It only proposes: package check decides which edits are offered, by loading each.
package explain

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// Config is a loaded configuration to explain things in.
type Config struct {
	Tree    *config.Tree
	Sources *result.Sources
}

// maxKnots is the most loops that are told for one cycle.
const maxKnots = 10

// Account is the story of one cycle.
type Account struct {
	// Knots is never empty.
	Knots []result.Knot
	Cut   knot.Cut
}

// Cycle explains a cycle of the configuration graph.
func (c Config) Cycle(cycle *graph.Cycle) Account {
	account := Account{Cut: knot.Find(cycle, Blame, maxKnots)}
	for _, edges := range account.Cut.Loops {
		first := c.link(edges[0])
		k := result.Knot{
			Pattern: "other", Title: say("`%s` and `%s` wait for each other", first.fromName(), first.toName()),
			Explanation: say("%s But that in turn waits for `%s`, so neither can go first.", c.step(first).Reason, first.fromName()),
		}
		for _, edge := range edges {
			k.Loop = append(k.Loop, c.Step(edge))
		}
		k.Loop[0].Guilty = true
		account.Knots = append(account.Knots, k)
	}
	return account
}

// Blame rates how likely an edge is to be the mistake. The line that closes a loop is usually one
// that the user does not know to be a dependency, or one that waits for far more than it seems to.
func Blame(edge *graph.Edge) int {
	rating := 0
	switch edge.Evidence[0].Kind {
	case graph.DependsOn:
		rating = 6
	case graph.Validation, graph.Provisioner, graph.Condition, graph.ReplaceTriggeredBy, graph.Import:
		rating = 5
	case graph.Count, graph.ForEach, graph.Enabled, graph.ProviderKey:
		rating = 2
	}
	if edge.Dependency.Kind == graph.ModuleEnd {
		rating += 4
	}
	switch edge.Dependent.Kind {
	case graph.ModuleStart, graph.Provider:
		rating += 3
	case graph.Output:
		rating-- // other callers may need it
	}
	return rating
}
