package tui

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

const helpTitle = "Keys"

// helpPage lists the keys of the place that it was opened from.
func helpPage(here, everywhere []action, legend bool) *page {
	return &page{title: helpTitle, tell: func(s *sheet) {
		for i, actions := range [][]action{here, everywhere} {
			s.heading(bold.Text([]string{"Here", "Everywhere"}[i]))
			for _, a := range actions {
				if name := s.theme.keyName(a.Help().Key); a.Help().Desc != "" {
					s.explain(accent, name, s.theme.keyName(a.Help().Desc))
				}
			}
		}
		s.heading(bold.Text("Mouse"))
		s.text(2, plain.Text("Click to select, and again to open. The wheel scrolls, and dragging pans the graph. Hold shift to select text."))
		if legend {
			s.legend()
		}
	}}
}

// explain adds a key or a sign, with its meaning beside it.
func (s *sheet) explain(style canvas.Style, sample, meaning string) {
	s.add(row{lines: s.hang(style.Text("  "+sample+spaces(11-canvas.Width(sample))), plain.Text(meaning))})
}

// legend explains the graph, for the help.
func (s *sheet) legend() {
	t := s.theme
	line := func(pen *canvas.Pen, style canvas.Style, box bool, meaning string) {
		dash := pen[canvas.Left|canvas.Right]
		sample := dash + dash + dash + t.right
		if box {
			sample = pen[canvas.Down|canvas.Right] + dash + dash + pen[canvas.Down|canvas.Left]
		}
		s.explain(style, sample, meaning)
	}
	s.heading(bold.Text("The outline"))
	s.text(2, plain.Text("Above the selection is what it waits for, and below it what needs it. What is indented lies a step further."))
	s.heading(bold.Text("The matrix"))
	s.text(2, plain.Text("Rows come in an order in which they can be built. A row waits for the columns that it has a mark in."))
	s.explain(plain, "3", "the number of references; ++ is more than there is room for")
	s.explain(faint, t.implied, "an implicit dependency, on a provider's settings or a module's call")
	s.explain(cycleStyle(1), t.heavy[canvas.Up|canvas.Down]+"  "+t.heavy[canvas.Up|canvas.Down], "the rows and columns of a cycle")
	s.explain(cycleStyle(1), t.scissors, "the suggested cut; on the diagonal, it is inside that module")
	s.explain(plain, "(3)", "a wait for a later row that is not a cycle by itself, as between modules that feed each other")
	s.explain(faint, t.left+" "+t.right, "more marks that way")
	s.heading(bold.Text("The boxes"))
	line(t.square, plain, true, "a resource")
	line(t.dashed, kindStyle(graph.Data), true, "a data source, variable, local or output")
	line(t.round, kindStyle(graph.Provider), true, "a provider configuration")
	line(t.double, kindStyle(graph.ModuleStart), true, "a module, with the number of resources in it")
	s.explain(plain, "[] () <>", "where room is short: a resource or module, a data source or value, a provider")
	s.explain(faint, t.outside, "outside this module")
	line(t.heavy, cycleStyle(1), true, "in the cycle with that number")
	line(t.heavyDashed, cycleStyle(1), true, "the destroying of an object, in a cycle")
	line(t.round, faint, false, "waits for, directly or through values")
	line(t.dashed, faint, false, "waits for its provider or its module's call; drawn only if no other path leads there")
	line(t.heavy, cycleStyle(1), false, "part of a cycle; a loop of thin lines between modules is not one")
	line(t.dashed, cycleStyle(1), false, "part of a cycle, but not proven")
	line(t.heavyDashed, cycleStyle(1), false, "the suggested cut")
	s.text(2, faint.Text("An arrow is redundant if a longer path leads to the same box. The matrix has them all."))
}
