package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/workspace"
)

// comment is the text of one comment, without its line break, and its offset.
type comment struct {
	text string
	at   int
}

// words is the same for a comment however it is indented.
func (c comment) words() string { return strings.Join(strings.Fields(c.text), " ") }

// mayHoldComment is much cheaper than looking for comments, and mostly false.
func mayHoldComment(text []byte) bool {
	return bytes.Contains(text, []byte("#")) || bytes.Contains(text, []byte("//")) ||
		bytes.Contains(text, []byte("/*")) || bytes.Contains(text, []byte("*/"))
}

// commentsIn returns the comments of a file, or of a whole block that starts at an offset.
func commentsIn(text []byte, offset int) (comments []comment) {
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos) // a text that does not parse is refused elsewhere
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, comment{strings.TrimSpace(string(token.Bytes)), offset + token.Range.Start.Byte})
		}
	}
	return comments
}

// LostComments returns the lines, as they were, of the comments that some changes put in none of their files.
func LostComments(changes workspace.Changes) (lost []hcl.Range) {
	if !slices.ContainsFunc(changes, touchesComment) {
		return nil
	}
	kept := map[string]int{}
	for _, change := range changes {
		for _, c := range commentsIn(change.After, 0) {
			kept[c.words()]++
		}
	}
	for _, change := range changes {
		for _, c := range commentsIn(change.Before, 0) {
			if kept[c.words()]--; kept[c.words()] < 0 {
				line := 1 + bytes.Count(change.Before[:c.at], []byte("\n"))
				lost = append(lost, hcl.Range{Filename: change.Path, Start: hcl.Pos{Line: line, Byte: c.at}})
			}
		}
	}
	return lost
}

func touchesComment(change workspace.Change) bool {
	start, end := workspace.SameEnds(change.Before, change.After)
	return mayHoldComment(change.Before[start : len(change.Before)-end])
}

// rescueComments keeps the comments inside replaced text that no new text has. They go above the argument or item that
// held them. What is removed outright takes its comments along, since they would be about nothing.
func (e *Editor) rescueComments() {
	var written strings.Builder
	for _, one := range e.outer {
		written.WriteString(one.Text)
	}
	for _, b := range e.inner {
		for _, one := range b.edits {
			written.WriteString(one.Text)
		}
	}
	needed := map[string]int{}
	for _, b := range e.inner {
		above := map[int]string{}
		var places []int
		for _, c := range b.replacedComments() {
			if needed[c.text]++; needed[c.text] <= strings.Count(written.String(), c.text) {
				continue
			}
			at, indentation := b.lineAround(c.at)
			if above[at] == "" {
				places = append(places, at)
			}
			above[at] += indentation + c.text + "\n"
		}
		for _, at := range places {
			b.edits = append(b.edits, Edit{Start: at, End: at, Text: above[at]})
		}
	}
}

// replacedComments returns the comments that stand in the text which a block's edits replace.
func (b *blockEdits) replacedComments() []comment {
	replacements := slices.DeleteFunc(slices.Clone(b.edits), func(one Edit) bool {
		return one.Text == removedLine || one.End > len(b.File.Text) || !mayHoldComment(b.File.Text[one.Start:one.End])
	})
	if len(replacements) == 0 {
		return nil
	}
	whole := b.Syntax.Range()
	return slices.DeleteFunc(commentsIn([]byte(b.File.Source(whole)), whole.Start.Byte), func(c comment) bool {
		return !slices.ContainsFunc(replacements, func(one Edit) bool { return one.Start <= c.at && c.at < one.End })
	})
}

// lineAround returns the start and the indentation of the nearest line that opens an argument or item around an offset,
// and that no edit replaces. Any other line may be inside a heredoc. Failing that, it is the block's own.
func (b *blockEdits) lineAround(offset int) (at int, indentation string) {
	at = b.Syntax.Range().Start.Byte
	consider := func(r hcl.Range) {
		start := lineStart(b.File.Text, r.Start.Byte)
		before := string(b.File.Text[start:r.Start.Byte])
		isReplaced := slices.ContainsFunc(b.edits, func(one Edit) bool { return one.Start < start && start < one.End })
		if r.ContainsOffset(offset) && start > at && strings.TrimSpace(before) == "" && !isReplaced {
			at, indentation = start, before
		}
	}
	_ = hclsyntax.VisitAll(b.Syntax.Body, func(node hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
		switch x := node.(type) {
		case *hclsyntax.Attribute, *hclsyntax.Block:
			consider(x.Range())
		case *hclsyntax.ObjectConsExpr:
			for _, item := range x.Items {
				consider(syntax.ItemRange(item))
			}
		}
		return nil
	})
	return at, indentation
}
