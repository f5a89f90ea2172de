package story

import (
	"testing"

	"github.com/tfknot/tfknot/internal/result"
)

func TestTheTableTellsAPossibleCycleFromACertainOneAndFromNone(t *testing.T) {
	rollout := &result.Rollout{Estate: &result.Estate{}}
	for _, dir := range []string{"certain", "possible", "free"} {
		root := &result.Root{Common: result.Common{Verdict: result.Acyclic}}
		rollout.Roots = append(rollout.Roots, result.Planned{Dir: dir, Root: root, Wiring: &result.Wiring{}})
	}
	rollout.Estate.Cycles = []*result.Cycle{
		{Certain: true, Members: []result.Member{{Address: "certain"}}}, {Members: []result.Member{{Address: "possible"}}},
	}
	table := TableOf(rollout)
	if got := table.Headline().Plain(); got != "3 roots, 1 cycle and 1 possible cycle." {
		t.Error(got)
	}
	for _, row := range table.Rows {
		if row.MayLoop != (row.Dir == "possible") || (row.Verdict == result.Cyclic) != (row.Dir == "certain") {
			t.Errorf("%+v", row)
		}
	}
}
