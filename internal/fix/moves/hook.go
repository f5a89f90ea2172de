package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// moveHook takes a provisioner or a condition out of the block that it holds back.
func (l site) moveHook() []proposal.Fix {
	switch k := l.At(0); {
	case k.Dependent.Kind == graph.Check || !k.Only(graph.Provisioner, graph.Condition, graph.DependsOn):
		return nil
	case k.Kind == graph.Provisioner && k.Dependent != k.Dependency:
		return l.moveProvisioners()
	case k.Kind == graph.Condition:
		return []proposal.Fix{l.moveConditions()}
	default:
		return nil
	}
}

// useSelf writes self where a provisioner or a postcondition names its own instance.
func (l site) useSelf() []proposal.Fix {
	k := l.At(0)
	if k.Dependent != k.Dependency {
		return nil
	}
	e := l.editor()
	for _, ref := range k.Refs {
		use, named := syntax.UseOf(ref), syntax.TargetRange(ref)
		if ref.Kind != graph.Provisioner && (ref.Kind != graph.Condition || ref.Within[len(ref.Within)-1].Type != "postcondition") {
			return nil
		}
		if k.From.Repeat() != nil {
			if use.Key == nil || len(use.Path) == 0 || !slices.Contains([]string{"count.index", "each.key"}, k.In.File.Source(use.Key.Range())) || use.Shadows(use.Key) {
				return nil
			}
			named.End = use.Path[0].SrcRange.Start
		}
		e.Replace(k.From, named, "self")
	}
	return []proposal.Fix{e.Propose(proposal.Fix{Title: say("write `self` in the %s", k.Setting()), Detail: say("That is how a provisioner, a connection or a postcondition names its own instance.")})}
}

// moveProvisioners puts the provisioners in a terraform_data that follows both resources.
func (l site) moveProvisioners() []proposal.Fix {
	k := l.At(0)
	owner, e := k.From, l.editor()
	repeat, key := edit.Repetition(owner)
	// The provisioners before the first that has to move can stay, and the order is kept.
	first := k.Ref.Within[0].Range().Start.Byte
	if slices.ContainsFunc(k.Refs, func(ref *config.Ref) bool { return ref.Setting() == "connection" }) {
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
	groups := [][]string{repeat, {hcltext.Assign("triggers_replace", "["+owner.Name+key+".id]")}}
	var refs []*config.Ref
	for _, b := range slices.Concat(connections, moving) {
		groups = append(groups, []string{edit.Commented(owner.File, b.Range(), edit.WithoutSelf(owner.File, b, owner.Name+key))})
		refs = append(refs, syntax.RefsIn(owner.Block, b.Range())...)
		if b.Type == "provisioner" || !staying {
			e.Remove(owner, b.Range())
		}
	}
	label := e.Name(owner.Scope.Module, "terraform_data.", owner.Label, "setup")
	e.AddAfter(owner, hcltext.Block(hcltext.Head("resource", "terraform_data", label), append(groups, edit.EnabledLike(owner))...))
	p := proposal.Fix{
		Title:  say("move the provisioner to a `terraform_data` that depends on both"),
		Detail: say("It then runs once `%s` and `%s` are both in place, and again whenever `%s` is replaced.", k.FromName(), l.Peer(), k.FromName()),
	}
	p.Detail = result.Sentences(p.Detail, l.keepWaiting(e, []standalone{{address: "terraform_data." + label, refs: refs}}))
	return []proposal.Fix{e.Propose(p)}
}

// moveConditions puts the conditions in a terraform_data that follows both.
func (l site) moveConditions() proposal.Fix {
	k := l.At(0)
	owner, e := k.From, l.editor()
	repeat, key := edit.Repetition(owner)
	moving := k.BlocksAround(graph.Condition)
	var conditions []string
	for _, b := range moving {
		conditions = append(conditions, edit.Commented(owner.File, b.Range(), "precondition "+edit.WithoutSelf(owner.File, b.Body, owner.Name+key)))
	}
	if lifecycle := config.Nested(owner.Body, "lifecycle"); len(lifecycle) == 1 && len(lifecycle[0].Body.Blocks) == len(moving) && len(lifecycle[0].Body.Attributes) == 0 {
		moving = lifecycle
	}
	for _, b := range moving {
		e.Remove(owner, b.Range())
	}
	if arg := owner.Lifecycle("enabled"); arg != nil {
		conditions = append(conditions, hcltext.Assign("enabled", syntax.ArgSource(owner, arg)))
	}
	label := e.Name(owner.Scope.Module, "terraform_data.", "check", owner.Label)
	e.AddAfter(owner, hcltext.Block(hcltext.Head("resource", "terraform_data", label), repeat, []string{hcltext.Block("lifecycle", conditions)}))
	return e.Propose(proposal.Fix{
		Title:  say("move the condition to a `terraform_data` that depends on both"),
		Detail: say("It is checked once `%s` is known, and still fails the run.", l.Peer()),
	})
}
