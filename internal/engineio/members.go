package engineio

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/tfknot/tfknot/internal/lazy"
)

const (
	// maxPrefix bounds, in bytes, what can be a log's prefix rather than prose before the error.
	maxPrefix = 500
	// maxWraps is how many lines one name can be wrapped over.
	maxWraps = 40
	// maxName bounds a name in bytes, so that junk is not parsed over and over.
	maxName = 4096
)

// errorText gathers the lines of one error, without what a log put before each.
type errorText struct {
	// self is true for "Self reference", and pair for an action's error, which names two members with "and" between.
	self, pair bool
	// prefix matches what stands before the error's first line, with any time.
	// stamp matches only its first word, which lines of other origins share. Both may be nil.
	prefix, stamp *regexp.Regexp
	// box is the engine's left border, in whatever code page it was mangled to.
	box   string
	lines []string
}

var (
	digitsRE = lazy.Regexp(`\d+`)
	cornerRE = lazy.Regexp(`^.*╷`)
	andRE    = lazy.Regexp(`\s+and\s+`)
	spacesRE = lazy.Regexp(`\s+`)
)

func newErrorText(before, rest string) *errorText {
	e := &errorText{lines: []string{rest}}
	var outer string
	outer, e.box = cutBorder(before)
	if words := strings.Fields(outer); len(words) > 0 && len(outer) <= maxPrefix {
		e.prefix = sameShape(strings.Join(words, " "))
		if len(words) > 1 && digitsRE().MatchString(words[0]) {
			e.stamp = sameShape(words[0])
		}
	}
	return e
}

// cutBorder splits what stands before an error's heading into a log's prefix and the engine's border.
func cutBorder(before string) (outer, border string) {
	before = strings.TrimRightFunc(strings.ToValidUTF8(before, "\uFFFD"), unicode.IsSpace)
	outer = strings.TrimRightFunc(before, func(r rune) bool { return r > unicode.MaxASCII || r == '|' || r == '?' })
	// On one line, the box's corner can stand right before the border.
	return outer, strings.TrimSpace(cornerRE().ReplaceAllString(before[len(outer):], ""))
}

// sameShape matches text at the start of a line, with any numbers and spacing.
func sameShape(text string) *regexp.Regexp {
	pattern := digitsRE().ReplaceAllLiteralString(regexp.QuoteMeta(text), `\d+`)
	return regexp.MustCompile(`^\s*` + spacesRE().ReplaceAllLiteralString(pattern, `\s+`) + ` ?`)
}

// add takes the next line, and reports whether the error may go on after it.
func (e *errorText) add(line string) bool {
	line = strings.ToValidUTF8(line, "\uFFFD")
	if e.prefix != nil {
		if found := e.prefix.FindString(line); found != "" {
			line = line[len(found):]
		} else if e.stamp != nil && e.stamp.MatchString(line) {
			return true // another unit's line, among this one's
		}
	}
	if rest, boxed := strings.CutPrefix(strings.TrimSpace(line), e.box); boxed && e.box != "" {
		line = strings.TrimPrefix(rest, " ")
	}
	if strings.Trim(line, " \t╵") == "" {
		// Someone who lays the members out by hand may leave a gap under the heading.
		return len(e.lines) == 1 && strings.TrimSpace(e.lines[0]) == ""
	}
	e.lines = append(e.lines, line)
	return true
}

// members reads the names. A line break may separate two of them, fall inside
// one, or end the list, and only trying to parse both ways can tell which.
func (e *errorText) members() []Node {
	text := strings.Join(e.lines, "\n")
	if strings.Contains(text, `[\"`) && !strings.Contains(text, `["`) {
		text = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(text)
	}
	if e.pair {
		text = andRE().ReplaceAllString(text, ", ")
	}
	var members []Node
	for _, fragments := range split(text) {
		for first := true; len(fragments) > 0; first = false {
			node, used := longestName(fragments)
			if node.Kind == KindUnknown && !first && !elided(node.Text) {
				return members // other output follows the error with no gap
			}
			members = append(members, node)
			fragments = fragments[used:]
		}
	}
	return members
}

// elided reports whether a reporter wrote text in the place of names.
func elided(text string) bool {
	return hiddenRE().MatchString(text) || strings.Trim(text, ".…[]() ") == ""
}

// split cuts text at the commas outside quotes and brackets, and each piece at its line breaks.
func split(text string) [][]string {
	var (
		pieces          [][]string
		fragments       []string
		current         strings.Builder
		depth           int
		quoted, escaped bool
	)
	endFragment := func() {
		if fragment := strings.TrimSpace(current.String()); fragment != "" {
			fragments = append(fragments, fragment)
		}
		current.Reset()
	}
	for _, r := range text {
		switch {
		case r == '\n' && (quoted || depth > 0):
			continue
		case escaped:
			escaped = false
		case quoted:
			escaped, quoted = r == '\\', r != '"'
		case r == '"':
			quoted = true
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth = max(0, depth-1)
		case r == '\n':
			endFragment()
			continue
		case r == ',' && depth == 0:
			endFragment()
			pieces, fragments = append(pieces, fragments), nil
			continue
		}
		current.WriteRune(r)
	}
	endFragment()
	return append(pieces, fragments)
}

// longestName joins as many fragments as make one name, and says how many it used.
func longestName(fragments []string) (Node, int) {
	node, used := Node{Text: fragments[0]}, 1
	joined := ""
	for i, fragment := range fragments[:min(len(fragments), maxWraps)] {
		if len(joined)+len(fragment) > maxName {
			break
		}
		if i > 0 && i == used {
			// Two whole names, or a name and a gap, on consecutive lines are a list.
			_, next := ParseNode(fragment)
			if whole := node.Kind != KindUnknown; whole && (next || elided(fragment)) || !whole && elided(node.Text) {
				break
			}
		}
		joined += fragment
		if n, ok := ParseNode(joined); ok {
			node, used = n, i+1
		}
	}
	return node, used
}
