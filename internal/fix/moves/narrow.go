package moves

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// maxSpelledOut is the most instances, or outputs, that an edit lists one by one.
const maxSpelledOut = 20

// narrowing rewrites the references of one link so that each names single outputs.
type narrowing struct {
	*edit.Editor
	link loop.Link
	call config.Decl
	// keys are the call's instance keys. They are followsVariables when other values could change them.
	keys             []string
	followsVariables bool
	locals           []string
	names            map[string]string // of the new locals, by their values
}

// narrowReference spells out what step 0 reads with literal keys, which is the same value with less waiting.
func (l site) narrowReference() []proposal.Fix {
	k := l.At(0)
	if form := k.Form(); form == loop.NotWhole || form == loop.Undeclared || l.UndeclaredName() != "" {
		return nil
	}
	n := narrowing{Editor: l.editor(), link: k, call: k.To, names: map[string]string{}}
	if n.call.Lifecycle("enabled") != nil {
		return nil
	}
	var fixed bool
	if n.call.Repeat() != nil {
		n.keys, fixed = syntax.KnownKeys(n.call)
	}
	for _, ref := range k.Refs {
		if ref.Kind == graph.DependsOn || !syntax.Holds(k.In.Syntax.Range(), ref) {
			return nil
		}
		if n.zeroOrOne(ref) {
			continue
		}
		if !n.spellOut(ref) {
			return nil
		}
		n.followsVariables = n.call.Repeat() != nil && !fixed && !ref.Keyed()
	}
	if len(n.locals) > 0 {
		n.AddBefore(k.In, hcltext.Block("locals", n.locals))
	}
	p := proposal.Fix{
		Title:  say("let %s read the outputs of `%s` one by one", k.Subject(), k.ToName()),
		Detail: say("With no key, or a literal one, a reference waits for that one output."),
	}
	if n.followsVariables {
		p.Later = true
		p.Risk = say("The edit repeats the keys %s, which come from variables: if you deploy with other keys, or change them later, it has to be changed to match.", result.Names(n.keys, 6))
	}
	return []proposal.Fix{n.Propose(p)}
}

// zeroOrOne handles a call with count = CONDITION ? 1 : 0, whatever the condition comes to.
func (n *narrowing) zeroOrOne(ref *config.Ref) bool {
	use, count := syntax.UseOf(ref), n.call.Arg("count")
	condition, present := syntax.OnOff(n.call)
	if condition == nil || use.First() == "" {
		return false
	}
	in, source := n.link.In, n.link.In.File.Source(use.Expr.Range())
	_, rest, _ := strings.Cut(source, "*]")
	if own := in.Arg("count"); !use.Splat {
		if use.Key == nil || own == nil || syntax.ArgSource(in, own) != syntax.ArgSource(n.call, count) || in.File.Source(use.Key.Range()) != "count.index" {
			return false
		}
		n.Replace(in, use.Key.Range(), "0")
		return true
	}
	if rest == "" {
		_, rest, _ = strings.Cut(source, ".*")
	}
	whole, value, absent := use.Expr, "["+n.call.Name+"[0]"+rest+"]", "[]"
	if call, ok := use.Parent().(*hclsyntax.FunctionCallExpr); ok && call.Name == "one" {
		whole, value, absent = call, n.call.Name+"[0]"+rest, "null"
	}
	// A reader with the same count exists only when the instance does.
	if own := in.Arg("count"); own == nil || in.Kind == graph.Local || ref.Arg == own || syntax.ArgSource(in, own) != syntax.ArgSource(n.call, count) {
		if !present {
			value, absent = absent, value
		}
		if value = n.call.File.Source(condition.Range()) + " ? " + value + " : " + absent; whole != ref.Arg.Expr {
			value = "(" + value + ")"
		}
	}
	n.Replace(in, whole.Range(), value)
	return true
}

// spellOut handles a call with no repetition, or with known keys.
func (n *narrowing) spellOut(ref *config.Ref) bool {
	in, use := n.link.In, syntax.UseOf(ref)
	if n.call.Repeat() == nil || ref.Keyed() {
		return n.spellOutInstance(ref, use)
	}
	if len(n.keys) == 0 || len(n.keys) > maxSpelledOut {
		return false
	}
	output, outputs := use.First(), n.outputsUsed(ref)
	if len(outputs) == 0 {
		return false
	}
	values := make([]string, len(n.keys))
	for i, key := range n.keys {
		instance := n.call.Name + "[" + key + "]"
		if values[i] = object(instance, outputs); use.Key != nil && output != "" {
			values[i] = instance + "." + output
		}
	}
	value := hcltext.List(values)
	if n.call.Arg("for_each") != nil {
		for i, key := range n.keys {
			values[i] = hcltext.Assign(key, values[i])
		}
		value = "{\n" + strings.Join(values, "\n") + "\n}"
	}
	if n.names[value] == "" {
		n.names[value] = n.Name(in.Scope.Module, "local.", n.call.Label, map[bool]string{true: outputs[0], false: "outputs"}[len(outputs) == 1])
		n.locals = append(n.locals, hcltext.Assign(n.names[value], value))
	}
	n.Replace(in, config.Span(ref.Range), "local."+n.names[value])
	if use.Key != nil && output != "" {
		n.Replace(in, use.Path[0].SrcRange, "")
	}
	return true
}

// spellOutInstance handles a reference to one instance as a whole: module.m, module.m["a"], or module.m["out"].
func (n *narrowing) spellOutInstance(ref *config.Ref, use syntax.Use) bool {
	in, whole := n.link.In, config.Span(ref.Range)
	if n.call.Repeat() == nil && ref.Keyed() {
		output, ok := syntax.KeyOf(ref.Rest[0])
		if ok && hclsyntax.ValidIdentifier(output) {
			n.Replace(in, ref.Rest[0].SourceRange(), "."+output)
		}
		return ok
	}
	outputs := n.outputsUsed(ref)
	if len(outputs) == 0 {
		return false
	}
	if parens, ok := use.Parent().(*hclsyntax.ParenthesesExpr); ok && len(use.Parents) > 1 {
		if _, followed := use.Parents[len(use.Parents)-2].(*hclsyntax.RelativeTraversalExpr); followed {
			n.Replace(in, parens.Range(), in.File.Source(whole))
			return true
		}
	}
	n.Replace(in, whole, object(in.File.Source(whole), outputs))
	return true
}

func object(instance string, outputs []string) string {
	items := make([]string, len(outputs))
	for i, output := range outputs {
		items[i] = hcltext.Assign(output, instance+"."+output)
	}
	if len(items) > 2 {
		return "{\n" + strings.Join(items, "\n") + "\n}"
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// outputsUsed returns the outputs that a reference to a whole module can come to read. Where that cannot be told, it is all of them.
func (n *narrowing) outputsUsed(ref *config.Ref) []string {
	outputs := syntax.Reader{Decl: n.link.In, Ref: ref}.Outputs()
	if m := n.link.Called().Module; len(outputs) == 0 && m != nil {
		for _, b := range m.OfKind(graph.Output) {
			outputs = append(outputs, b.Label)
		}
	}
	if len(outputs) > maxSpelledOut {
		return nil
	}
	return outputs
}
