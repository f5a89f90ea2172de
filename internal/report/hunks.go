package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// Hunk is one changed stretch of a file. Each of its Lines starts with +, - or a space.
type Hunk struct {
	File  string
	Start int
	Lines []string
}

// Hunks reads a fix's unified diff, and names its files from the root as the loop does.
func Hunks(root *result.Root, diff string) []Hunk {
	var all []Hunk
	var file string
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		switch line := lines[i]; {
		case startsFile(lines[i:]):
			i++
			file = diffFile(root, lines[i])
		case strings.HasPrefix(line, "@@"):
			h := Hunk{File: file}
			_, _ = fmt.Sscanf(line, "@@ -%d", &h.Start) // patch wrote the line
			all = append(all, h)
		case len(all) > 0 && line != "" && line[0] != '\\':
			all[len(all)-1].Lines = append(all[len(all)-1].Lines, line)
		}
	}
	return all
}

func startsFile(lines []string) bool {
	return len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") && strings.HasPrefix(lines[2], "@@")
}

// diffFile returns the file of a +++ line as the loop names it, which is from the root.
func diffFile(root *result.Root, header string) string {
	name, plain := strings.CutPrefix(strings.TrimSpace(header), "+++ b/")
	if !plain {
		return header[len("+++ "):]
	}
	return root.Sources.Relative(filepath.Join(root.BasePath, name))
}
