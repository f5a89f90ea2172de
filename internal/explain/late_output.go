package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

var attachmentType = regexp.MustCompile(`_(policy|attachment|association|assignment|binding|member|membership|permission|rules?|acl|grant|validation)$`)

// lateOutput: a module holds an output back until an attachment is in place, and the attachment needs that output.
func lateOutput(l loop) *match {
	k := l.link(0)
	if k.Dependent.Kind != graph.Output || k.Dependency.Kind != graph.Resource || (k.Kind != graph.Reference && k.Kind != graph.DependsOn) {
		return nil
	}
	parent, same := l.attachedTo(k)
	if parent == nil {
		return nil
	}
	how := say("is read from")
	if k.Kind == graph.DependsOn {
		how = say("has a `depends_on` for")
	}
	return &match{
		pattern: "late-output", rank: narrowsWait,
		title: say("`%s` is held back for `%s`, which needs that output", k.fromName(), k.to.Name),
		explanation: say("The output `%s` of `%s` %s `%s`, so it is not ready until that is in place. But `%s` needs something that is made from the output%s. "+
			"The value itself exists earlier, on `%s`.",
			k.from.Label, k.from.Scope.Path, how, k.to.Name, k.to.Name, l.wayBack(), parent.Name),
		propose: func() []Proposal { return l.releaseOutput(parent, same) },
	}
}

// attachedTo returns the resource off the loop that the link's dependency is attached to, and the dependency's argument
// that has the value which the link reads, if that is known.
func (l loop) attachedTo(k link) (parent *config.Block, same *hclsyntax.Attribute) {
	repeated, _ := repeatedArgument(k.to.Block, afterKey(k.ref))
	for _, ref := range k.to.Refs {
		b := k.to.Scope.Module.Block(ref.Target)
		if b == nil || b.Kind != graph.Resource || len(ref.Within) > 0 || ref.Kind != graph.Reference || !isWhole(ref) || l.caught(k.Dependency, ref) {
			continue
		}
		attached := attachmentType.MatchString(k.to.Type) || strings.HasPrefix(k.to.Type, b.Type+"_") ||
			slices.ContainsFunc(attachments, func(a attachment) bool { return a.standalone == k.to.Type })
		readsParent := slices.ContainsFunc(k.from.Refs, func(r *config.Ref) bool { return r.Target == b.Name })
		switch {
		case !attached:
		case ref.Arg == repeated:
			return b, repeated
		case k.Kind == graph.DependsOn && readsParent, k.Kind == graph.Reference && k.attribute() == "id" && strings.HasPrefix(k.to.Type, b.Type+"_"):
			parent = b
		}
	}
	return parent, nil
}

func (l loop) releaseOutput(parent *config.Block, same *hclsyntax.Attribute) []Proposal {
	k := l.link(0)
	e := newEditor()
	p := Proposal{
		Title:  say("take the output `%s` from `%s` alone", k.from.Label, parent.Name),
		Detail: say("The value is the same, and is ready as soon as `%s` exists.", parent.Name),
		Rank:   1,
	}
	outside := Proposal{
		Title:    say("make `%s` outside the module", k.to.Name),
		Detail:   say("Declare it beside the call of `%s`, where it can come after everything that it names. Or take the output from `%s`, if that has the same value.", k.from.Scope.Path, parent.Name),
		Effects:  say("It needs a `moved` block, or it is destroyed and made again."),
		Rank:     5,
		Fallback: true,
	}
	if k.Kind != graph.DependsOn && (same == nil || perInstance(same.Expr)) {
		return []Proposal{outside}
	}
	value, ordering := argSource(k.from, k.from.Arg("value")), k
	ordering.refs = nil
	for _, ref := range k.refs {
		if ref.Kind == graph.DependsOn {
			ordering.refs, ordering.ref = append(ordering.refs, ref), ref
			continue
		}
		use := useOf(ref)
		if read, _ := repeatedArgument(k.to.Block, afterKey(ref)); read == nil || read != same || use.splat || len(use.path) > 1 {
			return []Proposal{outside}
		}
		value = argSource(k.to, same)
		e.replace(k.from, use.expr.Range(), value)
	}
	if len(ordering.refs) > 0 {
		e.replaceEntries(ordering)
	}
	return append(l.otherOutput(value), e.propose(p), outside)
}

// otherOutput points the caller at an output that has a value without the wait. It leaves the module as it is.
func (l loop) otherOutput(value string) []Proposal {
	k, outer := l.link(0), l.link(-1)
	if outer.ref == nil || (k.Kind == graph.Reference && !isWhole(k.ref)) {
		return nil
	}
	for _, b := range k.from.Scope.Module.OfKind(graph.Output) {
		if arg := b.Arg("value"); b == k.from.Block || arg == nil || b.Arg("depends_on") != nil || argSource(config.Decl{Scope: k.from.Scope, Block: b}, arg) != value {
			continue
		}
		e := newEditor()
		for _, ref := range outer.refs {
			e.replace(outer.in, useOf(ref).path[0].SrcRange, "."+b.Label)
		}
		return []Proposal{e.propose(Proposal{
			Title:  say("read the output `%s` in place of `%s`", b.Label, k.from.Label),
			Detail: say("It has the same value, and does not wait for `%s`.", k.to.Name),
		})}
	}
	return nil
}
