package view_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/view"
)

func eachCase(t *testing.T, test func(*testing.T, *result.Root, *view.Atlas)) {
	dirs, _ := filepath.Glob("../../testdata/cases/[rf]*/*")
	if len(dirs) == 0 {
		t.Fatal("no cases")
	}
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			root := checktest.Open(dir, check.Options{}).Part.(*result.Root)
			t.Run(filepath.Base(dir), func(t *testing.T) { test(t, root, view.New(root)) })
		}
	}
}

func reaches(p view.Picture, from *view.Box, usable func(*view.Arrow) bool) map[*view.Box]bool {
	reached := map[*view.Box]bool{}
	for queue := []*view.Box{from}; len(queue) > 0; queue = queue[1:] {
		for _, a := range p.Arrows {
			if a.From == queue[0] && !reached[a.To] && usable(a) {
				reached[a.To], queue = true, append(queue, a.To)
			}
		}
	}
	return reached
}

// With values folded and arrows thinned, one block still leads to another exactly when it waits for it.
func TestFoldingAndThinningKeepWhatWaitsForWhat(t *testing.T) {
	eachCase(t, func(t *testing.T, _ *result.Root, atlas *view.Atlas) {
		shown := atlas.View(view.Options{Open: func(*view.Module) bool { return true }})
		p := shown.Picture(shown.Boxes, nil)
		p.Thin()
		for _, from := range p.Boxes {
			drawn, waits := reaches(p, from, func(*view.Arrow) bool { return true }), knot.Reach([]*graph.Node{from.Node}, nil)
			for _, to := range p.Boxes {
				if from != to && drawn[to] != waits[to.Node] {
					t.Errorf("%s to %s: drawn %v, waits %v", from.Address(), to.Address(), drawn[to], waits[to.Node])
				}
			}
		}
	})
}

// However modules are folded, each cycle has a box, and an arrow that is marked as a cycle's lies on a loop of them.
func TestCyclesSurviveFoldingAndNoOtherLoopIsMarked(t *testing.T) {
	eachCase(t, func(t *testing.T, root *result.Root, atlas *view.Atlas) {
		for _, open := range []bool{false, true} {
			shown := atlas.View(view.Options{Open: func(*view.Module) bool { return open }})
			p := shown.Picture(shown.Boxes, nil)
			p.Thin()
			for i := range root.Cycles {
				if !slices.ContainsFunc(p.Boxes, func(b *view.Box) bool { return slices.Contains(b.Cycles, i+1) }) {
					t.Errorf("cycle %d has no box", i+1)
				}
			}
			for _, a := range p.Arrows {
				if a.Cycle > 0 && !reaches(p, a.To, func(by *view.Arrow) bool { return by.Cycle == a.Cycle })[a.From] {
					t.Errorf("%s to %s is marked, but nothing leads back", a.From.Address(), a.To.Address())
				}
			}
		}
	})
}
