package moves

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tfknot/tfknot/internal/config"
)

// This file compares names by their words.

var hump = regexp.MustCompile(`([a-z])([A-Z])`)

// wordsOf splits a name into words, in lower case and in the singular.
func wordsOf(name string) []string {
	words := strings.FieldsFunc(strings.ToLower(hump.ReplaceAllString(name, "${1}_$2")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		if stem, found := strings.CutSuffix(word, "ies"); found {
			words[i] = stem + "y"
		} else if stem, found := strings.CutSuffix(word, "sses"); found {
			words[i] = stem + "ss"
		} else if len(word) > 2 && !strings.HasSuffix(word, "ss") {
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	return words
}

// sourceWords returns the words of the last part of a call's source, such as subnet. A registry's address ends in its provider, which is left out.
func sourceWords(called *config.Scope) []string {
	source, _, _ := strings.Cut(called.Source, "?")
	if called.Call.Arg("version") != nil && !strings.Contains(source, "//") {
		source = path.Dir(source)
	}
	return wordsOf(strings.TrimSuffix(path.Base(source), ".git"))
}

// inCommon counts the words of a that b has too.
func inCommon(a, b []string) int {
	common := 0
	for _, word := range a {
		common += count(slices.Contains(b, word))
	}
	return common
}

// endsIn reports whether a word is the last of some.
func endsIn(words []string, word string) bool { return len(words) > 0 && words[len(words)-1] == word }

// highest returns the candidates that share the best score. Those that score nothing are left out.
func highest[T any](candidates []T, score func(T) int) []T {
	var best []T
	top := 1
	for _, candidate := range candidates {
		if points := score(candidate); points > top {
			best, top = []T{candidate}, points
		} else if points == top {
			best = append(best, candidate)
		}
	}
	return best
}
