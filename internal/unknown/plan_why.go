package unknown

import (
	"slices"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
)

// Reason is one chain from something in a plan back to where that begins.
type Reason struct {
	Chain []result.Step
	// Complete is false where the chain ends because it could not be followed, as its last step says.
	Complete bool
	// Wait is the first depends_on on the way that puts off a read, or nil.
	Wait *result.Range
}

// Origin returns the address at which the chain ends.
func (r Reason) Origin() string { return r.Chain[len(r.Chain)-1].To }

// Changes returns what is planned for each object.
func (p *Plan) Changes() []engineio.Change { return p.saved.Changes }

// IsWhole reports whether planning ran to its end.
func (p *Plan) IsWhole() bool { return !p.saved.Errored }

// WhyChanged returns why one of Changes is planned.
func (p *Plan) WhyChanged(c *engineio.Change) []Reason { return p.reasons(p.causesOf(p.whole(c))) }

// WhyPart returns why an attribute of one of Changes is unknown, or else different.
func (p *Plan) WhyPart(c *engineio.Change, attribute string, unknown bool) []Reason {
	return p.reasons(p.causesOf(p.eventAt(c, engineio.Path{attribute}, unknown)))
}

// WhyUnknown returns what leaves a local, variable or output unknown in any instance of its module.
func (p *Plan) WhyUnknown(d config.Decl) []Reason {
	var causes []cause
	for _, place := range p.tracer.Places(d) {
		causes = append(causes, p.valueCauses(d.Address(), "is known only after apply", way{place.Declared()}, nil, true)...)
	}
	return p.reasons(causes)
}

// reasons returns a shortest chain to each place where some causes begin, the shortest first.
func (p *Plan) reasons(causes []cause) (found []Reason) {
	told := map[string]bool{}
	for t := range p.trails(causes, func(cause) bool { return true }) {
		if last := t.last(); last.by == nil {
			reason := Reason{Chain: t.steps(), Complete: !last.unclear}
			if i := slices.IndexFunc(t, func(c cause) bool { return isDependsOn(c.wait) }); i >= 0 {
				reason.Wait = p.Sources.Locate(&t[i].wait.Ref.Range)
			}
			if end := reason.Chain[len(reason.Chain)-1].Reason.Plain(); !told[end] {
				told[end], found = true, append(found, reason)
			}
		}
	}
	if found == nil && len(causes) > 0 { // the causes go round, which no plan of these files does
		found = []Reason{{Chain: causes[0].steps}}
	}
	return found
}

// trail is some causes, each of the event that the one before is by.
type trail []cause

func (t trail) last() cause { return t[len(t)-1] }

func (t trail) steps() (steps []result.Step) {
	for _, c := range t {
		steps = append(steps, c.steps...)
	}
	return steps
}

// trails yields a shortest trail to some causes and to each that lies behind them, going on from those that pass.
func (p *Plan) trails(causes []cause, passes func(cause) bool) func(func(trail) bool) {
	return func(yield func(trail) bool) {
		var queue []trail
		for _, c := range causes {
			queue = append(queue, trail{c})
		}
		for seen := map[*event]bool{}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			if last := queue[0].last(); last.by != nil && !seen[last.by] && passes(last) {
				seen[last.by] = true
				for _, c := range p.causesOf(last.by) {
					queue = append(queue, append(slices.Clip(queue[0]), c))
				}
			}
		}
	}
}
