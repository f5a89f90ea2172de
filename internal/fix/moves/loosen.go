package moves

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// loosen proposes ways to ask for less than the depends_on of step 0 does, from the one that keeps most.
func (l site) loosen() []proposal.Fix {
	k := l.At(0)
	if !k.Only(graph.DependsOn) {
		return nil
	}
	var proposals []proposal.Fix
	if k.Dependency.Kind == graph.ModuleEnd && k.Called().Module != nil {
		if proposals = l.readInstead(); len(proposals) == 0 {
			proposals = l.narrowToOutputs()
		}
	}
	e := l.editor()
	e.ReplaceEntries(k.In, k.Refs)
	removal := proposal.Fix{
		Later:  len(proposals) > 0,
		Title:  say("remove `%s` from the `depends_on` of `%s`", k.Ref.Target, k.FromName()),
		Detail: say("The references ask for the opposite order, and only one of the two can stay."),
	}
	if !l.All(func(other loop.Link) bool { return other.Edge == k.Edge || !other.Only(graph.DependsOn) }) {
		removal.Detail = say("Another `depends_on` on the loop asks for the opposite order, and only one of them can stay.")
	} else if k.Dependent.Kind == graph.ModuleStart {
		removal.Detail = say("Whatever reads a value still waits for it. If a resource in `%s` must wait for something else, pass it an attribute of that as an input.", k.FromName())
	}
	if l.needsOwnGrant() {
		removal.Rather = []proposal.Fix{{
			Title: say("create the identity of `%s` as a separate resource, and let `%s` grant access to that", k.FromName(), k.ToName()),
			Detail: say("The `depends_on` has a comment, so the grant is probably needed first. It cannot come first as " +
				"long as the identity is created together with the resource."),
		}}
	}
	proposals = append(proposals, e.Propose(removal))
	for i := range proposals {
		proposals[i].Sweeping = k.Dependency.Kind == graph.ModuleEnd && slices.ContainsFunc(l.freeOutputs(), l.waiterReads)
	}
	return proposals
}

// waiterReads reports whether the dependent of step 0 reads an output.
func (l site) waiterReads(output *graph.Node) bool {
	k := l.At(0)
	return slices.ContainsFunc(k.In.Refs, func(ref *config.Ref) bool {
		return ref.Kind == graph.Reference && loop.Dependency(k.Dependent, ref) == output
	})
}

// needsOwnGrant reports whether step 0 waits, with a comment, for a grant to the waiter's own identity.
func (l site) needsOwnGrant() bool {
	k, back := l.At(0), l.At(1)
	if k.To.Block == nil || !catalog.IsGate(k.To.Type) || k.Ref.Arg == nil || back.Dependency != k.Dependent || back.Ref == nil {
		return false
	}
	above, after := edit.Comments(k.In.File, k.Ref.Arg.SrcRange)
	return above+after != "" && strings.Contains(back.Ref.Attribute(), "identity")
}

// freeOutputs returns the outputs of the module that step 0 waits for which do not lead back to the waiter.
func (l site) freeOutputs() []*graph.Node {
	k := l.At(0)
	var outputs []*graph.Node
	for _, edge := range k.Dependency.Out() {
		if n := edge.Dependency; n.Kind == graph.Output && !l.Leads(n, k.Dependent, func(*graph.Edge) bool { return true }) {
			outputs = append(outputs, n)
		}
	}
	return outputs
}

// narrowToOutputs waits for the fewest outputs that stand for every resource of the module that can still be waited for.
func (l site) narrowToOutputs() []proposal.Fix {
	k := l.At(0)
	call := config.Decl{Scope: k.In.Scope, Block: k.Called().Call}
	key, known := syntax.FirstKey(call)
	if !known {
		return nil
	}
	covers := map[*graph.Node][]*graph.Node{}
	outputs := l.freeOutputs()
	for _, output := range outputs {
		for n := range knot.Reach([]*graph.Node{output}, nil) {
			if n.Kind == graph.Resource && strings.HasPrefix(n.Address, k.ToName()+".") {
				covers[output] = append(covers[output], n)
			}
		}
	}
	slices.SortStableFunc(outputs, func(a, b *graph.Node) int { return cmp.Compare(len(covers[b]), len(covers[a])) })
	kept := map[*graph.Node]bool{}
	for _, output := range outputs {
		// A reference keeps that wait already, but of a call only for the one input.
		if k.Dependent.Kind.IsObject() && l.waiterReads(output) {
			for _, n := range covers[output] {
				kept[n] = true
			}
		}
	}
	var entries, resources []string
	for _, output := range outputs {
		if slices.ContainsFunc(covers[output], func(n *graph.Node) bool { return !kept[n] }) {
			entries = append(entries, call.Name+key+"."+syntax.LastName(output.Address))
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
	e := l.editor()
	e.ReplaceEntries(k.In, k.Refs, entries...)
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("make `%s` wait only for the outputs of `%s` that do not depend on it", k.FromName(), k.ToName()),
		Detail: say("A `depends_on` can name single outputs. Through %s, it still waits for %s.", result.Names(entries, 2), result.Names(resources, 3)),
	})}
}

// readInstead replaces the depends_on with a real reference, where the waiter has an argument whose value
// an output of the module reads back from a resource.
func (l site) readInstead() []proposal.Fix {
	k := l.At(0)
	cases := l.tracer.Cases(k.From)
	if !k.Dependent.Kind.IsObject() || k.To.Repeat() != nil || len(cases) == 0 {
		return nil
	}
	for _, n := range l.freeOutputs() {
		label := syntax.LastName(n.Address)
		value := trace.Get(cases[0].Sibling(k.To.Block).Declared(), trace.Text(label))
		mentions := trace.Mentions(value)
		for _, arg := range config.Args(k.From.Body) {
			if len(mentions) == 0 || config.IsCallSetting(arg.Name) || arg.Name == "provider" {
				continue
			}
			if found := trace.Compare(cases[0].Value(arg.Expr), value, cases[0].Facts, true); len(found.Differences) > 0 || len(found.Echoes) == 0 {
				continue
			}
			read, e := k.To.Name+"."+label, l.editor()
			e.Replace(k.From, arg.Expr.Range(), read)
			e.ReplaceEntries(k.In, k.Refs)
			return []proposal.Fix{e.Propose(proposal.Fix{
				Title: say("read `%s` in place of the `depends_on`", read),
				Detail: say("That output gives what `%s` has now, and comes from `%s`. So `%s` still waits for that resource, but not for the rest of the module.",
					arg.Name, mentions[0].Read.Object.Name, k.FromName()),
			})}
		}
	}
	return nil
}
