package edit

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Editor collects the parts of one edit. If any of them is in code that must not be edited, it refuses them all.
type Editor struct {
	// inner holds the edits inside each block, and outer those between blocks.
	inner         []*blockEdits
	outer         []Edit
	files         map[string][]byte
	taken         map[string]bool // names, with their folders
	crlf          bool            // for new files
	refusal       result.Prose
	locals        []*newLocals
	removesBlocks bool
	avoided       map[string]bool
	foreign       bool
}

type blockEdits struct {
	config.Decl
	edits []Edit
}

// New returns an editor with no changes.
func New() *Editor { return &Editor{files: map[string][]byte{}, taken: map[string]bool{}} }

// Avoiding makes e give none of some names, each of which stands after its folder and a slash.
func (e *Editor) Avoiding(names map[string]bool) *Editor {
	e.avoided = names
	return e
}

// May reports whether a block can be edited, and otherwise notes why not.
// Ask before indexing its file's text: the ranges of an overridden block may be another file's.
func (e *Editor) May(d config.Decl) bool {
	switch file := filepath.Base(d.File.Path); {
	case d.Scope.Installed:
		e.foreign = true
		e.refusal = result.Say("This code comes with `%s`, which is installed and not yours to edit: ask its authors for the change, or call a copy of your own.", syntax.FetchedFor(d.Scope))
	case d.File.Generated != nil:
		e.refusal = result.Say("Terragrunt generates `%s`, so make the change in `%s`.", file, filepath.Base(d.File.Generated.At.File))
	case d.File.JSON:
		e.refusal = result.Say("tfknot does not edit JSON. Make the change in `%s`, or in whatever generates it.", file)
	case d.Overridden:
		e.refusal = result.Say("`%s` is partly set by an override file, so make the change by hand.", d.Name)
	default:
		e.files[d.File.Path] = d.Holder().Content()
		return true
	}
	return false
}

// Replace puts text in place of a range inside a block.
func (e *Editor) Replace(d config.Decl, r hcl.Range, text string) {
	e.Splice(d, r.Start.Byte, r.End.Byte, text)
}

// Splice is Replace for the bytes from start up to end.
func (e *Editor) Splice(d config.Decl, start, end int, text string) {
	if !e.May(d) {
		return
	}
	i := slices.IndexFunc(e.inner, func(b *blockEdits) bool { return b.Syntax == d.Syntax })
	if i < 0 {
		i, e.inner = len(e.inner), append(e.inner, &blockEdits{Decl: d})
	}
	e.inner[i].edits = append(e.inner[i].edits, Edit{Start: start, End: end, Text: text})
}

// Remove takes an argument, nested block or list entry out of a block. If it has its lines to itself,
// they go too, with the comments that belong to it.
func (e *Editor) Remove(d config.Decl, r hcl.Range) {
	if start, end, alone := ownLines(d.File.Text, r); alone {
		e.Splice(d, start, end, removedLine)
	} else {
		e.Replace(d, r, "")
	}
}

// AddFirst puts lines at the top of a block, or of one nested in it.
func (e *Editor) AddFirst(d config.Decl, block *hclsyntax.Block, lines string) {
	if !e.unfold(d, block, lines+"\n", "") {
		at := lineEnd(d.File.Text, block.OpenBraceRange.End.Byte)
		e.Splice(d, at, at, indented(lines, Indentation(d.File.Text, block))+"\n")
	}
}

// AddLast puts lines at the bottom of a block, or of one nested in it.
func (e *Editor) AddLast(d config.Decl, block *hclsyntax.Block, lines string) {
	if !e.unfold(d, block, "", "\n"+lines) {
		at := lineStart(d.File.Text, block.CloseBraceRange.Start.Byte)
		e.Splice(d, at, at, "\n"+indented(lines, Indentation(d.File.Text, block))+"\n")
	}
}

// AddBelow puts lines under one of a block's own arguments.
func (e *Editor) AddBelow(d config.Decl, arg *hclsyntax.Attribute, lines ...string) {
	if text := strings.Join(lines, "\n"); !e.unfold(d, d.Syntax, "", "\n"+text) {
		at := lineEnd(d.File.Text, arg.SrcRange.End.Byte)
		e.Splice(d, at, at, indented(text, Indentation(d.File.Text, d.Syntax))+"\n")
	}
}

// SetLifecycle gives a value to an argument of a block's lifecycle, and adds either of the two that is missing.
func (e *Editor) SetLifecycle(d config.Decl, name, value string) {
	if arg := d.Lifecycle(name); arg != nil {
		e.Replace(d, arg.Expr.Range(), value)
	} else if lifecycles := config.Nested(d.Body, "lifecycle"); len(lifecycles) > 0 {
		e.AddFirst(d, lifecycles[0], hcltext.Assign(name, value))
	} else {
		e.AddLast(d, d.Syntax, hcltext.Block("lifecycle", []string{hcltext.Assign(name, value)}))
	}
}

// unfold handles a block that is written on one line, which can hold only one argument.
func (e *Editor) unfold(d config.Decl, block *hclsyntax.Block, first, last string) bool {
	if may := e.May(d); !may || block.OpenBraceRange.Start.Line != block.CloseBraceRange.Start.Line {
		return !may
	}
	start, end := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	if len(bytes.TrimSpace(d.File.Text[start:end])) == 0 {
		e.Splice(d, start, end, "\n  "+strings.TrimSpace(first+last)+"\n")
		return true
	}
	e.Splice(d, start, start, "\n  "+first)
	e.Splice(d, end, end, last+"\n")
	return true
}

