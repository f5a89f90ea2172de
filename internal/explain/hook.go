package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
)

// hookReadsDependent: a provisioner, condition or replacement trigger names something that is built on its own resource.
func hookReadsDependent(l loop) *match {
	k := l.link(0)
	if k.Dependent.Kind == graph.Check || !k.only(graph.Provisioner, graph.Condition, graph.ReplaceTriggeredBy, graph.DependsOn) || k.Kind == graph.DependsOn {
		return nil
	}
	hook := k.ref.Arg.Name
	switch k.Kind {
	case graph.Provisioner:
		hook = k.ref.Within[0].Type
	case graph.Condition:
		hook = k.ref.Within[len(k.ref.Within)-1].Type
	}
	peer := l.peer()
	m := &match{
		pattern: "hook-reads-dependent", rank: movesHook,
		title: say("the `%s` of `%s` reads `%s`, which needs it first", hook, k.fromName(), peer),
		explanation: say("A `%s` seems to stand apart from its block, but what it reads counts for the whole block. So `%s` waits for `%s`. "+
			"But `%s` is built on `%s`%s.", hook, k.fromName(), peer, peer, k.fromName(), l.wayBack(peer)),
	}
	if k.Dependent == k.Dependency {
		if k.Kind == graph.Provisioner {
			return nil // sibling-instances
		}
		m.title = say("the `%s` of `%s` names that block itself", hook, k.fromName())
		m.explanation = say("What a `%s` reads counts as a reference of its own block. So `%s` would have to wait for itself, which the engine refuses.", hook, k.fromName())
	}
	switch k.Kind {
	case graph.Provisioner:
		m.propose = l.moveProvisioners
	case graph.Condition:
		m.propose = func() []Proposal { return append(l.useSelf(), l.moveConditions()) }
	default:
		m.rank, m.propose = losesWantedOrder, l.triggerAdvice
	}
	return m
}

// moveProvisioners puts the provisioners in a terraform_data that follows both resources.
func (l loop) moveProvisioners() []Proposal {
	k := l.link(0)
	owner, e := k.from, newEditor()
	repeat, key := repetition(owner)
	// The provisioners before the first that has to move can stay, and the order is kept.
	first := k.ref.Within[0].Range().Start.Byte
	if slices.ContainsFunc(k.refs, func(ref *config.Ref) bool { return ref.Setting() == "connection" }) {
		first = 0
	}
	var moving, connections []*hclsyntax.Block
	staying := false
	for _, b := range owner.Body.Blocks {
		switch {
		case b.Type == "connection":
			connections = append(connections, b)
		case b.Type == "provisioner" && !config.RunsOnDestroy(b) && b.Range().Start.Byte >= first:
			moving = append(moving, b)
		case b.Type == "provisioner":
			staying = true
		}
	}
	groups := [][]string{repeat, {assign("triggers_replace", "["+owner.Name+key+".id]")}}
	var refs []*config.Ref
	for _, b := range slices.Concat(connections, moving) {
		groups = append(groups, []string{commented(owner.File, b.Range(), renamed(owner.File, b, "self", owner.Name+key))})
		refs = append(refs, refsIn(owner.Block, b.Range())...)
		if b.Type == "provisioner" || !staying {
			e.remove(owner, b.Range())
		}
	}
	label := e.name(owner.Scope.Module, "terraform_data.", owner.Label, "setup")
	e.addAfter(owner, hcltext.Block(hcltext.Head("resource", "terraform_data", label), append(groups, enabledLike(owner))...))
	p := Proposal{
		Title:   say("move the provisioner to a `terraform_data` that follows both"),
		Detail:  say("It then runs once `%s` and `%s` are both in place, and again whenever `%s` is replaced.", k.fromName(), l.peer(), k.fromName()),
		Effects: say("`terraform_data.%s` is new, so the provisioner runs once more, also where `%s` already exists.", label, k.fromName()),
		Risky:   true,
	}
	if waiting := l.keepWaiting(e, []standalone{{address: "terraform_data." + label, refs: refs}}); len(waiting) > 0 {
		p.Effects = result.Sentences(p.Effects, say("%s %s a `depends_on`, to keep waiting for it.", result.Names(waiting, 3), verb(len(waiting), "gets", "get")))
	}
	return []Proposal{e.propose(p)}
}

// useSelf handles a postcondition that names its own block.
func (l loop) useSelf() []Proposal {
	k := l.link(0)
	if k.Dependent != k.Dependency || k.from.Repeat() != nil {
		return nil
	}
	e := newEditor()
	for _, ref := range k.refs {
		if ref.Kind != graph.Condition || ref.Within[len(ref.Within)-1].Type != "postcondition" {
			return nil
		}
		e.replace(k.from, targetRange(ref), "self")
	}
	return []Proposal{e.propose(Proposal{Title: say("write `self` in the postcondition"), Detail: say("That is how a postcondition names its own block.")})}
}

// moveConditions puts the conditions in a terraform_data that follows both.
func (l loop) moveConditions() Proposal {
	k := l.link(0)
	owner, e := k.from, newEditor()
	repeat, key := repetition(owner)
	moving := k.blocksAround(graph.Condition)
	var conditions []string
	for _, b := range moving {
		conditions = append(conditions, commented(owner.File, b.Range(), "precondition "+renamed(owner.File, b.Body, "self", owner.Name+key)))
	}
	if lifecycle := config.Nested(owner.Body, "lifecycle"); len(lifecycle) == 1 && len(lifecycle[0].Body.Blocks) == len(moving) && len(lifecycle[0].Body.Attributes) == 0 {
		moving = lifecycle
	}
	for _, b := range moving {
		e.remove(owner, b.Range())
	}
	if arg := owner.Lifecycle("enabled"); arg != nil {
		conditions = append(conditions, assign("enabled", argSource(owner, arg)))
	}
	label := e.name(owner.Scope.Module, "terraform_data.", "check", owner.Label)
	e.addAfter(owner, hcltext.Block(hcltext.Head("resource", "terraform_data", label), repeat, []string{hcltext.Block("lifecycle", conditions)}))
	return e.propose(Proposal{
		Title:   say("move the condition to a `terraform_data` that follows both"),
		Detail:  say("It is checked once `%s` is known, and still fails the run.", l.peer()),
		Effects: say("It no longer holds back `%s`, or what reads that. The state gains `terraform_data.%s`.", k.fromName(), label),
		Rank:    1,
	})
}

func (l loop) triggerAdvice() []Proposal {
	k := l.link(0)
	label := k.from.Label + "_trigger"
	return []Proposal{{
		Title: say("trigger the replacement from the input that changes, not from `%s`", k.toName()),
		Detail: say("Put the value whose change should replace `%s` in a `terraform_data`, and watch that. It must not itself come from `%s`.",
			k.fromName(), k.fromName()),
		Sketch: hcltext.Format(hcltext.Block(hcltext.Head("resource", "terraform_data", label), []string{assign("input", "var.THE_INPUT")}),
			"# in the lifecycle of "+k.from.Name+":\n"+assign("replace_triggered_by", "[terraform_data."+label+"]")),
		Effects: say("Look at the plan: an existing `%s` must not be replaced by the change itself.", k.fromName()),
	}}
}
