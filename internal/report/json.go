package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"

	"github.com/tfknot/tfknot/internal/result"
)

func writeJSON(w io.Writer, report *result.Report) error {
	return encode(w, struct {
		FormatVersion string `json:"format_version"`
		*result.Report
	}{result.FormatVersion, report})
}

// encode writes a document as indented JSON that is safe to print on a terminal.
func encode[T any](w io.Writer, document T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	// encoding/json leaves these as they are. They can only stand inside strings.
	unescaped := func(r rune) bool { return r >= 0x7f && (r <= 0x9f || unicode.Is(unicode.Bidi_Control, r)) }
	rest := text.Bytes()
	var out []byte
	for i := bytes.IndexFunc(rest, unescaped); i >= 0; i = bytes.IndexFunc(rest, unescaped) {
		r := bytes.Runes(rest[i:min(i+3, len(rest))])[0]
		out, rest = fmt.Appendf(out, `%s\u%04x`, rest[:i], r), rest[i+len(string(r)):]
	}
	_, err := io.Copy(w, io.MultiReader(bytes.NewReader(out), bytes.NewReader(rest)))
	return err
}
