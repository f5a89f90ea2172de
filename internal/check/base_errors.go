package check

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// markDiagnostics marks those that the base had too. A root that has only such errors no longer fails the run, and is a gap.
func (s *snapshot) markDiagnostics(now, before *result.Common) {
	old := map[said]int{}
	for _, d := range before.Diagnostics {
		old[saidBy(d, before, s.then)]++
	}
	var broken []string
	for i, d := range now.Diagnostics {
		// An error about no file is about the command line, and stays one however often that was run.
		excusable := d.Severity != result.Error || (d.File != "" && len(now.Folders) > 0)
		key := saidBy(d, now, s.now)
		if old[key]--; old[key] < 0 || !excusable {
			continue
		}
		if now.Diagnostics[i].Status = result.Existing; d.Severity == result.Error {
			broken = append(broken, d.File)
		}
	}
	if !now.HasNewErrors() {
		now.AddGap(result.Gap{
			Reason: "errors that the base commit has too", Names: broken,
			Remedy: result.Say("They can hide a new problem. Fix them, or if this is not a real root, skip it with `--exclude`."),
		})
	}
}

// said is what stays the same of a diagnostic when lines move.
type said struct {
	severity      result.Severity
	file, summary string
	// line tells apart the errors that have one summary. It is the text of the line, or without one the detail.
	line string
}

func saidBy(d result.Diagnostic, root *result.Common, files *config.Cache) said {
	key := said{severity: d.Severity, file: d.File, summary: d.Summary}
	if d.Severity != result.Error {
		return key
	}
	if d.Range != nil {
		text, _ := files.Files().Read(filepath.Join(root.Path, d.File)) // fetched code has no such path
		if lines := strings.SplitN(string(text), "\n", d.Range.Line+1); len(lines) >= d.Range.Line {
			key.line = strings.Join(strings.Fields(lines[d.Range.Line-1]), " ")
		}
	}
	key.line = cmp.Or(key.line, d.Detail)
	return key
}
