package providers

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
)

// staticTrails lead to what is not static. A step is put into words only if it is shown.
type (
	staticTrails = knot.Trails[config.Decl, func() result.Step]
	staticMove   = knot.Move[config.Decl, func() result.Step]
)

var notStaticRule = rule{
	id: "provider-not-static", severity: result.Error, find: notStatic,
	title: "Provider repeated or chosen in a way that the engine refuses",
}

// notStatic finds what the engine refuses because it fixes providers before it works out any value.
// It takes the provider blocks among them off the survey's list.
func notStatic(w *survey) []finding {
	var findings []finding
	dynamic := &staticTrails{Explore: w.staticSources}
	w.providers = slices.DeleteFunc(w.providers, func(provider config.Decl) bool {
		f, refused := w.refusedProvider(provider, dynamic)
		if refused {
			findings = append(findings, f)
		}
		return refused
	})
	for _, u := range w.uses {
		if w.refuses(u.ref) {
			findings = append(findings, w.refusedReference(config.Decl{Scope: u.scope, Block: u.blocks[0]}, u.ref))
		}
	}
	below := configuredBelow(w.Tree)
	for _, s := range w.Tree.Scopes[1:] {
		if arg := repeatsOrWaits(s.Call); arg != nil && below[s].Block != nil {
			findings = append(findings, w.refusedCall(s, arg, below[s]))
		}
		for _, pass := range s.Call.Passes {
			if pass.Inner.Computed {
				findings = append(findings, w.refusedReference(s.CallDecl(), pass.Inner))
			} else if w.refuses(pass.Outer) {
				findings = append(findings, w.refusedReference(s.CallDecl(), pass.Outer))
			}
		}
	}
	return findings
}

func (w *survey) hasInstances() bool { return w.Tree.Engine.Dialect().ProviderInstances }

func (w *survey) refuses(ref config.ProviderRef) bool {
	return ref.Computed || (ref.Key != nil && (!w.hasInstances() || ref.Alias == ""))
}

func (w *survey) doesNotLoad() result.Prose {
	return say("Until that is changed, %s cannot plan this configuration.", w.Tree.Engine.Title())
}

func (w *survey) refusedProvider(d config.Decl, dynamic *staticTrails) (f finding, refused bool) {
	engine, forEach := w.Tree.Engine.Title(), d.Arg("for_each")
	f = finding{on: d, address: d.Address()}
	if d.AliasComputed() {
		f.address = d.Scope.Address("provider." + d.Type)
	}
	var arg *hclsyntax.Attribute
	switch {
	case d.Arg("count") != nil:
		arg, f.title = d.Arg("count"), say("`%s` has `count`, which %s refuses on a provider", f.address, engine)
		f.message = say("Neither engine can repeat a provider block with `count`.")
	case d.AliasComputed():
		arg, f.title = d.Arg("alias"), say("`%s` has an `alias` that is not a plain name", f.address)
		f.message = "An alias is read before any value is worked out, so it cannot come from a variable or a function."
	case forEach == nil:
		return f, false
	case !w.hasInstances():
		arg, f.title = forEach, say("`%s` has `for_each`, which %s refuses on a provider", f.address, engine)
		f.message = say("Only OpenTofu can loop over providers; if that is your engine, pass `--engine tofu`.")
	case d.Label == "":
		arg, f.title = forEach, say("`%s` has `for_each` but no `alias`", f.address)
		f.message = "A default provider configuration always has exactly one instance."
	default:
		way := dynamic.From(d)
		if way == nil {
			return f, false
		}
		arg = forEach
		w.dynamicForEach(&f, way)
	}
	if f.advice == "" {
		f.advice, f.sketch = w.staticForm(d.Scope, d.Type, nil, "")
	}
	f.at, f.message = new(config.Place(arg.NameRange)), result.Sentences(f.message, w.doesNotLoad())
	return f, true
}

