package providers

import (
	"path"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
)

var strandedRule = rule{
	id: "provider-stranded", severity: result.Error, find: stranded,
	title: "Object in the state whose provider configuration is gone",
}

// stranded finds objects in the state that have to be destroyed by a provider configuration that is gone.
func stranded(w *survey) []finding {
	if w.State == nil {
		return nil
	}
	var findings []finding
	a := newAftermath(w)
	repeats := w.hasInstances() && slices.ContainsFunc(w.providers, func(d config.Decl) bool { return d.Arg("for_each") != nil })
	var strays []engineio.Address
	var blocks []engineio.Block
	straysOf := map[engineio.Block][]engineio.Address{}
	seen := map[engineio.Address]bool{}
	for _, object := range w.State.Objects {
		if object.Address.Mode != engineio.Managed || (!repeats && a.has(object.Provider)) || seen[object.Address] {
			continue
		}
		f, lost := a.examine(object)
		if !lost {
			continue
		}
		block, now := object.Address.Block(), a.Moves.Apply(object.Address)
		if straysOf[block] == nil {
			f.address = string(block)
			findings, blocks = append(findings, f), append(blocks, block)
		}
		seen[object.Address], strays, straysOf[block] = true, append(strays, now), append(straysOf[block], now)
	}
	homes := a.homesOf(strays)
	for i, block := range blocks {
		findings[i] = a.keepingFirst(findings[i], straysOf[block], homes)
	}
	return findings
}

// aftermath compares the state with the configuration. Whatever it cannot tell counts as being there.
type aftermath struct {
	*survey
	keys    map[config.Decl]map[engineio.Key]bool
	present map[engineio.Provider]bool
}

func newAftermath(w *survey) aftermath {
	return aftermath{survey: w, keys: map[config.Decl]map[engineio.Key]bool{}, present: map[engineio.Provider]bool{}}
}

// examine tells of an object whose provider is gone. The advice is how to destroy it, for keepingFirst to complete.
func (a aftermath) examine(object engineio.Object) (f finding, lost bool) {
	now := a.Moves.Apply(object.Address)
	s, complete := address.Scope(a.Tree, now.Module)
	if s.Module == nil {
		return f, false
	}
	resource := config.Decl{Scope: s, Block: s.Module.Block(now.Local())}
	if !complete || resource.Block == nil {
		if a.has(object.Provider) {
			return f, false
		}
		f = a.lostConfiguration(object)
		if s.Parent != nil {
			f.on = s.CallDecl()
		}
		return f, true
	}
	// A resource that is still declared takes the configuration that it names today, but an instance that has left keeps its old key.
	binding, found := s.Provider(resource.Provider)
	provider := config.Decl{Scope: binding.Scope, Block: binding.Block}
	if !found || !a.hasInstances() || provider.Block == nil || provider.Arg("for_each") == nil || a.holds(provider, object.Provider.Key) || a.stays(resource, now) {
		return f, false
	}
	f = a.lostInstance(object, provider)
	f.on = resource
	return f, true
}

// stays reports whether the configuration still has an instance of a resource, and of each call above it.
func (a aftermath) stays(resource config.Decl, at engineio.Address) bool {
	s := resource.Scope
	for _, call := range slices.Backward(at.Module.Calls()) {
		if !a.holds(s.CallDecl(), call.Key) {
			return false
		}
		s = s.Parent
	}
	return a.holds(resource, at.Key)
}

// holds reports whether a block may have an instance with a key.
func (a aftermath) holds(d config.Decl, key engineio.Key) bool {
	// The engines move between no key and [0] by themselves.
	if repeat := d.Repeat(); repeat == nil {
		return !d.SwitchedOff() && (key == "" || key == engineio.IntKey(0))
	} else if key == "" {
		if key = engineio.IntKey(0); repeat.Name == "for_each" {
			return false
		}
	}
	keys := a.knownKeys(d)
	return keys == nil || keys[key]
}

