package unknown

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Since returns the sites at which the plan of a change surely fails, since their origins are not in an earlier tree.
// That is nil for a root that is new as a whole.
func (r Root) Since(earlier *config.Tree) []Site {
	var arrivals []string
	for d := range syntax.Decls(r.Tree, config.Moved) {
		if to := d.Arg("to"); to != nil {
			arrivals = append(arrivals, d.Scope.Address(config.Address(to.Expr))+".")
		}
	}
	fresh := map[config.Decl]bool{}
	for d := range syntax.Decls(r.Tree, graph.Resource) {
		isMoved := func(to string) bool { return strings.HasPrefix(d.Address()+".", to) }
		if isAbsent(earlier, d) && d.MayExist() && !slices.ContainsFunc(arrivals, isMoved) {
			fresh[d] = true
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	sites := r.rehearse(assumptions{isNew: func(d config.Decl) bool { return fresh[d] }}).sites()
	return slices.DeleteFunc(sites, func(s Site) bool { return s.Origins() == nil })
}

// isAbsent reports whether a tree surely has no instance of a resource.
func isAbsent(tree *config.Tree, d config.Decl) bool {
	if tree == nil {
		return true
	}
	for s := d.Scope; ; s = s.Parent {
		switch then := tree.Scope(s.Path); {
		case then == nil:
		case then.Module == nil || then.Unread != "" || then.Module.Broken() || len(then.Module.Skipped) > 0:
			return false
		case s != d.Scope:
			return true
		default:
			old := config.Decl{Scope: then, Block: then.Module.Block(d.Name)}
			return (old.Block == nil && !tree.Awaits(then.Module, d.Name)) || (old.Block != nil && !old.MayExist())
		}
	}
}
