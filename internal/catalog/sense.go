package catalog

import (
	"slices"
	"strings"
)

// Sense is what is known of the text that an argument holds.
type Sense int

// The senses, from the least known to the best.
const (
	// Opaque text may be anything, and so a secret.
	Opaque Sense = iota
	// Plain text is a name, an address or a choice.
	Plain
	// Structural text says how a configuration hangs together: a source, an alias or an instance's key.
	Structural
)

// Argument is a place for a value, in a module or in one of Terragrunt's files.
type Argument struct {
	// Block is the type of the top-level block, and Type its first label.
	Block, Type string
	// Path has the nested blocks, the argument, and the keys of any object in it.
	Path []string
}

// In returns the place of something that is nested in a.
func (a Argument) In(name string) Argument {
	a.Path = append(slices.Clip(a.Path), name)
	return a
}

// Sense says what the argument's whole value is known to be. Only a resource's needs its provider's schema.
func (a Argument) Sense() Sense {
	switch {
	case a.isAmong(structuralArguments[a.Block]):
		return Structural
	case a.isAmong(plainArguments[a.Block]):
		return Plain
	case a.Block != "resource" && a.Block != "data" && a.Block != "ephemeral":
		return Opaque
	case a.isAmong(metaArguments):
		return Structural
	case a.isPlainInPolicy() || a.isPlainInState() || a.isPlainInSchema():
		return Plain
	}
	return Opaque
}

// isAmong reports whether the path is one of some, which spaces divide. In those, * stands for any one name.
func (a Argument) isAmong(paths string) bool {
	return slices.ContainsFunc(strings.Fields(paths), func(path string) bool {
		return slices.EqualFunc(strings.Split(path, "."), a.Path, func(want, name string) bool {
			return want == name || want == "*"
		})
	})
}

func (a Argument) isPlainInPolicy() bool {
	if IsPolicyDocument(a.Type) {
		return a.isAmong(policyDocumentArguments)
	}
	last := slices.IndexFunc(a.Path, IsPolicy)
	for last >= 0 && last+1 < len(a.Path) && IsPolicy(a.Path[last+1]) {
		last++ // the policy of an inline_policy
	}
	return last >= 0 && Argument{Path: a.Path[last+1:]}.isAmong(policyKeys)
}

func (a Argument) isPlainInState() bool {
	return a.Type == "terraform_remote_state" && a.isAmong(stateArguments+" workspace")
}

// isPlainInSchema goes by the last word of the name, since a schema marks secrets only now and then, and choices never.
// A data source counts as the resource of its type. The keys of a map are not in a schema, whatever they are called.
func (a Argument) isPlainInSchema() bool {
	if len(a.Path) == 0 {
		return false
	}
	name := a.Path[len(a.Path)-1]
	endsIn := func(words string) bool { return strings.HasSuffix("_"+name, "_"+words) }
	if !slices.ContainsFunc(plainEndings, endsIn) || slices.ContainsFunc(secretEndings, endsIn) {
		return false
	}
	schema := SchemaOf(a.Type)
	attribute := schema[strings.Join(a.Path, ".")]
	return attribute.Settable() && !attribute.Sensitive && !schema[a.Path[0]].Sensitive
}

// NamingArgument returns which argument of a function, counted from 0, is a map's key or names a file or a variable.
func NamingArgument(function string) (index int, found bool) {
	index, found = namingArguments[function]
	return index, found
}

// Passes reports whether a function gives the texts in its arguments as they are, under the same keys.
func Passes(function string) bool { return slices.Contains(passingFunctions, function) }
