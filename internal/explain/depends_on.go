package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// backwardDependsOn: a depends_on asks for the opposite of the order that the references need.
func backwardDependsOn(l loop) *match {
	k := l.link(0)
	if !k.only(graph.DependsOn) || k.Dependent.Kind == graph.ModuleStart {
		return nil
	}
	m := &match{
		pattern: "backward-depends-on", rank: losesWantedOrder, propose: l.loosen,
		title: say("`%s` has a `depends_on` for `%s`, which needs it first", k.fromName(), k.toName()),
		explanation: say("`depends_on` tells `%s` to wait for `%s`. But `%s` already has to come after `%s`%s. Both orders cannot hold.",
			k.fromName(), k.toName(), k.toName(), k.fromName(), l.wayBack()),
	}
	switch {
	case k.Dependent == k.Dependency:
		m.rank = unexplained // sibling-instances tells it better
	case k.Dependency.Kind == graph.ModuleEnd:
		m.title = say("`%s` waits for all of `%s`, and part of that needs it first", k.fromName(), k.toName())
		m.explanation = say("A `depends_on` that names a module waits for everything in it, so `%s` comes after all of `%s`. But that cannot finish, because %s. Both orders cannot hold.",
			k.fromName(), k.toName(), l.heldUp())
	}
	return m
}

// heldUp says which part of the module at the end of step 0 leads back to the start of the loop.
func (l loop) heldUp() result.Prose {
	first, i := l.link(0), 1
	for i < len(l.links)-1 && l.link(i).Dependency.Kind == graph.ModuleEnd {
		i++
	}
	part := l.link(i).Dependency
	what := say("`%s`", name(part))
	switch {
	case part == first.Dependent && part.Kind == graph.ModuleStart:
		return say("that includes `%s` itself", first.fromName())
	case part.Kind == graph.ModuleStart:
		what = say("the start of `%s`", name(part))
	case part.Kind == graph.Variable && part.Module == first.toName():
		what = say("its input `%s`", lastName(part.Address))
	}
	var via []string
	for i++; i < len(l.links)-1; i++ {
		if n := l.link(i).Dependency; n.Kind == graph.ModuleEnd && name(n) == first.Dependent.Module {
			return say("%s waits for all of `%s` in turn", what, name(n))
		} else if !isValue(n) && name(n) != first.fromName() && !strings.HasPrefix(n.Address, first.fromName()+".") {
			via = append(via, name(n))
		}
	}
	if via = slices.Compact(via); len(via) == 0 {
		return say("%s needs %s", what, first.subject())
	}
	return say("%s needs %s, by way of %s", what, first.subject(), result.Names(via, 2))
}

// loosen proposes ways to ask for less than the depends_on of step 0 does, from the one that keeps most.
func (l loop) loosen() []Proposal {
	k := l.link(0)
	var proposals []Proposal
	if k.Dependency.Kind == graph.ModuleEnd && k.called().Module != nil {
		proposals = slices.Concat(l.readInstead(), l.narrowToOutputs())
	}
	e := newEditor()
	e.replaceEntries(k)
	removal := Proposal{
		Title:  say("remove `%s` from the `depends_on` of `%s`", k.ref.Target, k.fromName()),
		Detail: say("The references already put things in the only order that can work."), Rank: 2,
	}
	if !l.all(func(other link) bool { return other.Edge == k.Edge || !other.only(graph.DependsOn) }) {
		removal.Detail = say("Another `depends_on` on the loop asks for the opposite order, and only one of them can stay.")
	} else if k.Dependent.Kind == graph.ModuleStart {
		removal.Detail = say("Whatever reads a value still waits for it. If one resource in `%s` must wait for more, pass it a value from what it needs.", k.fromName())
	}
	if k.Dependent.Kind == graph.Data {
		removal.Effects = say("`%s` may now be read during the plan, before what it looks up exists.", k.fromName())
	}
	return append(proposals, e.propose(removal))
}

// freeOutputs returns the outputs of the module that step 0 waits for which do not lead back to the waiter.
func (l loop) freeOutputs() []*graph.Node {
	k := l.link(0)
	var outputs []*graph.Node
	for _, edge := range k.Dependency.Out() {
		if n := edge.Dependency; n.Kind == graph.Output && !l.leads(n, k.Dependent, func(*graph.Edge) bool { return true }) {
			outputs = append(outputs, n)
		}
	}
	return outputs
}

