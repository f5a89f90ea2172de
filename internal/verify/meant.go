package verify

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// This file tells the waits that somebody meant from the accidents of bundling. A block that reads one key of a local
// waits for all that the other keys name, but no value of those reaches it.

// wait is a direct wait of a block in the root's graph: for an object, a provider or a condition, with only joints between.
type wait struct {
	on  *graph.Node
	why reason
	// mentions are the places in the block that hold a value of it.
	mentions []trace.Mention
	// asker has the depends_on that makes the wait. It is nil for any other wait.
	asker *graph.Node
}

type reason int

const (
	byAccident reason = iota
	// byValue is also the wait for a provider, and for a condition that a value passes.
	byValue
	byDependsOn
)

// nearest returns the objects, providers and conditions that some edges lead to with only joints between.
func (o *order) nearest(edges []*graph.Edge) []*graph.Node {
	return slices.DeleteFunc(throughJoints(edges), func(n *graph.Node) bool { return !o.isStop(n) })
}

// isStop reports whether a node does more than hand values on.
func (o *order) isStop(n *graph.Node) bool { return !isJoint(n) || o.hasCondition(n) || o.isUnread(n) }

// hasCondition reports whether a node is an output with a precondition, or a variable with a validation.
func (o *order) hasCondition(n *graph.Node) bool {
	if n.Kind != graph.Output && n.Kind != graph.Variable {
		return false
	}
	d := o.root.Tree.Decl(n)
	return d.Block != nil && len(d.Body.Blocks) > 0
}

// isUnread reports whether a node stands for what a module holds that was not read: its end, or one of its outputs.
func (o *order) isUnread(n *graph.Node) bool {
	path := n.Module
	if n.Kind == graph.ModuleEnd {
		path = config.WithoutSuffix(n.Address)
	} else if n.Kind != graph.Output {
		return false
	}
	s := o.root.Tree.Scope(path)
	return s != nil && s.Module == nil
}

func throughJoints(edges []*graph.Edge) []*graph.Node {
	walk := knot.Upstream(nil)
	walk.Edges = func(n *graph.Node) []*graph.Edge {
		if !isJoint(n) {
			return nil
		}
		return n.Out()
	}
	return slices.Collect(walk.From(dependencies(edges)...))
}

func dependencies(edges []*graph.Edge) []*graph.Node {
	nodes := make([]*graph.Node, len(edges))
	for i, edge := range edges {
		nodes[i] = edge.Dependency
	}
	return nodes
}

// meantWaits returns the direct waits of a node that are no accident. A wait with several reasons has the strongest.
func (o *order) meantWaits(n *graph.Node) []wait {
	return o.root.meant.Get(n, func() []wait { return o.findMeantWaits(n) })
}

func (o *order) findMeantWaits(n *graph.Node) []wait {
	var waits []wait
	at := map[*graph.Node]int{}
	add := func(w wait) {
		i, known := at[w.on]
		switch {
		case w.on == nil || w.on == n:
		case !known:
			at[w.on], waits = len(waits), append(waits, w)
		case w.why > waits[i].why:
			waits[i] = w
		default:
			waits[i].mentions = append(waits[i].mentions, w.mentions...)
		}
	}
	d := o.root.Tree.Decl(n)
	for _, m := range mentionsIn(o.before, d) {
		add(wait{on: o.root.Graph.Lookup(m.Read.Object.Name), why: byValue, mentions: []trace.Mention{m}})
	}
	for _, on := range o.nearest(n.Out()) {
		if o.isUnread(n) || o.isUnread(on) { // nothing shows that such a wait is an accident
			add(wait{on: on, why: byValue})
		}
	}
	askers := append(o.callsAround(d), n)
	for _, joint := range o.crossed(n, d) {
		if askers = append(askers, joint); o.hasCondition(joint) {
			add(wait{on: joint, why: byValue})
		}
	}
	for _, asker := range askers {
		for _, w := range o.stated(asker, asker == n) {
			add(w)
		}
	}
	return waits
}

