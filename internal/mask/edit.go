package mask

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/catalog"
)

// Edit masks the texts that one edit changes, as they are before it and after. They are whole blocks in native syntax.
// An edit may move a secret to where nothing gives it away, even in another file, so all are masked together.
func (a Audience) Edit(before, after [][]byte) (shownBefore, shownAfter []string) {
	var secrets memory
	earlier := provenance{shown: map[string]bool{}, hidden: map[string]bool{}, hiddenIn: map[string]bool{}}
	for _, text := range before {
		masked := Masked{text: secrets.mask(text)}
		if a == Public {
			c := surveyNative(text)
			masked = c.masked()
			earlier.learn(c, masked)
		}
		shownBefore = append(shownBefore, masked.String())
	}
	for _, text := range after {
		masked := Masked{text: secrets.mask(text)}
		if a == Public {
			c := surveyNative(text)
			c.hideMasked(masked.text)
			earlier.judge(c)
			masked = c.masked()
		}
		shownAfter = append(shownAfter, masked.String())
	}
	return shownBefore, shownAfter
}

// provenance is what became of each piece of text before an edit. After it, a piece shows by where it comes from
// and not by where it lands: a fix may copy a value from anywhere, also from a file that it does not change.
type provenance struct {
	shown, hidden map[string]bool
	// hiddenIn holds the lines that had a hidden piece, without their spaces and each followed by the piece.
	hiddenIn map[string]bool
}

func (p *provenance) learn(c *census, masked Masked) {
	for _, piece := range c.pieces {
		text := string(c.text[piece.start:piece.end])
		if slices.Contains(masked.marks[piece.start:piece.end], hidden) {
			p.hidden[text], p.hiddenIn[c.inLine(piece)] = true, true
		} else {
			p.shown[text] = true
		}
	}
}

// inLine identifies a piece by what leads up to it in its line, however that is aligned.
func (c *census) inLine(p piece) string {
	const most = 80
	lead := c.text[max(p.start-most, 0):p.start]
	lead = lead[bytes.LastIndexByte(lead, '\n')+1:]
	return strings.Join(strings.Fields(string(lead)), "") + string(c.text[p.start:p.end])
}

// judge gives each piece of an edited text the sense that it has by its origin.
func (p *provenance) judge(c *census) {
	for i, piece := range c.pieces {
		switch text := string(c.text[piece.start:piece.end]); {
		case piece.sense == catalog.Structural:
		case piece.sense == catalog.Opaque && p.hiddenIn[c.inLine(piece)] && !catalog.IsWording(text):
		case p.shown[text] || p.isBuilt(text):
			c.pieces[i].sense = catalog.Plain
		default:
			c.pieces[i].sense = catalog.Opaque
		}
	}
}

// isBuilt reports whether all of a text is made of the catalog's wording and of pieces that were shown.
func (p *provenance) isBuilt(text string) bool {
	const longest = 300
	if len(text) > longest || p.hidden[text] && !catalog.IsWording(text) {
		return false
	}
	reached := make([]bool, len(text)+1)
	reached[0] = true
	for start := range len(text) {
		for end := start + 1; reached[start] && end <= len(text); end++ {
			reached[end] = reached[end] || p.shown[text[start:end]] || catalog.IsWording(text[start:end])
		}
	}
	return reached[len(text)]
}
