package units

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

var say = result.Say

// mostNames is how many names a sentence lists.
const mostNames = 4

// Step puts an edge of the estate's graph into words.
func (e *Estate) Step(edge *graph.Edge) result.Step {
	from, links := e.member(edge.Dependent), e.linksOf(edge)
	l := links[max(slices.IndexFunc(links, func(l *link) bool { return !l.possible && !l.alone }), 0)]
	to, uses := e.label(e.member(edge.Dependency)), from.uses(l)
	var phrase result.Prose
	switch names := outputsOf(uses); {
	case l.shadowed:
		phrase = say("waits for `%s` through a block that it overrides", to)
	case l.kind == graph.RemoteState && len(names) > 0:
		phrase = say("reads %s from the state of `%s`", result.Names(names, mostNames), to)
	case l.kind == graph.RemoteState:
		phrase = say("reads the state of `%s`", to)
	case len(names) > 0:
		phrase = say("reads %s from `%s`", result.Names(names, mostNames), to)
	case len(uses) > 0:
		phrase = say("reads the outputs of `%s`", to)
	default:
		phrase = say("waits for `%s`, and reads nothing of it", to)
	}
	if in := l.include(); in != nil {
		phrase = say("%s, by the include at `%s`", phrase, e.Sources.Locate(new(config.Place(in.block.DefRange()))))
	}
	switch {
	case len(l.assumed) > 0 && l.kind == graph.RemoteState:
		phrase += " (assumed: its backend is the only one that fits what is known)"
	case len(l.assumed) > 0:
		phrase = say("%s (assuming the default for %s)", phrase, result.Names(l.assumed, mostNames))
	case l.possible && l.kind != graph.RemoteState:
		phrase += ", if the block is enabled"
	}
	return result.Step{
		From: from.Name, To: edge.Dependency.Address, Kind: l.kind, Subject: e.label(from), Phrase: phrase,
		Reason: say("`%s` %s.", e.label(from), phrase), Range: e.Sources.Locate(l.at), Edge: edge,
	}
}

// label is a member's name in a sentence. Among its neighbours, the working folder is clearer by its own name than as a dot.
func (e *Estate) label(m *member) string {
	if m.Name == "." && !e.searched(m.Dir) {
		return "../" + filepath.Base(m.Dir)
	}
	return m.Name
}

// names are what the sentences about a wait call its two ends and the file that holds its line.
func (a *Account) names(w *wait) (from, to, file string) {
	return a.estate.label(w.from), a.estate.label(w.to), a.estate.Sources.Locate(w.links[0].at).File
}

func (a *Account) tell(loop []*graph.Edge) result.Knot {
	k := a.describe(a.along(loop))
	for _, edge := range loop {
		k.Loop = append(k.Loop, a.estate.Step(edge))
	}
	k.Loop[0].Guilty = a.Set.Certain
	k.Explanation = result.Sentences(k.Explanation, a.consequence(a.along(loop)))
	return k
}

// describe gives a loop its pattern and words, by the cause of its first step.
func (a *Account) describe(loop []*wait) result.Knot {
	w := loop[0]
	from, to, file := a.names(w)
	name := label(w.links[0].block)
	told := func(pattern string, title, explanation result.Prose) result.Knot {
		return result.Knot{Pattern: pattern, Title: title, Explanation: explanation}
	}
	switch w.cause {
	case overridden:
		return told("unit-override", say("`%s` still waits for a dependency that it overrides", from),
			say("`%s` has its own `dependency %q`, but that does not replace the one in `%s`: with the default, shallow merge, "+
				"Terragrunt orders the unit after both. So it still waits for `%s`, which leads back to it.", from, name, file, to))
	case revived:
		return told("unit-override", say("a deep merge brings back a disabled dependency of `%s`", from),
			say("`dependency %q` in `%s` is disabled for `%s`. But when a unit has dependencies of its own, none of them by that name, "+
				"Terragrunt's deep merge restores the edge. So it still waits for `%s`.", name, file, from, to))
	case shared:
		caught := say("`%s` includes it too", to)
		if others := slices.DeleteFunc(a.caughtBy(w.links[0]), func(m *member) bool { return m == w.to }); len(others) > 0 {
			caught = say("%s, as does what it waits for: %s", caught, result.Names(a.labels(others), mostNames))
		}
		return told("unit-shared-include", say("`%s` makes `%s` wait for itself", file, to),
			say("The dependency in `%s` is meant for the units that use `%s`, but every unit that includes the file gets it. %s.", file, to, caught))
	case itself:
		return told("unit-self", say("`%s` depends on itself", from), say("A dependency's path leads back to the unit's own folder."))
	case unused:
		return told("unit-unused-dependency", say("`%s` depends on `%s`, but uses nothing of it", from, to),
			result.Sentences(a.whyUnused(w), say("The dependency still makes it wait, and `%s` waits for `%s`.", to, from)))
	case ordering:
		return told("unit-ordering", say("`%s` is ordered after `%s`, which waits for it", from, to),
			say("`%s` takes no value from `%s`: this line only sets the order, and the rest of the loop asks for the opposite one.", from, to))
	case constant:
		return told("unit-constant-output", say("`%s` waits for `%s` only for a constant", from, to),
			say("All that `%s` reads of `%s` is %s, which is known from the files alone, before anything is applied.", from, to, w.taken()))
	case divided:
		return told("unit-division", a.pair(loop, "need each other, but their resources do not"),
			say("No resource waits for itself here: the loop exists only because of how the code is split into %ss. In `%s`, what comes from `%s` "+
				"goes only to %s, and the others in this cycle read nothing that is made from that.", a.noun(), from, to, w.moving()))
	case needed:
	}
	if chain := feeding(flowsOf(loop)); chain != nil {
		return told("unit-values-feed", a.pair(loop, "are made from each other's outputs"), result.Sentences(a.chain(loop, chain),
			"So the values themselves form a loop, and merging the code into one root would only move it inside."))
	}
	if lost := slices.IndexFunc(loop, func(w *wait) bool { return !followed(w.flows) }); lost >= 0 {
		why := "because a value goes somewhere other than to an input"
		if loop[lost].from.code() == nil {
			why = "because not all of its code was read"
		}
		return told("unit-outputs", a.pair(loop, "read each other's outputs"), say("Each needs an output of the next before it can run. "+
			"Whether the values truly feed each other is not known: they could not be followed through `%s`, %s.", a.estate.label(loop[lost].from), why))
	}
	return told("unit-division", a.pair(loop, "need each other, but their resources do not"),
		say("No value comes back to where it started: this loop exists only because of how the code is split into %ss.", a.noun()))
}

