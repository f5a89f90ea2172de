package destroy

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/loader"
)

// Config answers what the apply graph needs to know of a configuration.
type Config struct {
	Tree *config.Tree
	// Graph keeps the provider configurations that only the state still uses.
	Graph *graph.Graph

	moves     engineio.Moves
	providers map[engineio.Provider]*graph.Node
	// keys holds the key of each reference to one instance, such as aws_subnet.a[0].
	keys map[graph.Range]engineio.Key
	// flagged are the resources that set create_before_destroy themselves.
	flagged []*graph.Node
	// reaches remembers dependencies, by node ID. Remedies are worked out side by side.
	reaches []func() []engineio.Block
}

// newConfig builds and indexes the graph of a configuration.
func newConfig(tree *config.Tree) *Config {
	var seeds []config.Decl
	for d := range syntax.Decls(tree) {
		if d.Scope == tree.Root || d.Kind == graph.Provider {
			seeds = append(seeds, d)
		}
	}
	g, _ := loader.LinkFrom(tree, seeds)
	c := &Config{
		Tree: tree, Graph: g,
		providers: map[engineio.Provider]*graph.Node{},
		keys:      map[graph.Range]engineio.Key{},
	}
	c.moves = MovesOf(tree)
	for _, module := range tree.Modules() {
		for _, block := range module.Blocks {
			for _, ref := range block.Refs {
				if len(ref.Rest) > 0 {
					c.keys[ref.Range] = keyOf(ref.Rest[0])
				}
			}
		}
	}
	for _, n := range g.All() {
		c.reaches = append(c.reaches, sync.OnceValue(func() []engineio.Block { return resourcesFrom(n, (*graph.Edge).Certain) }))
		if n.Kind == graph.Provider {
			c.providers[providerOf(n)] = n
		}
		if n.Kind == graph.Resource && c.Flag(engineio.Block(n.Address)) != nil {
			c.flagged = append(c.flagged, n)
		}
	}
	return c
}

// Node returns the node of a resource that the configuration declares, or nil.
func (c *Config) Node(b engineio.Block) *graph.Node { return c.Graph.Lookup(string(b)) }

// Declaration returns the block of a resource and its module, or nils.
func (c *Config) Declaration(b engineio.Block) (*config.Block, *config.Scope) {
	n := c.Node(b)
	if n == nil {
		return nil, nil
	}
	d := c.Tree.Decl(n)
	return d.Block, d.Scope
}

// Flag returns where a resource sets create_before_destroy, or nil if it does not.
func (c *Config) Flag(b engineio.Block) *graph.Range {
	block, scope := c.Declaration(b)
	if block == nil {
		return nil
	}
	arg := block.Lifecycle("create_before_destroy")
	if arg == nil {
		return nil
	}
	if v := scope.Value(arg.Expr); !v.RawEquals(cty.True) && !v.RawEquals(cty.StringVal("true")) {
		return nil
	}
	return new(config.Place(arg.SrcRange))
}

// FlaggedBy returns the resources whose create_before_destroy holds for b: b itself, first, if it
// sets the flag, and each that reaches b, since a dependency inherits it.
func (c *Config) FlaggedBy(b engineio.Block) []engineio.Block {
	var sources []engineio.Block
	for _, n := range c.flagged {
		if source := engineio.Block(n.Address); source == b {
			sources = slices.Insert(sources, 0, b)
		} else if c.Reaches(source, b) {
			sources = append(sources, source)
		}
	}
	return sources
}

// Reaches reports whether the configuration makes one resource wait for another, at any distance.
func (c *Config) Reaches(from, to engineio.Block) bool {
	_, found := slices.BinarySearch(c.dependencies(from), to)
	return found
}

// dependencies returns the resources that b reaches, in order: what an apply would store for it.
func (c *Config) dependencies(b engineio.Block) []engineio.Block {
	n := c.Node(b)
	if n == nil {
		return nil
	}
	return c.reaches[n.ID()]()
}

func resourcesFrom(n *graph.Node, usable func(*graph.Edge) bool) []engineio.Block {
	var blocks []engineio.Block
	for reached := range knot.Reach([]*graph.Node{n}, usable) {
		if reached != n && (reached.Kind == graph.Resource || reached.Kind == graph.Data) {
			blocks = append(blocks, engineio.Block(reached.Address))
		}
	}
	slices.Sort(blocks)
	return blocks
}

// Unread returns the path of the unread module that m is or lies in, or nothing.
func (c *Config) Unread(m engineio.Module) string {
	if s, _ := address.Scope(c.Tree, m); s.Module == nil {
		return s.Path
	}
	return ""
}

func (c *Config) hasConditions(b engineio.Block) bool {
	block, _ := c.Declaration(b)
	return block != nil && len(syntax.InLifecycle(block, "precondition", "postcondition")) > 0
}
