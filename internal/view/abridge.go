package view

import (
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Abridge fits an address to a width by leaving out whole words, the least telling first.
// It keeps the words that tell the address from some others.
func Abridge(name string, width int, ellipsis string, others ...string) string {
	if width = max(width, 0); ansi.StringWidth(name) <= width {
		return name
	}
	words := wordsOf(name)
	short, ending := squeeze(words, width, ellipsis), words[len(words)-1].text
	for _, other := range others {
		if other == name || !strings.HasSuffix(other, ending) {
			continue
		}
		if theirs := wordsOf(other); squeeze(theirs, width, ellipsis) == short {
			for i, w := range slices.Backward(words) {
				if !slices.ContainsFunc(theirs, func(their word) bool { return their.text == w.text }) {
					words[i].worth = telling
					break
				}
			}
		}
	}
	return squeeze(words, width, ellipsis)
}

// A word is a part of an address, with the separator that follows it.
type word struct {
	text  string
	worth worth
}

// Words are left out in order of worth, and those of one worth from left to right.
type worth int

const (
	inType worth = iota
	inPath
	inName
	endOfType
	telling
)

// wordsOf splits an address, and leaves out the "module." of each call.
func wordsOf(name string) []word {
	var words []word
	add := func(text string, rest, last worth) {
		for text != "" {
			end := strings.IndexAny(text[:len(text)-1], "_-/") + 1
			if end == 0 {
				end, rest = len(text), last
			}
			words, text = append(words, word{text[:end], rest}), text[end:]
		}
	}
	if workspace.IsConfigFile(name) { // its ending is not what tells it apart
		add(name, inName, telling)
		return words
	}
	// A root's folder may have any name, so one that starts with "module." need not be a call.
	for calls := address.Calls(name); len(calls) > 0; calls = address.Calls(name) {
		call := calls[0]
		if !strings.HasPrefix(name[len(call):], ".") {
			add(name[len("module."):], inName, telling)
			return words
		}
		add(name[len("module."):len(call)+1], inPath, inPath)
		name = name[len(call)+1:]
	}
	if rest, isData := strings.CutPrefix(name, "data."); isData {
		words, name = append(words, word{"data.", endOfType}), rest
	}
	head, _, _ := strings.Cut(name, "[")
	own := strings.LastIndexByte(head, '.') + 1
	add(name[:own], inType, endOfType)
	add(name[own:], inName, telling)
	return words
}

func squeeze(words []word, width int, ellipsis string) string {
	kept := make([]string, len(words))
	for i, w := range words {
		kept[i] = w.text
	}
	join := func() string {
		var text strings.Builder
		for i, w := range words {
			if text.WriteString(kept[i]); kept[i] != w.text && (i == 0 || kept[i] != "" || kept[i-1] == words[i-1].text) {
				text.WriteString(ellipsis)
			}
		}
		return text.String()
	}
	text := join()
	for least := inType; least < telling; least++ {
		for i, w := range words {
			if w.worth != least || ansi.StringWidth(text) <= width {
				continue
			}
			kept[i] = ""
			text = join()
			// The start of a long word is better than none of it.
			const leastStart = 6
			if spare := width - ansi.StringWidth(text+ellipsis); least == inName && spare >= leastStart {
				kept[i] = ansi.Truncate(w.text, spare, "")
				text = join()
			}
		}
	}
	return ansi.Truncate(text, width, ellipsis)
}

// Paths returns the ways to write a path, the fullest first. The shortest keeps the last folder, as most files are a main.tf.
func Paths(full, ellipsis string) []string {
	folder, file := path.Split(full)
	if strings.Count(folder, "/") < 2 {
		return []string{full}
	}
	return []string{full, ellipsis + "/" + path.Join(path.Base(folder), file)}
}
