package engineio

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/lazy"
)

// Heading is the first line of an error that is no list of a cycle's members.
type Heading string

// The headings that tfknot explains.
const (
	InvalidCount       Heading = "Invalid count argument"
	InvalidForEach     Heading = "Invalid for_each argument"
	InvalidImportID    Heading = "Invalid import id argument"
	InvalidEnabled     Heading = "Invalid enabled argument"
	InvalidProviderKey Heading = "Invalid provider instance key"
	SelfReferential    Heading = "Self-referential block"
	ProviderNotPresent Heading = "Provider configuration not present"
)

var headings = []Heading{
	InvalidCount, InvalidForEach, InvalidImportID, InvalidEnabled, InvalidProviderKey, SelfReferential, ProviderNotPresent,
}

// Error is one of those errors.
type Error struct {
	Heading Heading
	// File starts at the root, and has forward slashes. It is empty if the error names no line.
	File string
	Line int
	// Detail is all that follows the heading, on one line. It can hold values, so it is never shown.
	Detail string
}

// IsAt reports whether the error names a line of a file. root is the folder of the root module.
func (e Error) IsAt(root, file string, line int) bool {
	if line != e.Line {
		return false
	}
	if installed, found := strings.CutPrefix(e.File, ".terraform/modules/"); found { // which may have been read from the cache
		_, inPackage, _ := strings.Cut(installed, "/")
		return filepath.Dir(file) != root && strings.HasSuffix(filepath.ToSlash(file), "/"+inPackage)
	}
	return filepath.Join(root, filepath.FromSlash(e.File)) == file
}

// IsOn reports whether the error names a line that makes an edge of a cycle.
func (e Error) IsOn(root string, cycle *graph.Cycle) bool {
	return slices.ContainsFunc(cycle.Edges, func(edge *graph.Edge) bool {
		return slices.ContainsFunc(edge.Evidence, func(why graph.Evidence) bool {
			return why.Range != nil && e.IsAt(root, why.Range.File, why.Range.Line)
		})
	})
}

var strandedRE = lazy.Regexp(`To work with (.+?) its original provider configuration at (.+?) is required`)

// Stranded returns the object that a ProviderNotPresent is about, with its provider.
func (e Error) Stranded() (Object, bool) {
	m := strandedRE().FindStringSubmatch(e.Detail)
	if m == nil {
		return Object{}, false
	}
	object, _ := ParseNode(m[1])
	provider, _ := ParseNode(m[2])
	return Object{Address: object.Resource, Deposed: object.Deposed, Provider: provider.Provider},
		object.Kind == KindResource && provider.Kind == KindProvider
}

// maxDetail is the most lines that are read after a heading.
const maxDetail = 40

// detailText gathers the lines of one Error.
type detailText struct {
	heading Heading
	*errorText
}

// startsError begins an Error, if a line has its heading.
func (s *logScanner) startsError(line string) bool {
	if !strings.Contains(line, "Invalid ") && !strings.Contains(line, "Self-") && !strings.Contains(line, "not present") {
		return false
	}
	for _, heading := range headings {
		before, rest, found := strings.Cut(line, string(heading))
		before, isError := strings.CutSuffix(strings.TrimRight(before, " "), "Error:")
		if found && (isError || strings.Trim(before, " │|") == "") {
			s.finish()
			s.finishError()
			s.detail = &detailText{heading, newErrorText(before, rest)}
			return true
		}
	}
	return false
}

// continuesError adds a line to the Error that is being read, if there is one.
func (s *logScanner) continuesError(line string) {
	switch {
	case s.detail == nil:
	case strings.Contains(line, "Error: ") || strings.Contains(line, "Warning: ") || len(s.detail.lines) > maxDetail:
		s.finishError()
	default:
		s.detail.add(line)
	}
}

var placeRE = lazy.Regexp(`\bon (\S.*?) line (\d+)[,:]`)

func (s *logScanner) finishError() {
	if s.detail == nil {
		return
	}
	e := Error{Heading: s.detail.heading, Detail: strings.Join(s.detail.lines, " ")}
	if m := placeRE().FindStringSubmatch(e.Detail); m != nil {
		e.File = m[1]
		e.Line, _ = strconv.Atoi(m[2]) // a number too large names no line
	}
	s.detail = nil
	s.addError(e)
}

// structuredError reads a line of an engine's -json output, and reports whether that was an Error.
func (s *logScanner) structuredError(line string) bool {
	var event struct {
		Diagnostic struct {
			Summary Heading
			Detail  string
			Range   struct {
				Filename string
				Start    struct{ Line int }
			}
		}
	}
	start := strings.Index(line, "{")
	if start < 0 || json.Unmarshal([]byte(line[start:]), &event) != nil || !slices.Contains(headings, event.Diagnostic.Summary) {
		return false
	}
	d := event.Diagnostic
	s.addError(Error{Heading: d.Summary, File: d.Range.Filename, Line: d.Range.Start.Line, Detail: d.Detail})
	return true
}

// addError drops repeats: wrappers print an error again as they exit.
func (s *logScanner) addError(e Error) {
	e.Detail = strings.Join(strings.Fields(strings.ReplaceAll(e.Detail, "│", " ")), " ")
	if e.File != "" {
		e.File = path.Clean(strings.ReplaceAll(e.File, `\`, "/"))
	}
	stranded, _ := e.Stranded()
	key := strings.Join([]string{string(e.Heading), e.File, strconv.Itoa(e.Line), stranded.Address.String()}, "\n")
	if !s.seen[key] {
		s.seen[key], s.log.Errors = true, append(s.log.Errors, e)
	}
}
