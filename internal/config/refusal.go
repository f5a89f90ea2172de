package config

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
)

// This file names the cause when a file cannot be parsed.

const oldSyntaxHint = "This looks like Terraform 0.11 syntax, which today's engines refuse."

// admissible reports whether hcl may be given the file.
func (f *File) admissible(past *excess) bool {
	switch {
	case bytes.HasPrefix(f.Text, []byte{0xff, 0xfe}) || bytes.HasPrefix(f.Text, []byte{0xfe, 0xff}):
		f.report(problem(hcl.Range{Filename: f.Path}, "This file is saved as UTF-16",
			"Terraform and OpenTofu read only UTF-8. Save it as UTF-8."))
	case f.JSON && bytes.HasPrefix(f.Text, []byte("\ufeff")):
		f.report(problem(hcl.Range{Filename: f.Path}, "This JSON file starts with a byte order mark",
			"Terraform and OpenTofu refuse that in JSON. Save it as UTF-8 without a BOM."))
	case past != nil && bytes.IndexByte(f.Text, 0) >= 0:
		f.report(f.notText())
	case past != nil:
		f.report(problem(f.bytesAt(past.at, 1), "Past a limit: "+past.limit, "tfknot does not read this file."))
	default:
		return true
	}
	f.Refused = true
	return false
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7})( |\r?$)`)

// syntaxErrors reports hcl's errors, or in their place the one cause that explains them all.
func (f *File) syntaxErrors(diags hcl.Diagnostics) {
	if !diags.HasErrors() {
		return
	}
	if at := conflictMarker.FindIndex(f.Text); at != nil {
		f.report(problem(f.bytesAt(at[0], 7), "Unresolved merge conflict", "Finish the merge in this file, then check again."))
		return
	}
	if bytes.IndexByte(f.Text, 0) >= 0 {
		f.Refused = true
		f.report(f.notText())
		return
	}
	// What the parser makes of a character that does not belong only distracts from that.
	if invalid := slices.DeleteFunc(slices.Clone(diags), func(d *hcl.Diagnostic) bool { return d.Summary != "Invalid character" }); len(invalid) > 0 {
		diags = invalid
	}
	for _, diag := range diags {
		switch r, _ := utf8.DecodeRune(diag.Subject.SliceBytes(f.Text)); {
		case diag.Summary == "Invalid character" && r == '\r':
			diag.Summary, diag.Detail = "This line ends with a carriage return alone", "Save the file with LF or CRLF line endings."
		case diag.Summary == "Invalid character" && unicode.In(r, unicode.Zs, unicode.Cf, unicode.Cc):
			diag.Summary, diag.Detail = fmt.Sprintf("Invisible character %U", r), "It often comes with text that was pasted. Delete it, or type a plain space."
		case strings.Contains(diag.Detail, "Argument names must not be quoted"):
			diag.Detail += " " + oldSyntaxHint
		}
		f.report(diag)
	}
}

func (f *File) notText() *hcl.Diagnostic {
	return problem(hcl.Range{Filename: f.Path}, "This file is not UTF-8 text",
		"It holds NUL bytes, so it is binary, encrypted or UTF-16. Terraform and OpenTofu read only UTF-8.")
}
