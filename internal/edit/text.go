package edit

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/syntax"
)

const byteOrderMark = "\ufeff"

func lineStart(text []byte, at int) int {
	start := bytes.LastIndexByte(text[:at], '\n') + 1
	if start == 0 && bytes.HasPrefix(text, []byte(byteOrderMark)) {
		return len(byteOrderMark)
	}
	return start
}

// lineEnd returns the offset just past the line break.
func lineEnd(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// commentsAbove returns the start of the comment lines that stand directly above an offset's line.
// Comments at the very top of a file are its header, and belong to no block.
func commentsAbove(text []byte, at int) int {
	own := lineStart(text, at)
	start, top := own, lineStart(text, lineEnd(text, 0)-1)
	for start > top && config.IsComment(text[lineStart(text, start-1):start]) {
		start = lineStart(text, start-1)
	}
	if start == top {
		return own
	}
	return start
}

var lineRest = regexp.MustCompile(`^[ \t]*,?[ \t]*((#|//).*)?\r?\n?$`)

// ownLines returns the lines of a range with the comments above, and whether nothing else is on them.
func ownLines(text []byte, r hcl.Range) (start, end int, alone bool) {
	if r.End.Byte > len(text) {
		return 0, 0, false
	}
	end = lineEnd(text, r.End.Byte)
	alone = len(bytes.TrimSpace(text[lineStart(text, r.Start.Byte):r.Start.Byte])) == 0 && lineRest.Match(text[r.End.Byte:end])
	return commentsAbove(text, r.Start.Byte), end, alone
}

// Comments returns the comment lines above a range, and the comment that ends its last line.
func Comments(f *config.File, r hcl.Range) (above, after string) {
	start, end, alone := ownLines(f.Text, r)
	if !alone {
		return "", ""
	}
	if after = strings.Trim(string(f.Text[r.End.Byte:end]), ", \t\r\n"); after != "" {
		after = " " + after
	}
	return string(f.Text[start:lineStart(f.Text, r.Start.Byte)]), after
}

// Commented returns text for another place, with the comments of the range that it stands for.
func Commented(f *config.File, r hcl.Range, text string) string {
	above, after := Comments(f, r)
	return above + text + after
}

// Copied returns the source of a range with its comments.
func Copied(f *config.File, r hcl.Range) string { return Commented(f, r, f.Source(r)) }

// Indentation returns what stands before the contents of a block.
func Indentation(text []byte, block *hclsyntax.Block) string {
	end := block.CloseBraceRange.Start.Byte
	for line := range bytes.Lines(text[min(lineEnd(text, block.OpenBraceRange.End.Byte), end):end]) {
		if len(bytes.TrimSpace(line)) > 0 {
			return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
		}
	}
	return "  "
}

// indented lays out new lines for a block, also for one that fmt will not be run on. A heredoc stays as it is.
func indented(lines, indentation string) string {
	if !strings.Contains(lines, "\n") || strings.Contains(lines, "<<") {
		return indentation + lines
	}
	var text strings.Builder
	for line := range strings.Lines(hcltext.Format(lines)) {
		if line != "\n" {
			text.WriteString(indentation)
		}
		text.WriteString(line)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// removedLine stands where lines were taken out, until tidy has settled the empty lines around them.
const removedLine = "\x00removed\x00\n"

var removedLines = regexp.MustCompile(`(?m)^(?:[ \t]*\r?\n)*(?:\x00removed\x00\r?\n(?:[ \t]*\r?\n)*)+`)

// tidy leaves at most one empty line where lines were removed, and none at the edge of a block or file.
func tidy(text string) string {
	if rest, marked := strings.CutPrefix(text, byteOrderMark); marked {
		return byteOrderMark + tidy(rest)
	}
	if !strings.Contains(text, removedLine[:len(removedLine)-1]) {
		return text
	}
	var out strings.Builder
	at := 0
	for _, gap := range removedLines.FindAllStringIndex(text, -1) {
		out.WriteString(text[at:gap[0]])
		at = gap[1]
		before, after := strings.TrimSpace(text[:gap[0]]), strings.TrimSpace(text[at:])
		if before == "" || after == "" || strings.ContainsAny(before[len(before)-1:], "{[(") || strings.ContainsAny(after[:1], "}])") {
			continue
		}
		for line := range strings.Lines(text[gap[0]:at]) {
			if strings.TrimSpace(line) == "" {
				out.WriteString(line)
				break
			}
		}
	}
	return out.String() + text[at:]
}

// spliced applies edits to a piece of a file that starts at an offset.
func spliced(text string, offset int, edits []Edit) (string, error) {
	shifted := make([]Edit, len(edits))
	for i, one := range edits {
		shifted[i] = Edit{Start: one.Start - offset, End: one.End - offset, Text: one.Text}
	}
	changes, err := Splice(shifted, func(string) []byte { return []byte(text) })
	if err != nil || len(changes) == 0 {
		return text, err
	}
	return string(changes[0].After), nil
}

// Rewritten returns the source of a range with some edits applied. Edits that overlap leave it as it is.
func Rewritten(f *config.File, r hcl.Range, edits []Edit) string {
	text, _ := spliced(f.Source(r), r.Start.Byte, edits)
	return text
}

// Replacing returns the edit that puts text in place of a range, for Rewritten.
func Replacing(r hcl.Range, text string) Edit {
	return Edit{Start: r.Start.Byte, End: r.End.Byte, Text: text}
}

// WithoutSelf returns the source of a node with an address in place of each self.
func WithoutSelf(f *config.File, node hclsyntax.Node, address string) string {
	var edits []Edit
	for _, expr := range syntax.Traversals(node, "self") {
		edits = append(edits, Replacing(expr.Traversal[0].SourceRange(), address))
	}
	return Rewritten(f, node.Range(), edits)
}

func isFormatted(block string) bool {
	return hcltext.Format(block) == strings.ReplaceAll(block, "\r\n", "\n")+"\n"
}
