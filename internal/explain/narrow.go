package explain

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
)

// maxSpelledOut is the most instances, or outputs, that an edit lists one by one.
const maxSpelledOut = 20

// narrowing rewrites the references of one link so that each names single outputs.
type narrowing struct {
	*editor
	link link
	call config.Decl
	// keys are the call's instance keys. They are followsVariables when other values could change them.
	keys             []string
	followsVariables bool
	locals           []string
	names            map[string]string // of the new locals, by their values
}

// narrowReference spells out what step 0 reads with literal keys, which is the same value with less waiting.
func (l loop) narrowReference() []Proposal {
	k := l.link(0)
	n := narrowing{editor: newEditor(), link: k, call: k.to, names: map[string]string{}}
	if n.call.Lifecycle("enabled") != nil {
		return nil
	}
	var fixed bool
	if n.call.Repeat() != nil {
		n.keys, fixed = knownKeys(n.call)
	}
	for _, ref := range k.refs {
		if ref.Kind == graph.DependsOn || !holds(k.in.Syntax.Range(), ref) {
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
		n.addBefore(k.in, hcltext.Block("locals", n.locals))
	}
	p := Proposal{
		Title:  say("let %s read the outputs of `%s` one by one", k.subject(), k.toName()),
		Detail: say("With no key, or a literal one, a reference waits for that one output. The value stays the same."),
	}
	if n.followsVariables {
		p.Rank, p.Risky = 2, true
		p.Effects = say("The edit repeats the keys %s, which come from variables: if you deploy with other keys, or change them later, it has to be changed to match.", result.Names(n.keys, 6))
	}
	return []Proposal{n.propose(p)}
}

// zeroOrOne handles a call with count = CONDITION ? 1 : 0, whatever the condition comes to.
func (n *narrowing) zeroOrOne(ref *config.Ref) bool {
	use, count := useOf(ref), n.call.Arg("count")
	condition, present := onOff(n.call)
	if condition == nil || use.first() == "" {
		return false
	}
	in, source := n.link.in, n.link.in.File.Source(use.expr.Range())
	_, rest, _ := strings.Cut(source, "*]")
	if !use.splat {
		n.replace(in, use.key.Range(), "0")
		return true
	}
	if rest == "" {
		_, rest, _ = strings.Cut(source, ".*")
	}
	whole, value, absent := use.expr, "["+n.call.Name+"[0]"+rest+"]", "[]"
	if call, ok := use.parent().(*hclsyntax.FunctionCallExpr); ok && call.Name == "one" {
		whole, value, absent = call, n.call.Name+"[0]"+rest, "null"
	}
	// A reader with the same count exists only when the instance does.
	if own := in.Arg("count"); own == nil || in.Kind == graph.Local || ref.Arg == own || argSource(in, own) != argSource(n.call, count) {
		if !present {
			value, absent = absent, value
		}
		if value = n.call.File.Source(condition.Range()) + " ? " + value + " : " + absent; whole != ref.Arg.Expr {
			value = "(" + value + ")"
		}
	}
	n.replace(in, whole.Range(), value)
	return true
}

// spellOut handles a call with no repetition, or with known keys.
func (n *narrowing) spellOut(ref *config.Ref) bool {
	in, use := n.link.in, useOf(ref)
	if n.call.Repeat() == nil || ref.Keyed() {
		return n.spellOutInstance(ref, use)
	}
	if len(n.keys) == 0 || len(n.keys) > maxSpelledOut {
		return false
	}
	output, outputs := use.first(), n.outputsUsed(ref)
	if len(outputs) == 0 {
		return false
	}
	values := make([]string, len(n.keys))
	for i, key := range n.keys {
		instance := n.call.Name + "[" + key + "]"
		if values[i] = object(instance, outputs); use.key != nil && output != "" {
			values[i] = instance + "." + output
		}
	}
	value := hcltext.List(values)
	if n.call.Arg("for_each") != nil {
		for i, key := range n.keys {
			values[i] = assign(key, values[i])
		}
		value = "{\n" + strings.Join(values, "\n") + "\n}"
	}
	if n.names[value] == "" {
		n.names[value] = n.name(in.Scope.Module, "local.", n.call.Label, map[bool]string{true: outputs[0], false: "outputs"}[len(outputs) == 1])
		n.locals = append(n.locals, assign(n.names[value], value))
	}
	n.replace(in, config.Span(ref.Range), "local."+n.names[value])
	if use.key != nil && output != "" {
		n.replace(in, use.path[0].SrcRange, "")
	}
	return true
}

// spellOutInstance handles a reference to one instance as a whole: module.m, module.m["a"], or module.m["out"].
func (n *narrowing) spellOutInstance(ref *config.Ref, use use) bool {
	in, whole := n.link.in, config.Span(ref.Range)
	if n.call.Repeat() == nil && ref.Keyed() {
		output, ok := keyOf(ref.Rest[0])
		if ok && hclsyntax.ValidIdentifier(output) {
			n.replace(in, ref.Rest[0].SourceRange(), "."+output)
		}
		return ok
	}
	outputs := n.outputsUsed(ref)
	if len(outputs) == 0 {
		return false
	}
	if parens, ok := use.parent().(*hclsyntax.ParenthesesExpr); ok && len(use.parents) > 1 {
		if _, followed := use.parents[len(use.parents)-2].(*hclsyntax.RelativeTraversalExpr); followed {
			n.replace(in, parens.Range(), in.File.Source(whole))
			return true
		}
	}
	n.replace(in, whole, object(in.File.Source(whole), outputs))
	return true
}

func object(instance string, outputs []string) string {
	items := make([]string, len(outputs))
	for i, output := range outputs {
		items[i] = assign(output, instance+"."+output)
	}
	if len(items) > 2 {
		return "{\n" + strings.Join(items, "\n") + "\n}"
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// outputsUsed returns the outputs that a reference to a whole module can come to read. Where that cannot be told, it is all of them.
func (n *narrowing) outputsUsed(ref *config.Ref) []string {
	outputs := reader{n.link.in, ref}.outputs()
	if m := n.link.called().Module; len(outputs) == 0 && m != nil {
		for _, b := range m.OfKind(graph.Output) {
			outputs = append(outputs, b.Label)
		}
	}
	if len(outputs) > maxSpelledOut {
		return nil
	}
	return outputs
}
