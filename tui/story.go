package tui

import (
	"cmp"
	"fmt"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// tall is the height from which a blank line can be spared before a loop.
const tall = 30

// localized returns the words of a cycle that lies in one module without that module's path, which only the title has.
func localized(c *result.Cycle) (told story.Problem, module string) {
	told, module = story.Problem{Title: c.Title, Explanation: c.Explanation, Loops: story.Loops(c), Fixes: c.Fixes}.Localized()
	if module != "" {
		told.Title = result.Say("in `%s`, %s", module, told.Title)
	}
	return told, module
}

// cycle tells a cycle: why it is there, its loop, who else is caught, and the ways out.
func (s *sheet) cycle(c *result.Cycle, number int) {
	style := cycleStyle(number)
	// The rows act on the whole addresses, so only words are taken from the localized cycle.
	told, module := localized(c)
	loops := story.Loops(c)
	loop := func(scope string, steps []result.Step) {
		s.within = module
		s.steps(scope, steps, style)
		s.within = ""
	}
	s.add(row{lines: s.hang(s.theme.badges([]int{number}), styled(told.Title, bold))})
	spare := func() {
		if s.height >= tall {
			s.gap()
		}
	}
	spare()
	s.prose(0, told.Explanation)
	spare()
	loop("loop", loops[0].Loop)
	if s.cuts.IsOf(c) {
		s.outcome(c, style)
	}
	s.gap()
	s.members(c, number)
	for i, knot := range told.Loops[1:] {
		s.heading(style.Text(fmt.Sprintf("Loop %d: ", i+2)).Join(styled(knot.Title, bold)))
		s.prose(0, knot.Explanation)
		s.gap()
		loop(fmt.Sprint("loop ", i+2), loops[i+1].Loop)
	}
	if len(c.Cut) > 1 {
		s.cut(c)
	}
	s.awaitFixes(number)
	for i := range c.Fixes {
		s.gap()
		r := s.fixTitle(c, i)
		r.lines = s.fixLines(&told.Fixes[i], i)
		r.opens, r.open = "read", do(func() { showFixes(&s.history, c.ID, i) })
		if i == 0 {
			fix := c.Fixes[i]
			if !s.copying { // a copy is read where the key does nothing
				fix = story.WithKey(fix, "f")
			}
			s.prose(2, story.FixParagraphs(fix)[0])
			s.code(4, c.Fixes[i].Sketch)
			s.diff(4, &c.Fixes[i], 0)
		}
	}
}

// cut lists the references that end a cycle. Of very many it shows more at each asking, so that the fixes stay within reach.
func (s *sheet) cut(c *result.Cycle) {
	s.heading(bold.Text("References to remove"))
	for i, reference := range c.Cut {
		key := fmt.Sprint("cut ", i)
		if !s.copying && s.foldsRest(key, i, len(c.Cut)-i, "references") {
			return
		}
		s.reference(key, reference.Place)
	}
}

// membersAtOnce is how many more members are listed at each asking. Each frame makes all their rows.
const membersAtOnce = 10 * stepsAtOnce

// members says how many are caught and what frees them, in a row that opens to list them.
func (s *sheet) members(c *result.Cycle, number int) {
	key := "members " + c.ID
	sign, opens := s.theme.closed, "members"
	if s.unfolded[key] {
		sign, opens = s.theme.open, "fold"
	}
	text := cmp.Or(s.doc.cutLines[number-1](), result.Say("It has %s.", result.Count(len(c.Members), "member")))
	r := row{key: key, opens: opens, open: do(func() { s.unfolded[key] = !s.unfolded[key] })}
	if len(c.Cut) > 0 {
		r.place = c.Cut[0].Place
	}
	r.lines = s.hang(nil, styled(text, plain).Add(faint, "\u00a0"+sign))
	if s.add(r); !s.unfolded[key] {
		return
	}
	for i, member := range c.Members {
		if i%membersAtOnce == 0 && !s.copying && s.foldsRest("member "+member.Address, i, len(c.Members)-i, "members") {
			return
		}
		r := s.link("member "+member.Address, plain.Text("  "+member.Address), s.doc.Graph.Lookup(member.Address), result.PlaceOf(member.Range))
		r.opens, r.open = "why caught", do(func() { s.openPage(caughtPage(member.Address)) })
	}
}
