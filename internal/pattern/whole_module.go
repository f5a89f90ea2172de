package pattern

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// wholeModuleReference: an expression seems to read one output, but waits for the whole module.
var wholeModuleReference = pattern{
	id: "whole-module-reference", rank: narrowsWait, match: view.wholeModuleReference,
	moves: []proposal.Move{proposal.Narrow, proposal.Relocate},
}

func (l view) wholeModuleReference() *match {
	k := l.At(0)
	form := k.Form()
	if form == loop.NotWhole || form == loop.Undeclared || k.Kind == graph.DependsOn || k.Dependent.Kind == graph.ModuleStart || l.UndeclaredName() != "" {
		return nil
	}
	call := k.ToName()
	cause := say("%s uses `%s` as a whole, which waits for everything in it, not only for the outputs that are needed.", k.Opening(), call)
	switch output := syntax.UseOf(k.Ref).First(); {
	case form == loop.ComputedKey && output != "":
		cause = say("%s reads only `%s` from `%s`, but with a computed key a reference waits for the whole module.", k.Opening(), output, call)
	case form == loop.Splat && output != "":
		cause = say("%s reads only `%s` from `%s`, but a splat (`[*]`) waits for the whole module.", k.Opening(), output, call)
	}
	m := &match{
		title:       say("%s waits for all of `%s`, and part of that needs it", k.Subject(), call),
		explanation: result.Sentences(cause, l.insideStory()),
		advise:      l.readLess,
	}
	if l.NeedsItsOutputs() {
		m.rank = needsRedesign
	}
	return m
}

// insideStory says what in the module at the end of step 0 closes the loop. For a provider that is configured from
// the module that it is passed to, it says which resources feed the provider and which use it.
func (l view) insideStory() result.Prose {
	provider, feeding, using := l.ProviderSides()
	if provider == nil {
		return say("And `%s` cannot finish, because %s.", l.At(0).ToName(), l.HeldUp())
	}
	return say("Inside it, %s %s `%s` its settings, while %s %s that provider and cannot start until it is configured.",
		result.Names(feeding, 3), loop.Verb(len(feeding), "gives", "give"), provider.Address, result.Names(using, 3), loop.Verb(len(using), "uses", "use"))
}

// readLess says how step 0 can wait for only what it reads.
func (l view) readLess() []proposal.Fix {
	k := l.At(0)
	advice := proposal.Fix{
		Title: say("move the part of `%s` that causes the loop out of it", k.ToName()),
		Detail: say("The module holds both what %s reads and something that comes later: %s. Move the latter up to the caller. "+
			"Or wrap both sides in one module and put the `for_each` on that, so that inside it no key is needed.", k.Subject(), l.HeldUp()),
		Effects:  say("Each resource that changes address needs a `moved` block for each instance, or it is replaced."),
		Fallback: true,
	}
	provider, feeding, using := l.ProviderSides()
	if both := slices.DeleteFunc(feeding, func(object string) bool { return !slices.Contains(using, object) }); len(both) > 0 {
		advice.Title = say("give %s a module of %s own, with another provider configuration", result.Names(both, 2), loop.Verb(len(both), "its", "their"))
		advice.Detail = say("A resource that `%s` is configured from cannot also use that provider. Call the new module with a configuration that has credentials of its own, "+
			"and configure `%s` from its outputs.", provider.Address, provider.Address)
		return []proposal.Fix{advice}
	}
	if repeat := k.To.Repeat(); repeat != nil {
		key := map[string]string{"count": "0", "for_each": `"KEY"`}[repeat.Name]
		advice.Sketch = hcltext.Format(hcltext.Moved(k.To.Name+"["+key+"].TYPE.NAME", "TYPE.NAME["+key+"]"))
	}
	return []proposal.Fix{advice}
}
