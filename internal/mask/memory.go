package mask

import "bytes"

// memory masks the versions of a text in turn. An edit may move a secret to where no name gives it away,
// so what was hidden in one version stays hidden in the next. The zero value is ready to use.
type memory struct{ hidden [][]byte }

// mask is Secrets for native syntax.
func (m *memory) mask(text []byte) []byte {
	const shortest = 4 // anything shorter turns up by chance
	masked := Secrets(text, false)
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && masked[end] == '*' {
			end++
		}
		if end-start >= shortest && !bytes.Equal(text[start:end], masked[start:end]) {
			m.hidden = append(m.hidden, text[start:end])
		}
		start = end
	}
	if len(m.hidden) == 0 {
		return masked
	}
	for _, l := range scanNative(text).literals {
		for _, secret := range m.hidden {
			if !l.keyword && bytes.Equal(text[l.start:l.end], secret) {
				hide(masked[l.start:l.end])
			}
		}
	}
	return masked
}
