package explain

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// inlineAttachment: a rule or attachment written inside a resource makes the whole resource wait for what it names.
func inlineAttachment(l loop) *match {
	k := l.link(0)
	a, found := attachmentAt(k)
	if !found {
		return nil
	}
	peer := l.peer()
	m := &match{
		pattern: "inline-attachment", rank: detaches, propose: func() []Proposal { return l.detach(a) },
		title: say("`%s` and `%s` need each other, through an inline `%s`", k.fromName(), peer, a.inline),
		explanation: say("Because `%s` is written inside `%s`, that whole resource has to wait for `%s`. But `%s` needs `%s`%s. "+
			"As a resource of its own, `%s`, the same setting could be added once both exist.",
			a.inline, k.fromName(), peer, peer, k.fromName(), l.wayBack(peer), a.standalone),
	}
	if k.Dependent == k.Dependency {
		m.title = say("the inline `%s` of `%s` names that resource itself", a.inline, k.fromName())
		m.explanation = say("`%s` is part of `%s`, so it is needed before that resource exists, and cannot read it. "+
			"As a resource of its own, `%s`, the same setting could be added afterwards.", a.inline, k.fromName(), a.standalone)
	}
	if a.last {
		m.later++
	}
	for _, ref := range k.from.Refs {
		if slices.ContainsFunc(a.together(), func(other attachment) bool { return other.holds(ref) }) {
			m.also = append(m.also, &ref.Range)
		}
	}
	return m
}

// attachmentAt returns the attachment in which a link's reference stands.
func attachmentAt(k link) (attachment, bool) {
	if k.Dependent.Kind != graph.Resource || k.Kind != graph.Reference {
		return attachment{}, false
	}
	for _, a := range attachments {
		ofType := a.parent == k.from.Type || (a.parent == anyKubernetesObject && strings.HasPrefix(k.from.Type, "kubernetes_"))
		if ofType && a.holds(k.ref) {
			return a, true
		}
	}
	return attachment{}, false
}

func (a attachment) holds(ref *config.Ref) bool {
	outer, inner, nested := strings.Cut(a.inline, ".")
	return ref.Setting() == outer && (!nested || (len(ref.Within) == 1 && ref.Arg.Name == inner))
}

// together returns the attachments that have to move at once, a among them. Inline and standalone rules overwrite
// each other, in both directions.
func (a attachment) together() []attachment {
	if a.inline != "ingress" && a.inline != "egress" {
		return []attachment{a}
	}
	return slices.DeleteFunc(slices.Clone(attachments), func(other attachment) bool { return other.parent != a.parent })
}