// narrowToOutputs waits for the fewest outputs that stand for every resource of the module that can still be waited for.
func (l loop) narrowToOutputs() []Proposal {
	k := l.link(0)
	call := config.Decl{Scope: k.in.Scope, Block: k.called().Call}
	key := ""
	if call.Repeat() != nil {
		keys, fixed := knownKeys(call)
		if !fixed || len(keys) == 0 {
			return nil
		}
		key = "[" + keys[0] + "]" // an output's node stands for all instances
	}
	covers := map[*graph.Node][]*graph.Node{}
	outputs := l.freeOutputs()
	for _, output := range outputs {
		for n := range knot.Reach([]*graph.Node{output}, nil) {
			if n.Kind == graph.Resource && strings.HasPrefix(n.Address, k.toName()+".") {
				covers[output] = append(covers[output], n)
			}
		}
	}
	slices.SortStableFunc(outputs, func(a, b *graph.Node) int { return cmp.Compare(len(covers[b]), len(covers[a])) })
	kept := map[*graph.Node]bool{}
	var entries, resources []string
	for _, output := range outputs {
		if slices.ContainsFunc(covers[output], func(n *graph.Node) bool { return !kept[n] }) {
			entries = append(entries, call.Name+key+"."+lastName(output.Address))
		}
		for _, n := range covers[output] {
			if !kept[n] {
				kept[n], resources = true, append(resources, n.Address)
			}
		}
	}
	if len(entries) == 0 {
		return nil
	}
	slices.Sort(entries)
	slices.Sort(resources)
	e := newEditor()
	e.replaceEntries(k, entries...)
	return []Proposal{e.propose(Proposal{
		Title:  say("make `%s` wait for only the outputs of `%s` that do not need it", k.fromName(), k.toName()),
		Detail: say("A `depends_on` can name single outputs. Through %s, it still waits for %s.", result.Names(entries, 2), result.Names(resources, 3)),
		Rank:   1,
	})}
}

// readInstead replaces the depends_on with a real reference, where the waiter sets an argument to the very value
// that it gives the module, and an output reads that value back from a resource.
func (l loop) readInstead() []Proposal {
	k := l.link(0)
	child := k.called()
	if !isObject(k.Dependent) || child.Call.Repeat() != nil {
		return nil
	}
	for _, n := range l.freeOutputs() {
		output := l.Tree.Decl(n)
		resource, input := echoedInput(output)
		if input == nil {
			continue
		}
		for _, arg := range config.Args(k.from.Body) {
			if config.IsCallSetting(arg.Name) || perInstance(arg.Expr) || argSource(k.from, arg) != argSource(child.CallDecl(), input) {
				continue
			}
			read := child.Call.Name + "." + output.Label
			e := newEditor()
			e.replace(k.from, arg.Expr.Range(), read)
			e.replaceEntries(k)
			return []Proposal{e.propose(Proposal{
				Title: say("read `%s` in place of the `depends_on`", read),
				Detail: say("That output has the value that `%s` has now, and comes from `%s`. So `%s` still waits for that resource, but not for the rest of the module.",
					arg.Name, resource.Address(), k.fromName()),
			})}
		}
	}
	return nil
}

// echoedInput returns the call's argument whose value an output only reads back from a resource, and that resource.
func echoedInput(output config.Decl) (resource config.Decl, input *hclsyntax.Attribute) {
	ref := soleRef(output.Block, output.Arg("value"))
	if ref == nil {
		return config.Decl{}, nil
	}
	resource = config.Decl{Scope: output.Scope, Block: output.Scope.Module.Block(ref.Target)}
	if resource.Block == nil || resource.Kind != graph.Resource || resource.Repeat() != nil {
		return config.Decl{}, nil
	}
	arg, steps := repeatedArgument(resource.Block, ref.Rest)
	if arg == nil || steps != len(ref.Rest) {
		return config.Decl{}, nil
	}
	variable := soleRef(resource.Block, arg)
	if variable == nil || len(variable.Rest) > 0 || !strings.HasPrefix(variable.Target, "var.") {
		return config.Decl{}, nil
	}
	return resource, output.Scope.Call.Arg(lastName(variable.Target))
}
