package query

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// Reading says whether a reference that is not written yet would make a cycle.
type Reading struct {
	// Back says whether what would be read already waits for its reader. Its chain is then the rest of the loop.
	Back *Answer
	// Inputs are those of a reading module that the chain, or another, leads through.
	Inputs []string
	// Outputs are those of a module that is read which do not wait for the reader.
	Outputs []string

	// byCall says that the reader is a module, in which the argument matters. ofCall says that a module would be read,
	// and sealed that its code was not. apart says that no one expression can name both.
	byCall, ofCall, sealed, apart bool
	// unseen is set where a module's inputs and outputs may have more between them than the graph has.
	unseen bool
	// asked is the module that the question was about, if the answer is about another call of the same code.
	asked string
}

// CanRead reports whether a reference can be written in n's block.
func CanRead(n *graph.Node) bool {
	return n.Range != nil && (CanBeRead(n) || slices.Contains([]graph.NodeKind{graph.Output, graph.Provider, graph.Action, graph.Check}, n.Kind))
}

// CanBeRead reports whether a reference can name n.
func CanBeRead(n *graph.Node) bool {
	return n.Kind.IsObject() || address.Call(n) != "" || (n.Kind.IsValue() && (n.Kind != graph.Output || n.Module != ""))
}

// WouldRead finds out what would come of reader reading target. Both are as people type them, and may name modules.
func WouldRead(root Subject, reader, target string) (*Reading, error) {
	r, err := wouldRead(root, reader, target)
	if err != nil || r.Back.Waits || r.apart || root.Tree == nil {
		return r, err
	}
	// What is written in a module's files holds in every call of it.
	asked := writtenIn(address.Find(root.Graph, reader)[0], graph.Variable)
	own := slices.IndexFunc(root.Tree.Scopes, func(s *config.Scope) bool { return s.Path == asked })
	for _, s := range root.Tree.Scopes {
		if own < 0 || s.Path == asked || s.Module != root.Tree.Scopes[own].Module {
			continue
		}
		there, err := wouldRead(root, s.Address(address.Within(asked, r.Back.To)), s.Address(address.Within(asked, r.Back.From)))
		if err == nil && there.Back.Waits {
			there.asked = asked
			return there, nil
		}
	}
	return r, nil
}

func wouldRead(root Subject, reader, target string) (*Reading, error) {
	back, err := Waits(root, target, reader)
	if err != nil {
		return nil, err
	}
	from, to := address.Find(root.Graph, reader), address.Find(root.Graph, target)
	r := &Reading{Back: back, byCall: len(from) > 1, ofCall: len(to) > 1, unseen: root.MayLackEdges()}
	r.apart = writtenIn(from[0], graph.Variable) != writtenIn(to[0], graph.Output)
	if !back.Waits {
		return r, nil
	}
	awaited, waiting := knot.Reach(to, nil), knot.Downstream(nil).Reach(from...)
	// What waits for the end of a call waits for any input that it may get.
	r.byCall = r.byCall && !knot.Reach(to, (*graph.Edge).Certain)[from[0]]
	r.sealed = r.ofCall && slices.Contains(root.Unread, back.From)
	for _, n := range root.Graph.All() {
		if r.byCall && n.Kind == graph.Variable && n.Module == back.To && (awaited[n] || n == to[0]) {
			r.Inputs = append(r.Inputs, address.Within(n.Module+".var", n.Address))
		}
		if r.ofCall && !r.sealed && n.Kind == graph.Output && n.Module == back.From && !waiting[n] && n != from[0] {
			r.Outputs = append(r.Outputs, address.Within(n.Module+".output", n.Address))
		}
	}
	slices.Sort(r.Inputs)
	slices.Sort(r.Outputs)
	return r, nil
}

// writtenIn returns the module in which a reference from or to n stands. For one kind, that is the caller.
func writtenIn(n *graph.Node, byCaller graph.NodeKind) string {
	if n.Kind == byCaller {
		return address.Parent(n.Module)
	}
	return n.Module
}

// Summary is the answer in a sentence or two.
func (r *Reading) Summary() result.Prose {
	reader, target := r.Back.To, r.Back.From
	switch {
	case !r.Back.Waits && r.Back.Certain:
		return result.Say("No: `%s` can read `%s`, which does not wait for it.", reader, target)
	case !r.Back.Waits:
		return result.Say("No, as far as the configuration could be read: `%s` does not wait for `%s`.", target, reader)
	case !r.Back.Certain:
		return result.Say("It may: `%s` may wait for `%s`, through a module that was not read.", target, reader)
	case r.sealed:
		return result.Say("It may: a part of `%s` already waits for `%s`, and what its outputs read is not known.", target, reader)
	case r.byCall:
		return result.Say("That depends on the argument: `%s` already waits for a part of `%s`.", target, reader)
	case len(r.Outputs) > 0:
		return result.Say("That depends on the output: a part of `%s` already waits for `%s`.", target, reader)
	}
	return result.Say("Yes: `%s` cannot read `%s`, which already waits for it.", reader, target)
}

// Notes say where the reference could stand and what it could name, if that decides.
func (r *Reading) Notes() (notes []result.Prose) {
	var caveat result.Prose
	if r.unseen {
		caveat = ", as far as the configuration could be read"
	}
	if r.asked != "" {
		notes = append(notes, result.Say("This is another call of the files that `%s` has, so it would get the reference too.", r.asked))
	}
	if r.Back.Waits && r.Back.Certain && r.byCall && !r.sealed {
		places := slices.Concat([]string{"count", "for_each", "depends_on"}, r.Inputs)
		where := result.Say("It makes a cycle in %s.", result.Names(places, len(places)))
		if r.ofCall {
			where = result.Say("In %s, the whole module makes a cycle, and a single output may.", result.Names(places, len(places)))
		}
		notes = append(notes, result.Say("%s In any other argument there is none%s.", where, caveat))
	}
	if len(r.Outputs) > 0 {
		notes = append(notes, result.Say("These of its outputs make no cycle%s: %s.", caveat, result.Names(r.Outputs, len(r.Outputs))))
	}
	if !r.Back.Waits && r.apart {
		notes = append(notes, "They are in different modules. Pass the value through outputs and variables that carry nothing else.")
	}
	return notes
}
