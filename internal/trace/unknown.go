package trace

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
)

// Unknown is one reason why a plan may not know a value.
type Unknown struct {
	// Value is where it starts: an attribute that the provider picks, a data source that is read late, an output of a
	// module that was not read, or a function such as timestamp.
	Value *Value
	// Origin is the block whose pending changes cause it. It is empty for a function.
	Origin config.Decl
	// Deferral is set where Value is of a data source that waits for Origin.
	Deferral *Deferral
}

// cause is equal for two reasons that hold in the same plans, also between two configurations.
type cause struct {
	value  ID
	waited string
}

func (u Unknown) cause() cause {
	if u.Deferral != nil {
		return cause{waited: u.Origin.Address()}
	}
	return cause{value: u.Value.ID()}
}

// Unknowns returns why a plan may not know all of a value. There are none if every plan knows it.
func Unknowns(v *Value) []Unknown { return unknownsIn(v, false) }

// UnknownKeys is Unknowns for just the keys of a collection, as a for_each needs them.
func UnknownKeys(v *Value) []Unknown { return Unknowns(apply(Call, "keys", v)) }

// unknownsIn also follows, if implied is true, each unknown attribute to the arguments that it is made from.
// Whenever a plan lacks one of those, it lacks the attribute too.
func unknownsIn(v *Value, implied bool) (found []Unknown) {
	seen := map[ID]bool{}
	for queue := []*Value{v}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if seen[v.ID()] {
			continue
		}
		if seen[v.ID()] = true; len(seen) > maxSteps {
			return append(found, Unknown{Value: unknowable()})
		}
		own, needs := unknownStep(v)
		found, queue = append(found, own...), append(queue, needs...)
		if implied && len(own) > 0 {
			if source, ok := SourceOf(v); ok {
				queue = append(queue, source.Value)
			}
		}
	}
	return found
}

// unknownStep returns the reasons that start at a value, and the values that it is unknown without.
func unknownStep(v *Value) (own []Unknown, needs []*Value) {
	if read, ok := PartOf(v); ok {
		return read.unknownStep(v)
	}
	if call, _, ok := Unread(v); ok {
		return []Unknown{{Value: v, Origin: call}}, nil
	}
	switch t := v.Term(); {
	case isImpure(v) && t.Name != "plantimestamp":
		return []Unknown{{Value: v}}, nil
	case (t.isCall("length") || t.isCall("keys")) && len(t.Args) == 1:
		if read, ok := ReadOf(t.Args[0]); ok {
			if written, found := read.Written(); found {
				return nil, []*Value{apply(Call, t.Name, written)}
			}
		}
	}
	return nil, Needs(v)
}

func (r Read) unknownStep(v *Value) (own []Unknown, needs []*Value) {
	d := r.Object.Decl
	switch written, found := r.Written(); {
	case found && d.Kind != graph.Ephemeral:
		return nil, []*Value{written}
	case d.Kind == graph.Resource && r.isPlanned():
		return nil, nil
	case d.Kind == graph.Resource:
		return []Unknown{{Value: v, Origin: d}}, nil
	}
	for _, deferral := range Deferrals(d) {
		own = append(own, Unknown{Value: v, Origin: deferral.Target, Deferral: &deferral})
	}
	needs = append(r.Object.env.Arguments(), r.Object.env.ProviderSettings()...)
	if IsChecked(d) {
		for _, m := range Mentions(r.Object.settings()) {
			if target := m.Read.Object.Decl; target.Kind == graph.Resource {
				own = append(own, Unknown{Value: v, Origin: target, Deferral: &Deferral{In: d, Target: target}})
			}
		}
	}
	return own, needs
}

// isPlanned reports whether a plan has an attribute that the block does not set: it is null or its default, or the
// provider's configuration gives it.
func (r Read) isPlanned() bool {
	attribute, known := r.attribute()
	isAmbient := slices.ContainsFunc(catalog.Ambients, func(a catalog.Ambient) bool {
		return a.Argument != "" && a.Argument == r.Name()
	})
	return known && attribute.Optional && !attribute.Block && (!attribute.Computed || isAmbient)
}

// Arguments returns the settings that the provider gets from e's block.
func (e *Env) Arguments() []*Value {
	settings := e.Settings().Term()
	lifecycle := settings.Field("lifecycle")
	return slices.DeleteFunc(slices.Clone(settings.Args), func(v *Value) bool { return v == lifecycle })
}

// ProviderSettings returns the settings of the provider configuration of e's block that say where it works.
func (e *Env) ProviderSettings() (values []*Value) {
	provider := e.provider()
	if provider == nil {
		return nil
	}
	settings := provider.Settings().Term()
	for i, key := range settings.Keys {
		if !catalog.IsLabel(key) {
			values = append(values, settings.Args[i])
		}
	}
	return values
}

// NewUnknown is a part of a value that a plan may lack where it had it before.
type NewUnknown struct {
	Unknown
	// Path holds the keys that lead to it.
	Path []string
}

// CompareUnknowns returns the reasons for which a later value may be unknown, and an earlier one was not.
func CompareUnknowns(before, after *Value) (added []NewUnknown) {
	eachChange(before, after, func(path []string, a, b *Value) {
		for _, u := range AddedUnknowns(a, b) {
			added = append(added, NewUnknown{u, path})
		}
	})
	return added
}

// AddedUnknowns is CompareUnknowns for two values as wholes, which may be the same term.
func AddedUnknowns(before, after *Value) []Unknown {
	now := Unknowns(after)
	if len(now) == 0 {
		return nil
	}
	earlier := map[cause]bool{}
	for _, u := range unknownsIn(before, true) {
		earlier[u.cause()] = true
	}
	return slices.DeleteFunc(now, func(u Unknown) bool { return earlier[u.cause()] })
}
