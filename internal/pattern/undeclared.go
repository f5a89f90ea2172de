package pattern

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// undeclaredOutput: a reference names something that is not an output, and so waits for the whole module.
var undeclaredOutput = pattern{
	id: "undeclared-output", rank: isMistake, match: view.undeclaredOutput,
	moves: []proposal.Move{proposal.Correct},
}

func (l view) undeclaredOutput() *match {
	k, missing := l.At(0), l.UndeclaredName()
	if missing == "" {
		return nil
	}
	call, use := k.ToName(), syntax.UseOf(k.Ref)
	mistake := say("%s reads `%s` from `%s`, which has no output of that name.", k.Opening(), missing, call)
	m := &match{
		advise: func() []proposal.Fix { return []proposal.Fix{l.declareAdvice(missing)} },
		title:  say("%s reads an output that `%s` does not have", k.Subject(), call),
	}
	if inner, _ := syntax.InnerBlock(k.Called().Module, use.Path); inner != nil {
		m.title = say("%s reaches inside `%s`, and so waits for all of it", k.Subject(), call)
		mistake = say("%s reads `%s` inside `%s`, but a module's resources cannot be read from outside: only its outputs can.", k.Opening(), inner.Name, call)
	} else if k.NamesInstance(k.Ref) {
		m.title = say("%s writes a key of `%s` as if it were an output", k.Subject(), call)
		mistake = say("%s picks an instance of `%s` with `.%s`, which is taken for the name of an output.", k.Opening(), call, missing)
	}
	wait := say("Instead of reporting that mistake, %s makes the reference wait for the whole module.", l.Tree.Engine.Title())
	if use.Key != nil || use.Splat {
		wait = say("Its computed key also makes it wait for the whole module, even once the outputs are declared.")
	}
	m.explanation = result.Sentences(mistake, wait, l.insideStory())
	return m
}

func (l view) declareAdvice(missing string) proposal.Fix {
	k := l.At(0)
	var outputs []string
	for _, b := range k.Called().Module.OfKind(graph.Output) {
		outputs = append(outputs, b.Label)
	}
	has := say("`%s` has no outputs yet.", k.ToName())
	if len(outputs) > 0 {
		has = say("`%s` has %s.", k.ToName(), result.Names(outputs, 8))
	}
	return proposal.Fix{
		Title:    say("read an output that exists, or declare one in `%s`", k.ToName()),
		Detail:   result.Sentences(has, say("Then check again.")),
		Sketch:   hcltext.Format(hcltext.Block(hcltext.Head("output", missing), []string{hcltext.Assign("value", "TYPE.NAME.ATTRIBUTE")})),
		Rank:     5,
		Fallback: true,
	}
}
