package units

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// Root is one root of an estate, for those who follow a change from root to root.
type Root struct{ *member }

// Roots returns the estate's roots, by the ID of their nodes.
func (e *Estate) Roots() []Root {
	roots := make([]Root, len(e.members))
	for i, m := range e.members {
		roots[i] = Root{m}
	}
	return roots
}

// Node returns the root's node in the graph between roots.
func (r Root) Node() *graph.Node { return r.node }

// IsUnit reports whether Terragrunt puts the root together.
func (r Root) IsUnit() bool { return r.unit != nil }

// Code returns the graph inside the root, or nil if a part of its own module was not read.
func (r Root) Code() *graph.Graph { return r.code() }

// Home returns the folder in which the root's own files lie on disk.
func (r Root) Home() string {
	if r.unit != nil {
		return r.unit.ownDir()
	}
	return r.Dir
}

// Backend returns the kind of backend that the root declares, or the empty string.
func (r Root) Backend() string {
	if r.unit != nil {
		if kind, _ := r.unit.backend(); kind != "" {
			return kind
		}
	}
	if r.Tree == nil {
		return ""
	}
	kind, block := backendOf(r.Tree.Root.Module)
	if block != nil && block.Type == "cloud" {
		return block.Type
	}
	return kind
}

// Blind reports whether the root may be made from code or Terragrunt files that cannot be named.
func (r Root) Blind() bool {
	if r.unit != nil && slices.ContainsFunc(r.unit.Gaps(), func(g Gap) bool { return g.code && !strings.HasPrefix(g.Part, "generate") }) {
		return true
	}
	return r.Tree == nil || r.Tree.TooLarge || slices.ContainsFunc(r.Tree.Scopes, func(s *config.Scope) bool {
		if s.Unread != "" {
			return s.Unread == config.UnknownSource || s.Unread == config.Withheld
		}
		return s.Module.Broken() && (!r.Partial() || s.Parent != nil || r.Tree.Diagnostics.HasErrors())
	})
}

// ReadInFull reports whether all the code of the root and its modules was there, and was understood.
func (r Root) ReadInFull() bool {
	return isWhole(r.Tree) && r.Tree.IsWhole() && !slices.ContainsFunc(r.Tree.Scopes, func(s *config.Scope) bool { return s.Unread != "" })
}

// Partial reports whether the root is a unit of which a part could not be worked out, as when it runs a command.
func (r Root) Partial() bool { return r.unit != nil && len(r.unit.Gaps()) > 0 }

// Intake is one place where a root takes a value from another.
type Intake struct {
	// From is the other's absolute path. It is empty where that is not known.
	From string
	// Output is empty where it may be any. Inputs is true if the other's inputs may be read too.
	Output string
	Inputs bool
	// At is the line that leads to the other. It may be nil.
	At *graph.Range

	use use
}

// Intakes returns all that a root takes from others. unmatched has the reads of remote state that name no single root.
func (r Root) Intakes(unmatched map[*graph.Range]bool) (found []Intake) {
	for _, l := range r.links {
		for _, use := range r.uses(l) {
			found = append(found, Intake{From: l.to, Output: use.output, Inputs: l.kind == graph.Dependency && use.steps == nil, At: l.at, use: use})
		}
	}
	if len(unmatched) > 0 {
		for _, read := range stateReads(r.Tree) {
			if at := &read.data.Range; unmatched[at] {
				for _, use := range stateUses(read.data) {
					found = append(found, Intake{Output: use.output, At: at, use: use})
				}
			}
		}
	}
	switch {
	case r.unit != nil && r.unit.unsure, r.unit == nil && (r.Tree == nil || r.Tree.Root.Module.Broken()):
		found = append(found, Intake{At: r.node.Range})
	case r.unit != nil:
		found = append(found, r.unit.borrowedIntakes()...)
	}
	return found
}

// borrowedIntakes returns the dependencies of the files that read_terragrunt_config has read. They make no edge, but give outputs.
func (u *Unit) borrowedIntakes() (found []Intake) {
	for _, path := range u.Inputs() {
		if filepath.Ext(path) != ".hcl" || slices.ContainsFunc(u.quoted(), func(f *config.File) bool { return f.Path == path }) {
			continue
		}
		doc := u.own.Reader.document(path)
		for _, block := range doc.blocks("dependency") {
			in := Intake{At: new(config.Place(block.DefRange()))}
			if expr := argument(block, "config_path"); expr != nil {
				if value, problems := expr.Value(nil); !problems.HasErrors() && value.IsKnown() {
					if to, known := textOf(value); known && u.own.Unit(absolute(filepath.Dir(path), to)) != nil {
						in.From = u.own.files.Real(absolute(filepath.Dir(path), to))
					}
				}
			}
			found = append(found, in)
		}
	}
	return found
}

// Entries returns the nodes of Code at which a value comes in, and whether that is known.
func (r Root) Entries(in Intake) ([]*graph.Node, bool) { return r.entries(in.use) }

// Outputs returns the names of the root's outputs, and whether those are all.
func (r Root) Outputs() (names []string, all bool) {
	if r.Tree == nil {
		return nil, false
	}
	for _, b := range r.Tree.Root.Module.OfKind(graph.Output) {
		names = append(names, b.Label)
	}
	return names, !r.Tree.Root.Module.Broken()
}

// Calls reports whether the root has a module that was not read, and whose source may be a folder of this repository.
// folder starts at the repository's top.
func (r Root) Calls(folder string) bool {
	return r.Tree != nil && slices.ContainsFunc(r.Tree.Scopes, func(s *config.Scope) bool {
		address, query, _ := strings.Cut(s.Source, "?")
		_, ref, _ := strings.Cut(query, "ref=")
		at := strings.LastIndex(address, "//")
		pinned := strings.ContainsAny(ref, "0123456789")
		return at > 0 && !pinned && strings.HasPrefix(folder+"/", strings.TrimSuffix(address[at+2:], "/")+"/")
	})
}
