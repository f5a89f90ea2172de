package moved

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// few is how many blocks a sentence names.
const few = 6

const checkThePlan result.Prose = "Before you apply, check that the plan destroys nothing that should only move."

func (t telling) advice(mends []mend) []proposal.Fix {
	own := slices.DeleteFunc(slices.Clone(t.set.Members), func(n *graph.Node) bool { return t.move(n).Scope.Installed })
	program := t.move(t.set.Members[0]).Scope.Tree.Program()
	switch {
	case len(mends) > 0:
		return []proposal.Fix{t.mending(mends)}
	case len(own) == 0:
		return []proposal.Fix{{
			Title:  say("call another version of `%s`", t.set.Members[0].Module),
			Detail: "These blocks are installed code, and not yours to edit. Ask the module's authors to fix them, or call a copy of your own.",
		}}
	case len(t.declaredStarts()) > 1:
		return []proposal.Fix{{
			Title: say("remove %s, and swap the addresses in the state", t.blocks(own)),
			Detail: say("`moved` blocks cannot swap addresses. If you mean to swap them, use `%s state mv`: move one object to a "+
				"temporary name, move the others into place, then move the first to its final address. Do so once in each state.", program),
			Effects: checkThePlan,
		}}
	}
	return []proposal.Fix{{
		Title: say("replace %s with direct moves", t.blocks(own)),
		Detail: say("Write one block for each resource, from its address in `%s state list` straight to its address in the files. "+
			"Leave out those that are there already.", program),
		Effects: checkThePlan,
	}}
}

func (t telling) mending(mends []mend) proposal.Fix {
	var going, restarted []*graph.Node
	var reasons []result.Prose
	for _, m := range mends {
		block := t.move(m.node)
		if m.from == nil {
			going = append(going, m.node)
		} else {
			restarted = append(restarted, m.node)
		}
		var reason result.Prose
		switch {
		case m.outer == nil:
			reason = say("The files declare `%s`, so objects must end up there, and no block may move them away.", block.from)
		case m.from == nil:
			reason = say("The move of `%s` already takes everything in it to `%s`.", m.outer.from, m.outer.to)
		default:
			reason = say("At `%s`, write `from = %s`, where the move of `%s` leaves it.", t.sources.Locate(block.line), m.from[block.depth:], m.outer.from)
		}
		if len(reasons) < few && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	p := proposal.Fix{Title: say("remove %s", t.blocks(going)), Detail: result.Sentences(reasons...), Effects: checkThePlan}
	if restart := say("start %s from the new address", t.blocks(restarted)); len(going) == 0 {
		p.Title = restart
	} else if len(restarted) > 0 {
		p.Title = say("%s, and %s", p.Title, restart)
	}
	return p
}

// blocks names some blocks by their lines.
func (t telling) blocks(nodes []*graph.Node) result.Prose {
	var lines []string
	for _, n := range slices.SortedFunc(slices.Values(nodes), func(a, b *graph.Node) int { return int(a.ID() - b.ID()) }) {
		lines = append(lines, t.sources.Locate(n.Range).String())
	}
	return say("the `moved` %s at %s", loop.Verb(len(lines), "block", "blocks"), result.Names(lines, few))
}
