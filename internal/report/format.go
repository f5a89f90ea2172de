// Package report draws a result in each output format. It decides nothing.
package report

import (
	"io"

	"github.com/tfknot/tfknot/internal/result"
)

// Format names a kind of report.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
)

// Formats lists what Write takes.
var Formats = []Format{Text, JSON}

// Options says how to draw a report.
type Options struct {
	Terminal
}

// Write writes a report in one of Formats.
func Write(w io.Writer, format Format, report *result.Report, opts Options) error {
	if format == JSON {
		return writeJSON(w, report)
	}
	return writeText(w, report, opts.Terminal)
}
