package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// correctOutputs mends a reference to an output that a module does not have.
func (l site) correctOutputs() []proposal.Fix {
	k := l.At(0)
	if l.UndeclaredName() == "" {
		return nil
	}
	child, e := k.Called(), l.editor()
	var used, blocks []string
	declared := map[string]string{} // the new outputs' names, by their values
	var guess result.Prose
	var beside *config.Block
	for _, ref := range k.Refs {
		path := syntax.UseOf(ref).Path
		if len(path) == 0 || child.Module.Block("output."+path[0].Name) != nil {
			continue
		}
		inner, length := syntax.InnerBlock(child.Module, path)
		meant, replaced := meantOutput(child, path)
		switch {
		case inner != nil:
			value, words := inner.Name, []string{edit.Word(inner)}
			if len(path) > length && inner.Repeat() == nil && inner.Kind != graph.Local {
				value, words, length = value+"."+path[length].Name, append(words, path[length].Name), length+1
			}
			if declared[value] == "" {
				declared[value] = outputFor(e, child, value, words, &blocks)
			}
			e.Replace(k.In, hcl.RangeBetween(path[0].SrcRange, path[length-1].SrcRange), "."+declared[value])
			used, beside = append(used, declared[value]), inner
		case k.NamesInstance(ref):
			e.Replace(k.In, path[0].SrcRange, "["+hcltext.Quote(path[0].Name)+"]")
			used = append(used, path[1].Name)
		case meant != "":
			e.Replace(k.In, hcl.RangeBetween(path[0].SrcRange, path[replaced-1].SrcRange), "."+meant)
			used, guess = append(used, meant), say("`%s` is a guess at what `%s` was meant to be, so check its value in the plan.", meant, path[0].Name)
		default:
			name := path[0].Name
			if beside = onlyHolder(child.Module, name); beside == nil {
				return nil
			}
			value := beside.Name + "." + name
			if declared[value] == "" {
				declared[value] = outputFor(e, child, value, []string{name}, &blocks)
			}
			e.Replace(k.In, path[0].SrcRange, "."+declared[value])
			used, guess = append(used, declared[value]), guessed(value)
		}
	}
	used = slices.Compact(used)
	p := proposal.Fix{Title: say("read the output %s", result.Names(used, 3)), Detail: say("`%s` declares it, and it is most likely what was meant.", k.ToName()), Prepares: true, Risk: guess}
	if len(blocks) > 0 {
		if outputs := child.Module.OfKind(graph.Output); len(outputs) > 0 {
			beside = outputs[len(outputs)-1]
		} else {
			beside = beside.File.Blocks[len(beside.File.Blocks)-1]
		}
		e.AddAfter(config.Decl{Scope: child, Block: beside}, blocks...)
		p.Title = say("declare %s as %s", result.Names(used, 3), loop.Verb(len(used), "an output", "outputs"))
		p.Detail = say("Outputs are the only way for a value to leave a module.")
	}
	return []proposal.Fix{e.Propose(p)}
}

// meantVariable reads the variable where a local of the same name is read.
func (l site) meantVariable() []proposal.Fix {
	k := l.At(0)
	if k.Dependency.Kind != graph.Local || k.In.Scope.Module.Block("var."+k.To.Label) == nil {
		return nil
	}
	e, variable := l.editor(), "var."+k.To.Label
	wanted, _ := k.In.Scope.Module.Block(variable).VariableType()
	for _, ref := range k.Refs {
		if wanted.IsPrimitiveType() && (len(ref.Rest) > 0 || syntax.UseOf(ref).Key != nil) {
			return nil // it has no keys
		}
		e.Replace(k.In, syntax.TargetRange(ref), variable)
	}
	p := proposal.Fix{
		Title:  say("let %s read `%s` in place of `%s`", k.Subject(), variable, k.To.Name),
		Detail: say("The variable has the same name, and is most likely what was meant."),
		Risk:   guessed(variable),
	}
	// Values that are made from each other are a mistake for sure. On any other loop, the local may be what was meant.
	if !l.All(func(other loop.Link) bool { return other.Dependent.Kind.IsValue() }) {
		p.Move, p.Later = proposal.Forward, true
	}
	return []proposal.Fix{e.Propose(p)}
}

// guessed is the risk of every corrected reference.
func guessed(meant string) result.Prose {
	return say("`%s` is a guess at what you meant, so check its value in the plan.", meant)
}
