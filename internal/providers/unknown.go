package providers

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// doubt is something that may be unknown in a plan that replaces a managed resource.
type doubt struct {
	// Decl is the object that is read, the call that was not, or the block that is waited for. It is empty for any other value.
	config.Decl
	// term tells values apart, and id those that read an object, since one read is made anew wherever it stands.
	term *trace.Term
	id   trace.ID
	// waited is set where the value does not matter: a data source is put off until this node is done.
	waited *graph.Node
}

// unknowns follows values back to the managed resources that make them unknown.
type unknowns struct {
	*survey
	trails[doubt]
	tracer *trace.Tracer
	values map[doubt]*trace.Value
	// guess takes the outputs of an unread module to be unknown too, if they look like a cluster's.
	guess bool
}

func newUnknowns(w *survey, tracer *trace.Tracer, guess bool) *unknowns {
	u := &unknowns{survey: w, tracer: tracer, values: map[doubt]*trace.Value{}, guess: guess}
	u.explore = u.causes
	return u
}

func (u *unknowns) doubtOf(v *trace.Value) doubt {
	d := doubt{term: v.Term()}
	if read, ok := trace.PartOf(v); ok {
		d = doubt{Decl: read.Object.Decl, id: v.ID()}
	} else if call, _, ok := trace.Unread(v); ok {
		d.Decl = call
	}
	if u.values[d] == nil {
		u.values[d] = v
	}
	return d
}

// maxDoubts bounds the search, since locals that read each other have parts without end.
const maxDoubts = 30_000

// causes returns what would make d unknown, or reports that it is so by itself.
func (u *unknowns) causes(d doubt) (moves []move[doubt], unknown bool) {
	switch {
	case len(u.seen) > maxDoubts:
		return nil, false
	case d.waited != nil:
		return u.waits(d)
	case d.Block != nil && d.Kind == config.Call:
		_, output, _ := trace.Unread(u.values[d])
		return nil, u.guess && mayMakeCluster(d.Label, output)
	}
	needs := trace.Needs(u.values[d])
	if read, ok := trace.PartOf(u.values[d]); ok {
		switch written, found := read.Written(); {
		case found && d.Kind != graph.Ephemeral:
			needs = append(needs, written)
		case d.Kind == graph.Resource:
			return nil, true
		default:
			needs = read.Object.Env().Arguments()
			moves = u.putOff(d.Decl)
		}
	}
	reads := make([]move[doubt], len(needs))
	for i, v := range needs {
		reads[i] = move[doubt]{to: u.doubtOf(v), value: v}
	}
	return append(reads, moves...), false
}

// unknownFeeds returns those of some feeds that can be unknown, with the way from the one that has the shortest.
func (u *unknowns) unknownFeeds(feeds []feed) (unknown []feed, chain []result.Step, goal doubt) {
	for _, f := range feeds {
		if way := u.from(u.doubtOf(f.value)); way != nil {
			if steps := u.chain(f, way); unknown == nil || len(steps) < len(chain) {
				chain, goal = steps, way.goal.spot
			}
			unknown = append(unknown, f)
		}
	}
	return unknown, chain, goal
}

// putOff returns what a data source or ephemeral resource waits for before it is read, whatever its arguments are worth.
func (u *unknowns) putOff(d config.Decl) []move[doubt] {
	if d.Kind == graph.Ephemeral && u.Tree.Engine != config.Tofu {
		return nil
	}
	var moves []move[doubt]
	for _, deferral := range trace.Deferrals(d) {
		target, address := deferral.Target, deferral.Target.Address()
		if target.Kind == config.Call {
			address += config.EndSuffix
		}
		if node := u.Graph.Lookup(address); node != nil {
			moves = append(moves, move[doubt]{to: doubt{Decl: target, waited: node}, step: func() result.Step {
				return u.step(d.Address(), whyPutOff(deferral), target.Address(), &deferral.Ref.Range)
			}})
		}
	}
	// With a condition to check, it waits for all that it reaches in any way.
	if node := u.Graph.Lookup(d.Address()); node != nil && trace.IsChecked(d) {
		moves = append(moves, move[doubt]{to: doubt{Decl: d, waited: node}, step: func() result.Step {
			return u.step(d.Address(), "has a condition, so it is not read while anything that it depends on has changes pending", d.Address(), &d.Range)
		}})
	}
	return moves
}

// waits follows the graph itself to a managed resource.
func (u *unknowns) waits(d doubt) (moves []move[doubt], unknown bool) {
	if d.waited.Kind == graph.Resource {
		return nil, d.MayExist()
	}
	for _, edge := range d.waited.Out() {
		if edge.Certain() {
			to := doubt{Decl: u.Tree.Decl(edge.Dependency), waited: edge.Dependency}
			moves = append(moves, move[doubt]{to: to, step: func() result.Step { return u.Narrate(edge) }})
		}
	}
	return moves, false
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
