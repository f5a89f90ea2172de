package tui

import (
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/testkit/synth"
)

func TestADenseCycle(t *testing.T) {
	dir := t.TempDir()
	testkit.Must(t, synth.Dense(450, 0).Write(dir))
	root := checktest.Open(dir, check.Options{})

	t.Run("lists its references a part at a time", func(t *testing.T) {
		d := drive(root, 120, 100, Session{})
		before := len(d.lists[inStory].rows)
		d.keys("end").clickOn(t, "more references")
		if more := len(d.keys("enter").lists[inStory].rows) - before; more != stepsAtOnce {
			t.Errorf("%d more rows after one asking:\n%s", more, d.screen())
		}
	})
	t.Run("lists its members a part at a time", func(t *testing.T) {
		d := drive(root, 120, 100, Session{})
		d.unfolded["members "+root.Cycles[0].ID] = true
		before := len(d.keys("down").lists[inStory].rows)
		d.unfolded["from member "+root.Cycles[0].Members[membersAtOnce].Address] = true
		if more := len(d.keys("down").lists[inStory].rows) - before; more != len(root.Cycles[0].Members)-membersAtOnce-1 {
			t.Errorf("%d more rows after one asking", more)
		}
	})
	t.Run("is cut in the background", func(t *testing.T) {
		d := drive(root, 120, 100, Session{})
		_, cut := d.Update(keyMsg("x"))
		d.keys("x").shows(t, "Working out what would be left")
		d.finish(cut)
		d.shows(t, "Without that step, ")
	})
	t.Run("drops a cut of files that have changed", func(t *testing.T) {
		d := drive(root, 120, 100, Session{})
		_, cut := d.Update(keyMsg("x"))
		d.reload(root)
		if d.finish(cut); d.cuts.Cycle != nil || d.supposing {
			t.Errorf("the cut stays:\n%s", d.screen())
		}
	})
}
