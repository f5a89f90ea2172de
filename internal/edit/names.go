package edit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Word returns a word to name things after a block: its label, or where that says nothing the last word of its type.
func Word(b *config.Block) string {
	if b.Type != "" && slices.Contains([]string{"this", "main", "default"}, b.Label) {
		return Noun(b.Type)
	}
	return b.Label
}

// Noun returns the last word of a resource type, such as bucket.
func Noun(resourceType string) string { return resourceType[strings.LastIndex(resourceType, "_")+1:] }

var notInName = regexp.MustCompile(`[^\pL\pN_]+`)

// Name returns a label, made of some words, that is free in a module behind a prefix such as "local.".
func (e *Editor) Name(m *config.Module, prefix string, words ...string) string {
	words = slices.Compact(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" }))
	base := strings.Trim(notInName.ReplaceAllString(strings.Join(words, "_"), "_"), "_")
	if !hclsyntax.ValidIdentifier(base) || (prefix == "var." && syntax.IsReserved(base)) {
		base = "value_" + base
	}
	label := base
	for n := 2; m.Block(prefix+label) != nil || e.taken[m.Dir+"/"+prefix+label] || e.avoided[m.Dir+"/"+prefix+label]; n++ {
		label = fmt.Sprintf("%s_%d", base, n)
	}
	e.taken[m.Dir+"/"+prefix+label] = true
	return label
}

// Repetition returns the arguments that repeat a new block along with d, and how an instance of it names d's.
func Repetition(d config.Decl) (args []string, key string) {
	switch repeat := d.Repeat(); {
	case repeat == nil:
		return nil, ""
	case repeat.Name == "count":
		return []string{hcltext.Assign("count", syntax.ArgSource(d, repeat))}, "[count.index]"
	default:
		return []string{hcltext.Assign("for_each", syntax.ArgSource(d, repeat))}, "[each.key]"
	}
}

// EnabledLike returns the lifecycle block that switches a new block on and off along with d, if d has such a switch.
func EnabledLike(d config.Decl) []string {
	if arg := d.Lifecycle("enabled"); arg != nil {
		return []string{hcltext.Block("lifecycle", []string{hcltext.Assign("enabled", syntax.ArgSource(d, arg))})}
	}
	return nil
}
