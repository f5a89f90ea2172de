package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// Branch is the part of an impact that lies in one module, or for the root all of it.
type Branch struct {
	// Path is empty for the root. Name is the module as its caller writes it.
	Path, Name string
	// Items are the module's own resources, those with the value first. Branches have the module with most use of the
	// value first. Others are not counted: providers, checks, and the root's inputs and outputs.
	Items, Others []*Affected
	Branches      []*Branch
	// Values and Orders count the resources here and below.
	Values, Orders int
	// Unread is set for a module whose resources are not known.
	Unread bool

	parent *Branch
	// cause is the one line for which all the Orders wait, if there is one.
	cause *graph.Evidence
}

// Tree is an impact by module.
type Tree struct {
	*Impact
	*Branch
	// modules counts the calls that hold a resource of their own, and unread those that were not read.
	modules, unread int
}

// Tree arranges the impact by module.
func (im *Impact) Tree() *Tree {
	t := &Tree{Impact: im, Branch: &Branch{}}
	byPath, unread := map[string]*Branch{"": t.Branch}, map[string]bool{}
	var branch func(string) *Branch
	branch = func(path string) *Branch {
		if byPath[path] == nil {
			parent := branch(address.Parent(path))
			byPath[path] = &Branch{Path: path, Name: address.Within(parent.Path, path), Unread: unread[path], parent: parent}
			parent.Branches = append(parent.Branches, byPath[path])
		}
		return byPath[path]
	}
	for _, path := range im.subject.Unread {
		unread[path] = true
	}
	for _, a := range im.Affected {
		if path := address.WithoutKeys(a.Node.Module); im.lists(a.Node) {
			branch(path).add(a)
		} else if home := cmp.Or(address.Call(a.Node), path); unread[home] {
			branch(home)
		}
	}
	for _, b := range byPath {
		if b.Unread {
			t.unread++
		} else if b.Path != "" && len(b.Items) > 0 {
			t.modules++
		}
		slices.SortStableFunc(b.Items, valueFirst)
		slices.SortStableFunc(b.Others, valueFirst)
		slices.SortFunc(b.Branches, func(a, b *Branch) int {
			return cmp.Or(b.Values-a.Values, b.Orders-a.Orders, cmp.Compare(a.Path, b.Path))
		})
	}
	return t
}

func valueFirst(a, b *Affected) int { return cmp.Compare(b.How, a.How) }

func (im *Impact) lists(n *graph.Node) bool {
	switch n.Kind {
	case graph.Variable:
		return n.Module == "" && im.Upstream
	case graph.Output:
		return n.Module == ""
	case graph.Local, graph.ModuleStart, graph.ModuleEnd:
		return false
	default:
		return n.Kind != graph.Provider || n.Range != nil
	}
}

// counted reports whether n is a resource or data source, or between roots a root.
func counted(n *graph.Node) bool {
	switch n.Kind {
	case graph.Variable, graph.Local, graph.Output, graph.Provider, graph.Check, graph.Action, graph.Instance, graph.Destroy, graph.Forget, graph.Orphan:
		return false
	default:
		return true
	}
}

func (b *Branch) add(a *Affected) {
	if !counted(a.Node) {
		b.Others = append(b.Others, a)
		return
	}
	for b.Items = append(b.Items, a); b != nil; b = b.parent {
		if a.How == Value {
			b.Values++
			continue
		}
		if b.Orders++; b.Orders == 1 {
			b.cause = a.Cause
		} else if b.cause != nil && (a.Cause == nil || *a.Cause.Range != *b.cause.Range) {
			b.cause = nil
		}
	}
}

// Total counts the resources here and below.
func (b *Branch) Total() int { return b.Values + b.Orders }

// Empty reports whether there is nothing to list.
func (b *Branch) Empty() bool { return b.rows() == 0 }

func (b *Branch) rows() int { return len(b.Items) + len(b.Branches) + len(b.Others) }

// Fold opens as many modules as fit in a number of rows, those nearest the root first. It returns their paths.
func (t *Tree) Fold(rows int) map[string]bool {
	open := map[string]bool{}
	rows -= t.rows()
	walk := knot.Along(func(b *Branch) []*Branch { return b.Branches })
	walk.Passes = func(b *Branch) bool { return open[b.Path] }
	for b := range walk.Beyond(t.Branch) {
		if b.rows() <= rows {
			open[b.Path], rows = true, rows-b.rows()
		}
	}
	return open
}

// Figure is the total, with a plus sign if it leaves something out.
func (t *Tree) Figure() string { return fmt.Sprint(t.Total(), pick(t.leftOut() != "", "+", "")) }

// Amount is the total in words.
func (t *Tree) Amount() string {
	if t.leftOut() != "" {
		return t.Figure() + " " + t.subject.noun() + "s"
	}
	return result.Count(t.Total(), t.subject.noun())
}