// AddBefore puts new top-level blocks above a block.
func (e *Editor) AddBefore(d config.Decl, blocks ...string) {
	if e.May(d) {
		at := commentsAbove(d.File.Text, topLevel(d).Range().Start.Byte)
		e.outer = append(e.outer, Edit{Path: d.File.Path, Start: at, End: at, Text: hcltext.Format(blocks...) + "\n"})
	}
}

// AddAfter puts new top-level blocks below a block.
func (e *Editor) AddAfter(d config.Decl, blocks ...string) {
	if e.May(d) && len(blocks) > 0 {
		at, text := lineEnd(d.File.Text, topLevel(d).Range().End.Byte), "\n"+hcltext.Format(blocks...)
		if d.File.Text[at-1] != '\n' {
			text = "\n" + strings.TrimSuffix(text, "\n") // the file had no final line break, and keeps none
		}
		e.outer = append(e.outer, Edit{Path: d.File.Path, Start: at, End: at, Text: text})
	}
}

// topLevel returns the outermost block around a declaration.
func topLevel(d config.Decl) *hclsyntax.Block {
	for _, b := range d.File.Blocks {
		if d.InCheck && b.Syntax.Range().ContainsOffset(d.Range.Byte) {
			return b.Syntax
		}
	}
	return d.Syntax
}

// RemoveDecls takes whole declarations out of their files. A locals block goes when its last local does.
func (e *Editor) RemoveDecls(decls ...config.Decl) {
	going := map[*hclsyntax.Block]int{}
	for _, d := range decls {
		going[d.Syntax]++
	}
	for _, d := range decls {
		if d.Syntax.Type == "locals" && going[d.Syntax] < len(d.Syntax.Body.Attributes) {
			e.Remove(d, d.Arg(d.Label).SrcRange)
		} else if e.May(d) {
			start, end, _ := ownLines(d.File.Text, d.Syntax.Range())
			e.removesBlocks = true
			e.outer = append(e.outer, Edit{Path: d.File.Path, Start: start, End: end, Text: removedLine})
		}
	}
}

// Create adds a file, with the line ending of another.
func (e *Editor) Create(path string, like *config.File, blocks ...string) {
	e.outer = append(e.outer, Edit{Path: path, Text: hcltext.Format(blocks...)})
	e.crlf = bytes.Contains(like.Text, []byte("\r\n"))
}

// Changes returns the edited files. It returns none where the parts of the edit get in each other's way,
// or with the reason where a part must not be edited.
func (e *Editor) Changes() (changes workspace.Changes, refusal result.Prose) {
	if e.flushLocals(); e.refusal != "" {
		return nil, e.refusal
	}
	e.rescueComments()
	edits := e.outer
	for _, b := range e.inner {
		r := b.Syntax.Range()
		before := b.File.Source(r)
		inner, err := spliced(before, r.Start.Byte, b.edits)
		if err != nil {
			return nil, ""
		}
		after := tidy(inner)
		// A block that fmt would leave alone stays that way, which may realign the lines around a change.
		if isFormatted(before) {
			after = strings.TrimSuffix(hcltext.Format(after), "\n")
		}
		start := b.Holder().Start(b.Syntax)
		edits = append(edits, Edit{Path: b.File.Path, Start: start, End: start + len(before), Text: after})
	}
	changes, err := Splice(edits, func(path string) []byte { return e.files[path] })
	if err != nil {
		return nil, ""
	}
	for i, change := range changes {
		if e.removesBlocks {
			changes[i].After = []byte(tidy(string(change.After)))
		}
		if e.crlf && change.Before == nil {
			changes[i].After = bytes.ReplaceAll(change.After, []byte("\n"), []byte("\r\n"))
		}
	}
	return changes, ""
}

// Propose fills in a proposal with the edit, or with the reason why there is none.
func (e *Editor) Propose(p proposal.Fix) proposal.Fix {
	p.Changes, p.Refusal = e.Changes()
	p.Foreign = e.foreign
	return p
}

// newLocals are the locals that go into one new block, above another.
type newLocals struct {
	above config.Decl
	lines []string
}

// AddLocal declares a local above a block. Those for one module share a block, above the first that needs any.
func (e *Editor) AddLocal(above config.Decl, label, value string) {
	i := slices.IndexFunc(e.locals, func(l *newLocals) bool { return l.above.Scope.Module == above.Scope.Module })
	if i < 0 {
		i, e.locals = len(e.locals), append(e.locals, &newLocals{above: above})
	}
	l := e.locals[i]
	if l.lines = append(l.lines, hcltext.Assign(label, value)); above.File == l.above.File && above.Range.Byte < l.above.Range.Byte {
		l.above = above
	}
}

func (e *Editor) flushLocals() {
	for _, l := range e.locals {
		if l.above.Kind == graph.Local {
			e.AddFirst(l.above, l.above.Syntax, strings.Join(l.lines, "\n"+Indentation(l.above.File.Text, l.above.Syntax)))
		} else {
			e.AddBefore(l.above, hcltext.Block("locals", l.lines))
		}
	}
	e.locals = nil
}
