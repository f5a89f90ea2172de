package mask

import (
	"bytes"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/modules"
)

// piece is a number, or the literal text that a string or comment has in one line, without the space around it.
type piece struct {
	span
	sense catalog.Sense
}

// census is all the literal text of a file. Whatever has no known sense is hidden from the public.
type census struct {
	text   []byte
	pieces []piece
	// unparsed are the stretches that could not be read, and secrets what is hidden whatever its sense.
	unparsed, secrets []span
}

// add records literal text, line by line.
func (c *census) add(at span, sense catalog.Sense) {
	const space = " \t\r\n"
	start := at.start
	for line := range bytes.Lines(c.text[at.start:at.end]) {
		if length := len(bytes.Trim(line, space)); length > 0 {
			from := start + len(line) - len(bytes.TrimLeft(line, space))
			c.pieces = append(c.pieces, piece{span{from, from + length}, sense})
		}
		start += len(line)
	}
}

// hideCredentials hides the user and the query of a string that may be a source.
func (c *census) hideCredentials(at span) {
	text := c.text[at.start:at.end]
	if cleared := []byte(modules.Mask(string(text))); !bytes.Equal(text, cleared) {
		c.secrets = append(c.secrets, differing(text, cleared).shifted(at.start))
	}
}

// hideMasked hides what another copy of the text has masked, so that the public never sees more than the owner.
func (c *census) hideMasked(masked []byte) {
	for _, p := range c.pieces {
		if text, other := c.text[p.start:p.end], masked[p.start:p.end]; !bytes.Equal(text, other) {
			c.secrets = append(c.secrets, differing(text, other).shifted(p.start))
		}
	}
}

// differing returns the stretch of a text from its first difference with another to its last.
func differing(text, other []byte) span {
	start, end := 0, len(text)
	for start < min(len(text), len(other)) && text[start] == other[start] {
		start++
	}
	for rest := len(other); end > start && rest > start && text[end-1] == other[rest-1]; rest-- {
		end--
	}
	return span{start, end}
}

func (s span) shifted(by int) span { return span{s.start + by, s.end + by} }

func (c *census) masked() Masked {
	m := Masked{text: c.text, marks: make([]mark, len(c.text))}
	set := func(at span, to mark) {
		for i := at.start; i < at.end; i++ {
			m.marks[i] = to
		}
	}
	for _, p := range c.pieces {
		if p.sense == catalog.Opaque {
			set(p.span, hidden)
		}
	}
	for _, at := range c.secrets {
		set(at, hidden)
	}
	for _, at := range c.unparsed {
		set(at, unparsed)
	}
	return m
}