// Summary is the impact in a sentence or two.
func (t *Tree) Summary() result.Prose {
	from, total, noun := result.Names(t.From, 1), t.Total(), t.subject.noun()
	if t.Difference != nil {
		from, noun = "The change", "other "+noun
	}
	count := result.Count(total, noun)
	if t.modules > 0 && len(t.Items) > 0 {
		count += " in the root and " + result.Count(t.modules, "module")
	} else if t.modules > 0 {
		count += " in " + result.Count(t.modules, "module")
	}
	verb, value, order := "reaches", pick(t.Values == 1, "uses ", "use ")+pick(t.Difference == nil, "its value", "a changed value"), pick(t.Orders == 1, "only waits", "only wait")
	if t.Upstream {
		verb, value, order = "waits for", pick(t.Values == 1, "gives", "give")+" a value", pick(t.Orders == 1, "is", "are")+" only waited for"
	}
	var summary result.Prose
	switch {
	case t.Difference != nil && len(t.From) == 0 && len(t.Difference.Gaps) > 0:
		return result.Say("No root is known to read what has changed since the base commit.")
	case t.Difference != nil && len(t.From) == 0:
		return result.Say("No %s has changed since the base commit.", pick(t.subject.IsEstate(), "root", "block"))
	case total == 0:
		summary = result.Say("%s %s no %s.", from, verb, noun)
	case t.Orders == 0:
		summary = result.Say("%s %s %s, which %s.", from, verb, count, value)
	case t.Values == 0:
		summary = result.Say("%s %s %s, which %s.", from, verb, count, order)
	default:
		summary = result.Say("%s %s %s: %d %s, and %d %s.", from, verb, count, t.Values, value, t.Orders, order)
	}
	return result.Sentences(summary, t.leftOut())
}

// leftOut says what the count cannot hold.
func (t *Tree) leftOut() (words result.Prose) {
	switch {
	case t.unread > 0:
		words = result.Say("That leaves out what is in %s not read.", result.Plural(t.unread, "module that was", "modules that were"))
	case t.subject.IsEstate() && t.subject.MayLackEdges():
		words = "There may be more, as not every dependency is known."
	case t.subject.Tree != nil && t.subject.Tree.MayDeclareMore():
		words = "There may be more in what was not read."
	}
	if t.Total() == 0 && !t.Upstream && t.holdsOutput() {
		words = result.Sentences(words, "Other roots may read it through an output.")
	}
	return words
}

// holdsOutput reports whether the impact starts or ends at an output of the root.
func (t *Tree) holdsOutput() bool {
	return slices.ContainsFunc(t.Others, func(a *Affected) bool { return LeavesRoot(a.Node) }) ||
		slices.ContainsFunc(t.From, func(name string) bool { return LeavesRoot(t.subject.Graph.Lookup(name)) })
}

// LeavesRoot reports whether n is an output of the root, which other roots can read. It may be nil.
func LeavesRoot(n *graph.Node) bool { return n != nil && n.Kind == graph.Output && n.Module == "" }

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// Counts sums a branch up in a few words.
func (t *Tree) Counts(b *Branch) string {
	if b.Unread {
		return "not read"
	}
	var parts []string
	if b.Values > 0 {
		parts = append(parts, fmt.Sprint(b.Values, pick(t.Upstream, " used", pick(b.Values == 1, " uses it", " use it"))))
	}
	if b.Orders > 0 {
		parts = append(parts, fmt.Sprint(b.Orders, pick(t.Upstream, " waited for", pick(b.Orders == 1, " waits", " wait"))))
	}
	return strings.Join(parts, ", ")
}

// Cause returns the one line behind all of a branch that only waits, or nil, and the words that go before it.
func (t *Tree) Cause(b *Branch) (string, *graph.Range) {
	if b.cause == nil {
		return "", nil
	}
	what := pick(onlyOrders(b.cause.Kind), "the "+string(b.cause.Kind), "the whole module read")
	return fmt.Sprintf("%s %s at ", pick(t.Upstream, "through", "for"), what), b.cause.Range
}

// Note says in a word how an item is reached, such as the argument that takes the value.
func (t *Tree) Note(a *Affected) string {
	switch {
	case a.How == Order:
		return pick(t.Upstream, "only waited for", "only waits")
	case a.Cause != nil:
		return pick(t.Upstream, "defers a read", "read is deferred")
	case a.Reference.Kind == graph.UsesProvider && !t.Upstream:
		return "its provider"
	case a.Reference.Kind == graph.Inside:
		return "its module's call"
	case a.Reference.Kind == graph.Condition && !t.Upstream:
		return "checks it"
	case t.Upstream || !counted(a.Node):
		return pick(t.Upstream, "used", "uses it")
	}
	return cmp.Or(t.subject.Setting(a.Node, a.Reference.Range), "uses it")
}
