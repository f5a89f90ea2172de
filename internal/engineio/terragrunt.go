package engineio

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
)

var (
	queueSigns = []string{"cycle detected during queue construction", "Cycle detected in dependency graph"}
	unitsRE    = lazy.Regexp(`^(.*?)(?:\* +)?Found a dependency cycle between (?:modules|units):(.*)$`)
)

// unitLine takes a line of Terragrunt's error about a chain of units, and reports whether it was one.
func (s *logScanner) unitLine(line string) bool {
	if strings.Contains(line, "Found a dependency cycle") {
		if m := unitsRE().FindStringSubmatch(line); m != nil {
			s.finish()
			s.finishUnits()
			s.units = newErrorText(m[1], m[2])
			return true
		}
	}
	if s.units != nil && len(s.units.lines) < maxWraps && !closes(s.units.paths()) && s.units.add(line) {
		return true
	}
	s.finishUnits()
	return false
}

func (s *logScanner) finishUnits() {
	if s.units == nil {
		return
	}
	paths := s.units.paths()
	s.units = nil
	if key := strings.Join(paths, "\n"); len(paths) > 1 && !s.seen[key] {
		s.seen[key], s.log.UnitLoops = true, append(s.log.UnitLoops, paths)
	}
}

// paths reads a chain. A line may have been wrapped anywhere, also inside a path.
func (e *errorText) paths() []string {
	var text strings.Builder
	for _, line := range e.lines {
		text.WriteString(strings.TrimSpace(line))
	}
	paths := strings.Split(text.String(), "->")
	for i, path := range paths {
		paths[i] = strings.TrimSpace(path)
	}
	return paths
}

// closes reports whether a chain has come back to one of its paths, which is where it ends.
func closes(paths []string) bool {
	last := len(paths) - 1
	return slices.Contains(paths[:last], paths[last])
}
