package destroy

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/engineio"
)

func (m *Member) addSibling(sibling *Member) {
	if m != nil {
		m.siblings = append(m.siblings, sibling)
	}
}

// likeness is all that a change's edges depend on.
type likeness struct {
	// address has no key, unless something singles the instance out.
	address                 engineio.Address
	op                      engineio.Op
	last, known, unsure     bool
	provider                engineio.Provider
	deposed, stored, merged string
}

func (b *builder) likenesses() func(*Change) likeness {
	named := map[engineio.Key]bool{}
	for _, key := range b.keys {
		named[key] = true
	}
	special := map[engineio.Address]bool{}
	for _, c := range b.Changes {
		special[c.Address] = special[c.Address] || c.Deposed != ""
	}
	for _, in := range b.invocations {
		special[in.TriggeredBy] = true
	}
	join := func(blocks []engineio.Block) string {
		var text strings.Builder
		for _, block := range blocks {
			text.WriteString(string(block) + "\n")
		}
		return text.String()
	}
	return func(c *Change) likeness {
		l := likeness{address: c.Address, op: c.Op, unsure: c.Unsure, deposed: c.Deposed}
		if c.Address.Key != "" && !named[c.Address.Key] && !special[c.Address] {
			l.address.Key, l.stored, l.merged, l.provider = "", join(c.stored), join(c.merged), b.providerFor(c)
			l.last, l.known = c.DestroyedLast()
		}
		return l
	}
}

// AllSteps is Steps, with one step into and one out of each member that was left out of the graph as a sibling.
func (c *Cycle) AllSteps() []*Step {
	steps := slices.Clone(c.Steps)
	entered, left := map[*Member]bool{}, map[*Member]bool{}
	for _, step := range c.Steps {
		for i := 0; !left[step.From] && i < len(step.From.siblings); i++ {
			steps = append(steps, step.forSibling(step.From.Change, i))
		}
		for i := 0; !entered[step.To] && i < len(step.To.siblings); i++ {
			steps = append(steps, step.forSibling(step.To.Change, i))
		}
		left[step.From], entered[step.To] = true, true
	}
	return steps
}

// forSibling returns the step as it is for a sibling of one change.
func (s Step) forSibling(c *Change, i int) *Step {
	if s.From.Change == c {
		s.From = s.From.siblings[i]
	}
	if s.To.Change == c {
		s.To = s.To.siblings[i]
	}
	return &s
}
