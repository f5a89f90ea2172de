package pattern

import (
	"slices"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// inlineAttachment: a rule or attachment written inside a resource makes the whole resource wait for what it names.
var inlineAttachment = pattern{
	id: "inline-attachment", rank: detaches, match: view.inlineAttachment,
	moves: []proposal.Move{proposal.Detach},
}

func (l view) inlineAttachment() *match {
	k := l.At(0)
	a := k.Detachable()
	if a == nil {
		return nil
	}
	peer := l.Peer()
	m := &match{
		advise: func() []proposal.Fix { return l.detachAdvice(a) },
		title:  say("`%s` and `%s` need each other, through the inline setting `%s`", k.FromName(), peer, a.Inline),
		explanation: say("Because `%s` is written inside `%s`, that whole resource has to wait for `%s`. But `%s` needs `%s`%s. "+
			"As a resource of its own, `%s`, the same setting could be added once both exist.",
			a.Inline, k.FromName(), peer, peer, k.FromName(), l.WayBack(peer), a.Standalone),
	}
	if k.Dependent == k.Dependency {
		m.title = say("the inline `%s` of `%s` names that resource itself", a.Inline, k.FromName())
		m.explanation = say("`%s` is part of `%s`, so it is needed before that resource exists, and cannot read it. "+
			"As a resource of its own, `%s`, the same setting could be added afterwards.", a.Inline, k.FromName(), a.Standalone)
	}
	if a.Last {
		m.later++
	}
	for _, ref := range k.From.Refs {
		if slices.ContainsFunc(a.Together(), func(other *catalog.Form) bool { return loop.Within(other, ref) }) {
			m.also = append(m.also, &ref.Range)
		}
	}
	return m
}

func (l view) detachAdvice(form *catalog.Form) []proposal.Fix {
	k := l.At(0)
	if slices.ContainsFunc(form.Traps, func(trap catalog.Trap) bool { return k.From.Arg(trap.Arg) != nil }) {
		return nil
	}
	var lines []string
	for _, f := range form.Link {
		lines = append(lines, hcltext.Assign(f.Name, k.From.Name+"."+f.Value))
	}
	advice := proposal.Fix{
		Title:    say("move the `%s` of `%s` to `%s`", form.Inline, k.FromName(), form.Standalone),
		Detail:   say("`%s` is then created first, and the setting is added afterwards.", k.FromName()),
		Sketch:   hcltext.Format(hcltext.Block(hcltext.Head("resource", form.Standalone, k.From.Label), lines, []string{"# ...what " + form.Inline + " holds now"})),
		Fallback: true,
	}
	if form.Since != "" {
		advice.Detail = result.Sentences(advice.Detail, say("That needs version %s of the provider, or a later one.", form.Since))
	}
	if form.Import != "" {
		advice.Effects = say("An entry that is deployed already must be imported, by an id of the form `%s`.", form.ImportForm())
	}
	return []proposal.Fix{advice}
}
