package unknown

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A rehearsal has two kinds of unknown value. One that the plan lacks too is marked with its reasons. One that only
// tfknot lacks, such as a variable with no value, has none, and is called vague. No known value has a mark, but for a
// set, which takes those of its members.

// reason is why a plan lacks a value: one hop or loss, and the reason behind that.
type reason struct {
	hop  *Hop
	loss *Loss
	next *reason
	// end has the origin, and any hops that lie past the last value.
	end *Cause
	// order is when it was made, since marks have no order of their own.
	order int
	// blurred is true where the engine may know more of the value than tfknot: that it is not null, or how it starts.
	// untyped is true where it knows the type.
	blurred, untyped bool
	// idle is true for a mark that only records the way of an object, and makes nothing unknown.
	idle bool
}

// maxReasons is the most origins that are kept for one value.
const maxReasons = 16

// cause spells a reason out.
func (r *reason) cause() (Cause, *Loss) {
	cause := *r.end
	cause.Way = nil
	var loss *Loss
	for at := r; at != nil; at = at.next {
		if at.hop != nil {
			cause.Way = extended(cause.Way, *at.hop)
		}
		// The loss that is nearest to the origin comes first. A test is a loss only if nothing was built on its outcome.
		if at.loss != nil && (loss == nil || at.loss.Kind != ByTest || loss.Kind == ByTest) {
			loss = at.loss
		}
	}
	cause.Way = append(cause.Way, r.end.Way...)
	return cause, loss
}

// marksOf returns the reasons on a value itself, the idle ones too.
func marksOf(v cty.Value) (reasons []*reason) {
	for mark := range v.Marks() {
		if r, ok := mark.(*reason); ok {
			reasons = append(reasons, r)
		}
	}
	slices.SortFunc(reasons, func(a, b *reason) int { return cmp.Compare(a.order, b.order) })
	return reasons
}

// lacking returns why a plan lacks some values, or members of those that are sets.
func lacking(values ...cty.Value) (reasons []*reason) {
	for _, v := range values {
		for _, r := range marksOf(v) {
			same := func(other *reason) bool { return other.end.Origin == r.end.Origin }
			if !r.idle && len(reasons) < maxReasons && !slices.ContainsFunc(reasons, same) {
				reasons = append(reasons, r)
			}
		}
	}
	return reasons
}

// gaps returns the parts of some values that are not known, and the marked sets among them.
func gaps(values ...cty.Value) (parts []cty.Value) {
	for _, v := range values {
		switch {
		case !v.IsKnown() || v.IsMarked():
			parts = append(parts, v)
		case !v.IsNull() && v.CanIterateElements():
			parts = append(parts, gaps(v.AsValueSlice()...)...)
		}
	}
	return parts
}

func isVague(v cty.Value) bool { return !v.IsKnown() && lacking(v) == nil }

func holdsVague(values ...cty.Value) bool { return slices.ContainsFunc(gaps(values...), isVague) }

func isBlurred(r *reason) bool { return r.blurred }

func bare(v cty.Value) cty.Value {
	v, _ = v.UnmarkDeep()
	return v
}

// remarked returns a value in which each unknown part has the reasons that change gives for its own.
func remarked(v cty.Value, change func(own []*reason) []*reason) cty.Value {
	inner, _ := v.Unmark()
	switch kind := inner.Type(); {
	case inner.IsKnown() && (inner.IsNull() || !inner.CanIterateElements() || inner.LengthInt() == 0):
		return inner
	case !inner.IsKnown() || kind.IsSetType():
		if inner.IsWhollyKnown() {
			return inner
		}
		for _, r := range change(marksOf(v)) {
			inner = inner.Mark(r)
		}
		return inner
	case kind.IsObjectType() || kind.IsMapType():
		fields := inner.AsValueMap()
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			fields[key] = remarked(fields[key], change)
		}
		if kind.IsMapType() {
			return cty.MapVal(fields)
		}
		return cty.ObjectVal(fields)
	default:
		elements := inner.AsValueSlice()
		for i, element := range elements {
			elements[i] = remarked(element, change)
		}
		if kind.IsListType() {
			return cty.ListVal(elements)
		}
		return cty.TupleVal(elements)
	}
}

// because gives each unknown part of a value the same reasons.
func because(v cty.Value, reasons []*reason) cty.Value {
	return remarked(v, func([]*reason) []*reason { return reasons })
}

// derived returns reasons that each lead to one of some others, and differ from it as change says.
func (p *rehearsal) derived(reasons []*reason, change func(*reason)) []*reason {
	made := slices.Clone(reasons)
	for i, r := range reasons {
		p.work++
		made[i] = &reason{next: r, end: r.end, order: p.work, blurred: r.blurred, untyped: r.untyped, idle: r.idle}
		change(made[i])
	}
	return made
}

// through records that the unknown parts of a value are taken by a reference.
func (p *rehearsal) through(v cty.Value, hop *Hop) cty.Value {
	return remarked(v, func(own []*reason) []*reason { return p.derived(own, func(r *reason) { r.hop = hop }) })
}

// lost records the step at which some reasons come to hide a shape.
func (p *rehearsal) lost(reasons []*reason, loss Loss) []*reason {
	return p.derived(reasons, func(r *reason) { r.loss = &loss })
}

func (p *rehearsal) blurred(reasons []*reason) []*reason {
	return p.derived(reasons, func(r *reason) { r.blurred = true })
}

// origin returns a value that a plan lacks for a cause of its own.
func (p *rehearsal) origin(kind cty.Type, cause Cause) cty.Value {
	p.work++
	return cty.UnknownVal(kind).Mark(&reason{end: &cause, order: p.work, untyped: kind == cty.DynamicPseudoType})
}
