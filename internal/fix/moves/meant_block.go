package moves

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/workspace"
)

// kindOf returns the words for the kind of object whose address an attribute of a block is, or nil if that is not known.
func kindOf(d config.Decl, attribute string) []string {
	switch {
	case d.Block == nil || !slices.Contains(addressWords, attribute):
		return nil
	case d.Kind != config.Call && hasAttribute(d.Block, attribute):
		return wordsOf(d.Type)
	case d.Kind != config.Call:
		return nil
	}
	called := d.Scope.Child(d.Label)
	if called == nil {
		return nil
	}
	if called.Module == nil {
		return sourceWords(called)
	}
	if output := called.Module.Block("output." + attribute); output != nil {
		for _, ref := range output.Refs {
			if ref.Arg == output.Arg("value") {
				if kind := kindOf(config.Decl{Scope: called, Block: called.Module.Block(ref.Target)}, syntax.UseOf(ref).First()); kind != nil {
					return kind
				}
			}
		}
	}
	return nil
}

// meantBlock reads another block where an argument is given an object that it cannot want.
func (l site) meantBlock() []proposal.Fix {
	k := l.At(0)
	wants, given := slotOf(k.Ref), config.Decl{Scope: k.In.Scope, Block: k.In.Scope.Module.Block(k.Ref.Target)}
	if len(wants.words) == 0 || given.Block == nil {
		return nil
	}
	var candidates []*config.Block
	why := say("`%s` seems to expect a different kind of object from `%s`.", wants.name, given.Name)
	if given.Kind == graph.Local {
		candidates = localsFor(wants, given)
	} else {
		candidates = objectsFor(wants, k.In, given, syntax.UseOf(k.Ref).First())
	}
	if len(candidates) == 0 && given.Block == k.In.Block && wants.wantsPeer(k.Ref) {
		candidates, why = peersOf(given, k.Ref), say("`%s` should refer to another object, but refers to its own resource.", wants.name)
	}
	best := likeliest(candidates, k.In, slices.Concat(wordsOf(k.In.Label), wordsOf(given.Label), wants.words))
	if len(best) == 0 {
		return nil
	}
	if len(best) > 1 {
		names := make([]string, len(best))
		for i, b := range best {
			names[i] = b.Name
		}
		return []proposal.Fix{{
			Title:   say("read the object that was meant in `%s`, in place of `%s`", wants.name, given.Name),
			Detail:  result.Sentences(why, say("%s would fit.", result.Names(names, 3))),
			Refusal: say("Nothing in the files says which."),
		}}
	}

	e, meant := l.editor(), best[0].Name
	var others []string
	for _, r := range syntax.Readers(given) {
		switch {
		case !wants.isLike(slotOf(r.Ref)) || syntax.UseOf(r.Ref).First() != syntax.UseOf(k.Ref).First():
		case r.Block == k.In.Block:
			e.Replace(k.In, syntax.TargetRange(r.Ref), meant)
		case wants.noun != "" && !slices.Contains(kindOf(given, syntax.UseOf(r.Ref).First()), wants.noun):
			others = append(others, r.Name)
		}
	}
	p := proposal.Fix{
		Title:   say("read `%s` in place of `%s` in `%s`", meant, given.Name, wants.name),
		Detail:  result.Sentences(why, say("`%s` fits it best.", meant)),
		Risk:    guessed(meant),
		Unmeant: true,
	}
	if len(others) > 0 {
		p.Effects = say("The same mistake seems to be in %s.", result.Names(slices.Compact(others), 2))
	}
	return []proposal.Fix{e.Propose(p)}
}

// objectsFor returns the objects and calls of the kind that a slot in a block wants, if the one that it is given is of another.
func objectsFor(wants slot, in, given config.Decl, attribute string) (found []*config.Block) {
	kind := kindOf(given, attribute)
	// A kindred type may do, as a key's alias does for the key. A block's own address never does.
	if kind == nil || wants.noun == "" || slices.Contains(kind, wants.noun) || (given.Block != in.Block && inCommon(wants.words, kind) > 0) {
		return nil
	}
	// Thousands of objects have a few types between them.
	var typeFits workspace.Once[string, bool]
	for _, b := range in.Scope.Module.Blocks {
		if (b.Repeat() == nil) != (given.Repeat() == nil) {
			continue
		}
		if b.Kind != config.Call && !typeFits.Get(b.Type, func() bool { return endsIn(wordsOf(b.Type), wants.noun) }) {
			continue
		}
		if endsIn(kindOf(config.Decl{Scope: in.Scope, Block: b}, attribute), wants.noun) {
			found = append(found, b)
		}
	}
	// A security group is nearer to security_group_id than a resource group is. A group alone is too little to go by.
	return highest(found, func(b *config.Block) int {
		kind := kindOf(config.Decl{Scope: in.Scope, Block: b}, attribute)
		if common := inCommon(wants.words, kind); common > 1 || len(wants.words) == 1 || len(kind) <= 2 {
			return common
		}
		return 0
	})
}

// localsFor returns the locals that are named as the given one is, but for a last word that is what a slot wants.
func localsFor(wants slot, given config.Decl) (found []*config.Block) {
	words := wordsOf(given.Label)
	if wants.noun == "" || len(words) < 2 || slices.Contains(words, wants.noun) {
		return nil
	}
	stem := words[:len(words)-1]
	if slices.Contains(addressWords, words[len(stem)]) || inCommon(wants.words, stem) == 0 {
		return nil
	}
	for _, b := range given.Scope.Module.OfKind(graph.Local) {
		if slices.Equal(wordsOf(b.Label), append(slices.Clip(stem), wants.noun)) {
			found = append(found, b)
		}
	}
	return found
}

// peersOf returns the other resources of a resource's type that are named after it, or after the place of one of its references.
// A resource with several instances may mean another of those.
func peersOf(d config.Decl, at *config.Ref) []*config.Block {
	if d.Kind != graph.Resource || d.Repeat() != nil {
		return nil
	}
	place := wordsOf(at.Arg.Name)
	for _, nested := range at.Within {
		place = append(place, wordsOf(nested.Type)...)
	}
	namesPlace := func(word string) bool {
		const stem = 3 // logs and logging, replica and replication
		return len(word) >= stem && !slices.Contains(wordsOf(d.Type), word) &&
			slices.ContainsFunc(place, func(other string) bool { return strings.HasPrefix(other, word[:stem]) })
	}
	return slices.DeleteFunc(slices.Clone(d.Scope.Module.OfKind(graph.Resource)), func(b *config.Block) bool {
		readsIt := slices.ContainsFunc(b.Refs, func(ref *config.Ref) bool { return ref.Target == d.Name })
		isNamed := strings.HasPrefix(b.Label, d.Label+"_") || slices.ContainsFunc(wordsOf(b.Label), namesPlace)
		return b.Type != d.Type || b.Repeat() != nil || readsIt || !isNamed
	})
}

// likeliest returns the candidates for a reference in a block whose labels have most of some words, and of those the unused ones.
func likeliest(candidates []*config.Block, in config.Decl, words []string) []*config.Block {
	if len(candidates) == 0 {
		return nil
	}
	used := map[string]bool{}
	for _, b := range in.Scope.Module.Blocks {
		for _, ref := range b.Refs {
			used[ref.Target] = true
		}
	}
	return highest(candidates, func(b *config.Block) int {
		if b == in.Block {
			return 0
		}
		return 1 + count(!used[b.Name]) + 2*inCommon(wordsOf(b.Label), words)
	})
}
