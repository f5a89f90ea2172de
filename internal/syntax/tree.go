package syntax

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// Decls yields the blocks of some kinds, or with no kinds all blocks, in every module of a tree that was read.
func Decls(tree *config.Tree, kinds ...graph.NodeKind) iter.Seq[config.Decl] {
	return func(yield func(config.Decl) bool) {
		for _, s := range tree.Scopes {
			if s.Module == nil {
				continue
			}
			for _, b := range s.Module.Blocks {
				isWanted := len(kinds) == 0 || slices.Contains(kinds, b.Kind)
				if isWanted && !yield(config.Decl{Scope: s, Block: b}) {
					return
				}
			}
		}
	}
}

// DeclAt returns the block with a name in the module at a path. Its Block is nil if there is none.
func DeclAt(tree *config.Tree, path, name string) config.Decl {
	if s := tree.Scope(path); s != nil && s.Module != nil {
		return config.Decl{Scope: s, Block: s.Module.Block(name)}
	}
	return config.Decl{}
}

// IsSilenced reports whether a comment silences a rule for a block: on the block, which may be nil, or on a call above it,
// since a module may be somebody else's.
func IsSilenced(d config.Decl, rule string) bool {
	for s := d.Scope; s != nil && s.Parent != nil; s = s.Parent {
		if s.Call.Ignores(rule) {
			return true
		}
	}
	return d.Block != nil && d.Ignores(rule)
}

// FetchedFor names what an installed module came with: the user's own call, or a unit's source.
// The source's address is not shown, since a URL can hold a token.
func FetchedFor(s *config.Scope) string {
	for s.Parent != nil && s.Parent.Installed {
		s = s.Parent
	}
	return cmp.Or(s.Path, "terraform.source")
}

// KeyedAddress spells a block's address with a placeholder after each repeated call around it: index for a count,
// and key for a for_each.
func KeyedAddress(d config.Decl, index, key string) string {
	address := d.Name
	for s := d.Scope; s.Parent != nil; s = s.Parent {
		call := s.Call.Name
		if s.Call.Arg("count") != nil {
			call += index
		} else if s.Call.Arg("for_each") != nil {
			call += key
		}
		address = call + "." + address
	}
	return address
}
