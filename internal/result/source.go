package result

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Range is a place in a file. Lines and columns count from 1, and the end lies just past the last character.
type Range struct {
	// File is relative to the root, or for fetched code follows the name of its package. It is the file's true name, so it must be cleaned for display.
	File      string
	Line      int
	Column    int
	EndLine   int
	EndColumn int
	// Place is the same range as the graph has it, with an absolute path and byte offsets.
	Place *graph.Range
}

// String returns file:line, cleaned for display.
func (r *Range) String() string { return fmt.Sprintf("%s:%d", Clean(r.File), r.Line) }

// PlaceOf returns the Place of a range that may be nil.
func PlaceOf(r *Range) *graph.Range {
	if r == nil {
		return nil
	}
	return r.Place
}

// Sources gives the text of a root's configuration files with secrets masked. It has no way to give them unmasked,
// and knows no variable files. It is safe for concurrent use.
type Sources struct {
	root string
	// audience is who reads what is quoted.
	audience mask.Audience
	files    map[string]*source // by absolute path
	// calls gives, for each file that is not the user's, the first call of the user's that leads to it.
	calls map[string]*graph.Range
	// packages has the names of the fetched packages, by folder.
	packages map[string]string
	// relative remembers what Relative has worked out, since a large cycle names few files many times.
	relative workspace.Once[string, string]
}

// source masks a file as its parts are asked for, since that costs as much as parsing them.
type source struct {
	file    *config.File
	mu      sync.Mutex
	outline config.Outline
	masked  map[[2]int]mask.Masked // by start and end
}

// around returns the masked text of the whole blocks that hold a stretch, and where they start.
func (s *source) around(audience mask.Audience, start, end int) (mask.Masked, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.masked == nil {
		s.masked, s.outline = map[[2]int]mask.Masked{}, config.Outline{0, len(s.file.Text)}
		if !s.file.JSON {
			s.outline = config.NewOutline(s.file.Text)
		}
	}
	start, end = s.outline.Widen(start, end)
	if _, done := s.masked[[2]int{start, end}]; !done {
		s.masked[[2]int{start, end}] = audience.File(s.file.Text[start:end], s.file.JSON)
	}
	return s.masked[[2]int{start, end}], start
}

// NewSources returns the sources of the root at an absolute path. published is as in config.Options.
func NewSources(root string, modules []*config.Module, published bool) *Sources {
	s := &Sources{root: root, audience: mask.Audience(published), files: map[string]*source{}}
	for _, m := range modules {
		for _, f := range m.Files {
			if !f.Refused {
				s.files[f.Path] = &source{file: f}
			}
		}
	}
	return s
}

// SourcesOf returns the sources of a loaded root.
func SourcesOf(tree *config.Tree) *Sources {
	modules := tree.Modules()
	if tree.Unit != nil {
		modules = append(modules, &config.Module{Files: tree.Unit.Files})
	}
	s := NewSources(tree.Dir, modules, tree.Published())
	s.nameFetched(tree)
	s.calls = map[string]*graph.Range{}
	for _, scope := range slices.Backward(tree.Scopes) {
		if own := scope.OwnCall(); own != nil && scope.Module != nil {
			for _, f := range scope.Module.Files {
				if filepath.Dir(f.Path) != tree.Dir && f.Generated == nil { // a unit's own files lie over its source
					s.calls[f.Path] = own
				}
			}
		}
	}
	return s
}

// Call returns the user's own call that brings in the code which a range is in, or nil if that code is the user's.
func (s *Sources) Call(r *Range) *Range {
	if r == nil || r.Place == nil {
		return nil
	}
	return s.Locate(s.calls[r.Place.File])
}

// Relative returns an absolute path as reports give it.
func (s *Sources) Relative(path string) string {
	return s.relative.Get(path, func() string {
		if name, fetched := s.inPackage(path); fetched {
			return name
		}
		relative, err := filepath.Rel(s.root, path)
		if err != nil {
			relative = path // on another drive
		}
		return filepath.ToSlash(relative)
	})
}

// Locate converts a range of the graph's. It returns nil for nil.
func (s *Sources) Locate(r *graph.Range) *Range {
	if r == nil {
		return nil
	}
	shown := s.shown(*r)
	return &Range{File: s.Relative(shown.File), Line: shown.Line, Column: shown.Column, EndLine: shown.EndLine, EndColumn: shown.EndColumn, Place: r}
}

