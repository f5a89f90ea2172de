package pattern

import (
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// policyNamesOwnResource: a policy that is needed to create a resource names that resource, or something built on it.
// It is seen on the step that reads the ARN.
var policyNamesOwnResource = pattern{
	id: "policy-names-own-resource", rank: rewordsPolicy, match: view.policyNamesOwnResource,
	moves: []proposal.Move{proposal.Reword, proposal.Build, proposal.Detach}, spans: true,
}

func (l view) policyNamesOwnResource() *match {
	arn := l.At(0)
	if arn.Kind != graph.Reference || arn.Dependency.Kind != graph.Resource {
		return nil
	}
	// Walk back through the policy's text to the resource that it is for.
	back := 0
	for back > -len(l.Links) && l.At(back).Kind == graph.Reference && l.At(back).Dependent.Kind != graph.Resource {
		back--
	}
	policy, attribute := l.At(back), arn.Attribute()
	own := policy.Dependent == arn.Dependency
	if policy.Kind != graph.Reference || policy.Dependent.Kind != graph.Resource || policy.Ref == nil || !catalog.IsPolicy(policy.Ref.Setting()) ||
		(attribute != "arn" && !strings.HasSuffix(attribute, "_arn") && !own) {
		return nil
	}
	m := &match{
		also:  []*graph.Range{&policy.Ref.Range},
		title: say("the policy of `%s` names that resource itself", policy.FromName()),
		explanation: say("`%s` cannot be created without its `%s`. But the policy's text reads `%s`, which is known only once the resource exists.",
			policy.FromName(), policy.Ref.Setting(), arn.ToName()+"."+attribute),
	}
	if !own {
		m.title = say("the policy of `%s` names `%s`, which depends on it", policy.FromName(), arn.ToName())
		m.explanation = say("`%s` cannot be created without its `%s`, and the policy's text reads `%s`. But `%s` needs `%s` first, so that ARN does not exist yet.",
			policy.FromName(), policy.Ref.Setting(), arn.ToName()+"."+attribute, arn.ToName(), policy.FromName())
	}
	form := policy.Detachable()
	if form == nil && !own {
		m.rank = losesReadOrder
	}
	m.advise = func() []proposal.Fix {
		advice := l.predictAdvice(arn)
		if advice.Fallback = true; advice.Sketch == "" {
			return nil // not every ARN is made from a name
		}
		if policy.Ref.Setting() == "assume_role_policy" && catalog.IsPrincipal(arn.To.Type) {
			advice.Detail = result.Sentences(advice.Detail,
				say("IAM rejects a principal that does not exist yet, so trust the account, and name the role in an `aws:PrincipalArn` condition."))
		}
		return []proposal.Fix{advice}
	}
	return m
}
