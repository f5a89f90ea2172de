package check

import (
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/internal/result"
)

// occurrence is one root's copy of a cycle or finding.
type occurrence struct {
	dir     string
	status  result.Status
	sharing *result.Sharing
}

// share marks the cycles and findings that come from the same lines, so that reports tell each once.
// Addresses cannot show that, since each root has its own name for a module.
func share(roots []*root) {
	if len(roots) < 2 {
		return
	}
	groups := map[string][]occurrence{}
	for _, r := range roots {
		root := r.result
		for _, c := range root.Cycles {
			// A cycle that needs a state is its root's own.
			if key := linesOf(c.Set); key != "" && c.Stage == result.Config {
				groups[key] = append(groups[key], occurrence{root.Dir, c.Status, &c.Sharing})
			}
		}
		for _, f := range root.Findings {
			if key := findingLines(f); key != "" {
				groups[key] = append(groups[key], occurrence{root.Dir, f.Status, &f.Sharing})
			}
		}
	}
	for _, group := range groups {
		// A root that has just begun to call a broken module must not be hidden behind one that always did.
		told := group[max(slices.IndexFunc(group, func(o occurrence) bool { return o.status == result.New }), 0)]
		dirs := make([]string, len(group))
		for i, o := range group {
			dirs[i] = o.dir
		}
		dirs = slices.Compact(dirs)
		if len(dirs) == 1 {
			continue
		}
		for _, o := range group {
			o.sharing.AlsoIn = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return dir == o.dir })
			if o != told {
				o.sharing.ToldIn = told.dir
			}
		}
	}
}

func findingLines(f *result.Finding) string {
	if f.Range == nil || f.Range.Place == nil {
		return ""
	}
	return fmt.Sprintln(f.Rule, f.Severity, f.Range.Place.File, f.Range.Place.Byte)
}
