package result

import "slices"

// Gap is what was skipped, unread or not understood for one reason. No answer is sure of what a gap could hide.
type Gap struct {
	// Reason is a few words, such as "not installed". Remedy is a sentence, or empty. Neither names a root or a call,
	// so that a report can tell the gaps of many roots as one.
	Reason, Remedy Prose
	// Names are the calls, blocks, files or roots, in order. There is at least one.
	Names []string
	// Fetchable is true if fetching, or fetching again, could close the gap.
	Fetchable bool
	// Undecided is true for what was read, but leaves a question about values open. It hides no cycle.
	Undecided bool
}

// AddGap adds a gap, or its names to the one with the same reason. A gap without names is none.
func (c *Common) AddGap(gap Gap) {
	if len(gap.Names) == 0 {
		return
	}
	at := slices.IndexFunc(c.Gaps, func(known Gap) bool { return known.Reason == gap.Reason })
	names := gap.Names
	if at < 0 {
		at, c.Gaps = len(c.Gaps), append(c.Gaps, gap)
	} else {
		names = slices.Concat(c.Gaps[at].Names, names)
	}
	c.Gaps[at].Names = slices.Compact(slices.Sorted(slices.Values(names)))
}

// HasGaps reports whether something was not read or not understood.
func (c *Common) HasGaps() bool { return len(c.Gaps)+len(c.Unread) > 0 }

// GapNames returns all that the gaps name, in order.
func (c *Common) GapNames() []string { return c.gapNames(true) }

// UnreadNames is GapNames without what is only undecided.
func (c *Common) UnreadNames() []string { return c.gapNames(false) }

func (c *Common) gapNames(undecided bool) []string {
	names := slices.Clone(c.Unread)
	for _, gap := range c.Gaps {
		if undecided || !gap.Undecided {
			names = append(names, gap.Names...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
