package result

import (
	"fmt"
	"strings"
	"unicode"
)

// Prose is text for people in which names from the configuration are marked, so that each format can show them
// as code and keep them inert. It holds no control characters but those marks and line breaks. Make it with Say.
type Prose string

// codeMark starts and ends a name.
const codeMark = "\x1f"

// Say formats a sentence. What stands between backticks in the format is marked as code.
// Arguments are cleaned and cannot add marks, unless they are Prose themselves.
func Say(format string, args ...any) Prose {
	cleaned := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case Prose, int:
			cleaned[i] = arg
		default:
			cleaned[i] = Clean(fmt.Sprint(arg))
		}
	}
	return Prose(fmt.Sprintf(strings.ReplaceAll(format, "`", codeMark), cleaned...))
}

// Sentences joins sentences with spaces, leaving out empty ones.
func Sentences(sentences ...Prose) Prose {
	var joined Prose
	for _, sentence := range sentences {
		if joined != "" && sentence != "" {
			joined += " "
		}
		joined += sentence
	}
	return joined
}

// Names lists names as code: "a", "a and b", or with more than most of them "a, b and 3 more".
func Names(names []string, most int) Prose {
	var list Prose
	for i, name := range names {
		switch {
		case i == 0:
		case i == len(names)-1:
			list += " and "
		case i == most:
			return list + Say(" and %d more", len(names)-most)
		default:
			list += ", "
		}
		list += Say("`%s`", name)
	}
	return list
}

// Plural returns a count with its noun: "1 cycle", "2 cycles".
func Plural(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}

// Count is Plural for a noun that takes an s.
func Count(count int, noun string) string { return Plural(count, noun, noun+"s") }

// Span is a stretch of prose that is all code or all words.
type Span struct {
	Text string
	Code bool
}

// Spans splits p into words and code.
func (p Prose) Spans() []Span {
	var spans []Span
	for i, text := range strings.Split(string(p), codeMark) {
		if text != "" {
			spans = append(spans, Span{Text: text, Code: i%2 == 1})
		}
	}
	return spans
}

// Plain returns p without its marks.
func (p Prose) Plain() string { return strings.ReplaceAll(string(p), codeMark, "") }

// Clean makes one line of a user's text safe to display. Tabs become spaces. Control characters, invalid bytes,
// and marks that reorder text become the replacement character.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\t", "  "))
}

// CleanLines is Clean for text of several lines. It drops carriage returns at their ends, and byte order marks.
func CleanLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\ufeff", ""), "\n")
	for i, line := range lines {
		lines[i] = Clean(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}
