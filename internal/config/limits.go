package config

import (
	"bytes"
	"fmt"
	"regexp"
)

// Limits on what is read. hcl overflows its stack past recovery on deep expressions, and takes quadratic time
// on long templates, so they are enforced before it sees a file. A file's size is limited because hcl needs up to
// 90 times a block's size in memory, stray characters because each becomes a token and an error, and nodes because
// thirty modules that each call the next twice make a billion. docs/limits.md lists them all.
const (
	maxNesting   = 1_000
	maxPrefixes  = 10_000  // unary, ?, splat and %{ tokens in one argument
	maxOperators = 200_000 // all other operators, and attribute and index steps, in one argument
	maxPieces    = 20_000  // in one template
	maxStrays    = 1_000   // characters that have no meaning outside a string, in one file
	maxNodes     = 500_000
)

// excess is a limit that some text is past, and the byte at which it got there.
type excess struct {
	limit string
	at    int
}

// region is what the scanner is inside of: a bracket's opening character, or one of these.
type region byte

const (
	inQuotes   region = '"'
	inHeredoc  region = '<'
	inTemplate region = 't' // the whole text is a template, as a JSON string is
)

type frame struct {
	region region
	marker []byte // of a heredoc
	pieces int
}

// scanner follows HCL's strings, comments and brackets just far enough to measure them. It is many times
// faster than hcl's lexer, and allocates next to nothing.
type scanner struct {
	src   []byte
	at    int
	stack []frame
	// argument is the depth at which the current argument began, or -1 between arguments.
	argument            int
	prefixes, operators int
	strays              int
	noCommentEnd        bool
	// ends are the offsets just past each line on which a top-level block closes.
	ends   Outline
	closed bool
	// oneBlock stops the scan at the first of them.
	oneBlock bool
}

// measure returns the first limit that HCL text is past, or nil. Any frames are those that the text starts in.
func measure(src []byte, start ...frame) *excess {
	s := scanner{src: src, stack: start, argument: len(start) - 1}
	return s.scan()
}

func (s *scanner) scan() *excess {
	for ; s.at < len(s.src); s.at++ {
		top := len(s.stack) - 1
		if top >= 0 && (s.stack[top].region == inQuotes || s.stack[top].region == inHeredoc || s.stack[top].region == inTemplate) {
			if s.text(&s.stack[top]) > maxPieces {
				return &excess{fmt.Sprintf("a template has more than %d lines and interpolations", maxPieces), s.at}
			}
		} else {
			s.code()
		}
		switch {
		case len(s.stack) > maxNesting:
			return tooDeep(s.at)
		case s.prefixes > maxPrefixes:
			return &excess{fmt.Sprintf("an argument has more than %d of the tokens !, -, ?, * and %%{", maxPrefixes), s.at}
		case s.operators > maxOperators:
			return &excess{fmt.Sprintf("an argument has more than %d operators", maxOperators), s.at}
		case s.strays > maxStrays:
			return &excess{fmt.Sprintf("more than %d characters are not HCL", maxStrays), s.at}
		case s.oneBlock && len(s.ends) > 0:
			return nil
		}
	}
	return nil
}

func tooDeep(at int) *excess {
	return &excess{fmt.Sprintf("brackets and quotes nest more than %d deep", maxNesting), at}
}

var heredocStart = regexp.MustCompile(`^<<-?([\pL\p{Nl}_][\pL\pN\pM\p{Pc}-]*)\r?\n`)

