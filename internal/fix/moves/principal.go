package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// statement is the part of a policy in which a principal is named.
type statement struct {
	// whole covers the statement, and principal the argument or item that lists the principals.
	whole, principal hcl.Range
	// sid covers its id, if it has one.
	sid *hcl.Range
	// entries are the principals beside which the reference stands. alone is true if the statement has no other.
	entries []hclsyntax.Expression
	alone   bool
	// conditioned returns the edit that adds the condition on the principal's ARN.
	conditioned func(arn string) edit.Edit
	// separator goes between two statements.
	separator string
}

// trustAccount names the account as the principal of a policy, and the role in a condition, which need not exist yet.
func (l site) trustAccount() []proposal.Fix {
	k := l.At(0)
	cases := l.tracer.Cases(k.In)
	if k.Dependency.Kind != graph.Resource || !catalog.IsPrincipal(k.To.Type) || len(k.Refs) > 1 || k.Attribute() != "arn" || len(cases) == 0 {
		return nil
	}
	use := syntax.UseOf(k.Ref)
	s, found := statementInBlock(k.Ref)
	if !found {
		s, found = statementInObject(k.Ref)
	}
	if !found || !slices.Contains(s.entries, use.Expr) {
		return nil
	}
	w := l.speller()
	w.env, w.facts, w.reach = w.envFor(cases[0], use.Expr), cases[0].Facts, byCopying
	arn, ok := w.spell(w.env.Value(use.Expr), 0)
	account, _, isRole := strings.Cut(arn, ":role")
	if !isRole {
		account, _, _ = strings.Cut(arn, ":user")
	}
	if !ok || account == arn {
		return nil
	}
	root := account + `:root"`
	if s.alone {
		w.Replace(k.In, s.whole, edit.Rewritten(k.In.File, s.whole, []edit.Edit{edit.Replacing(use.Expr.Range(), root), s.conditioned(arn)}))
	} else if !w.splitStatement(s, use.Expr, root, arn) {
		return nil
	}
	return []proposal.Fix{w.Propose(proposal.Fix{
		Title: say("trust the account, and name `%s` in a condition", k.ToName()),
		Detail: say("IAM refuses a principal that does not exist yet, but takes any ARN in an `aws:PrincipalArn` condition. " +
			"The role then needs the action in a policy of its own too."),
	})}
}

// splitStatement takes one principal out of a statement that has others in the same list, and gives it a copy of the statement.
func (w *speller) splitStatement(s statement, entry hclsyntax.Expression, root, arn string) bool {
	if len(s.entries) < 2 || s.principal.Empty() {
		return false
	}
	edits := []edit.Edit{edit.Replacing(s.principal, "["+root+"]"), s.conditioned(arn)}
	if s.sid != nil {
		edits = append(edits, edit.Edit{Start: s.sid.End.Byte - 1, End: s.sid.End.Byte - 1, Text: "Self"})
	}
	w.RemoveElements(w.in, s.entries, func(i int) bool { return s.entries[i] == entry })
	w.Splice(w.in, s.whole.End.Byte, s.whole.End.Byte, s.separator+edit.Rewritten(w.in.File, s.whole, edits))
	return true
}

// listed fills in the principals of a statement. only is true if they are all that it has.
func (s *statement) listed(value hclsyntax.Expression, only bool) {
	s.entries = []hclsyntax.Expression{value}
	if list, isList := value.(*hclsyntax.TupleConsExpr); isList {
		s.entries = list.Exprs
	}
	if s.alone = only && len(s.entries) == 1; only {
		s.principal = value.Range()
	}
}

func statementInBlock(ref *config.Ref) (s statement, found bool) {
	if len(ref.Within) != 2 || ref.Within[0].Type != "statement" || ref.Within[1].Type != "principals" {
		return s, false
	}
	block, after := ref.Within[0], ref.Within[1].Range().End.Byte
	s.whole, s.separator = block.Range(), "\n\n"
	s.listed(ref.Arg.Expr, len(slices.DeleteFunc(slices.Clone(block.Body.Blocks), func(b *hclsyntax.Block) bool { return config.NestedType(b) != "principals" })) == 1)
	if sid := block.Body.Attributes["sid"]; sid != nil {
		s.sid = new(sid.Expr.Range())
	}
	s.conditioned = func(arn string) edit.Edit {
		return edit.Edit{Start: after, End: after, Text: "\n\n" + hcltext.Block("condition", []string{
			hcltext.Assign("test", hcltext.Quote(catalog.PrincipalTest)),
			hcltext.Assign("variable", hcltext.Quote(catalog.PrincipalKey)),
			hcltext.Assign("values", "["+arn+"]"),
		})}
	}
	return s, true
}

func statementInObject(ref *config.Ref) (s statement, found bool) {
	for _, node := range syntax.UseOf(ref).Parents {
		object, _ := node.(*hclsyntax.ObjectConsExpr)
		principal, _ := syntax.Item(object, "Principal").(*hclsyntax.ObjectConsExpr)
		if syntax.Item(principal, "AWS") == nil {
			continue
		}
		s.whole, s.separator = object.Range(), ",\n"
		s.listed(syntax.Item(principal, "AWS"), len(principal.Items) == 1)
		if sid := syntax.Item(object, "Sid"); sid != nil {
			s.sid = new(sid.Range())
		}
		conditions, _ := syntax.Item(object, "Condition").(*hclsyntax.ObjectConsExpr)
		s.conditioned = func(arn string) edit.Edit {
			text, into := `ArnEquals = { "aws:PrincipalArn" = `+arn+` }`, conditions
			if conditions == nil {
				text, into = "Condition = { "+text+" }", object
			}
			between, at := "\n", into.Items[len(into.Items)-1].ValueExpr.Range().End.Byte
			if into.SrcRange.Start.Line == into.SrcRange.End.Line {
				between = ", "
			}
			return edit.Edit{Start: at, End: at, Text: between + text}
		}
		hasRoom := conditions != nil && len(conditions.Items) > 0 && syntax.Item(conditions, "ArnEquals") == nil
		return s, syntax.Item(object, "Condition") == nil || hasRoom
	}
	return s, false
}
