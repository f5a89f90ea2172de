package wiring

import (
	"cmp"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// notStatic finds what the engine refuses because it fixes providers before it works out any value.
// It takes the provider blocks among them off the survey's list.
func notStatic(w *survey) []finding {
	var findings []finding
	dynamic := &trails[config.Decl]{explore: w.staticSources}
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
	configured := configuredBelow(w.Tree)
	for _, s := range w.Tree.Scopes[1:] {
		if arg := repeatsOrWaits(s.Call); arg != nil && configured[s].Block != nil {
			findings = append(findings, w.refusedCall(s, arg, configured[s]))
		}
		for _, pass := range s.Call.Passes {
			if pass.Inner.Computed {
				findings = append(findings, w.refusedReference(callOf(s), pass.Inner))
			} else if w.refuses(pass.Outer) {
				findings = append(findings, w.refusedReference(callOf(s), pass.Outer))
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

func (w *survey) refusedProvider(d config.Decl, dynamic *trails[config.Decl]) (f finding, refused bool) {
	engine, forEach := w.Tree.Engine.Title(), d.Arg("for_each")
	f = finding{on: d, address: d.Address()}
	if d.AliasComputed() {
		f.address = d.Scope.Address("provider." + d.Type)
	}
	f.advice, f.sketch = w.staticForm(d.Scope, d.Type, nil)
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
		way := dynamic.from(d)
		if way == nil {
			return f, false
		}
		arg = forEach
		w.dynamicForEach(&f, way)
	}
	f.at, f.message = new(config.Place(arg.NameRange)), result.Sentences(f.message, w.doesNotLoad())
	return f, true
}

func (w *survey) dynamicForEach(f *finding, way *waypoint[config.Decl]) {
	source := way.goal.spot.Address()
	variable := unused(f.on.Scope.Module, "var.", identifier(f.on.Type, f.on.Label, "keys"))
	f.title = say("The `for_each` of `%s` reads `%s`, which is not known early enough", f.address, source)
	f.message = "OpenTofu works out a provider's instances before it reads or plans anything, from variables and locals alone."
	f.chain = way.steps(source)
	f.advice = say("List the keys in a variable. A `check` block can warn when they drift from `%s`.", source)
	f.sketch = paragraphs(block("variable "+quote(variable), "type = set(string)"), providerBlock(f.on.Type, f.on.Label, "for_each = var."+variable, asBefore))
}

// staticSources follows a provider's for_each through locals and inputs. OpenTofu looks at every
// reference on the way, also in a branch that is not taken or under another key.
func (w *survey) staticSources(d config.Decl) (moves []move[config.Decl], dynamic bool) {
	in, arg, phrase := d, d.Arg(d.Label), "is computed from `%s`"
	switch d.Kind {
	case graph.Local:
	case graph.Provider:
		arg, phrase = d.Arg("for_each"), "takes its `for_each` from `%s`"
	case graph.Variable:
		if d.Scope.Parent == nil {
			return nil, false
		}
		in, arg, phrase = callOf(d.Scope), d.Scope.Call.Input(d.Label), "is an input that the call sets from `%s`"
	default:
		return nil, true
	}
	for _, ref := range in.Refs {
		if to := (config.Decl{Scope: in.Scope, Block: in.Scope.Module.Block(ref.Target)}); ref.Arg == arg && to.Block != nil && to.Kind != graph.Provider {
			moves = append(moves, move[config.Decl]{to, func() result.Step { return w.step(d.Address(), say(phrase, ref.Target), to.Address(), &ref.Range) }})
		}
	}
	return moves, false
}

func (w *survey) refusedReference(d config.Decl, ref config.ProviderRef) finding {
	f := finding{on: d, at: ref.Range}
	switch {
	case ref.Computed:
		f.title = say("`%s` picks its provider with an expression", d.Address())
		f.message = "A provider must be named outright, since the engine links it up before it works out any value."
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
	f.advice, f.sketch = w.staticForm(d.Scope, cmp.Or(ref.Name, meantProvider(d)), d.Block)
	return f
}

// meantProvider returns the local name of the provider that a block with a computed reference is most likely after.
func meantProvider(d config.Decl) string {
	if d.Kind != config.Call {
		return config.ImpliedProvider(d.Type)
	}
	for _, pass := range d.Passes {
		if pass.Outer.Computed && !pass.Inner.Computed {
			return pass.Inner.Name
		}
	}
	if providers := d.Scope.Module.Providers; len(providers) > 0 {
		return providers[0].Type
	}
	return "PROVIDER"
}

// staticForm shows how the user's engine gives blocks several configurations of one provider. user may be nil.
func (w *survey) staticForm(s *config.Scope, provider string, user *config.Block) (advice result.Prose, sketch string) {
	isAWS := path.Base(s.Module.Source(provider)) == "aws"
	varying := func(value string) string {
		if isAWS {
			return "region = " + value
		}
		return "# the settings for " + value
	}
	if w.hasInstances() {
		all, alias := unused(s.Module, "var.", identifier(provider, "targets")), unused(s.Module, "provider."+provider+".", "by_key")
		advice = say("Give one provider block a fixed `alias` and a `for_each` over variables, and pick an instance by its key. " +
			"Loop what uses it over a smaller collection, so that a key can be retired before it is removed.")
		variable, name := retiring(s.Module)
		sketch = paragraphs(block("variable "+quote(all), "type = set(string)"), variable,
			providerBlock(provider, alias, "for_each = var."+all, varying("each.key")),
			userBlock(user, "", provider, provider+"."+alias+"[each.key]", "for_each = setsubtract(var."+all+", "+name+")"))
	} else {
		advice = "Terraform has no loop over providers. Write a provider block for each account or region, and a module call or resource for each that names it outright."
		var blocks []string
		for _, each := range [][2]string{{"first", "eu-west-1"}, {"second", "us-west-2"}} {
			value := map[bool]string{true: quote(each[1]), false: "the " + each[0]}[isAWS]
			blocks = append(blocks, providerBlock(provider, each[0], varying(value)), userBlock(user, each[0], provider, provider+"."+each[0]))
		}
		sketch = paragraphs(blocks...)
	}
	if isAWS {
		advice = say("%s If only the region differs, version 6 of the AWS provider needs just one block: set `region` on each resource, in a loop if you like.", advice)
	}
	return advice, sketch
}

// userBlock writes a resource or call that gets a configuration, with a suffix to its name. With no user it writes nothing.
func userBlock(user *config.Block, suffix, provider, configuration string, lines ...string) string {
	if user == nil {
		return ""
	}
	if i := slices.IndexFunc(user.Passes, func(p config.Pass) bool { return !p.Inner.Computed && (p.Outer.Computed || p.Outer.Key != nil) }); i >= 0 {
		provider = user.Passes[i].Inner.String()
	}
	return block(headAs(user, identifier(user.Label, suffix)), append(lines, takes(user, provider, configuration), asBefore)...)
}

// repeatsOrWaits returns an argument that a call may not have if there is a provider block below it.
func repeatsOrWaits(call *config.Block) *hclsyntax.Attribute {
	waits := call.Arg("depends_on")
	if !slices.ContainsFunc(call.Refs, func(ref *config.Ref) bool { return ref.Kind == graph.DependsOn }) {
		waits = nil
	}
	return cmp.Or(call.Repeat(), waits, call.Lifecycle("enabled"))
}

// configuredBelow gives each scope a provider block with arguments that is in it or below it, if there is one.
func configuredBelow(tree *config.Tree) map[*config.Scope]config.Decl {
	below := map[*config.Scope]config.Decl{}
	for _, s := range slices.Backward(tree.Scopes[1:]) {
		if s.Module == nil {
			continue
		}
		if i := slices.IndexFunc(s.Module.Providers, configured); i >= 0 {
			below[s] = config.Decl{Scope: s, Block: s.Module.Providers[i]}
		}
		if below[s].Block != nil {
			below[s.Parent] = below[s]
		}
	}
	return below
}

// configured reports whether the engines count a provider block as having arguments. A version is one, and for_each is not.
func configured(provider *config.Block) bool {
	for name := range provider.Body.Attributes {
		if name != "alias" && name != "for_each" {
			return true
		}
	}
	return len(provider.Body.Blocks) > 0
}

func (w *survey) refusedCall(s *config.Scope, arg *hclsyntax.Attribute, provider config.Decl) finding {
	at := new(config.Place(arg.NameRange))
	f := finding{
		on: callOf(s), at: at,
		title: say("`%s` cannot have `%s`, because `%s` is configured inside it", s.Path, arg.Name, provider.Address()),
		message: result.Sentences(say("A module that holds a provider block with arguments, at any depth, must be called exactly once and without `depends_on`."),
			w.doesNotLoad()),
		chain: []result.Step{
			w.step(s.Path, say("is called with `%s`", arg.Name), provider.Address(), at),
			w.declaredStep(provider),
		},
		advice: say("Move the provider block to the root module, and pass it in."),
		sketch: w.liftedSketch(provider),
	}
	if arg.Name == "count" || arg.Name == "for_each" {
		each := result.Prose("If the instances need different settings, Terraform needs a provider block and a call for each.")
		if w.hasInstances() {
			each = say("If the instances need different settings, give that block a `for_each`, and pass one instance with `[each.key]`.")
		}
		f.advice = result.Sentences(f.advice, each)
	}
	return f
}
