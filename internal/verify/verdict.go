package verify

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// Weight orders what can be wrong with an edit, from the least to the worst.
type Weight int

// The weights.
const (
	// Proved is an edit about which there is no concern.
	Proved Weight = iota
	// Step is a known consequence, which the user has to accept or prepare for.
	Step
	// Unproved is something that may be the same as before, or may not.
	Unproved
	// LostOrder is a wait that was meant or needed.
	LostOrder
	// Harm is known to break or destroy something. Such an edit is not offered.
	Harm
)

// Verdict is what the verifier found.
type Verdict struct {
	// Shared is true when the edit reaches a module that is called more than once, or from other roots.
	Shared bool
	// ComparedValues is true when objects and their values were compared, and not only dependencies.
	ComparedValues bool
	// Stalls is true when the next plan ends in a cycle of destroys, if only on some runs.
	Stalls bool
	// Lost are the fewest waits that would keep every order which the edit loses. If they are too many, it is empty.
	Lost []Wait

	concerns []concern
	// notes say what else changes, and freed which waits go that were of no use.
	notes, freed []result.Prose
}

// Wait is one node of the root's graph waiting for another.
type Wait struct{ Waiter, Object *graph.Node }

type concern struct {
	weight Weight
	why    result.Prose
}

func (v *Verdict) add(weight Weight, why result.Prose) {
	if c := (concern{weight, why}); !slices.Contains(v.concerns, c) {
		v.concerns = append(v.concerns, c)
	}
}

func (v *Verdict) note(sentence result.Prose) {
	if !slices.Contains(v.notes, sentence) {
		v.notes = append(v.notes, sentence)
	}
}

func (v *Verdict) free(sentence result.Prose) {
	const told = 2
	if len(v.freed) < told && !slices.Contains(v.freed, sentence) {
		v.freed = append(v.freed, sentence)
	}
}

// Weight returns that of the worst concern.
func (v *Verdict) Weight() Weight {
	worst := Proved
	for _, c := range v.concerns {
		worst = max(worst, c.weight)
	}
	return worst
}

// Reasons lists the concerns, the worst first.
func (v *Verdict) Reasons() (reasons []result.Prose) {
	concerns := slices.Clone(v.concerns)
	slices.SortStableFunc(concerns, func(a, b concern) int { return cmp.Compare(b.weight, a.weight) })
	for _, c := range concerns {
		reasons = append(reasons, c.why)
	}
	return reasons
}

// OfSlip returns what to tell of an edit that takes a mistaken reference away. No order that came from that ever held,
// so none is told as lost, unless the state remembers it or there would be no reason for care left.
func (v *Verdict) OfSlip() *Verdict {
	told := *v
	told.freed = nil
	rest := slices.DeleteFunc(slices.Clone(v.concerns), func(c concern) bool { return c.weight == LostOrder })
	if len(rest) > 0 && !v.Stalls {
		told.concerns = rest
	}
	return &told
}

// Concerns tells the worst few concerns.
func (v *Verdict) Concerns() result.Prose {
	const told = 4
	reasons := v.Reasons()
	if len(reasons) > told {
		reasons = append(reasons[:told], say("There are more risks than these, so read the whole plan."))
	}
	return result.Sentences(reasons...)
}

// Notes lists what else changes, such as in which other roots, and last the waits that go which were of no use.
func (v *Verdict) Notes() []result.Prose { return slices.Concat(v.notes, v.freed) }

// judge compares one root before and after an edit.
type judge struct {
	*Trial
	*Verdict
	// before and after trace the two trees.
	before, after *trace.Tracer

	// moved holds the resources that lose an address, by the old one.
	moved map[string]bool
	// echoes are the reads that a block no longer makes, by the block's address.
	echoes map[string][]trace.Echo
	// parts are the settings that have become resources of their own.
	parts []*part
	// reached are the blocks that were compared: those that the edit touches, or gives another value.
	reached []config.Decl
}

// judge looks at this root alone. The caller may add to the verdict.
func (t *Trial) judge() *Verdict {
	if t.own == nil {
		t.own = t.compare()
	}
	v := *t.own
	v.concerns, v.notes = slices.Clip(v.concerns), slices.Clip(v.notes)
	return &v
}

func (t *Trial) compare() *Verdict {
	j := &judge{
		Trial: t, Verdict: &Verdict{ComparedValues: true}, before: trace.New(t.root.Tree), after: trace.New(t.Tree),
		moved: map[string]bool{}, echoes: map[string][]trace.Echo{},
	}
	j.checkVersions()
	j.checkObjects()
	j.findParts()
	j.checkValues()
	j.checkValid()
	j.checkSwitches()
	j.checkParts()
	j.checkNewBlocks()
	j.checkProviders()
	j.checkTests()
	if j.Weight() < Harm {
		j.checkOrder()
	}
	return j.Verdict
}

// DoesHarm reports whether the edit is known to do harm in its own root. One that does not may still do so in another.
func (t *Trial) DoesHarm() bool { return t.judge().Weight() == Harm }

// isNew reports whether the edit added a block.
func (t *Trial) isNew(d config.Decl) bool {
	return d.Name != "" && counterpart(t.root.Tree, d).Block == nil
}

// Added returns the named blocks that the edit adds.
func (t *Trial) Added() []config.Decl {
	return slices.DeleteFunc(slices.Clone(t.edited), func(d config.Decl) bool { return !t.isNew(d) })
}

// added returns the edited blocks of one kind that were not there before.
func (t *Trial) added(kind graph.NodeKind) []config.Decl {
	return slices.DeleteFunc(slices.Clone(t.edited), func(d config.Decl) bool {
		return d.Kind != kind || (kind != config.Moved && counterpart(t.root.Tree, d).Block != nil)
	})
}
