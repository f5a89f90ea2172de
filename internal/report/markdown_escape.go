package report

import (
	"html"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
	"github.com/tfknot/tfknot/internal/result"
)

// Hosts find mentions, references and emoji in rendered text, where a backslash no longer protects anything.
// They leave code alone. So nothing is escaped here: whatever is more than a word becomes code.
var (
	ordinaryWord = lazy.Regexp(`^([\pL\pN]+(['’,-][\pL\pN]+)*)?$`)
	// linkedWord is a commit's hash or a tracker's key.
	linkedWord = lazy.Regexp(`(?i:\b[0-9a-f]{7,}\b)|[A-Z]-\d|(?i:gh-\d)`)
	backticks  = lazy.Regexp("`+")
)

// inert splits one line of prose so that what is not code holds only words and their punctuation.
func inert(prose result.Prose) []result.Span {
	var spans []result.Span
	add := func(text string, code bool) {
		// Two code spans that touch would lose their ends.
		if last := len(spans) - 1; last >= 0 && spans[last].Code == code {
			spans[last].Text += text
		} else if text != "" {
			spans = append(spans, result.Span{Text: text, Code: code})
		}
	}
	for _, span := range result.Prose(strings.ReplaceAll(string(prose), "\n", " ")).Spans() {
		if span.Code {
			add(span.Text, true)
			continue
		}
		for token := range strings.SplitAfterSeq(span.Text, " ") {
			rest := strings.TrimLeft(token, `("'`)
			word := strings.TrimRight(rest, `)"',.;:?! `)
			add(token[:len(token)-len(rest)], false)
			add(word, !ordinaryWord().MatchString(word) || linkedWord().MatchString(word))
			add(rest[len(word):], false)
		}
	}
	return spans
}

// withCode writes prose as one line, with what must be code as code gives it.
func withCode(prose result.Prose, code func(string) string) string {
	var text strings.Builder
	for _, span := range inert(prose) {
		if span.Code {
			span.Text = code(span.Text)
		}
		text.WriteString(span.Text)
	}
	return text.String()
}

// inline renders prose as one line of Markdown.
func inline(prose result.Prose) string { return strings.TrimSpace(withCode(prose, codeSpan)) }

// inlineHTML renders prose for the inside of an HTML element, where Markdown is not read.
func inlineHTML(prose result.Prose) string {
	return withCode(prose, func(text string) string { return "<code>" + html.EscapeString(defuse(text)) + "</code>" })
}

// paragraphs renders prose of any number of lines. Indented ones are commands or code.
func paragraphs(prose result.Prose) string {
	var parts, code []string
	flush := func() {
		parts, code = append(parts, fence("", strings.Join(code, "\n"))), nil
	}
	for line := range strings.SplitSeq(string(prose), "\n") {
		if strings.HasPrefix(line, "  ") {
			code = append(code, result.Prose(line).Plain())
			continue
		}
		flush()
		parts = append(parts, defuse(inline(result.Prose(line))))
	}
	flush()
	return blocks(parts...)
}

func codeSpan(text string) string {
	text = defuse(result.Clean(text))
	ticks := longerThanAnyRun(text, 1)
	if strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// fence renders a block of code, or nothing if there is none.
func fence(language, code string) string {
	code = strings.TrimRight(defuse(result.CleanLines(code)), "\n ")
	if code == "" {
		return ""
	}
	// GitLab runs a line that starts with a slash, and finds the end of a fence by rules of its own.
	code = strings.ReplaceAll("\n"+code, "\n/", "\n /")
	ticks := longerThanAnyRun(code, 3)
	return ticks + language + code + "\n" + ticks
}

func longerThanAnyRun(text string, least int) string {
	for _, run := range backticks().FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

var workflowCommand = lazy.Regexp(`(?m)^([\s\pZ\p{Cf}]*):(:)`)

// defuse breaks up what a GitHub runner would obey if it saw it in a log.
func defuse(text string) string {
	return workflowCommand().ReplaceAllString(strings.ReplaceAll(text, "##[", "## ["), "$1: $2")
}

// blocks joins pieces of Markdown with empty lines, leaving out empty pieces.
func blocks(pieces ...string) string {
	isEmpty := func(piece string) bool { return piece == "" }
	return strings.Join(slices.DeleteFunc(slices.Clone(pieces), isEmpty), "\n\n")
}

// folded renders Markdown that opens on a click. summary is HTML.
func folded(summary, body string) string {
	if body == "" {
		return ""
	}
	return blocks("<details>\n<summary>"+summary+"</summary>", body, "</details>")
}
