package moves

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// moveRule checks a variable's rule in another place.
func (l site) moveRule() []proposal.Fix {
	if l.At(0).Kind != graph.Validation {
		return nil
	}
	return slices.Concat(l.validateOnOther(), l.validateLater())
}

// inlineLocals writes out in the validation the locals that are made from the variable.
func (l site) inlineLocals() []proposal.Fix {
	k := l.At(0)
	if k.Kind != graph.Validation || k.Dependency.Kind != graph.Local {
		return nil
	}
	e := l.editor()
	for _, ref := range k.Refs {
		value, ok := l.expandLocal(k.Dependency, 0)
		if !ok || syntax.UseOf(ref).Shadows(k.To.LocalExpr()) {
			return nil
		}
		e.Replace(k.From, syntax.TargetRange(ref), value)
	}
	// A local with a comment stays, since the validation is no place for that.
	if above, after := edit.Comments(k.To.File, k.To.Arg(k.To.Label).SrcRange); above+after == "" &&
		len(syntax.Readers(k.To)) == len(k.Refs) {
		e.RemoveDecls(k.To)
	}
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("write `%s` out in the validation", k.To.Name),
		Detail: say("A validation may read its own variable."),
	})}
}

// expandLocal returns the source of a local with every local of the cycle in it written out too.
// It reports false if anything else but a variable leads into the cycle.
func (l site) expandLocal(n *graph.Node, depth int) (string, bool) {
	const maxDepth = 4
	local := l.Tree.Decl(n)
	if depth > maxDepth || local.File.JSON {
		return "", false
	}
	var edits []edit.Edit
	for _, ref := range local.Refs {
		switch next := loop.Dependency(n, ref); {
		case !l.Members[next] || next == l.At(0).Dependent:
		case next.Kind != graph.Local || syntax.UseOf(ref).Shadows(l.Tree.Decl(next).LocalExpr()):
			return "", false
		default:
			value, ok := l.expandLocal(next, depth+1)
			if !ok {
				return "", false
			}
			edits = append(edits, edit.Replacing(syntax.TargetRange(ref), value))
		}
	}
	expr := local.LocalExpr()
	return syntax.Operand(expr, edit.Rewritten(local.File, expr.Range(), edits)), true
}

// validateOnOther moves a rule about two variables to the one that already reads the other.
func (l site) validateOnOther() []proposal.Fix {
	k := l.At(0)
	if k.Dependency.Kind != graph.Variable || l.At(1).Kind != graph.Validation {
		return nil
	}
	e := l.editor()
	for _, rule := range k.BlocksAround(graph.Validation) {
		// A condition has to name the variable that it is declared in.
		if !slices.ContainsFunc(syntax.RefsIn(k.From.Block, rule.Range()), func(ref *config.Ref) bool { return ref.Target == k.To.Name && ref.Arg.Name == "condition" }) {
			return nil
		}
		e.Remove(k.From, rule.Range())
		e.AddLast(k.To, k.To.Syntax, edit.Copied(k.From.File, rule.Range()))
	}
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("keep the rules about both variables on `%s`", k.To.Name),
		Detail: say("One variable's validation may read another, as long as that does not read it back. The error is then reported on the other variable."),
	})}
}

// validateLater turns the rule into a precondition, which may read anything.
func (l site) validateLater() []proposal.Fix {
	k := l.At(0)
	e := l.editor()
	var conditions []string
	for _, rule := range k.BlocksAround(graph.Validation) {
		e.Remove(k.From, rule.Range())
		conditions = append(conditions, edit.Commented(k.From.File, rule.Range(), "precondition "+k.From.File.Source(rule.Body.Range())))
	}
	label := e.Name(k.From.Scope.Module, "terraform_data.", "check", k.From.Label)
	e.AddAfter(k.From, hcltext.Block(hcltext.Head("resource", "terraform_data", label), []string{hcltext.Block("lifecycle", conditions)}))
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("check the rule in a `precondition` in place of the validation"),
		Detail: say("A precondition on a `terraform_data` may read anything, and still fails the plan."),
		Later:  true,
	})}
}