// stated returns the waits that a node's edges state by themselves, whatever values pass.
// own is true if the node is the waiter, and not a call around it or an output on its way.
func (o *order) stated(n *graph.Node, own bool) (waits []wait) {
	for _, edge := range n.Out() {
		has := func(kinds ...graph.EdgeKind) bool {
			return slices.ContainsFunc(edge.Evidence, func(why graph.Evidence) bool { return slices.Contains(kinds, why.Kind) })
		}
		// A term does not keep every reference: length(x.y) may become a number.
		direct := !isJoint(edge.Dependency) && (own || has(graph.Count, graph.ForEach, graph.Enabled))
		w := wait{why: byValue}
		if has(graph.DependsOn, graph.ReplaceTriggeredBy) {
			w = wait{why: byDependsOn, asker: n}
		} else if !direct && !has(graph.Import, graph.Trigger) {
			continue
		}
		for _, w.on = range o.nearest([]*graph.Edge{edge}) {
			waits = append(waits, w)
		}
	}
	return waits
}

// mentionsIn returns the places where a block's settings and instances hold a value of an object.
func mentionsIn(tracer *trace.Tracer, d config.Decl) (mentions []trace.Mention) {
	if d.Block == nil {
		return nil
	}
	for _, c := range tracer.Cases(d) {
		values := []*trace.Value{c.Settings()}
		if d.Kind.IsValue() {
			values = conditionsOf(c) // whoever takes its value has that among its own settings
		}
		for _, v := range values {
			mentions = append(mentions, trace.Mentions(v)...)
		}
	}
	for repeated := d; ; repeated = repeated.Scope.CallDecl() {
		for _, place := range tracer.Places(repeated) {
			if keys := place.Repeat(); keys != nil {
				for _, m := range trace.Mentions(keys) {
					m.Path = nil
					mentions = append(mentions, m)
				}
			}
		}
		if repeated.Scope.Parent == nil {
			return mentions
		}
	}
}

// conditionsOf returns the preconditions of an output or the validations of a variable, less those that cannot fail.
func conditionsOf(c trace.Case) (conditions []*trace.Value) {
	settings := c.Settings().Term()
	blocks := cmp.Or(settings.Field("precondition"), settings.Field("validation"))
	if blocks == nil {
		return nil
	}
	for _, block := range blocks.Term().Args {
		if condition := cmp.Or(block.Term().Field("condition"), block); !asksIfSet(condition) {
			conditions = append(conditions, condition)
		}
	}
	return conditions
}

// asksIfSet reports whether a condition only compares with null a value that never is.
func asksIfSet(condition *trace.Value) bool {
	t := condition.Term()
	if t.Op != trace.Call || t.Name != "!=" {
		return false
	}
	return t.Args[1].Term().Op == trace.Const && !trace.NotNull(t.Args[1]) && trace.NotNull(t.Args[0])
}

// callsAround returns the starts of the calls that hold a block.
func (o *order) callsAround(d config.Decl) (starts []*graph.Node) {
	for s := d.Scope; s != nil && s.Parent != nil; s = s.Parent {
		if start := o.root.Graph.Lookup(s.Path + config.StartSuffix); start != nil {
			starts = append(starts, start)
		}
	}
	return starts
}

// crossed returns the outputs and variables with a depends_on or a condition that a block's values pass through.
func (o *order) crossed(n *graph.Node, d config.Decl) (joints []*graph.Node) {
	isGuarded := func(joint *graph.Node) bool {
		block := o.root.Tree.Decl(joint).Block
		return (joint.Kind == graph.Output && block != nil && block.Arg("depends_on") != nil) || o.hasCondition(joint)
	}
	if !slices.ContainsFunc(throughJoints(n.Out()), isGuarded) {
		return nil
	}
	// Terms are worked out on demand, so a new tracer visits just the names that this block takes something from.
	tracer := trace.New(o.root.Tree)
	mentionsIn(tracer, d)
	for _, name := range tracer.Visited() {
		if joint := o.root.Graph.Lookup(name.Address()); joint != nil && joint != n && isGuarded(joint) {
			joints = append(joints, joint)
		}
	}
	return joints
}

