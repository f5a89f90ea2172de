// Package known proposes edits that let a plan know a count, a for_each or the answer of a data source.
// Each move has a file of its own. None decides whether its edit ends the finding, or is safe.
package known

import (
	"cmp"
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// Roots returns the roots of the repository that read a file.
type Roots func(path string) []*config.Tree

// site is a block whose instances a plan cannot tell, or a data source that it cannot read.
type site struct {
	config.Decl
	roots   Roots
	tracers map[*config.Tree]*trace.Tracer
	// arg is the count, for_each or enabled, and feed the expressions that its value is made from.
	arg  *hclsyntax.Attribute
	feed []spot
}

func newSite(d config.Decl, roots Roots) *site {
	return &site{Decl: d, roots: roots, tracers: map[*config.Tree]*trace.Tracer{}}
}

// Instances returns the edits that may make a block's count, for_each or enabled known, with the least invasive first.
func Instances(d config.Decl, roots Roots) iter.Seq[proposal.Fix] {
	s := newSite(d, roots)
	s.arg = cmp.Or(d.Repeat(), d.Lifecycle("enabled"))
	if s.arg == nil || d.Kind == config.Import {
		return edits()
	}
	s.feed = feedOf(spot{d, s.arg.Expr})
	return edits(s.readEarlier, s.testKnown, s.dropSieves, s.rekey, s.fixKeys, s.keyByPosition)
}

// Read returns the edits that may let a plan read a data source which a depends_on defers.
func Read(data config.Decl, roots Roots) iter.Seq[proposal.Fix] {
	s := newSite(data, roots)
	return edits(func() []proposal.Fix { return s.undefer(data) })
}

// edits runs some moves as they are needed, and leaves out what could not be written.
func edits(moves ...func() []proposal.Fix) iter.Seq[proposal.Fix] {
	return func(yield func(proposal.Fix) bool) {
		for _, move := range moves {
			for _, p := range move() {
				if len(p.Changes) > 0 && !yield(p) {
					return
				}
			}
		}
	}
}

// propose returns the one edit that an editor has collected.
func propose(e *edit.Editor, p proposal.Fix) []proposal.Fix { return []proposal.Fix{e.Propose(p)} }

// uses returns a block at every place where its module is used, in this root and in the others. Its own place is first.
func (s *site) uses(d config.Decl) []config.Decl {
	found := []config.Decl{d}
	for _, tree := range s.roots(d.File.Path) {
		for _, scope := range tree.Scopes {
			if scope.Module == nil || (tree.Dir == d.Scope.Tree.Dir && scope.Path == d.Scope.Path) {
				continue
			}
			if b := scope.Module.Block(d.Name); b != nil && b.File.Path == d.File.Path {
				found = append(found, config.Decl{Scope: scope, Block: b})
			}
		}
	}
	return found
}

// calls returns the module blocks that call a block's module, each once. It reports false if the module is also a root.
func (s *site) calls(d config.Decl) (calls []config.Decl, onlyCalled bool) {
	onlyCalled = true
	for _, use := range s.uses(d) {
		if use.Scope.Parent == nil {
			onlyCalled = false
		} else if call := use.Scope.CallDecl(); !slices.ContainsFunc(calls, func(c config.Decl) bool { return idOf(c) == idOf(call) }) {
			calls = append(calls, call)
		}
	}
	return calls, onlyCalled
}

// blockID is the same for a block wherever its module is used.
type blockID struct{ dir, name string }

func idOf(d config.Decl) blockID { return blockID{d.Scope.Module.Dir, d.Name} }

func (s *site) isOwn(d config.Decl) bool { return d.Scope.Tree.Dir == s.Scope.Tree.Dir }

var say = result.Say
