package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/result"
)

// undeclaredOutput: a reference names something that is not an output, and so waits for the whole module.
func undeclaredOutput(l loop) *match {
	k, missing := l.link(0), l.undeclaredName()
	if missing == "" {
		return nil
	}
	call, use := k.toName(), useOf(k.ref)
	mistake := say("%s reads `%s` from `%s`, which has no output of that name.", k.opening(), missing, call)
	m := &match{
		pattern: "undeclared-output", rank: isMistake, propose: l.correctOutputs,
		title: say("%s reads an output that `%s` does not have", k.subject(), call),
	}
	if inner, _ := innerBlock(k.called().Module, use.path); inner != nil {
		m.title = say("%s reaches inside `%s`, and so waits for all of it", k.subject(), call)
		mistake = say("%s reads `%s` inside `%s`, but a module's resources cannot be read from outside: only its outputs can.", k.opening(), inner.Name, call)
	} else if k.namesInstance(k.ref) {
		m.title = say("%s writes a key of `%s` as if it were an output", k.subject(), call)
		mistake = say("%s picks an instance of `%s` with `.%s`, which is taken for the name of an output.", k.opening(), call, missing)
	}
	wait := say("Instead of saying so, %s makes the reference wait for the whole module.", l.Tree.Engine.Title())
	if use.key != nil || use.splat {
		wait = say("Its computed key also makes it wait for the whole module, even once the outputs are declared.")
	}
	m.explanation = result.Sentences(mistake, wait, l.insideStory())
	return m
}

// undeclaredName returns the name that step 0 reads from a module as if it were an output, or nothing.
func (l loop) undeclaredName() string {
	k := l.link(0)
	if k.form() == notWhole || k.called().Module == nil {
		return ""
	}
	if output := useOf(k.ref).first(); k.called().Module.Block("output."+output) == nil {
		return output
	}
	return ""
}

// namesInstance reports whether a reference is written module.m.KEY.out.
func (l link) namesInstance(ref *config.Ref) bool {
	path := useOf(ref).path
	return l.to.Arg("for_each") != nil && len(ref.Rest) > 1 && !ref.Keyed() && len(path) > 1 && l.called().Module.Block("output."+path[1].Name) != nil
}

// innerBlock returns the resource, data source or local of a module whose address a path starts with, and how long that address is.
func innerBlock(m *config.Module, path []attribute) (*config.Block, int) {
	var names []string
	for _, attr := range path[:min(len(path), 3)] {
		names = append(names, attr.Name)
		if m == nil {
			break
		}
		if b := m.Block(strings.Join(names, ".")); b != nil && (b.UsesProvider() || b.Kind == graph.Local) {
			return b, len(names)
		}
	}
	return nil, 0
}

func (l loop) correctOutputs() []Proposal {
	k := l.link(0)
	child, e := k.called(), newEditor()
	var used, blocks []string
	declared := map[string]string{} // the new outputs' names, by their values
	var beside *config.Block
	for _, ref := range k.refs {
		path := useOf(ref).path
		if len(path) == 0 || child.Module.Block("output."+path[0].Name) != nil {
			continue
		}
		inner, length := innerBlock(child.Module, path)
		nearest := child.Module.Nearest("output." + path[0].Name)
		switch {
		case inner != nil:
			value, words := inner.Name, []string{handle(inner)}
			if len(path) > length && inner.Repeat() == nil && inner.Kind != graph.Local {
				value, words, length = value+"."+path[length].Name, append(words, path[length].Name), length+1
			}
			if declared[value] == "" {
				declared[value] = e.outputFor(child, value, words, &blocks)
			}
			e.replace(k.in, hcl.RangeBetween(path[0].SrcRange, path[length-1].SrcRange), "."+declared[value])
			used, beside = append(used, declared[value]), inner
		case k.namesInstance(ref):
			e.replace(k.in, path[0].SrcRange, "["+hcltext.Quote(path[0].Name)+"]")
			used = append(used, path[1].Name)
		case nearest != "":
			e.replace(k.in, path[0].SrcRange, "."+lastName(nearest))
			used = append(used, lastName(nearest))
		default:
			return []Proposal{l.declareAdvice(path[0].Name)}
		}
	}
	used = slices.Compact(used)
	p := Proposal{Title: say("read the output %s", result.Names(used, 3)), Detail: say("`%s` declares it, and it is most likely what was meant.", k.toName()), Prepares: true}
	if len(blocks) > 0 {
		if outputs := child.Module.OfKind(graph.Output); len(outputs) > 0 {
			beside = outputs[len(outputs)-1]
		} else {
			beside = beside.File.Blocks[len(beside.File.Blocks)-1]
		}
		e.addAfter(config.Decl{Scope: child, Block: beside}, blocks...)
		p.Title = say("declare %s as %s", result.Names(used, 3), verb(len(used), "an output", "outputs"))
		p.Detail = say("Outputs are the only way for a value to leave a module.")
	}
	return []Proposal{e.propose(p), l.declareAdvice(l.undeclaredName())}
}

// outputFor returns the name of the module's output that has a value. If there is none, it adds one to blocks.
func (e *editor) outputFor(s *config.Scope, value string, words []string, blocks *[]string) string {
	for _, b := range s.Module.OfKind(graph.Output) {
		if arg := b.Arg("value"); arg != nil && argSource(config.Decl{Scope: s, Block: b}, arg) == value {
			return b.Label
		}
	}
	label := e.name(s.Module, "output.", words...)
	*blocks = append(*blocks, outputBlock(label, value))
	return label
}

func outputBlock(label, value string) string {
	lines := []string{assign("value", value)}
	if mask.SecretName(lastName(value)) {
		lines = append(lines, assign("sensitive", "true"))
	}
	return hcltext.Block(hcltext.Head("output", label), lines)
}

func (l loop) declareAdvice(missing string) Proposal {
	k := l.link(0)
	var outputs []string
	for _, b := range k.called().Module.OfKind(graph.Output) {
		outputs = append(outputs, b.Label)
	}
	has := say("`%s` has no outputs yet.", k.toName())
	if len(outputs) > 0 {
		has = say("`%s` has %s.", k.toName(), result.Names(outputs, 8))
	}
	return Proposal{
		Title:    say("read an output that exists, or declare one in `%s`", k.toName()),
		Detail:   result.Sentences(has, say("Then check again.")),
		Sketch:   hcltext.Format(hcltext.Block(hcltext.Head("output", missing), []string{assign("value", "TYPE.NAME.ATTRIBUTE")})),
		Rank:     5,
		Fallback: true,
	}
}
