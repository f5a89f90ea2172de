package tui

import (
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// The linksPane has two trees below the graph: all that the selection waits for, and all that waits for it.
type linksPane struct {
	*explorer
	source sourcePane
}

var (
	linkPanes  = [2]pane{inWaits, inNeeded}
	linkTitles = [2]string{"Waits for", "Needed by"}
)

func (l *linksPane) key(side int) impactKey { return impactKey{l.at.graph.selected, side == 0} }

// trees returns both sides. One that is not ready is nil.
func (l *linksPane) trees() (trees [2]*query.Tree) {
	for side := range trees {
		if l.at.graph.selected != "" {
			trees[side], _ = impactOf(l.desk, l.key(side))
		}
	}
	return trees
}

// counts sums the links up, for where there is no room for them.
func (l *linksPane) counts() canvas.Text {
	trees := l.trees()
	if slices.Contains(trees[:], nil) {
		return nil
	}
	return faint.Text(fmt.Sprintf("waits for %s%sneeded by %s", trees[0].Figure(), l.theme.dot, trees[1].Figure()))
}

// draw shows the source of a row too, where the window is wide.
func (l *linksPane) draw(a canvas.Area, shown func() *row) {
	var source canvas.Area
	if l.width >= wide && !l.zoomed {
		a, source = a.Sub(0, 0, a.W*2/3, a.H), a.Sub(a.W*2/3, 0, a.W-a.W*2/3, a.H)
	}
	trees, split := l.trees(), a.W/2
	for side, tree := range trees {
		// A side gives up all its room to one that is zoomed, and an empty one all but its title's.
		if l.zoomed && l.focused() == linkPanes[1-side] {
			split = side * a.W
		} else if !l.zoomed && tree != nil && tree.Empty() {
			split = min(max(side*a.W, emptyWidth), a.W-emptyWidth)
		}
	}
	for side, half := range []canvas.Area{a.Sub(0, 0, split, a.H), a.Sub(split, 0, a.W-split, a.H)} {
		s, title := l.sheet(textWidth(half.W)), plain.Text(linkTitles[side])
		if tree := trees[side]; tree != nil {
			impactRows{s, tree, l.key(side), tree.Fold(half.H - 2), "go there", l.follow}.add(tree.Branch, 0)
			title = title.Add(faint, " "+tree.Amount())
		}
		l.list(linkPanes[side], s.rows, nil).shy = true
		l.drawList(linkPanes[side], half, title)
	}
	l.source.draw(l.desk, source, shown())
}

const emptyWidth = 26

// follow selects something, where it is drawn if it is.
func (l *linksPane) follow(name string) {
	if l.leave(); l.scene != nil && l.scene.shows(name) {
		l.choose(name)
	} else {
		l.goTo(name)
	}
}

func (l *linksPane) actions() []action {
	return slices.Concat(l.lists[l.focused()].actions("move"), l.current().actions(), []action{
		bind("←→", "", "go to the other list", do(func() { l.focusOn(inWaits + inNeeded - l.focused()) }), "left", "right", "h", "l"),
		bind("esc", "", "go to the graph", do(func() { l.focusOn(inFigure) })),
	})
}
