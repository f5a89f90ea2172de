package providers

import (
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
)

// maxMoves is how many moved blocks a sketch shows.
const maxMoves = 8

// keepingFirst puts the ways to keep a block's stranded objects before the finding's way to destroy them.
// That the files no longer have an address does not show that its object is meant to go.
func (a aftermath) keepingFirst(f finding, strays []engineio.Address, homes map[engineio.Address]home) finding {
	keep := say("To keep the object, declare it again. If it is declared under another address, add a `moved` block.")
	if f.sketch != "" {
		f.sketch = "# only if the object is meant to go\n" + f.sketch
	}
	housed := slices.DeleteFunc(slices.Clone(strays), func(at engineio.Address) bool { return homes[at].options == nil })
	if len(housed) > 0 {
		keep, f.sketch = moving(housed, homes, len(housed) == len(strays))
	}
	f.advice = result.Sentences(keep,
		say("Only if it is meant to be destroyed, %s", f.advice),
		say("To leave it running with nothing to manage it, drop it with `%s state rm`.", a.Tree.Program()))
	return f
}

// moving advises moved blocks for objects that have a home. all is true if they are all of their block's.
func moving(strays []engineio.Address, homes map[engineio.Address]home, all bool) (advice result.Prose, sketch string) {
	caution := say("tfknot compared only the addresses, so check that the new provider has the same account and region, " +
		"and that the plan shows a move and destroys nothing.")
	if i := slices.IndexFunc(strays, func(at engineio.Address) bool { return !homes[at].sole }); i >= 0 {
		from, options := strays[i], homes[strays[i]].options
		return result.Sentences(
			say("The files declare %s, which the state does not hold, "+
				"but the addresses do not show which object belongs where. "+
				"For each object that you want to keep, add a moved block in the root module.", namesOf(options)), caution,
		), movedBlock(from.String(), from.Type+".NEW_NAME", "# put its whole new address in `to`")
	}
	targets := make([]engineio.Address, len(strays))
	keepKeys := true
	for i, from := range strays {
		targets[i] = homes[from].options[0]
		keepKeys = keepKeys && targets[i].Key == from.Key
	}
	// With no key on either side, one block moves every instance. It cannot move a resource onto itself.
	if all && keepKeys && oneResource(strays) && oneResource(targets) && strays[0].Block() != targets[0].Block() {
		strays, targets = []engineio.Address{unkeyed(strays[0])}, []engineio.Address{unkeyed(targets[0])}
	}
	return result.Sentences(
		say("The files declare %s, which the state does not hold. "+
			"If that is the same object under a new address, keep it with a moved block in the root module.",
			namesOf(targets)), caution,
	), movedBlocks(strays, targets)
}

func namesOf(all []engineio.Address) result.Prose {
	const shown = 3
	// Only the first few are spelled out, since every finding of a large module can have the same long list.
	names := make([]string, len(all))
	for i, at := range all[:min(len(all), shown+1)] {
		names[i] = at.String()
	}
	return result.Names(names, shown)
}

func movedBlocks(from, to []engineio.Address) string {
	var blocks []string
	for i := range min(len(from), maxMoves) {
		blocks = append(blocks, movedBlock(from[i].String(), to[i].String(), ""))
	}
	if more := len(from) - maxMoves; more > 0 {
		blocks = append(blocks, fmt.Sprintf("# and likewise for %d more", more))
	}
	return paragraphs(blocks...)
}

func movedBlock(from, to, comment string) string {
	return block("moved", comment, hcltext.Assign("from", from), hcltext.Assign("to", to))
}