func (s *scanner) code() {
	switch c := s.src[s.at]; c {
	case '#':
		s.skipLine()
	case '/':
		s.slash()
	case '<':
		if match := heredocStart.FindSubmatch(s.src[s.at:]); match != nil {
			s.stack = append(s.stack, frame{region: inHeredoc, marker: match[1]})
			s.at += len(match[0]) - 2 // the line break is read next, so an empty heredoc ends
		} else {
			s.operators++
		}
	case '[':
		s.operators++
		fallthrough
	case '"', '(', '{':
		s.stack = append(s.stack, frame{region: region(c)})
	case ')':
		s.closeIf('(')
	case ']':
		s.closeIf('[')
	case '}':
		// Only braces end an interpolation, whatever else was left open in it.
		for open := true; open; {
			open = s.closeIf('(') || s.closeIf('[')
		}
		s.closed = s.closeIf('{')
	case '=':
		if s.argument < 0 {
			s.argument = len(s.stack)
		} else if s.ahead("==") {
			s.operators++
		}
	case '\n':
		if len(s.stack) <= s.argument && (len(s.stack) == 0 || s.stack[len(s.stack)-1].region == '{') {
			s.argument, s.prefixes, s.operators = -1, 0, 0
		}
		if s.closed && len(s.stack) == 0 {
			s.ends, s.closed = append(s.ends, s.at+1), false
		}
	case '-':
		if s.at > 0 && inName(s.src[s.at-1]) {
			s.operators++
		} else {
			s.prefixes++
		}
	case '!', '?', '*':
		s.prefixes++
	case '+', '%', '>', '&', '|', '.':
		s.operators++
	case '@', '`', '\'', ';', '^', '\\', '$', 0:
		s.strays++
	}
}

func inName(c byte) bool {
	return c == '_' || c >= 0x80 || (c >= '0' && c <= '9') || (c|0x20 >= 'a' && c|0x20 <= 'z')
}

func (s *scanner) slash() {
	switch {
	case s.ahead("//"):
		s.skipLine()
	case s.ahead("/*") && !s.noCommentEnd:
		length := bytes.Index(s.src[s.at+2:], []byte("*/"))
		if s.noCommentEnd = length < 0; !s.noCommentEnd {
			s.at += length + 3
		}
	default:
		s.operators++
	}
}

// text reads one character of a template, and returns how many pieces that template has so far.
func (s *scanner) text(f *frame) int {
	switch c := s.src[s.at]; {
	case c == '\\' && f.region == inQuotes:
		s.at++
	case c == '"' && f.region == inQuotes:
		s.closeIf(inQuotes)
	case c == '\n':
		if f.region == inHeredoc {
			if line, _, _ := bytes.Cut(s.src[s.at+1:], []byte("\n")); bytes.Equal(bytes.TrimSpace(line), f.marker) {
				s.closeIf(inHeredoc)
				s.at += len(line)
				break
			}
		}
		f.pieces++
	case c == '$' || c == '%':
		f.pieces++
		if s.ahead("$${") || s.ahead("%%{") {
			s.at += 2
		} else if s.ahead("${") || s.ahead("%{") {
			if c == '%' {
				s.prefixes++
			}
			s.stack = append(s.stack, frame{region: '{'})
			s.at++
		}
	}
	return f.pieces
}

func (s *scanner) ahead(text string) bool {
	return len(s.src)-s.at >= len(text) && string(s.src[s.at:s.at+len(text)]) == text
}

// skipLine stops before the line break, which may end an argument.
func (s *scanner) skipLine() {
	line, _, _ := bytes.Cut(s.src[s.at:], []byte("\n"))
	s.at += len(line) - 1
}

func (s *scanner) closeIf(r region) bool {
	open := len(s.stack) > 0 && s.stack[len(s.stack)-1].region == r
	if open {
		s.stack = s.stack[:len(s.stack)-1]
	}
	return open
}

// measureJSON checks how deep JSON text nests. Its strings are measured when they are read as templates.
func measureJSON(src []byte) *excess {
	depth, quoted := 0, false
	for at := 0; at < len(src); at++ {
		switch c := src[at]; {
		case c == '\\' && quoted:
			at++
		case c == '"':
			quoted = !quoted
		case c < ' ':
			quoted = false // hcl ends a string at a control character
		case quoted:
		case c == '[' || c == '{':
			if depth++; depth > maxNesting {
				return tooDeep(at)
			}
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}