// knownKeys returns the keys of a block with count or for_each, or nil if they are unknown.
func (a aftermath) knownKeys(d config.Decl) map[engineio.Key]bool {
	keys, done := a.keys[d]
	if !done {
		keys = instanceKeys(d)
		a.keys[d] = keys
	}
	return keys
}

func instanceKeys(d config.Decl) map[engineio.Key]bool {
	instances, known := d.Scope.Instances(d.Block)
	if !known {
		return nil
	}
	keys := map[engineio.Key]bool{}
	for _, instance := range instances {
		keys[engineio.KeyFor(instance.Key)] = true
	}
	return keys
}

// has reports whether the configuration or instance that the state names is still there.
func (a aftermath) has(p engineio.Provider) bool {
	if _, done := a.present[p]; !done {
		own, there := a.configuration(p)
		a.present[p] = there && (own.Block == nil || !a.hasInstances() || a.holds(own, p.Key))
	}
	return a.present[p]
}

// configuration finds the block for an address in the state. A name that is passed will do in its place, but one that is inherited will not.
func (a aftermath) configuration(p engineio.Provider) (own config.Decl, there bool) {
	s, complete := address.Scope(a.Tree, p.Module)
	if s.Module == nil || !complete {
		return own, s.Module == nil
	}
	meant := func(name, alias string) bool {
		source := s.Module.Source(name)
		return alias == p.Alias && (source == strings.ToLower(p.Source) || strings.HasSuffix(source, "/"+strings.ToLower(p.Source)))
	}
	if i := slices.IndexFunc(s.Module.Providers, func(b *config.Block) bool { return b.AliasComputed() || meant(b.Type, b.Label) }); i >= 0 {
		return config.Decl{Scope: s, Block: s.Module.Providers[i]}, true
	}
	if s.Parent == nil {
		return own, p.Alias == ""
	}
	return own, slices.ContainsFunc(s.Call.Passes, func(pass config.Pass) bool { return pass.Inner.Computed || meant(pass.Inner.Name, pass.Inner.Alias) })
}

func (a aftermath) lostConfiguration(object engineio.Object) finding {
	p := object.Provider
	if own, there := a.configuration(p); there {
		return a.lostInstance(object, own)
	}
	f := finding{
		title: say("`%s` is still in the state, but its provider `%s` is gone", object.Address.Block(), p),
		message: say("The object is no longer in the configuration, and only the provider configuration that made it may destroy or forget it. " +
			"Every plan fails with \"Provider configuration not present\", and a `removed` block does not help."),
		advice: say("put the provider block back with its old settings, apply, and then remove the block."),
	}
	name := path.Base(p.Source)
	f.sketch = providerBlock(name, p.Alias, "# the settings that it had")
	if p.Key != "" {
		f.sketch = providerBlock(name, p.Alias, "for_each = toset("+string(p.Key)+")", "# the settings that it had")
	}
	if p.Module != "" {
		f.advice = say("put `%s` back with its provider block but without the resources, apply, and then remove the call.",
			p.Module)
		f.sketch = "# in " + string(p.Module) + "\n" + f.sketch
	}
	return f
}

func (a aftermath) lostInstance(object engineio.Object, provider config.Decl) finding {
	key := object.Provider.Key
	f := finding{
		title: say("`%s` is still in the state, but its provider instance `%s` is gone", object.Address, referenceTo(provider.Block)+string(key)),
		message: say("The object is no longer in the configuration, and only the provider instance that made it may destroy it. " +
			`Every plan fails with "Provider instance not present".`),
		advice: say("put the key `%s` back in the `for_each` of the provider alone, apply, and then remove the key.",
			strings.Trim(string(key), "[]")),
	}
	phrase, at := say("has no instance `%s` any more", key), &provider.Range
	if key == "" {
		phrase = say("has `for_each` now, and the state names none of its instances")
		f.advice = say("declare it again and apply, so that the state records an instance for it. Then remove it.")
	}
	if forEach := provider.Arg("for_each"); forEach != nil {
		at = new(config.Place(forEach.Expr.Range()))
	}
	f.at, f.chain = at, []result.Step{a.step(provider.Address(), phrase, string(object.Address.Block()), at)}
	return f
}
