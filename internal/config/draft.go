package config

import (
	"bytes"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Every node of a syntax tree holds its own offsets, so an edit near the top of a file would move them all.
// A draft moves none: its Text is that of the file it was made from, followed by the stretches that are new.

// stretch is some whole lines of a file's Text, which cut through no block.
type stretch struct {
	start, end int
	lines      int
	blocks     []*Block
}

// draft is how a drafted file came about.
type draft struct {
	// text is what the file stands for.
	text        []byte
	from        *File
	gone, added []*Block
}

// tape is a file's text, followed by the new stretches of all its drafts. It only grows, so no draft needs a copy.
type tape struct {
	mu   sync.Mutex
	text []byte
}

// record adds some text on a line of its own, and returns the tape up to its end.
func (t *tape) record(text []byte) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(append(t.text, "\n\n"...), text...)
	return slices.Clip(t.text)
}

func (f *File) isDraft() bool { return f.draft != nil }

// Holder returns the file that has a block in its tree. In a draft, the File of an unedited block is the one before the edit.
func (d Decl) Holder() *File {
	if d.Scope.Module == nil { // a unit's own file
		return d.File
	}
	for _, f := range d.Scope.Module.Files {
		if f.isDraft() && f.Path == d.File.Path {
			return f
		}
	}
	return d.File
}

// Content returns the text that the file stands for. Only a draft's differs from its Text.
func (f *File) Content() []byte {
	if f.isDraft() {
		return f.draft.text
	}
	return f.Text
}

// Start returns where one of the file's blocks starts in its Content.
func (f *File) Start(block *hclsyntax.Block) int {
	start := block.Range().Start.Byte
	if !f.isDraft() {
		return start
	}
	before := 0
	for _, s := range f.stretches {
		if s.start <= start && start < s.end {
			return before + start - s.start
		}
		before += s.end - s.start
	}
	return start
}

// split returns the stretches of a native file in order, one for each top-level block.
func (f *File) split() []*stretch {
	f.splitting.Do(func() {
		if f.isDraft() {
			return
		}
		f.tape = &tape{text: slices.Clip(f.Text)}
		ends, blocks := NewOutline(f.Text), f.Blocks
		for i, end := range ends[1:] {
			s := &stretch{start: ends[i], end: end, lines: bytes.Count(f.Text[ends[i]:end], []byte("\n"))}
			count := 0
			for count < len(blocks) && blocks[count].Range.Byte < end {
				count++
			}
			s.blocks, blocks = blocks[:count], blocks[count:]
			f.stretches = append(f.stretches, s)
		}
	})
	return f.stretches
}

// drafted returns a native file that had no diagnostics as it would be with a new text.
// Where that text has any, it is parsed whole, so that they are exact.
func (f *File) drafted(text []byte) *File {
	const spare = 8
	left := f.split()
	d := &File{
		Path: f.Path, Text: f.Text, draft: &draft{text: text, from: f}, tape: f.tape,
		Blocks: make([]*Block, 0, len(f.Blocks)+spare), stretches: make([]*stretch, 0, len(left)+spare),
	}
	drop := func(count int) {
		for _, s := range left[:count] {
			d.draft.gone = append(d.draft.gone, s.blocks...)
		}
	}
	for rest, line := text, 1; len(rest) > 0; {
		var s *stretch
		if i := f.find(left, rest); i >= 0 {
			drop(i)
			s, left = left[i], left[i+1:]
			d.Blocks = append(d.Blocks, s.blocks...)
		} else if s = d.extend(rest[:firstStretch(rest)], line); s == nil {
			return parseFile(f.Path, text, false, nil)
		}
		d.stretches = append(d.stretches, s)
		rest, line = rest[s.end-s.start:], line+s.lines
	}
	drop(len(left))
	return d
}

// find returns the index of the stretch that some text starts with, or -1.
func (f *File) find(stretches []*stretch, text []byte) int {
	return slices.IndexFunc(stretches, func(s *stretch) bool {
		// The last stretch may be blank, and so match anywhere, or stop within a line that now goes on.
		return bytes.HasPrefix(text, f.Text[s.start:s.end]) && (len(text) == s.end-s.start || (len(s.blocks) > 0 && f.Text[s.end-1] == '\n'))
	})
}

// extend adds a stretch to a draft. It returns nil if that is anything but sound blocks.
func (f *File) extend(text []byte, line int) *stretch {
	if len(text) == 0 {
		return nil
	}
	f.Text = f.tape.record(text)
	start, first := len(f.Text)-len(text), len(f.Blocks)
	parsed, diags := hclsyntax.ParseConfig(text, f.Path, hcl.Pos{Line: line, Column: 1, Byte: start})
	if diags.HasErrors() {
		return nil
	}
	body, _ := parsed.Body.(*hclsyntax.Body)
	if f.declareAll(body); len(f.diagnostics) > 0 {
		return nil
	}
	f.draft.added = append(f.draft.added, f.Blocks[first:]...)
	return &stretch{start, len(f.Text), bytes.Count(text, []byte("\n")), slices.Clone(f.Blocks[first:])}
}

// firstStretch returns how long some text is up to the end of its first block, or 0 if that is past a limit.
func firstStretch(text []byte) int {
	s := scanner{src: text, argument: -1, oneBlock: true}
	switch {
	case s.scan() != nil:
		return 0
	case len(s.ends) > 0:
		return s.ends[0]
	default:
		return len(text)
	}
}
