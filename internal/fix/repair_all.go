package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/workspace"
)

// RepairAll is Repair for some roots and the graph between them. Roots share modules, so each sees the edits
// of those before it. A chosen cycle is mended in every root that has it.
func RepairAll(ctx context.Context, roots []Problems, between Problems, choice Choice) (*result.Repair, error) {
	all, top := &result.Repair{Part: between.Part}, between.Part.Shared().BasePath
	var cyclic []Problems
	for _, root := range roots {
		all.Inside = append(all.Inside, root.Part.(*result.Root))
		if shared := root.Part.Shared(); shared.Verdict != result.Failed && len(shared.Cycles) > 0 {
			cyclic, top = append(cyclic, root), workspace.Common(top, shared.BasePath)
		}
	}
	parts := append(slices.Clip(cyclic), between)
	if err := choice.fits(parts...); err != nil {
		return nil, err
	}
	for i, part := range parts {
		if i < len(cyclic) && len(all.Changes) > 0 { // no edit of code changes what Terragrunt's files say
			part.Draft = part.Draft.then(all.Changes)
		}
		r := &repairing{Problems: part, choice: choice, repair: all}
		if slices.ContainsFunc(part.Part.Shared().Cycles, choice.Selects) {
			if err := r.mendCycles(ctx); err != nil {
				return nil, err
			}
		}
		r.countLeft()
	}
	all.Diff = edit.Diff(all.Changes, top)
	return all, ctx.Err()
}

// fits returns an error unless the choice is about all cycles, or about one, whichever parts have it.
func (c Choice) fits(parts ...Problems) error {
	if !c.explicit() {
		return nil
	}

	var lines, chosen []string
	for _, part := range parts {
		for _, cycle := range part.Part.Shared().Cycles {
			if line := cycle.ID + "  " + cycle.Title.Plain(); !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
			if c.Selects(cycle) && (c.Cycle != "" || cycle.TwinOf == nil) {
				chosen = append(chosen, cycle.ID)
			}
		}
	}
	slices.Sort(chosen)
	switch count := len(slices.Compact(chosen)); {
	case c.Cycle != "" && len(lines) == 0:
		return fmt.Errorf("there is no cycle %s: no cycles were found", c.Cycle)
	case c.Cycle != "" && count != 1:
		return listing(fmt.Sprintf("--cycle %s does not name one cycle", c.Cycle), lines, strings.Clone)
	case c.Option > 0 && count > 1:
		return listing("--option needs --cycle when there are several cycles", lines, strings.Clone)
	}
	return nil
}
