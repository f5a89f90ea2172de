package engineio

import (
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
)

// plainSpaces undoes what browsers, chat and word processors do to the spaces of a pasted error.
var plainSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2007", " ", "&nbsp;", " ", "\u200b", "")

var (
	// workflowEscapes are those of a GitHub workflow command, in which the engines' setup actions print all that the engine wrote.
	workflowEscapes = strings.NewReplacer("%0A", "\n", "%0D", "", "%25", "%")
	keyRE           = lazy.Regexp(`\["(?:\\.|[^"\\])*"\]`)
)

// unfold returns the lines of an error that was put on one line, each shorter than it, or nil if this is no such line.
func unfold(line string) []string {
	if !strings.Contains(line, "ycle") && !strings.Contains(line, "Self reference") && !strings.Contains(line, "%0A") {
		return nil
	}
	// An instance key may hold anything.
	blanked := keyRE().ReplaceAllStringFunc(line, func(key string) string { return strings.Repeat("k", len(key)) })
	if strings.Contains(blanked, "%0A") {
		return strings.Split(workflowEscapes.Replace(line), "\n")
	}
	heading := headerRE().FindStringSubmatchIndex(blanked)
	if heading == nil {
		return nil
	}
	// Each border after the heading starts a line.
	_, border := cutBorder(blanked[:heading[3]])
	var lines []string
	start := 0
	for at := heading[5]; at < len(line); at++ {
		if border != "" && strings.HasPrefix(blanked[at:], border) || strings.HasPrefix(blanked[at:], "╵") {
			lines, start = append(lines, line[start:at]), at
		}
	}
	if lines == nil {
		return nil
	}
	return append(lines, line[start:])
}
