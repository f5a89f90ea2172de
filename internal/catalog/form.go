package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// Form is a setting of one resource type that also exists as a resource of its own.
type Form struct {
	// Standalone is that resource's type. Parent is the other, and Inline the argument or block in it.
	// A dot leads into a nested block.
	Standalone, Parent, Inline string
	Shape                      Shape
	// Link gives the standalone resource's arguments that point at the parent, and the parent's attribute for each.
	Link []Field
	// Into is the standalone resource's argument for a value, an element, or the blocks.
	Into string
	// Fixed holds arguments that it always gets, and Defaults those that it requires although the block does not.
	Fixed, Defaults []Field
	// Along are arguments of the parent that go with the setting.
	Along []string
	// Renamed gives the names in a block that differ in the standalone resource, and Lacks those that have no place there.
	Renamed map[string]string
	Lacks   []string
	// Sources are the arguments of a block that each need a resource to themselves. Each is one that needs
	// a resource for every element, with the argument that takes it.
	Sources [][]string
	Each    Field
	// Apart are the arguments of a block whose every element needs a resource, each with the argument that takes it.
	// One that is a switch stands for the parent itself.
	Apart []Field
	// Ports are the arguments that the standalone resource refuses where Portless has its value.
	Ports    []string
	Portless Field
	// Newer is the form to take in a module that uses it already.
	Newer *Form
	// Spinoffs are the arguments of a block that become a further resource, whose parent is the standalone one.
	Spinoffs []Form
	// Exclusive is the resource that removes what was added by other means, as the inline setting does.
	// Its Inline is the attribute of the standalone resources that it lists.
	Exclusive *Form

	// Partial: only the entries on the loop move. Otherwise the two forms overwrite each other, and all must.
	Partial bool
	// Ignored: the parent then needs ignore_changes for the setting. Flag names an argument that it needs set to true.
	Ignored bool
	Flag    string
	// Rivals are further types that manage the same entries, and so fight with inline ones too.
	Rivals []string
	// Gates: what uses the parent may need the setting in place first.
	Gates bool
	// Import is the id by which an entry that exists is imported. {a|b} is the first of those arguments that is set,
	// {a*} the elements of a list, each after a "_", and {^a} an attribute of the parent.
	// It is empty where creating the resource again does no harm, or where there is no import and Caveat says so.
	Import string
	// Identity lists the arguments of a block by which the state tells it from the others.
	Identity []string
	// Since is the first version of the provider in which this works, if that is recent.
	Since string
	// Caveat says why the move always needs care. Traps say when it does harm.
	Caveat string
	Traps  []Trap
	// Last: where the other side of the loop can move too, that is the better one.
	Last bool
}

// Field is an argument's name and its value.
type Field struct{ Name, Value string }

// Trap is a parent from which a setting must not be taken: one whose Arg is set, and starts with Prefix.
type Trap struct{ Arg, Prefix, Why string }

// Shape says how a setting maps to standalone resources.
type Shape int

// The shapes.
const (
	// Value is an argument that moves whole.
	Value Shape = iota
	// Keys is a map, some of whose keys move.
	Keys
	// Elements is a list with a resource for each element.
	Elements
	// Blocks has a resource for each nested block.
	Blocks
	// Gathered is nested blocks that all go into one resource.
	Gathered
)

// Setting returns the parent's own argument or block that holds the inline form.
func (f *Form) Setting() string {
	setting, _, _ := strings.Cut(f.Inline, ".")
	return setting
}

// Together returns the forms that have to move at once, f among them.
func (f *Form) Together() []*Form {
	for _, older := range FormsOf(f.Parent) {
		if older.Newer == f {
			return newer(older.Together())
		}
	}
	return slices.DeleteFunc(FormsOf(f.Parent), func(other *Form) bool { return other.Standalone != f.Standalone })
}

// FormsOf returns the forms of a parent's type.
func FormsOf(parent string) []*Form { return where(func(f *Form) bool { return f.Parent == parent }) }

// FormsAs returns the forms that a standalone type stands for.
func FormsAs(standalone string) []*Form {
	return append(where(func(f *Form) bool { return f.Standalone == standalone }),
		newer(where(func(f *Form) bool { return f.Newer != nil && f.Newer.Standalone == standalone }))...)
}

// newer replaces each form of a list with its newer one.
func newer(forms []*Form) []*Form {
	for i, f := range forms {
		forms[i] = f.Newer
	}
	return forms
}

func where(test func(*Form) bool) []*Form {
	var found []*Form
	for _, table := range [][]Form{awsForms, azureForms, azureADForms, githubForms, googleForms, kubernetesForms, ociForms, vaultForms} {
		for i := range table {
			if test(&table[i]) {
				found = append(found, &table[i])
			}
		}
	}
	return found
}

// Placement returns the argument that says where a resource lives, if its provider has one. What is attached to it needs the same.
func Placement(resourceType string) string {
	return map[string]string{"aws": "region", "vault": "namespace"}[provider(resourceType)]
}

func to(name, attribute string) []Field { return []Field{{name, attribute}} }

// ImportForm spells the id by which an entry is imported, with its parts in angle brackets.
func (f *Form) ImportForm() string {
	noun, lists := f.Parent[strings.LastIndex(f.Parent, "_")+1:], 0
	return Placeholder.ReplaceAllStringFunc(f.Import, func(placeholder string) string {
		name, _, _ := strings.Cut(strings.Trim(placeholder, "{}"), "|")
		if strings.HasSuffix(name, "*") {
			if lists++; lists > 1 {
				return ""
			}
			return "_<source>"
		}
		return "<" + strings.Replace(name, "^", noun+" ", 1) + ">"
	})
}

// Canonical returns the spelling in which providers store a value of an entry that has several, such as a protocol.
func Canonical(text string) string {
	return cmp.Or(map[string]string{"all": "-1", "TCP": "tcp", "UDP": "udp"}[text], text)
}
