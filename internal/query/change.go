package query

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// Status says what a change did to a block.
type Status string

// The statuses.
const (
	Added   Status = "added"
	Edited  Status = "changed"
	Removed Status = "removed"
	// Reordered is for a block of which only the depends_on differs.
	Reordered Status = "reordered"
)

// Change is one block that differs from a base commit's.
type Change struct {
	Address string
	Status  Status
	// Range is nil for what was removed.
	Range *graph.Range
}

// Difference is how a root differs from a base commit.
type Difference struct {
	// Changes are in order of address.
	Changes []Change
	// Uncompared counts the blocks that read files whose names are not written out.
	Uncompared int
	// Gaps are those of the comparison between roots.
	Gaps []result.Gap
}

// Changed compares a root with itself at a base commit, and returns the impact of what differs.
// Layout, comments and descriptions do not count. A module that is new, removed or unread is one change.
func Changed(now, before Subject, upstream bool) *Impact {
	difference, origins := differences(now, before)
	impact := reach(now, origins, upstream)
	impact.Difference = difference
	return impact
}

func differences(now, before Subject) (*Difference, []origin) {
	difference := &Difference{Changes: []Change{}}
	var origins []origin
	for _, n := range now.Graph.All() {
		if !declared(n) || sealed(now, before, n) {
			continue
		}
		status, nodes, is := Added, []*graph.Node{n}, now.declaration(n)
		if old := before.Graph.Lookup(n.Address); old != nil {
			status = compare(is, before.declaration(old))
		}
		if is.unnamedFiles {
			difference.Uncompared++
		}
		if status == "" {
			continue
		}
		if n.Kind == graph.ModuleStart && status == Added {
			nodes = address.Find(now.Graph, address.Call(n))
		}
		o := originOf(now.Graph, nodes)
		o.name, o.orders = cmp.Or(address.Call(n), n.Address), status == Reordered
		difference.Changes, origins = append(difference.Changes, Change{o.name, status, is.place(n)}), append(origins, o)
	}
	for _, old := range before.Graph.All() {
		if declared(old) && !sealed(before, now, old) && now.Graph.Lookup(old.Address) == nil {
			name := cmp.Or(address.Call(old), old.Address)
			difference.Changes, origins = append(difference.Changes, Change{name, Removed, nil}), append(origins, origin{name: name})
		}
	}
	slices.SortFunc(difference.Changes, func(a, b Change) int { return cmp.Compare(a.Address, b.Address) })
	slices.SortFunc(origins, func(a, b origin) int { return cmp.Compare(a.name, b.name) })
	return difference, origins
}

// declared reports whether n is the one node of a block in the files.
func declared(n *graph.Node) bool {
	switch n.Kind {
	case graph.ModuleEnd, graph.Instance, graph.Destroy, graph.Forget, graph.Orphan:
		return false
	default:
		return n.Range != nil
	}
}

// sealed reports whether n, of one side, is in a module that the other lacks or that either could not read.
// Only the calls of those can be compared.
func sealed(one, other Subject, n *graph.Node) bool {
	return n.Module != "" && (!one.hasRead(n.Module) || !other.hasRead(n.Module))
}

func (s Subject) hasRead(module string) bool {
	if s.Tree == nil {
		return false
	}
	scope := s.Tree.Scope(module)
	return scope != nil && scope.Module != nil
}

// A declaration is all that is written of one node.
type declaration struct {
	config.Decl
	// settings and order hold the source of the arguments, each after its name. order has the depends_on.
	settings, order [][]byte
	// input is the argument of a call that sets a variable. It may be nil.
	input *hclsyntax.Attribute
	// files holds the text of those that it reads, and unnamedFiles is set if it reads others too.
	files        [][]byte
	unnamedFiles bool
}

func (s Subject) declaration(n *graph.Node) declaration {
	d := declaration{Decl: s.Tree.Decl(n)}
	if d.Block == nil {
		return d
	}
	d.add(d.Body, func(name string) bool {
		if d.Kind == config.Call {
			// An input counts for its variable, if the module was read.
			return config.IsCallSetting(name) || !s.hasRead(address.Call(n))
		}
		return name != "description" || (d.Kind != graph.Variable && d.Kind != graph.Output)
	})
	if d.Kind == graph.Variable && d.Scope.Parent != nil {
		if d.input = d.Scope.Call.Input(d.Label); d.input != nil {
			d.addSetting(d.Scope.Parent, d.input)
		}
	}
	return d
}

// place is where a variable is set, or else where n is declared.
func (d *declaration) place(n *graph.Node) *graph.Range {
	if d.input != nil {
		return new(config.Place(d.input.NameRange))
	}
	return n.Range
}

func (d *declaration) addSetting(in *config.Scope, arg *hclsyntax.Attribute) {
	text := []byte(in.Module.Text(arg.Expr.Range()))
	d.settings = append(d.settings, []byte(arg.Name), text)
	if bytes.Contains(text, []byte("file")) {
		texts, complete := filesRead(in, arg.Expr)
		d.files, d.unnamedFiles = append(d.files, texts...), d.unnamedFiles || !complete
	}
}

func (d *declaration) add(body *hclsyntax.Body, wanted func(name string) bool) {
	args := config.Args(body)
	slices.SortFunc(args, func(a, b *hclsyntax.Attribute) int { return cmp.Compare(a.Name, b.Name) })
	for _, arg := range args {
		if arg.Name == "depends_on" && body == d.Body && d.Kind != graph.Local {
			d.order = append(d.order, []byte(d.Scope.Module.Text(arg.Expr.Range())))
		} else if wanted(arg.Name) {
			d.addSetting(d.Scope, arg)
		}
	}
	for _, block := range body.Blocks {
		if wanted(block.Type) {
			d.settings = append(d.settings, []byte(block.Type), []byte(strings.Join(block.Labels, " ")))
			d.add(block.Body, func(string) bool { return true })
			d.settings = append(d.settings, nil)
		}
	}
}

func compare(now, before declaration) Status {
	switch {
	case !slices.EqualFunc(now.settings, before.settings, sameCode) || !slices.EqualFunc(now.files, before.files, sameText) || !sameInput(now.Decl, before.Decl):
		return Edited
	case !slices.EqualFunc(now.order, before.order, sameCode):
		return Reordered
	}
	return ""
}

// sameInput reports false if variable files give a root variable another value.
func sameInput(now, before config.Decl) bool {
	if now.Block == nil || before.Block == nil || now.Kind != graph.Variable || now.Scope.Parent != nil {
		return true
	}
	read := &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: now.Label}}}
	return now.Scope.Value(read).RawEquals(before.Scope.Value(read))
}

// sameText allows for line ends that Git has converted.
func sameText(a, b []byte) bool { return bytes.Equal(withoutCR(a), withoutCR(b)) }

func withoutCR(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// sameCode compares two expressions without their layout and comments.
func sameCode(a, b []byte) bool {
	return bytes.Equal(a, b) || slices.EqualFunc(words(a), words(b), func(a, b hclsyntax.Token) bool { return bytes.Equal(a.Bytes, b.Bytes) })
}

func words(code []byte) hclsyntax.Tokens {
	// A heredoc needs the line's end. The file has been parsed, so there is nothing to report.
	tokens, _ := hclsyntax.LexExpression(append(withoutCR(code), '\n'), "", hcl.InitialPos)
	return slices.DeleteFunc(tokens, func(t hclsyntax.Token) bool {
		return t.Type == hclsyntax.TokenNewline || t.Type == hclsyntax.TokenComment || t.Type == hclsyntax.TokenComma
	})
}