// isGate reports whether a node holds back what waits for it: it has a condition that only an apply may settle, runs a
// command, pauses, or grants something.
func (o *order) isGate(n *graph.Node) bool {
	return o.gates.Get(n, func() bool { return o.holdsBack(n) })
}

func (o *order) holdsBack(n *graph.Node) bool {
	d := o.root.Tree.Decl(n)
	switch {
	case d.Block == nil:
		return false
	case n.Kind == graph.Output || n.Kind == graph.Variable:
		// A condition that names no object is settled by the plan, before anything is applied.
		return len(d.Body.Blocks) > 0 && slices.ContainsFunc(o.before.Cases(d), func(c trace.Case) bool {
			return slices.ContainsFunc(conditionsOf(c), func(v *trace.Value) bool { return len(trace.Mentions(v)) > 0 })
		})
	case n.Kind.IsObject():
		return (n.Kind == graph.Resource && catalog.IsGate(d.Type)) || runsCommands(d) || len(syntax.InLifecycle(d.Block, "postcondition")) > 0
	}
	return n.Kind == graph.Action
}

// runsCommands reports whether a block has a provisioner, of which nobody can tell what it needs or leaves behind.
func runsCommands(d config.Decl) bool { return len(config.Nested(d.Body, "provisioner")) > 0 }

// looksUp reports whether a block asks a service for something that has to be there.
func looksUp(d config.Decl) bool {
	return (d.Kind == graph.Data || d.Kind == graph.Ephemeral) && !catalog.IsPolicyDocument(d.Type) && !catalog.IsAmbient(d.Type)
}

// acts reports whether it matters when a node runs. The others only hand waits on.
func (o *order) acts(n *graph.Node) bool {
	d := o.root.Tree.Decl(n)
	return n.Kind == graph.Resource || n.Kind == graph.Action || o.isUnread(n) || (d.Block != nil && looksUp(d))
}

// isAwaited reports whether a node changes or checks something that others can rely on.
func (o *order) isAwaited(n *graph.Node) bool {
	return n.Kind == graph.Resource || o.isGate(n) || o.isUnread(n)
}

// exists reports whether a node can have an instance.
func (o *order) exists(n *graph.Node) bool {
	return o.instanced.Get(n, func() bool {
		d := o.root.Tree.Decl(n)
		return d.Block == nil || len(o.before.Cases(d)) > 0
	})
}

// isSuspect reports whether a block may have relied on a wait that it got by accident.
func (o *order) isSuspect(n, on *graph.Node) bool {
	if on.Kind != graph.Resource || !o.acts(n) {
		return false
	}
	waiter := o.root.Tree.Decl(n)
	return o.isGate(on) || runsCommands(waiter) || looksUp(waiter) || o.holdsName(waiter, o.root.Tree.Decl(on))
}

// holdsName reports whether a block has an object's name somewhere that is more than text.
func (o *order) holdsName(waiter, object config.Decl) bool {
	names := map[trace.ID]bool{}
	for _, c := range o.before.Cases(object) {
		for _, argument := range catalog.NameArguments(object.Type) {
			if v := field(c.Settings(), argument); v != nil && trace.NotNull(v) {
				names[v.ID()] = true
			}
		}
	}
	for _, c := range o.before.Cases(waiter) {
		for _, m := range trace.Find(c.Settings(), func(v *trace.Value) bool { return names[v.ID()] }) {
			m.Read = trace.Read{Object: &trace.Term{Decl: object}}
			if !o.hasMoved(waiter, m.Path[0]) && m.Use(waiter) != catalog.Text {
				return true
			}
		}
	}
	return false
}

func (j *judge) hasMoved(d config.Decl, setting string) bool {
	return slices.ContainsFunc(j.parts, func(p *part) bool { return p.left && p.parent == d && p.Setting() == setting })
}
