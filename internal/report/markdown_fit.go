package report

import (
	"fmt"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// depth is how much of an entry is told. Text is never cut: an entry that does not fit is told less deeply.
type depth int

const (
	omitted depth = iota
	oneLine
	// linked adds the link to that line, which can be as long as the words.
	linked
	// told has the explanation, the loop and the best fix.
	told
	// whole adds the other loops and fixes.
	whole
)

// entry is one thing that a Markdown report tells.
type entry struct {
	// render returns nothing for a depth that adds nothing to the one before.
	render func(depth) string
	depth  depth
	text   string
	// shortened is true if a deeper form did not fit.
	shortened bool
}

func fixedEntry(line string) *entry {
	return &entry{render: func(d depth) string {
		if d == oneLine {
			return line
		}
		return ""
	}}
}

// openAsides is the most entries that an aside shows unfolded.
const openAsides = 3

// section is entries under a heading, which is left out with the last of them.
type section struct {
	heading string
	entries []*entry
	// aside marks a section that is folded once it has more than a few entries.
	aside bool
}

// overhead bounds what a section takes besides its entries.
func (s section) overhead() int {
	return len(s.heading) + len("\n\n\n\n") + len(folded("Show all 1000000", " "))
}

func (s section) String() string {
	var text strings.Builder
	inList, shown := false, 0
	for _, e := range s.entries {
		if e.depth == omitted {
			continue
		}
		if text.Len() > 0 {
			text.WriteString("\n")
			if !inList || e.depth >= told {
				text.WriteString("\n")
			}
		}
		text.WriteString(e.text)
		inList, shown = e.depth < told, shown+1
	}
	switch {
	case shown == 0:
		return ""
	case s.aside && shown > openAsides:
		return blocks(s.heading, folded(fmt.Sprintf("Show all %d", shown), text.String()))
	default:
		return blocks(s.heading, text.String())
	}
}

// budget hands out the bytes of a report, first come first served.
type budget struct{ left int }

// deepen tells each entry at depth d where that fits, and keeps a reserve of bytes for later calls.
func (b *budget) deepen(entries []*entry, d depth, reserve int) {
	const separator = len("\n\n")
	for _, e := range entries {
		if e.depth >= d || (d > oneLine && e.depth == omitted) {
			continue
		}
		text := e.render(d)
		if text == "" {
			continue
		}
		cost := len(text) - len(e.text)
		if e.depth == omitted {
			cost += separator
		}
		if e.shortened = cost > b.left-reserve; !e.shortened {
			b.left, e.depth, e.text = b.left-cost, d, text
		}
	}
}

// maxApology bounds what apology returns.
const maxApology = 250

// apology says what did not fit, if anything.
func apology(entries []*entry) string {
	shortened, dropped := 0, 0
	for _, e := range entries {
		if e.depth == omitted {
			dropped++
		} else if e.shortened {
			shortened++
		}
	}
	var losses []string
	if shortened > 0 {
		losses = append(losses, result.Plural(shortened, "entry is", "entries are")+" shortened")
	}
	if dropped > 0 {
		losses = append(losses, result.Plural(dropped, "entry is", "entries are")+" left out")
	}
	if len(losses) == 0 {
		return ""
	}
	return fmt.Sprintf("> **To fit the size limit of a comment, %s.** The command below shows everything.", strings.Join(losses, " and "))
}
