// Package mask hides the literals in source text that may be secrets, so that the text can be shown and posted.
// From the owner it hides what looks like a secret, and from the public all that is not known to be harmless.
package mask

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/catalog"
)

// Secrets returns a copy of a configuration file in which each byte of a secret literal is an asterisk.
// Names, references, line breaks and all offsets stay as they are. The text need not be valid.
func Secrets(text []byte, isJSON bool) []byte {
	scan := scanNative
	if isJSON {
		scan = scanJSON
	}
	found := scan(text)
	known := survey(text, found.literals)
	masked := bytes.Clone(text)
	for _, l := range found.literals {
		if !l.keyword && (l.sensitive || known.secret(l)) && !plainText().Match(text[l.start:l.end]) {
			hide(masked[l.start:l.end])
		}
	}
	hideInside(masked, found.words(text))
	return masked
}

func hide(text []byte) {
	for i, c := range text {
		if c != '\n' && c != '\r' {
			text[i] = '*'
		}
	}
}

// span is a half-open range of bytes.
type span struct{ start, end int }

// literal is the text of a string or number, or a keyword.
type literal struct {
	span
	// path has the block types, labels and keys that lead to it.
	path []string
	// body is where the nearest block or object around it starts.
	body    int
	keyword bool
	// sensitive is true inside a call of that function, and where a syntax error hides what the literal belongs to.
	sensitive bool
}

// key returns the argument that a literal stands in, in lower case.
func (l literal) key() string {
	if len(l.path) == 0 {
		return ""
	}
	return strings.ToLower(l.path[len(l.path)-1])
}

// scanned is what a file holds besides code.
type scanned struct {
	literals                 []literal
	interpolations, comments []span
	// values are the whole strings and numbers of a JSON file, and cutShort is true if not all of it could be read.
	values   []literal
	cutShort bool
}

// words returns a copy of a file with only its strings and comments.
func (s scanned) words(text []byte) []byte {
	words := make([]byte, len(text))
	for _, at := range s.interpolations {
		for i := at.start; i < at.end; i++ {
			words[i] = interpolation
		}
	}
	for _, at := range s.comments {
		copy(words[at.start:], text[at.start:at.end])
	}
	for _, l := range s.literals {
		copy(words[l.start:], text[l.start:l.end])
	}
	return words
}

// context is what some literals of a file say about others.
type context struct {
	// sensitive holds the variables and outputs that are declared so.
	sensitive map[string]bool
	// secretPairs holds the bodies whose name says that their value is a secret, and pairs all that have a value.
	secretPairs, pairs map[int]bool
}

func isValue(key string) bool {
	return strings.HasSuffix(key, "value") || strings.HasSuffix(key, "values") || key == "value_wo"
}

func survey(text []byte, literals []literal) context {
	c := context{map[string]bool{}, map[int]bool{}, map[int]bool{}}
	for _, l := range literals {
		switch key, said := l.key(), string(text[l.start:l.end]); {
		case said == "true" && (key == "sensitive" || key == "ephemeral" || key == "masked" || key == "secret" || key == "is_secret"):
			c.secretPairs[l.body] = true
			if len(l.path) == 3 {
				c.sensitive[l.path[0]+"."+l.path[1]] = true
			}
		case isValue(key):
			c.pairs[l.body] = true
		case said == "SecureString", (strings.HasSuffix(key, "name") || strings.HasSuffix(key, "key") || key == "header") && SecretName(said):
			c.secretPairs[l.body] = true
		}
	}
	return c
}

// secret reports whether a literal's place makes it a secret.
func (c context) secret(l literal) bool {
	path := l.path
	switch {
	case len(path) == 0 || isTag(path):
		return false
	case c.secretPairs[l.body] && isValue(l.key()):
		return true
	case path[0] == "provider":
		return hiddenSetting(path)
	case c.pairs[l.body] && l.key() == "key":
		path = path[:len(path)-1] // it names the value beside it
	}
	if len(path) == 0 {
		return false
	}
	switch path[0] {
	case "variable", "output":
		if len(path) > 2 && (path[2] == "default" || path[2] == "value") && (SecretName(path[1]) || c.sensitive[path[0]+"."+path[1]]) {
			return true
		}
		path = path[min(len(path), 2):]
	case "module", "check", "dependency", "include", "generate":
		path = path[min(len(path), 2):]
	case "resource", "data", "ephemeral", "action":
		// Of a resource such as kubernetes_secret, only the content is one.
		if len(path) > 3 && strings.Contains(path[1], "secret") && (isValue(path[3]) || slices.Contains([]string{"data", "binary_data", "data_json"}, path[3])) {
			return true
		}
		path = path[min(len(path), 3):]
	}
	return slices.ContainsFunc(path, SecretName)
}

// isTag reports whether a path leads into the tags or labels of something, which anyone who can list it may read.
func isTag(path []string) bool {
	return slices.ContainsFunc(path[min(len(path), 1+labelCounts[path[0]]):], catalog.IsTags)
}

// hiddenSetting reports whether a path that starts at a provider block leads to something that may not be shown.
func hiddenSetting(path []string) bool {
	setting := slices.DeleteFunc(slices.Clone(path[min(len(path), 2):]), func(name string) bool { return name == "dynamic" || name == "content" })
	// The keys of for_each name instances, but the values under them end up in arguments.
	name := strings.Join(setting, ".")
	if len(setting) > 1 && setting[0] == "for_each" {
		name = setting[len(setting)-1]
	}
	return len(path) > 2 && name != "version" && (name != "for_each" || len(setting) > 1) && !isShown(path[1], name)
}
