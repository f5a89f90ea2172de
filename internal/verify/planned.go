package verify

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// This file proves that a plan knows what it knew before, and what the new blocks need.

// compareUnknowns proves that a setting is known at plan time wherever it was.
func (j *judge) compareUnknowns(d config.Decl, setting string, before, after *trace.Value) {
	for _, u := range trace.CompareUnknowns(before, after) {
		name := path(d, append([]string{setting}, u.Path...))
		j.add(Unproved, result.Sentences(
			whyUnknown(u.Unknown), say("`%s` is then not known in the plan, which can replace objects.", name)))
	}
}

func whyUnknown(u trace.Unknown) result.Prose {
	read, isRead := trace.PartOf(u.Value)
	switch {
	case u.Deferral != nil && u.Deferral.Ref != nil && u.Deferral.Ref.Kind == graph.DependsOn:
		return say("`%s` comes after a `depends_on`, so it may be read only during an apply.", read.Object.Name)
	case u.Deferral != nil:
		return say("`%s` is read only during an apply while `%s` has changes.", read.Object.Name, u.Origin.Address())
	case isRead && len(read.Path) > 0:
		return say("`%s.%s` may be known only after an apply.", read.Object.Name, read.Name())
	case u.Origin.Block != nil:
		return say("`%s` may be known only after an apply.", u.Origin.Address())
	default:
		return say("A part of the new value may be known only after an apply.")
	}
}

// compareReadTimes proves that no data source in a block, or below a call, is read later than it was.
func (j *judge) compareReadTimes(d, now config.Decl) {
	if d.Kind == graph.Data {
		j.compareReadTime(d, now)
	}
	if d.Kind != config.Call || written(d, "depends_on") == written(now, "depends_on") {
		return
	}
	called := d.Scope.Child(d.Label)
	for inner := range syntax.Decls(j.root.Tree, graph.Data) {
		if now := counterpart(j.Tree, inner); now.Block != nil && inner.Scope.Within(called) {
			j.compareReadTime(inner, now)
		}
	}
}

func (j *judge) compareReadTime(d, now config.Decl) {
	pair(j.before.Cases(d), j.after.Cases(now), func(was, is trace.Case) {
		for _, u := range trace.AddedUnknowns(was.Object(), is.Object()) {
			if u.Deferral != nil {
				j.add(Unproved, result.Sentences(
					whyUnknown(u), say("What reads it is then not known in the plan, which can replace objects.")))
			}
		}
	})
}

// checkProviderKnown proves that a new data source asks the same account as the apply will.
// A provider that is configured with unknown settings does without them.
func (j *judge) checkProviderKnown(d config.Decl) {
	isUnknown := func(v *trace.Value) bool { return len(trace.Unknowns(v)) > 0 }
	for _, place := range j.after.Places(d) {
		if slices.ContainsFunc(place.ProviderSettings(), isUnknown) {
			j.add(Unproved, say("`%s` is read during the plan, when the settings of its provider may not be known. "+
				"It can then answer for another account or region.", d.Address()))
		}
	}
}

// checkKeys proves that the instances of a new block are known at plan time.
func (j *judge) checkKeys(d config.Decl) {
	for _, place := range j.after.Places(d) {
		keys := place.Repeat()
		if keys == nil || j.wasRepeated(d, keys.ID()) {
			continue
		}
		unknowns, refused := trace.Unknowns(keys), trace.Ephemeral
		if d.Arg("for_each") != nil {
			unknowns, refused = trace.UnknownKeys(keys), trace.Ephemeral|trace.Sensitive
		}
		if trace.OuterMarks(keys).Has(refused) {
			j.add(Unproved, say("The instances of `%s` would depend on a sensitive value, which a plan refuses.", d.Address()))
		}
		if len(unknowns) == 0 {
			continue
		}
		weight := Unproved
		if slices.ContainsFunc(unknowns, isNewID) {
			weight = Harm
		}
		j.add(weight, say("The instances of `%s` may not be known until the apply, and the plan then fails.",
			d.Address()))
	}
}

func isNewID(u trace.Unknown) bool {
	read, _ := trace.ReadOf(u.Value)
	return u.Deferral == nil && read.Name() == "id"
}

// wasRepeated reports whether a block that the edit touched had the same count or for_each.
func (j *judge) wasRepeated(d config.Decl, keys trace.ID) bool {
	return slices.ContainsFunc(j.earlier(), func(was config.Decl) bool {
		return was.Scope.Path == d.Scope.Path && slices.ContainsFunc(j.before.Places(was), func(place trace.Case) bool {
			return place.Repeat() != nil && place.Repeat().ID() == keys
		})
	})
}
