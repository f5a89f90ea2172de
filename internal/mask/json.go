package mask

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tfknot/tfknot/internal/lazy"
)

var (
	quoted = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"`)
	// reference is an interpolation with no literal in it.
	reference = lazy.Regexp(`\$\{[^"{}\\]*\}`)
)

func scanJSON(text []byte) scanned {
	s := jsonScanner{text: text, decoder: json.NewDecoder(bytes.NewReader(text))}
	s.decoder.UseNumber()
	s.cutShort = !s.value(nil, -1, 0)
	// After a syntax error, any string but a key may be a secret.
	rest := int(s.decoder.InputOffset())
	for _, l := range afterOpenQuote(text, rest) {
		if !bytes.HasPrefix(bytes.TrimLeft(text[l.end+1:], " \t"), []byte(":")) {
			s.literals = append(s.literals, l)
		}
	}
	return s.scanned
}

type jsonScanner struct {
	text    []byte
	decoder *json.Decoder
	scanned
}

// value reads one value, and reports whether it was valid.
func (s *jsonScanner) value(path []string, body, depth int) bool {
	const maxDepth = 2_000
	before := int(s.decoder.InputOffset())
	token, err := s.decoder.Token()
	if err != nil || depth > maxDepth {
		return false
	}
	end := int(s.decoder.InputOffset())
	start := end - len(bytes.TrimLeft(s.text[before:end], " \t\r\n:,"))
	switch token := token.(type) {
	case json.Delim:
		if token == '{' {
			body = start
		}
		for s.decoder.More() {
			inner := path
			if token == '{' {
				key, err := s.decoder.Token()
				if name, ok := key.(string); err != nil || !ok {
					return false
				} else if len(path) < maxPath {
					inner = append(slices.Clip(path), name)
				}
			}
			if !s.value(inner, body, depth+1) {
				return false
			}
		}
		_, err = s.decoder.Token()
		return err == nil
	case string:
		s.values = append(s.values, literal{span: span{start, end}, path: path})
		from := start + 1
		for _, match := range reference().FindAllIndex(s.text[start:end], -1) {
			s.literals = append(s.literals, literal{span: span{from, start + match[0]}, path: path, body: body})
			s.interpolations = append(s.interpolations, span{start + match[0], start + match[1]})
			from = start + match[1]
		}
		s.literals = append(s.literals, literal{span: span{from, end - 1}, path: path, body: body})
	case json.Number:
		s.values = append(s.values, literal{span: span{start, end}, path: path})
		s.literals = append(s.literals, literal{span: span{start, end}, path: path, body: body})
	case bool:
		s.literals = append(s.literals, literal{span: span{start, end}, path: path, body: body, keyword: true})
	}
	return true
}
