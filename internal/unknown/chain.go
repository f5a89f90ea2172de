package unknown

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// Hop is one step on the way from a value to its cause. One of Ref, Deferral and Edge is set.
type Hop struct {
	In config.Decl
	// Ref is the reference by which In takes the value.
	Ref *config.Ref
	// Deferral is what puts off the read of In, a data source.
	Deferral *trace.Deferral
	// Edge is a wait that leads on from a deferral.
	Edge *graph.Edge
}

// HopAt returns the first reference of an expression, if it has one.
func HopAt(site *trace.Site) (Hop, bool) { return hopIn(site.Env.Decl, site.Expr.Range()) }

func hopIn(d config.Decl, at hcl.Range) (Hop, bool) {
	i := slices.IndexFunc(d.Refs, func(ref *config.Ref) bool {
		return ref.Range.File == at.Filename && ref.Range.Byte < at.End.Byte && at.Start.Byte < ref.Range.EndByte
	})
	if i < 0 {
		return Hop{}, false
	}
	return Hop{In: d, Ref: d.Refs[i]}, true
}

// extended adds a reference to a way, which keeps only the last one of each argument.
func extended(way []Hop, hop Hop) []Hop {
	if last := len(way) - 1; last >= 0 && way[last].Ref != nil && way[last].Ref.Arg == hop.Ref.Arg && way[last].In == hop.In {
		way = way[:last]
	}
	return append(way, hop)
}

// maxSteps is the most steps of a chain that are told one by one.
const maxSteps = 40

// Shortened puts steps into words. A very long chain ends with a step that sums up the rest, as far as the address goal.
func Shortened[T any](way []T, tell func(T) result.Step, goal string) []result.Step {
	var steps []result.Step
	for i, hop := range way {
		step := tell(hop)
		if i == maxSteps && len(way) > i+1 {
			step.To, step.Relay, step.Edge = goal, false, nil
			step.Phrase = say("leads to `%s` by further steps", goal)
			step.Reason = say("`%s` %s.", step.Subject, step.Phrase)
			return append(steps, step)
		}
		steps = append(steps, step)
	}
	return steps
}

// Tell puts a way into words: one step for each argument on it, as far as the address goal.
func (r Root) Tell(way []Hop, goal string) []result.Step {
	steps := Shortened(way, r.tellHop, goal)
	for i := range steps {
		if steps[i].To = goal; i+1 < len(steps) {
			steps[i].To = steps[i+1].From
		}
	}
	return steps
}

// Chain is Tell for a cause, and ends with the attribute that is not known.
func (r Root) Chain(c Cause) []result.Step {
	if c.Origin.Block == nil {
		return r.Tell(c.Way, c.value())
	}
	resource := c.Origin.Address()
	chain := r.Tell(c.Way, resource)
	if c.Waited || c.Origin.Kind == config.Call {
		return chain
	}
	phrase := result.Prose("has attributes that are not known until it is created")
	if c.Attribute != "" {
		phrase = say("does not know its `%s` until it is created", c.Attribute)
	}
	return append(chain, r.Step(resource, phrase, c.value(), &c.Origin.Range))
}

func (r Root) tellHop(h Hop) result.Step {
	switch {
	case h.Edge != nil:
		return r.Narrate(h.Edge)
	case h.Deferral == nil:
		return r.tellReference(h)
	case h.Deferral.Ref == nil:
		return r.Step(h.In.Address(), "has a condition, so it is not read while anything that it depends on has changes pending", "", &h.In.Range)
	default:
		return r.Step(h.In.Address(), whyPutOff(*h.Deferral), "", &h.Deferral.Ref.Range)
	}
}

func whyPutOff(d trace.Deferral) result.Prose {
	switch target := d.Target.Address(); {
	case d.In.Kind == config.Call:
		return say("is not read while `%s` has changes pending, because of the `depends_on` on a call above it", target)
	case d.Ref.Kind == graph.DependsOn:
		return say("is not read while `%s` has changes pending, because of its `depends_on`", target)
	default:
		return say("names `%s`, so it is not read while that has changes pending", target)
	}
}

func (r Root) tellReference(h Hop) result.Step {
	from, name := addressOf(h.In), h.Ref.Target
	for _, step := range h.Ref.Rest {
		if attribute, ok := step.(syntax.Attribute); ok {
			name += "." + attribute.Name
		}
	}
	var phrase result.Prose
	relay := false
	switch {
	case h.In.Kind == config.Call && len(h.Ref.Within) == 0 && h.In.Input(h.Ref.Arg.Name) != nil:
		from, phrase, relay = from+".var."+h.Ref.Arg.Name, say("is an input that the call sets from `%s`", name), true
	case h.In.Kind == graph.Output:
		phrase, relay = say("takes its value from `%s`", name), true
	case h.In.Kind == graph.Local:
		phrase = say("is computed from `%s`", name)
	case h.In.Kind == config.Import:
		phrase = say("is imported by a block that takes its `%s` from `%s`", h.Ref.Arg.Name, name)
	default:
		phrase = say("takes its `%s` from `%s`", r.setting(h.Ref), name)
	}
	step := r.Step(from, phrase, "", &h.Ref.Range)
	step.Relay = relay
	return step
}

func (r Root) setting(ref *config.Ref) string {
	switch {
	case r.Setting != nil:
		return r.Setting(ref)
	case ref.Setting() == "lifecycle":
		return ref.Arg.Name
	default:
		return ref.Setting()
	}
}

// Step makes a link of a chain. Its phrase is the rest of a sentence that starts with from.
func (r Root) Step(from string, phrase result.Prose, to string, at *graph.Range) result.Step {
	return result.Step{
		From: from, To: to, Kind: graph.Reference, Range: r.Sources.Locate(at),
		Subject: from, Phrase: phrase, Reason: say("`%s` %s.", from, phrase),
	}
}

var say = result.Say
