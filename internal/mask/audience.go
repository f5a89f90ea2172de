package mask

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
)

// Audience is who gets to read quoted source.
type Audience bool

// The audiences.
const (
	// Owner is the user at their own terminal, from whom only what looks like a secret is hidden.
	Owner Audience = false
	// Public is whoever reads a comment or a log, and sees literal text only where it is known to be harmless.
	Public Audience = true
)

// Ellipsis stands for text that the public does not see.
const Ellipsis = "…"

// File masks a configuration file, or some whole blocks of one. The text need not be valid.
func (a Audience) File(text []byte, isJSON bool) Masked {
	switch {
	case a == Owner:
		return Masked{text: Secrets(text, isJSON)}
	case isJSON:
		return surveyJSON(text).masked()
	default:
		return surveyNative(text).masked()
	}
}

// Expression masks an expression that stands by itself, as in a sentence.
func (a Audience) Expression(source string) string {
	const before, after = "x = (", "\n)\n"
	return a.File([]byte(before+source+after), false).Slice(len(before), len(before)+len(source))
}

var (
	quotedInMessage = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
	// grammar is what hcl quotes of its own.
	grammar = lazy.Regexp(`^"(?:[^\pL\pN]{0,3}|true|false|null|if|else|endif|for|endfor|in)"$`)
)

// Message masks the detail of an error. hcl quotes the tokens that it stumbles over, which may be a part of a secret.
func (a Audience) Message(detail string) string {
	return quotedInMessage().ReplaceAllStringFunc(detail, func(text string) string {
		if a == Owner || grammar().MatchString(text) {
			return text
		}
		return `"` + Ellipsis + `"`
	})
}

// mark is how one byte is shown.
type mark byte

const (
	visible mark = iota
	hidden
	// unparsed is hidden too. Where text does not parse, nothing tells a secret from a name.
	unparsed
)

// Masked is a text that is asked for by the offsets of the original, although what is hidden may take less room.
type Masked struct {
	text []byte
	// marks has one for each byte, or is nil if the text may be shown as it is.
	marks []mark
}

// String returns all that may be shown. It has the lines of the original.
func (m Masked) String() string { return m.Slice(0, len(m.text)) }

// Slice returns what may be shown of a stretch, with an ellipsis for each run of hidden text in a line.
func (m Masked) Slice(start, end int) string {
	if m.marks == nil {
		return string(m.text[start:end])
	}
	var out strings.Builder
	for i := start; i < end; i++ {
		if !m.hides(i) {
			out.WriteByte(m.text[i])
		} else if i == start || !m.hides(i-1) {
			out.WriteString(Ellipsis)
		}
	}
	return out.String()
}

func (m Masked) hides(i int) bool {
	return i >= 0 && i < len(m.marks) && m.marks[i] != visible && m.text[i] != '\n' && m.text[i] != '\r'
}

// Line returns the line that a stretch starts on, divided at the stretch's ends. A hidden run is never divided.
// It reports false for a line that must not be quoted.
func (m Masked) Line(start, end int) (before, within, after string, quotable bool) {
	first := bytes.LastIndexByte(m.text[:start], '\n') + 1
	rest, _, _ := bytes.Cut(m.text[start:], []byte("\n"))
	last := start + len(rest)
	// An empty last line is where a block that is left open gets blamed.
	if m.marks != nil && (first == len(m.text) || slices.Contains(m.marks[first:min(last+1, len(m.text))], unparsed)) {
		return "", "", "", false
	}
	end = min(max(end, start), last)
	for m.hides(start-1) && m.hides(start) {
		start--
	}
	for m.hides(end-1) && m.hides(end) {
		end++
	}
	return m.Slice(first, start), m.Slice(start, end), m.Slice(end, last), true
}
