package unknown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// event is something that a plan does to one object: its whole change, or with a part, what becomes of that.
type event struct {
	*engineio.Change
	decl config.Decl
	// part is set in the object's block, and unknown says whether it is unknown, or known and different.
	part    engineio.Path
	unknown bool
	causes  []cause
}

type eventKey struct {
	change  *engineio.Change
	part    string
	unknown bool
}

// cause is one reason for an event.
type cause struct {
	steps []result.Step
	// by is the event that brings it about. It is nil where the change begins, or where that is unclear.
	by      *event
	unclear bool
	// wait is set where a read is put off for by, whatever its arguments are.
	wait *trace.Deferral
}

func (p *Plan) event(c *engineio.Change, part engineio.Path, unknown bool) *event {
	key := eventKey{c, strings.Join(part, "\x00"), unknown}
	if p.events[key] == nil {
		p.events[key] = &event{Change: c, decl: p.declOf(c.Address), part: part, unknown: unknown}
	}
	return p.events[key]
}

func (p *Plan) whole(c *engineio.Change) *event { return p.event(c, nil, false) }

// eventAt returns why a part of an object is unknown or different: by its own argument, or by the object's change.
func (p *Plan) eventAt(c *engineio.Change, part engineio.Path, unknown bool) *event {
	d := p.declOf(c.Address)
	if d.Block == nil || len(part) == 0 || (!unknown && c.Op == engineio.Create) {
		return p.whole(c)
	}
	if places, _ := p.instancesOf(d, c.Address); !slices.ContainsFunc(places, func(i instance) bool { return i.setting(part) != nil }) {
		return p.whole(c)
	}
	return p.event(c, part, unknown)
}

// causesOf returns at least one cause.
func (p *Plan) causesOf(e *event) []cause {
	if e.causes == nil {
		e.causes = p.explain(e)
	}
	return e.causes
}

var beginnings = map[string]result.Prose{
	"replace_because_tainted":           "is replaced, because it is tainted: an apply failed while making it, or somebody marked it",
	"replace_by_request":                say("is replaced, because the plan was made with `-replace` for it"),
	"delete_because_no_resource_config": "is destroyed, because its block is gone",
	"delete_because_no_module":          "is destroyed, because its module's call or instance is gone",
	"delete_because_wrong_repetition":   say("is destroyed, because `count` or `for_each` was added or removed"),
	"delete_because_count_index":        say("is destroyed, because its `count` is now lower"),
	"delete_because_each_key":           say("is destroyed, because its key has left its `for_each`"),
	"delete_because_no_move_target":     "is destroyed, because it is moved to an address that has no block",
	"read_because_check_nested":         say("is read again during the apply, because it belongs to a `check`"),
}

func (p *Plan) explain(e *event) []cause {
	var causes []cause
	verb := VerbOf(e.Op)
	switch {
	case e.part != nil:
		return p.partCauses(e, "", e.part, e.unknown)
	case beginnings[e.Reason] != "":
		return []cause{p.end(e, beginnings[e.Reason])}
	case e.Op == engineio.Read:
		causes = p.readCauses(e)
	case e.Reason == "replace_by_triggers":
		causes = p.triggerCauses(e)
	case e.Op.Replaces():
		for _, part := range e.Forcing {
			causes = append(causes, p.differenceCauses(e, part)...)
		}
	case e.Op == engineio.Update:
		parts := p.setAmong(e, slices.Concat(e.Changed, e.Unknown))
		if parts == nil {
			parts = e.Changed
		}
		for _, part := range parts {
			causes = append(causes, p.differenceCauses(e, part)...)
		}
	case e.Op == engineio.Create:
		return []cause{p.end(e, "is new in this plan")}
	default:
		return []cause{p.end(e, verb)}
	}
	if causes == nil {
		return []cause{p.unclear(e, verb, "neither the plan nor the files show the reason")}
	}
	return causes
}

// setAmong returns those of some parts that an object's block sets.
func (p *Plan) setAmong(e *event, parts []engineio.Path) (set []engineio.Path) {
	for _, part := range parts {
		if p.eventAt(e.Change, part, true).part != nil {
			set = append(set, part)
		}
	}
	return set
}

// VerbOf says what an operation does to an object, as the rest of a sentence.
func VerbOf(op engineio.Op) result.Prose {
	if op.Replaces() {
		return "is replaced"
	}
	return cmp.Or(map[engineio.Op]result.Prose{
		engineio.NoOp: "does not change", engineio.Create: "is created", engineio.Update: "is updated in place", engineio.Delete: "is destroyed",
		engineio.Read: "is read only during the apply", engineio.ForgetOnly: "is dropped from the state",
	}[op], "changes")
}

// differenceCauses returns why a part changes its object: what is known of it differs, or some of it is unknown, or both.
func (p *Plan) differenceCauses(e *event, part engineio.Path) (causes []cause) {
	if overlapsAny(e.Changed, part) || !overlapsAny(e.Unknown, part) {
		causes = p.partCauses(e, VerbOf(e.Op), part, false)
	}
	if overlapsAny(e.Unknown, part) {
		causes = append(causes, p.partCauses(e, VerbOf(e.Op), part, true)...)
	}
	return causes
}

