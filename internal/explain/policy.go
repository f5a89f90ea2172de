package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
)

// policyNamesOwnResource: a policy that is needed to create a resource names that resource, or something built on it.
// It is seen on the step that reads the ARN.
func policyNamesOwnResource(l loop) *match {
	arn := l.link(0)
	if arn.Kind != graph.Reference || arn.Dependency.Kind != graph.Resource {
		return nil
	}
	// Walk back through the policy's text to the resource that it is for.
	back := 0
	for back > -len(l.links) && l.link(back).Kind == graph.Reference && l.link(back).Dependent.Kind != graph.Resource {
		back--
	}
	policy, attribute := l.link(back), arn.attribute()
	own := policy.Dependent == arn.Dependency
	if policy.Kind != graph.Reference || policy.Dependent.Kind != graph.Resource || policy.ref == nil || !isPolicy(policy.ref.Setting()) ||
		(attribute != "arn" && !strings.HasSuffix(attribute, "_arn") && !own) {
		return nil
	}
	m := &match{
		pattern: "policy-names-own-resource", rank: rewordsPolicy, also: []*graph.Range{&policy.ref.Range},
		title: say("the policy of `%s` names that resource itself", policy.fromName()),
		explanation: say("`%s` cannot be created without its `%s`. But the policy's text reads `%s`, which is known only once the resource exists.",
			policy.fromName(), policy.ref.Setting(), arn.toName()+"."+attribute),
	}
	if !own {
		m.title = say("the policy of `%s` names `%s`, which is built on it", policy.fromName(), arn.toName())
		m.explanation = say("`%s` cannot be created without its `%s`, and the policy's text reads `%s`. But `%s` needs `%s` first, so that ARN does not exist yet.",
			policy.fromName(), policy.ref.Setting(), arn.toName()+"."+attribute, arn.toName(), policy.fromName())
	}
	a, detachable := attachmentAt(policy)
	if !detachable && !own {
		m.rank = losesReadOrder // the ARN has to be built by hand
	}
	m.propose = func() []Proposal {
		proposals := l.wildcard(back)
		if detachable {
			for _, p := range l.from(back).detach(a) {
				p.Rank = 1
				proposals = append(proposals, p)
			}
		}
		return append(proposals, l.buildARN(policy))
	}
	return m
}

func isPolicy(setting string) bool {
	return !strings.HasPrefix(setting, "redrive_") &&
		(strings.HasSuffix(setting, "policy") || slices.Contains([]string{"access_policies", "policy_data", "policy_document"}, setting))
}

// wildcard writes "*" for a KMS key in its own policy, where that means the key and nothing else.
func (l loop) wildcard(back int) []Proposal {
	arn, policy := l.link(0), l.link(back)
	if policy.from.Type != "aws_kms_key" || policy.Dependent != arn.Dependency {
		return nil
	}
	// In any other policy "*" means everything, so the text must serve this key alone.
	for i := back; i < 0; i++ {
		text := l.link(i).to
		if text.Scope != policy.from.Scope || text.Kind == config.Call || len(readers(text)) > 1 {
			return nil
		}
	}
	e := newEditor()
	for _, ref := range arn.refs {
		use := useOf(ref)
		if use.first() != "arn" || !use.isPolicyResource(ref) {
			return nil
		}
		e.replace(arn.in, use.expr.Range(), `"*"`)
	}
	return []Proposal{e.propose(Proposal{
		Title:   say("write `\"*\"` for the key in its own policy"),
		Detail:  say("In a key policy, `\"*\"` means this key and no other, so the same access is granted."),
		Effects: say("At most the policy is updated in place."),
	})}
}

// isPolicyResource reports whether a use is by itself an entry of a statement's resources.
func (u use) isPolicyResource(ref *config.Ref) bool {
	var value hclsyntax.Node = u.expr
	for _, parent := range slices.Backward(u.parents) {
		switch parent := parent.(type) {
		case *hclsyntax.TupleConsExpr, *hclsyntax.TemplateWrapExpr:
			value = parent
		case *hclsyntax.ObjectConsExpr:
			return slices.ContainsFunc(parent.Items, func(item hclsyntax.ObjectConsItem) bool {
				key, _ := itemKey(item)
				return key == "Resource" && hclsyntax.Node(item.ValueExpr) == value
			})
		default:
			return false
		}
	}
	return ref.Arg.Name == "resources"
}

func (l loop) buildARN(policy link) Proposal {
	arn := l.link(0)
	p := l.predictAdvice(arn)
	p.Rank, p.Fallback = 5, p.Sketch == "" // not every ARN is made from a name
	p.Effects = say("At most the policy is updated in place. A value that is written out gives no ordering.")
	if policy.ref.Setting() != "assume_role_policy" || arn.to.Type != "aws_iam_role" {
		return p
	}
	p.Rank = 0
	p.Detail = result.Sentences(say("A trust policy has no standalone resource, so this is the only way."), p.Detail,
		say("IAM rejects a principal that does not exist yet, so trust the account, and name the role in a condition."))
	p.Sketch += "\n" + hcltext.Format(
		hcltext.Block("principals", []string{assign("type", `"AWS"`), assign("identifiers", `["arn:aws:iam::ACCOUNT_ID:root"]`)}),
		hcltext.Block("condition", []string{assign("test", `"ArnEquals"`), assign("variable", `"aws:PrincipalArn"`), assign("values", "[local."+predictedName(arn)+"]")}),
	)
	return p
}
