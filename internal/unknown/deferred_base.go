package unknown

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// DeferredSince returns one read for each depends_on that an earlier tree lacks and that defers reads which resources use.
// It prefers the read that does most harm, and leaves out a new block whose reads only lead to updates in place.
func (r Root) DeferredSince(earlier *config.Tree) (found []DeferredRead) {
	isNew := func(data config.Decl, wait trace.Deferral) bool {
		return waitsAnew(earlier, wait.In) && !waited(earlier, data) && !looksUp(data, wait)
	}
	counted := map[config.Decl]bool{}
	for _, read := range r.deferredReads(isNew) {
		isNewBlock := syntax.DeclAt(earlier, read.In.Scope.Path, read.In.Name).Block == nil
		if counted[read.Data] || (read.harm == updates && isNewBlock) {
			continue
		}
		counted[read.Data] = true
		switch i := slices.IndexFunc(found, func(other DeferredRead) bool { return other.In == read.In }); {
		case i < 0:
			found = append(found, read)
		case read.harm > found[i].harm:
			read.others = found[i].others + 1
			found[i] = read
		default:
			found[i].others++
		}
	}
	return found
}

// waitsAnew reports whether a block surely had no depends_on in an earlier tree, under this name or another.
func waitsAnew(earlier *config.Tree, d config.Decl) bool {
	was := earlier.Scope(d.Scope.Path)
	if was == nil { // the call is new or renamed, and its module may be old
		i := slices.IndexFunc(earlier.Scopes, func(s *config.Scope) bool { return s.Module != nil && s.Module.Dir == d.Scope.Module.Dir })
		if i < 0 {
			return !d.Scope.Installed && earlier.IsWhole()
		}
		was = earlier.Scopes[i]
	}
	if was.Module == nil || was.Module.Broken() || d.Scope.Installed {
		return false
	}
	if old := was.Module.Block(d.Name); old != nil {
		return old.Arg("depends_on") == nil
	}
	return !slices.ContainsFunc(was.Module.Blocks, func(old *config.Block) bool {
		return old.Kind == d.Kind && old.Type == d.Type && old.Arg("depends_on") != nil && d.Scope.Module.Block(old.Name) == nil
	})
}

// waited reports whether a depends_on could put a read off in an earlier tree already.
func waited(earlier *config.Tree, data config.Decl) bool {
	was := syntax.DeclAt(earlier, data.Scope.Path, data.Name)
	return was.Block != nil && slices.ContainsFunc(trace.Deferrals(was), func(wait trace.Deferral) bool {
		return isDependsOn(&wait)
	})
}

// looksUp reports whether a data source's arguments name what it waits for. It then has to wait, and is meant to.
func looksUp(data config.Decl, wait trace.Deferral) bool {
	return wait.In == data && slices.ContainsFunc(data.Refs, func(ref *config.Ref) bool {
		return ref.Kind != graph.DependsOn && ref.Target == wait.Ref.Target
	})
}