// partCauses returns why a part of an object is unknown, or else different. verb is what that leads to, and may be empty.
func (p *Plan) partCauses(e *event, verb result.Prose, part engineio.Path, unknown bool) (causes []cause) {
	name, at := settingName(e.decl, part)
	lead := say("has its `%s` changed", name)
	switch {
	case verb != "" && unknown:
		lead = say("%s, because its `%s` is known only after apply", verb, name)
	case verb != "":
		lead = say("%s, because its `%s` changes", verb, name)
	case unknown:
		lead = say("knows its `%s` only after apply", name)
	}
	if e.decl.Block == nil {
		return []cause{p.unclear(e, lead, "")}
	}
	places, ring := p.instancesOf(e.decl, e.Address)
	isSet := false
	for _, place := range places {
		for _, narrow := range narrowed(e, part, unknown) {
			if v := place.setting(narrow); v != nil {
				isSet, causes = true, append(causes, p.valueCauses(e.Address.String(), lead, v, ring, unknown)...)
			}
		}
	}
	if causes != nil {
		return causes
	}
	last := p.end(e, lead)
	switch {
	case len(places) == 0:
		last = p.unclear(e, lead, "the files do not make this instance, so they may have changed since the plan")
	case unknown && isSet:
		last = p.unclear(e, lead, "nothing that it reads is unknown in this plan")
	case !isSet && unknown:
		last = p.end(e, lead+". The block leaves that to the provider")
	case !isSet:
		last = p.end(e, lead+", which the block does not set")
	}
	if at != nil {
		last.steps[0].Range, last.steps[0].Kind = p.Sources.Locate(at), graph.Reference
	}
	return []cause{last}
}

// narrowed returns the places within a part that are unknown, or else different.
func narrowed(e *event, part engineio.Path, unknown bool) (within []engineio.Path) {
	const most = 16
	all := e.Changed
	if unknown {
		all = e.Unknown
	}
	for _, path := range all {
		if len(path) > len(part) && path.Overlaps(part) {
			within = append(within, path)
		}
	}
	if len(within) == 0 || len(within) > most {
		return []engineio.Path{part}
	}
	return within
}

// valueCauses returns the changes that make a value unknown, or else different. lead says so of subject, which has the value.
func (p *Plan) valueCauses(subject string, lead result.Prose, v way, ring keyring, unknown bool) (causes []cause) {
	for _, way := range v.onward() {
		last := way.end()
		add := func(to string, c cause) {
			c.steps = append(p.tellWay(subject, lead, way, to), c.steps...)
			causes = append(causes, c)
		}
		if call, output, isUnread := trace.Unread(last); isUnread {
			if unknown && p.pendingIn(call.Address()) != nil {
				add(call.Address(), cause{unclear: true, steps: []result.Step{p.note(call.Address(),
					say("has changes pending, but was not read, so tfknot cannot tell what its `%s` is made from", output), &call.Range)}})
			}
			continue
		}
		read, isRead := trace.PartOf(last)
		if !isRead {
			if name := last.Term().Name + "()"; unknown {
				add(name, cause{steps: []result.Step{p.note(name, "gives a new value at each apply", nil)}})
			}
			continue
		}
		room := 8 // of the instances that one expression reads, the rest are nearly always alike
		for _, c := range p.changes[read.Object.Decl.Address()] {
			differs := overlapsAny(c.Changed, read.Path) || (c.Op == engineio.Create && !overlapsAny(c.Unknown, read.Path))
			if room == 0 || (unknown && !overlapsAny(c.Unknown, read.Path)) || (!unknown && !differs) {
				continue
			}
			if _, fits := ring.fit(read.Object, c.Address); fits {
				room--
				add(c.Address.String(), cause{by: p.eventAt(c, read.Path, unknown)})
			}
		}
	}
	return causes
}

// triggerCauses returns the changes that a block's replace_triggered_by names.
func (p *Plan) triggerCauses(e *event) (causes []cause) {
	if e.decl.Block == nil || e.decl.Lifecycle("replace_triggered_by") == nil {
		return nil
	}
	places, ring := p.instancesOf(e.decl, e.Address)
	for _, place := range places {
		for _, way := range (way{place.Env().Value(e.decl.Lifecycle("replace_triggered_by").Expr)}).onward() {
			read, isRead := trace.PartOf(way.end())
			if !isRead {
				continue
			}
			for _, c := range p.changes[read.Object.Decl.Address()] {
				_, fits := ring.fit(read.Object, c.Address)
				if unknown := overlapsAny(c.Unknown, read.Path); fits && (c.Op == engineio.Update || c.Op.Replaces()) && (unknown || overlapsAny(c.Changed, read.Path) || read.Path == nil) {
					steps := p.tellWay(e.Address.String(), say("is replaced, because something in its `replace_triggered_by` changes"), way, c.Address.String())
					causes = append(causes, cause{steps: steps, by: p.eventAt(c, read.Path, unknown)})
				}
			}
		}
	}
	return causes
}

func (p *Plan) end(e *event, phrase result.Prose) cause {
	var at *graph.Range
	if e.decl.Block != nil {
		at = &e.decl.Range
	}
	return cause{steps: []result.Step{p.note(e.Address.String(), phrase, at)}}
}

// note makes the last step of a chain, which leads nowhere and quotes no line.
func (r Root) note(subject string, phrase result.Prose, at *graph.Range) result.Step {
	step := r.Step(subject, phrase, subject, at)
	step.Kind = graph.InstanceOf
	return step
}

// unclear ends a chain that cannot be followed. A block that was not read is the better excuse.
func (p *Plan) unclear(e *event, known, excuse result.Prose) cause {
	if call, _ := address.Scope(p.Tree, e.Address.Module); call.Module == nil {
		excuse = say("`%s` was not read", call.Path)
	} else if e.decl.Block == nil {
		excuse = "the files have no such block, so they may have changed since the plan"
	}
	c := p.end(e, say("%s. tfknot cannot tell why: %s", known, excuse))
	c.unclear = true
	return c
}
