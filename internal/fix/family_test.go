package fix

import (
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/pattern"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/verify"
)

func TestTheBlamedStepIsTheOneThatTheFirstFixChanges(t *testing.T) {
	for _, c := range testkit.Cases(t, "cases/field", "variants") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			opts := config.Options{Engine: config.Engine(c.CyclicIn(t)), Cache: config.NewCache(nil)}
			tree, err := config.Load(testkit.Copy(t, c.Dir), opts)
			testkit.Must(t, err)
			root := &Root{Baseline: verify.Link(tree), Sources: result.SourcesOf(tree), Judge: &Judge{Top: tree.Dir}}
			root.Repository = &verify.Repository{
				Reader: (*units.Reader)(nil).For(opts), Top: tree.Dir, Name: root.Sources.Relative,
				IsSparse: func() bool { return false }, OtherEngine: func() *config.Tree { return nil },
			}
			for _, set := range root.Baseline.Graph.Cycles() {
				set = root.Baseline.CycleOf(set.Members[0].Address)
				account := pattern.Explain(loop.Config{Tree: tree, Sources: root.Sources}, set)
				cycle := &result.Cycle{Set: set, Certain: set.Certain, Knot: account.Knots[0]}
				family := &Family{Cycles: []*result.Cycle{cycle}, Accounts: []pattern.Account{account}}
				blamed := root.Solve(t.Context(), family, cycle).Blamed()
				if first := root.familyOffers(t.Context(), family)[0][0]; blamed.Edge != account.Loops[0].At(first.Step).Edge {
					t.Errorf("%s is blamed, but the first fix is %q", blamed.From, first.Title.Plain())
				}
			}
		})
	}
}