// LocateAll is Locate for each of some ranges.
func (s *Sources) LocateAll(ranges []*graph.Range) []*Range {
	places := make([]*Range, len(ranges))
	for i, r := range ranges {
		places[i] = s.Locate(r)
	}
	return places
}

// shown returns where a range is shown. Generated text may hold what the environment put there, so its block stands for it.
func (s *Sources) shown(r graph.Range) graph.Range {
	made := s.files[r.File]
	if made == nil || made.file.Generated == nil {
		return r
	}
	at, block := made.file.Generated.At, s.files[made.file.Generated.At.File]
	if made.file.Generated.Line == 0 || block == nil {
		return at
	}
	number, start, wanted := 0, 0, made.file.Generated.Line+r.Line-1
	for line := range bytes.Lines(block.file.Text) {
		if number++; number == wanted {
			marked := made.file.Text[r.Byte:r.EndByte]
			if !bytes.Contains(line, marked) {
				marked = bytes.TrimSpace(line)
			}
			before := line[:bytes.Index(line, marked)]
			column, from := utf8.RuneCount(before)+1, start+len(before)
			return graph.Range{
				File: at.File, Line: number, Column: column, EndLine: number, EndColumn: column + utf8.RuneCount(marked),
				Byte: from, EndByte: from + len(marked),
			}
		}
		start += len(line)
	}
	return at
}

// Lines returns the cleaned lines of the file that a range is in, or nil if that is not a configuration file that was read.
func (s *Sources) Lines(r *Range) []string {
	source, _ := s.source(r)
	if source == nil {
		return nil
	}
	text, _ := source.around(s.audience, 0, len(source.file.Text))
	return strings.Split(strings.TrimSuffix(CleanLines(text.String()), "\n"), "\n")
}

// Text returns the masked source of a range.
func (s *Sources) Text(r *Range) string {
	source, place := s.source(r)
	if source == nil || place.EndByte > len(source.file.Text) {
		return ""
	}
	text, start := source.around(s.audience, place.Byte, place.EndByte)
	return CleanLines(text.Slice(place.Byte-start, place.EndByte-start))
}

// Expression masks the source of an expression that a sentence quotes.
func (s *Sources) Expression(source string) string { return s.audience.Expression(source) }

func (s *Sources) source(r *Range) (*source, graph.Range) {
	if r == nil || r.Place == nil {
		return nil, graph.Range{}
	}
	place := s.shown(*r.Place)
	return s.files[place.File], place
}

// Excerpt is the first line of a range, cleaned, in three parts: Before + Marked + After is that line of Lines.
type Excerpt struct {
	Line                  int
	Before, Marked, After string
}

// Excerpt returns the line that a range starts on, or false if there is none to show.
func (s *Sources) Excerpt(r *Range) (Excerpt, bool) {
	source, place := s.source(r)
	if source == nil || place.Byte > len(source.file.Text) {
		return Excerpt{}, false
	}
	text, start := source.around(s.audience, place.Byte, place.Byte+1)
	before, marked, after, quotable := text.Line(place.Byte-start, place.EndByte-start)
	return Excerpt{Line: r.Line, Before: CleanLines(before), Marked: CleanLines(marked), After: CleanLines(after)}, quotable
}

// Trim drops the indentation, and shortens a line to about width characters around its marked part, with "..." where it cuts.
func (e Excerpt) Trim(width int) Excerpt {
	e.Before, e.After = strings.TrimLeft(e.Before, " "), strings.TrimRight(e.After, " ")
	e.Marked = head(e.Marked, width)
	room := max(width-utf8.RuneCountInString(e.Marked), 12)
	if before := []rune(e.Before); len(before)+min(utf8.RuneCountInString(e.After), room/3) > room {
		keep := max(room-min(utf8.RuneCountInString(e.After), room/3)-3, 0)
		e.Before = "..." + string(before[len(before)-min(keep, len(before)):])
	}
	e.After = head(e.After, room-utf8.RuneCountInString(e.Before))
	return e
}

func head(text string, width int) string {
	if runes := []rune(text); len(runes) > max(width, 3) {
		return string(runes[:max(width-3, 0)]) + "..."
	}
	return text
}
