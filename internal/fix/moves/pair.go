package moves

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// dropSecondEnd lets one of two peers stop naming the other, where only the one that asks for the link may.
func (l site) dropSecondEnd() []proposal.Fix {
	if len(l.Links) != 2 || !l.All(namesPeer) {
		return nil
	}
	k, e := l.At(0), l.editor()
	var names []string
	for _, name := range catalog.OneSided(k.In.Type) {
		if arg := k.In.Arg(name); arg != nil {
			e.Remove(k.In, arg.SrcRange)
			names = append(names, name)
		}
	}
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:   say("remove %s from `%s`", result.Names(names, 2), k.FromName()),
		Detail:  say("Only the side that requests the peering needs to name its peer. That connects both sides."),
		Risk:    say("`%s` then requests the peering, so check that it has permission to.", k.ToName()),
		Unmeant: true,
	})}
}

// namesPeer reports whether a link is a single resource that asks to be joined to another of its type.
func namesPeer(k loop.Link) bool {
	if k.Ref == nil || !k.Only(graph.Reference) || k.Dependent.Kind != graph.Resource || k.Dependency.Kind != graph.Resource {
		return false
	}
	arguments := catalog.OneSided(k.In.Type)
	return len(arguments) > 0 && k.To.Type == k.In.Type && k.In.Repeat() == nil && k.Ref.Arg == k.In.Arg(arguments[0]) && syntax.IsWhole(k.Ref)
}
