package knot

import "slices"

// Components finds the strongly connected sets of a graph whose vertices are numbered from 0, by Tarjan's algorithm.
// It is for graphs that are searched many times over, where the maps in gonum's version cost too much.
type Components[E any] struct {
	// Out lists the edges that leave each vertex. Far gives the vertex that one leads to, or -1 to leave the edge out.
	Out [][]E
	Far func(E) int

	// low is, for a vertex on the stack, the lowest position there that it leads to, counted from 1.
	// It is -1 for a vertex that has yet to be visited, and 0 for one that is done or was not asked for.
	low []int
}

// All returns every set, each after those that it leads to.
func (c *Components[E]) All() [][]int {
	vertices := make([]int, len(c.Out))
	for v := range vertices {
		vertices[v] = v
	}
	return c.Among(vertices)
}

// Among is All for the part of the graph that some vertices make. Its cost depends on that part alone.
func (c *Components[E]) Among(vertices []int) [][]int {
	if c.low == nil {
		c.low = make([]int, len(c.Out))
	}
	low := c.low
	for _, v := range vertices {
		low[v] = -1
	}
	sets, done := make([][]int, 0, len(vertices)), make([]int, 0, len(vertices))
	var stack []int
	var visit func(v int)
	visit = func(v int) {
		stack = append(stack, v)
		position := len(stack)
		low[v] = position
		for _, edge := range c.Out[v] {
			next := c.Far(edge)
			if next >= 0 && low[next] < 0 {
				visit(next)
			}
			if next >= 0 && low[next] > 0 {
				low[v] = min(low[v], low[next])
			}
		}
		if first := len(done); low[v] == position {
			for _, member := range slices.Backward(stack[position-1:]) {
				low[member], done = 0, append(done, member)
			}
			sets, stack = append(sets, done[first:]), stack[:position-1]
		}
	}
	for _, v := range vertices {
		if low[v] < 0 {
			visit(v)
		}
	}
	return sets
}