func flowsOf(loop []*wait) [][]flow {
	flows := make([][]flow, len(loop))
	for i, w := range loop {
		flows[i] = w.flows
	}
	return flows
}

// pair starts a title with the roots on a loop.
func (a *Account) pair(loop []*wait, rest string) result.Prose {
	members := make([]*member, len(loop))
	for i, w := range loop {
		members[i] = w.from
	}
	names := a.labels(members)
	slices.Sort(names)
	return say("%s %s", result.Names(names, 2), rest)
}

func (a *Account) labels(members []*member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = a.estate.label(m)
	}
	return names
}

// noun is the word for one of the cycle's members.
func (a *Account) noun() string {
	if slices.ContainsFunc(a.Set.Members, func(n *graph.Node) bool { return n.Kind == graph.Root }) {
		return "root"
	}
	return "unit"
}

// caughtBy returns the cycle's members that get an edge in it from the same line as a link.
func (a *Account) caughtBy(line *link) (members []*member) {
	for _, edge := range a.Set.Edges {
		if w := a.waits[edge]; slices.ContainsFunc(w.links, line.same) {
			members = append(members, w.from)
		}
	}
	return slices.Compact(members)
}

func (a *Account) whyUnused(w *wait) result.Prose {
	var inputs []string
	for _, f := range w.flows {
		if f.input != nil {
			inputs = append(inputs, f.input.name)
		}
	}
	switch from, to, _ := a.names(w); {
	case len(w.flows) == 0:
		return say("Nothing in `%s` reads the outputs of `%s`.", from, to)
	case len(inputs) == len(w.flows) && w.undeclared():
		return say("`%s` passes %s to the input %s, for which its code has no variable.", from, w.taken(), result.Names(inputs, mostNames))
	default:
		return say("No resource and no output of `%s` is made from what it reads of `%s`.", from, to)
	}
}

// undeclared reports whether each value goes to an input that the root's code does not declare.
func (w *wait) undeclared() bool {
	return !slices.ContainsFunc(w.flows, func(f flow) bool { return f.input == nil || f.reached == nil || len(f.reached) > 0 })
}

// taken names the outputs that a wait reads.
func (w *wait) taken() result.Prose {
	uses := make([]use, len(w.flows))
	for i, f := range w.flows {
		uses[i] = f.use
	}
	if names := outputsOf(uses); len(names) > 0 {
		return result.Names(names, mostNames)
	}
	return "its outputs"
}

// moving names what is made from the values that a wait brings.
func (w *wait) moving() result.Prose {
	const most = 6
	if objects := w.from.objects(w.flows); len(objects) > 0 {
		return result.Names(objects, most)
	}
	return result.Names(reachedBy(w.flows, func(n *graph.Node) bool { return n.Kind != graph.Variable && n.Kind != graph.Local }), most)
}

// chain tells how each value is made from the next.
func (a *Account) chain(loop []*wait, values []flow) result.Prose {
	const most = 6
	var parts []string
	for i, f := range values[:min(len(values), most)] {
		owner, source := loop[i%len(loop)].to, values[(i+1)%len(values)]
		part := say("`%s` makes its %s from the %s of `%s`", a.estate.label(owner), valueName(f), valueName(source), a.estate.label(loop[(i+1)%len(loop)].to))
		if through := owner.between(source, f.output); len(through) > 0 {
			part = say("%s, through %s", part, result.Names(through, 2))
		}
		parts = append(parts, string(part))
	}
	if len(values) > most {
		parts = append(parts, "and so on round the loop")
	}
	return result.Prose(strings.Join(parts, "; ") + ".")
}

func valueName(f flow) result.Prose {
	if f.output == "" {
		return "outputs"
	}
	return say("`%s`", f.output)
}

// consequence says what a tool makes of a loop, where that is not simply to refuse it.
func (a *Account) consequence(loop []*wait) result.Prose {
	for _, w := range loop {
		switch l := w.links[0]; {
		case w.edge.Certain():
		case l.kind == graph.RemoteState:
			return "No tool refuses a loop through remote state, and it works while all the states exist. But a first apply fails, and so does rebuilding from nothing."
		case l.alone:
			return say("`terragrunt run --all` does not follow an include with `no_merge`, but a run of one unit does when it is exposed, and then fails.")
		default:
			return say("Whether `%s` is enabled is not known.", named("dependency", l.block))
		}
	}
	for _, w := range loop {
		if w.from.unit.excluded() {
			return say("`%s` is excluded, so `terragrunt run --all` may not refuse this, but the dependencies remain.", a.estate.label(w.from))
		}
	}
	return ""
}
