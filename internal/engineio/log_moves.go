package engineio

import (
	"bytes"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/lazy"
)

// MoveCycle is the blocks in one "Cyclic dependency in move statements".
type MoveCycle []PrintedMove

// PrintedMove is a moved block as that error lists it.
type PrintedMove struct {
	// Line is such as main.tf:10. From is a whole address, with [*] for all instances.
	Line, From string
}

// HasStart reports whether one of the blocks starts at an address, however a log has escaped its keys.
func (c MoveCycle) HasStart(address string) bool {
	address = strings.ReplaceAll(address, `\`, "")
	return slices.ContainsFunc(c, func(m PrintedMove) bool { return m.From == address })
}

const (
	movesHeading = "Cyclic dependency in move statements"
	movesEnding  = "A chain of move"
)

var printedMoveRE = lazy.Regexp(`- ((?:[^\s:]|:\S| [^\s-])+?:\d+),\d+:[\s│]+((?:[\w.-]|[^\x00-\x7F\s]|\[(?:\*|\d+|\\*".*?")\])+)`)

// moveCycles reads those errors, each once. They list their blocks in the detail, which nothing else in a log is read for.
func moveCycles(data []byte) (cycles []MoveCycle) {
	if !bytes.Contains(data, []byte(movesHeading)) {
		return nil
	}
	text := colourRE().ReplaceAllString(ansi.Strip(plainSpaces.Replace(string(data))), "")
	for _, detail := range strings.Split(text, movesHeading)[1:] {
		detail, _, _ = strings.Cut(detail, movesEnding)
		var cycle MoveCycle
		for _, m := range printedMoveRE().FindAllStringSubmatch(detail, -1) {
			cycle = append(cycle, PrintedMove{Line: m[1], From: strings.ReplaceAll(m[2], `\`, "")})
		}
		if len(cycle) > 0 && !slices.ContainsFunc(cycles, func(known MoveCycle) bool { return slices.Equal(known, cycle) }) {
			cycles = append(cycles, cycle)
		}
	}
	return cycles
}
