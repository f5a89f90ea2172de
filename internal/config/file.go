package config

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/workspace"
)

// File is one parsed configuration file. It never changes once it is loaded.
type File struct {
	// Path is absolute, with symbolic links resolved.
	Path string
	Text []byte
	// JSON files are given the same syntax tree as native ones, but their ranges are not exact enough to edit by.
	JSON bool
	// Refused is true for a file that is not text, or is past a limit. No part of it may be lexed or shown.
	Refused bool
	// Generated is set for a file that exists only while Terragrunt runs, and so cannot be edited.
	Generated *Generated
	Blocks    []*Block

	diagnostics hcl.Diagnostics
	skipped     []Skip
	// syntax holds the top-level blocks of a native file.
	syntax hclsyntax.Blocks
	// escaped lists the JSON strings that hold an escape, in order. A range inside one is off, so it stands for them.
	escaped []hcl.Range
	// draft is nil but for a draft. stretches and tape are a draft's from the start, and otherwise made by split.
	draft     *draft
	stretches []*stretch
	tape      *tape
	splitting sync.Once
}

// Source returns the text of a range in f.
func (f *File) Source(r hcl.Range) string { return string(r.SliceBytes(f.Text)) }

// Place converts a range of hcl's.
func Place(r hcl.Range) graph.Range {
	return graph.Range{
		File: r.Filename, Line: r.Start.Line, Column: r.Start.Column, EndLine: r.End.Line, EndColumn: r.End.Column,
		Byte: r.Start.Byte, EndByte: r.End.Byte,
	}
}

// Span is the inverse of Place.
func Span(r graph.Range) hcl.Range {
	return hcl.Range{
		Filename: r.File,
		Start:    hcl.Pos{Line: r.Line, Column: r.Column, Byte: r.Byte},
		End:      hcl.Pos{Line: r.EndLine, Column: r.EndColumn, Byte: r.EndByte},
	}
}

func (f *File) place(r hcl.Range) graph.Range {
	i, inside := slices.BinarySearchFunc(f.escaped, r.Start.Byte, func(s hcl.Range, at int) int {
		if s.ContainsOffset(at) {
			return 0
		}
		return s.Start.Byte - at
	})
	if inside {
		r = f.escaped[i]
	}
	return Place(r)
}

func unreadable(path string, err error) *File {
	return &File{Path: path, diagnostics: hcl.Diagnostics{problem(hcl.Range{Filename: path}, "Cannot read this file: "+workspace.Cause(err), "")}}
}

// parseFile reads as many blocks as it can. A file with a syntax error keeps those that hcl recovers.
// earlier may be nil, or another version of the file, whose blocks above the first difference are taken over.
func parseFile(path string, text []byte, isJSON bool, earlier *File) *File {
	f := &File{Path: path, Text: text, JSON: isJSON}
	var body *hclsyntax.Body
	if isJSON {
		body = f.parseJSON(moduleShape)
	} else {
		body = f.parseNative(earlier)
	}
	if body != nil {
		f.declareAll(body)
	}
	return f
}

// ParseTemplate reads a file that is a template throughout, within the limits.
func ParseTemplate(path string, text []byte) (hclsyntax.Expression, hcl.Diagnostics) {
	if f := (&File{Path: path, Text: text}); !f.admissible(measure(text, frame{region: inTemplate})) {
		return nil, f.diagnostics
	}
	return hclsyntax.ParseTemplate(text, path, hcl.InitialPos)
}

// Parse reads a file that is not a module's, such as terragrunt.hcl, within the limits.
// In JSON, every property is an argument. The body may be nil.
func Parse(path string, text []byte) (*hclsyntax.Body, hcl.Diagnostics) {
	return parseAs(path, text, plainShape)
}

func parseAs(path string, text []byte, ifJSON *shape) (body *hclsyntax.Body, diags hcl.Diagnostics) {
	f := &File{Path: path, Text: text, JSON: strings.HasSuffix(path, ".json")}
	if f.JSON {
		body = f.parseJSON(ifJSON)
	} else {
		body = f.parseNative(nil)
	}
	return body, f.diagnostics
}

// parseNative gives hcl one block at a time. It keeps all the tokens of its input in one growing list,
// so this is faster, and takes a fraction of the memory on a large file.
func (f *File) parseNative(earlier *File) *hclsyntax.Body {
	ends, past := outline(f.Text)
	if !f.admissible(past) {
		return nil
	}
	start := hcl.InitialPos
	if earlier != nil && !earlier.isDraft() && len(earlier.diagnostics) == 0 {
		for len(ends) > 2 && bytes.HasPrefix(earlier.Text[start.Byte:], f.Text[start.Byte:ends[1]]) {
			start, ends = after(start, f.Text[start.Byte:ends[1]]), ends[1:]
		}
		f.syntax = slices.DeleteFunc(slices.Clone(earlier.syntax), func(b *hclsyntax.Block) bool { return b.TypeRange.Start.Byte >= start.Byte })
	}
	for {
		ends = ends[1:]
		text := f.Text[start.Byte:ends[0]]
		parsed, diags := hclsyntax.ParseConfig(text, f.Path, start)
		body, _ := parsed.Body.(*hclsyntax.Body)
		switch {
		case len(ends) == 1:
			f.syntaxErrors(diags)
			f.syntax = append(f.syntax, body.Blocks...)
			body.Blocks = f.syntax
			return body
		case diags.HasErrors() || len(body.Attributes) > 0:
			ends = ends[len(ends)-2:] // anything but plain blocks is read with all that follows, as the engines see it
		default:
			f.syntax, start = append(f.syntax, body.Blocks...), after(start, text)
		}
	}
}

// after returns the position that follows some whole lines.
func after(start hcl.Pos, lines []byte) hcl.Pos {
	return hcl.Pos{Line: start.Line + bytes.Count(lines, []byte("\n")), Column: 1, Byte: start.Byte + len(lines)}
}

func (f *File) report(diag *hcl.Diagnostic) { f.diagnostics = append(f.diagnostics, diag) }

// bytesAt returns the range of some bytes within one line.
func (f *File) bytesAt(at, length int) hcl.Range {
	at = min(at, len(f.Text))
	before := f.Text[:at]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	start := hcl.Pos{Line: bytes.Count(before, []byte("\n")) + 1, Column: len(bytes.Runes(line)) + 1, Byte: at}
	return hcl.Range{Filename: f.Path, Start: start, End: hcl.Pos{Line: start.Line, Column: start.Column + length, Byte: at + length}}
}

// problem is something that keeps part of the configuration from being read. A range with no line stands for a whole file.
func problem(at hcl.Range, summary, detail string) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &at}
}

// Warning is something that an engine would refuse or warn of, but that leaves the graph whole.
func Warning(at hcl.Range, summary, detail string) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagWarning, Summary: summary, Detail: detail, Subject: &at}
}

type diagnosticKind string

// OfKind marks a diagnostic whose summary holds names from the files, so that a report can tell its like as one.
func OfKind(kind string, d *hcl.Diagnostic) *hcl.Diagnostic {
	d.Extra = diagnosticKind(kind)
	return d
}

// KindOf returns the kind that a diagnostic was given, or else its summary.
func KindOf(d *hcl.Diagnostic) string {
	if kind, given := d.Extra.(diagnosticKind); given {
		return string(kind)
	}
	return d.Summary
}