func (w *survey) dynamicForEach(f *finding, way *knot.Trail[config.Decl, func() result.Step]) {
	source := way.Goal().Address()
	variable := unused(f.on.Scope.Module, "var.", identifier(f.on.Type, f.on.Label, "keys"))
	f.title = say("The `for_each` of `%s` reads `%s`, which is not known early enough", f.address, source)
	f.message = "OpenTofu works out a provider's instances before it reads or plans anything, from variables and locals alone."
	f.chain = unknown.Shortened(slices.Collect(way.Moves()), func(tell func() result.Step) result.Step { return tell() }, source)
	f.advice = say("List the keys in a variable. A `check` block can warn when they drift from `%s`.", source)
	f.sketch = paragraphs(block("variable "+hcltext.Quote(variable), "type = set(string)"), providerBlock(f.on.Type, f.on.Label, "for_each = var."+variable, asBefore))
}

// staticSources follows a provider's for_each through locals and inputs. OpenTofu looks at every
// reference on the way, also in a branch that is not taken or under another key.
func (w *survey) staticSources(d config.Decl) (moves []staticMove, dynamic bool) {
	in, arg, phrase := d, d.Arg(d.Label), "is computed from `%s`"
	switch d.Kind {
	case graph.Local:
	case graph.Provider:
		arg, phrase = d.Arg("for_each"), "takes its `for_each` from `%s`"
	case graph.Variable:
		if d.Scope.Parent == nil {
			return nil, false
		}
		in, arg, phrase = d.Scope.CallDecl(), d.Scope.Call.Input(d.Label), "is an input that the call sets from `%s`"
	default:
		return nil, true
	}
	for _, ref := range in.Refs {
		if to := (config.Decl{Scope: in.Scope, Block: in.Scope.Module.Block(ref.Target)}); ref.Arg == arg && to.Block != nil && to.Kind != graph.Provider {
			moves = append(moves, staticMove{To: to, By: func() result.Step { return w.step(d.Address(), say(phrase, ref.Target), to.Address(), &ref.Range) }})
		}
	}
	return moves, false
}

func (w *survey) refusedReference(d config.Decl, ref config.ProviderRef) finding {
	f := finding{on: d, at: ref.Range}
	switch {
	case ref.Computed:
		f.title = say("`%s` picks its provider with an expression", d.Address())
		f.message = "A provider must be named literally, since the engine resolves providers before it evaluates any expression."
		if text := w.referenceText(ref); text == "each.value" || text == "each.key" {
			f.message = say("%s It takes `%s` for a provider called `hashicorp/each`, so its error is about that provider or the lock file.", f.message, text)
		}
	case w.hasInstances():
		f.title = say("`%s` picks an instance of the default `%s` provider", d.Address(), ref.Name)
		f.message = say("Only a provider with an `alias` can have instances.")
	default:
		f.title = say("`%s` picks an instance of `%s`, which Terraform cannot do", d.Address(), ref)
		f.message = say("Only OpenTofu has provider instances; if that is your engine, pass `--engine tofu`.")
	}
	f.message = result.Sentences(f.message, w.doesNotLoad())
	if provider, inner := meant(d, ref); provider != "" {
		f.advice, f.sketch = w.staticForm(d.Scope, provider, d.Block, inner)
	} else {
		f.advice = say("Write the `providers` map out in the call, with a plain name on both sides of each entry, as in `{ aws = aws.west }`.")
	}
	return f
}

// meant returns the provider that a block with a refused reference is most likely after, and a called module's name for it.
// It returns none if nothing points to one.
func meant(d config.Decl, ref config.ProviderRef) (provider, inner string) {
	if d.Kind != config.Call {
		return cmp.Or(ref.Name, config.ImpliedProvider(d.Type)), ""
	}
	for _, pass := range d.Passes {
		if !pass.Inner.Computed && pass.Outer.Range == ref.Range {
			return cmp.Or(ref.Name, pass.Inner.Name), pass.Inner.String()
		}
	}
	return "", ""
}
