package unknown

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/trace"
)

// Cause is one way from a value to what leaves it unknown.
type Cause struct {
	// Origin is the managed resource at the far end, or a call that was not read. It is empty for a function.
	Origin config.Decl
	// Attribute is what is read of it, or the name of the function. It is empty for the object as a whole.
	Attribute string
	// Waited is true where no value of Origin matters: a data source is put off while it has changes pending.
	Waited bool
	Way    []Hop
}

// doubt is something that may be unknown in a plan that creates or replaces a managed resource.
type doubt struct {
	// Decl is the object that is read, the call that was not, or the block that is waited for. It is empty for any other value.
	config.Decl
	// term tells values apart, and id those that read an object, since one read is made anew wherever it stands.
	term *trace.Term
	id   trace.ID
	// waited is set where the value does not matter: a data source is put off until this node is done.
	waited *graph.Node
}

// passage is a value that is followed, whose origins are the hops, or else one hop.
type passage struct {
	value *trace.Value
	hop   Hop
}

type move = knot.Move[doubt, passage]

// Tracer follows values back to the managed resources that may leave them unknown.
type Tracer struct {
	// Guess, if set, says which outputs of a module that was not read are taken to be unknown.
	Guess func(call, output string) bool

	root Root
	// pending tells the resources that have changes for a data source to wait for.
	pending func(config.Decl) bool
	trails  knot.Trails[doubt, passage]
	values  map[doubt]*trace.Value
}

// NewTracer returns a tracer for the values of a root.
func NewTracer(root Root) *Tracer {
	t := &Tracer{root: root, pending: config.Decl.MayExist, values: map[doubt]*trace.Value{}}
	t.trails.Explore = t.causes
	return t
}

// Cause returns the shortest way by which a value may be unknown. from is the reference that takes the value, if the caller has it.
func (t *Tracer) Cause(v *trace.Value, from ...Hop) (Cause, bool) {
	trail := t.trails.From(t.doubtOf(v))
	if trail == nil {
		return Cause{}, false
	}
	goal := trail.Goal()
	cause := Cause{Origin: goal.Decl, Waited: goal.waited != nil, Way: from}
	if !cause.Waited {
		read, _ := trace.PartOf(t.values[goal])
		cause.Attribute = read.Name()
	}
	pass := func(v *trace.Value) {
		for site := range v.EachOrigin {
			if len(cause.Way) > maxSteps+1 {
				return
			}
			if hop, found := HopAt(site); found && (len(from) == 0 || hop.In.Block != from[0].In.Block) {
				cause.Way = extended(cause.Way, hop)
			}
		}
	}
	pass(v)
	for by := range trail.Moves() {
		if len(cause.Way) > maxSteps+1 {
			break
		}
		if by.value != nil {
			pass(by.value)
		} else {
			cause.Way = append(cause.Way, by.hop)
		}
	}
	return cause, true
}

func (t *Tracer) doubtOf(v *trace.Value) doubt {
	d := doubt{term: v.Term()}
	if read, ok := trace.PartOf(v); ok {
		d = doubt{Decl: read.Object.Decl, id: v.ID()}
	} else if call, _, ok := trace.Unread(v); ok {
		d.Decl = call
	}
	if t.values[d] == nil {
		t.values[d] = v
	}
	return d
}

// maxDoubts bounds the search, since locals that read each other have parts without end.
const maxDoubts = 30_000

// causes returns what would make d unknown, or reports that it is so by itself.
func (t *Tracer) causes(d doubt) (moves []move, unknown bool) {
	switch {
	case t.trails.Seen() > maxDoubts:
		return nil, false
	case d.waited != nil:
		return t.waits(d)
	case d.Block != nil && d.Kind == config.Call:
		_, output, _ := trace.Unread(t.values[d])
		return nil, t.Guess != nil && t.Guess(d.Label, output)
	}
	needs := trace.Needs(t.values[d])
	if read, ok := trace.PartOf(t.values[d]); ok {
		switch written, found := read.Written(); {
		case found && d.Kind != graph.Ephemeral:
			needs = append(needs, written)
		case d.Kind == graph.Resource:
			return nil, true
		default:
			needs = read.Object.Env().Arguments()
			moves = t.putOff(d.Decl)
		}
	}
	reads := make([]move, len(needs))
	for i, v := range needs {
		reads[i] = move{To: t.doubtOf(v), By: passage{value: v}}
	}
	return append(reads, moves...), false
}

// deferral returns the shortest way to a resource whose changes put off the read of a data source.
func (t *Tracer) deferral(d config.Decl) (nearest Cause, found bool) {
	for _, first := range t.putOff(d) {
		if trail := t.trails.From(first.To); trail != nil {
			cause := Cause{Origin: trail.Goal().Decl, Waited: true, Way: []Hop{first.By.hop}}
			for by := range trail.Moves() {
				cause.Way = append(cause.Way, by.hop)
			}
			if !found || len(cause.Way) < len(nearest.Way) {
				nearest, found = cause, true
			}
		}
	}
	return nearest, found
}

// putOff returns what a data source or ephemeral resource waits for before it is read, whatever its arguments are worth.
func (t *Tracer) putOff(d config.Decl) []move {
	if d.Kind == graph.Ephemeral && t.root.Tree.Engine != config.Tofu {
		return nil
	}
	var moves []move
	for _, deferral := range trace.Deferrals(d) {
		target, address := deferral.Target, deferral.Node()
		if target.Kind == config.Call {
			if output := target.Address() + ".output." + deferral.Ref.Attribute(); t.root.Graph.Lookup(output) != nil {
				address = output
			}
		}
		if node := t.root.Graph.Lookup(address); node != nil {
			moves = append(moves, move{To: doubt{Decl: target, waited: node}, By: passage{hop: Hop{In: d, Deferral: &deferral}}})
		}
	}
	// With a condition to check, it waits for all that it reaches in any way.
	if node := t.root.Graph.Lookup(d.Address()); node != nil && trace.IsChecked(d) {
		checked := Hop{In: d, Deferral: &trace.Deferral{In: d, Target: d}}
		moves = append(moves, move{To: doubt{Decl: d, waited: node}, By: passage{hop: checked}})
	}
	return moves
}

// waits follows the graph itself to a managed resource.
func (t *Tracer) waits(d doubt) (moves []move, unknown bool) {
	if d.waited.Kind == graph.Resource {
		return nil, t.pending(d.Decl)
	}
	for _, edge := range d.waited.Out() {
		if edge.Certain() {
			to := doubt{Decl: t.root.Tree.Decl(edge.Dependency), waited: edge.Dependency}
			moves = append(moves, move{To: to, By: passage{hop: Hop{In: d.Decl, Edge: edge}}})
		}
	}
	return moves, false
}
