package tui

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// A loader checks a root in the background, and puts the result on its desk.
type loader struct {
	*desk
	dir  string
	open func(context.Context, query.Request) *query.Subject
	ctx  context.Context
	stop context.CancelFunc

	// entered is true for a root that was reached from the graph between roots.
	entered bool
	// arrive leads to what the root was entered for. It may be nil.
	arrive  func(*desk)
	running bool
	// again is set when a file was saved during the running load, whose result is then stale.
	again bool
	// ticks counts tenths of a second of the running load, and serial tells its ticks from an earlier one's.
	ticks, serial int
	// broken is the latest load while it is unreadable and an earlier one is shown.
	broken *result.Common
	// stage is what the running load is doing. The load sets it from its own goroutines.
	stage atomic.Pointer[string]
	// ended holds the cycles that have gone since the UI opened.
	ended []*result.Cycle
	// mended has the ID of the finding that each applied edit was for.
	mended map[*result.Fix]string
	// cause is why the next load was asked for.
	cause cause
}

type cause int

const (
	saved cause = iota
	fixed
	undone
	fetched
)

func newLoader(m *model, d *desk, dir string) *loader {
	l := &loader{desk: d, dir: dir, open: m.session.Load, mended: map[*result.Fix]string{}}
	l.ctx, l.stop = context.WithCancel(m.ctx)
	return l
}

func (l *loader) load() tea.Cmd {
	if l.again = l.running; l.again {
		return nil
	}
	l.running, l.ticks = true, 0
	l.serial++
	request := query.Request{Dir: l.dir, Entered: l.entered, Fetch: l.cause == fetched, Progress: func(now string) { l.stage.Store(&now) }}
	request.Mended = slices.Sorted(maps.Values(l.mended))
	return tea.Batch(func() tea.Msg {
		subject := l.open(l.ctx, request)
		if subject == nil {
			return nil // the user has left
		}
		doc := newDocument(l.ctx, subject)
		return event(func(m *model) tea.Cmd { return l.loaded(m, doc) })
	}, l.tick(l.serial))
}

// canFetch reports whether a module is unread that could be fetched.
func (l *loader) canFetch() bool {
	return !l.running && slices.ContainsFunc(l.doc.Gaps, func(g result.Gap) bool { return g.Fetchable })
}

func (l *loader) fetch() tea.Cmd {
	l.cause = fetched
	l.say(plain, "Fetching modules.")
	return l.load()
}

func (l *loader) tick(serial int) tea.Cmd {
	return tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg {
		return event(func(*model) tea.Cmd {
			if !l.running || l.serial != serial {
				return nil
			}
			l.ticks++
			return l.tick(serial)
		})
	})
}

func (l *loader) progress() canvas.Text {
	text := accent.Text(l.theme.spinner[l.ticks%len(l.theme.spinner)])
	if l.ticks >= 10 {
		text = text.Add(faint, fmt.Sprintf(" %d s", l.ticks/10))
	}
	return text
}

func (l *loader) loaded(m *model, doc *document) tea.Cmd {
	l.running = false
	if l.again && l.doc != nil {
		return l.load()
	}
	// An error that is on no line is not one that editing a file will end.
	if l.doc == nil && !l.entered && doc.Verdict == result.Failed && !slices.ContainsFunc(doc.Diagnostics, func(d result.Diagnostic) bool {
		return d.Severity == result.Error && d.Range != nil
	}) {
		m.unshown = doc.Part
		return tea.Quit
	}
	l.broken = nil
	if err := m.watcher.watch(doc.Folders, doc.Inputs); err != nil {
		l.say(caution, "Saved files will not be noticed, so press r to reload: "+err.Error())
	}
	switch {
	case l.doc == nil:
		l.doc = doc
		l.begin(m.session.Diagnosing)
		if m.session.Warning != "" && !l.entered {
			l.say(caution, m.session.Warning)
		}
	case doc.Verdict == result.Failed && l.doc.Verdict != result.Failed:
		l.broken = doc.Common
	default:
		l.replace(doc)
	}
	if l.again {
		return l.load()
	}
	return l.doc.prepare()
}

// begin chooses the first screen. diagnosing is true if the user came with an engine's error.
func (l *loader) begin(diagnosing bool) {
	doc := l.doc
	ofPlan := slices.IndexFunc(doc.Findings, func(f *result.Finding) bool { return f.Topic == result.OfPlans })
	switch {
	case l.arrive != nil:
		l.arrive(l.desk)
	case doc.Verdict == result.Failed:
	case len(doc.table.Rows) > 1 && !diagnosing:
		l.at.tab, l.at.spots[inRoots].key = rootsTab, doc.worstRoot()
	case len(doc.Cycles) > 0:
	case ofPlan >= 0:
		l.turnTo(doc.Findings[ofPlan].ID)
	default:
		l.at.tab = graphTab
		l.greet()
	}
}

// greet says what the graph alone would not, when the UI opens on it.
func (l *loader) greet() {
	switch {
	case len(l.doc.troubled()) > 0:
		l.say(caution, result.Plural(len(l.doc.troubled()), "root has", "roots have")+" a problem inside.")
	case l.doc.IsEstate() && len(l.doc.Unread) > 0:
		l.say(caution, "Not every dependency is known, so a cycle may be missed.")
	case len(l.doc.Findings) > 0:
		l.say(caution, result.CountFindings(l.doc.Findings)+".")
	case len(l.doc.Unread) > 0:
		l.say(caution, story.CountNames(l.doc.Unread)+" could not be read, so a cycle may be missed.")
	default:
		return
	}
	l.notice = l.notice.Add(plain, " Press 1 for more.")
}

// replace shows a newer load in place of the present one, and says what became of the cycles.
func (l *loader) replace(doc *document) {
	before := l.doc
	before.end()
	l.doc, l.cuts = doc, query.WhatIf{}
	if _, asking := l.dialog.(*question); asking {
		l.dialog = nil
	}
	if doc.Verdict == result.Failed {
		return
	}
	goesOn := func(c *result.Cycle) bool { return doc.heirOf(c) != nil }
	gone := slices.DeleteFunc(slices.Clone(before.cycles), goesOn)
	fresh := slices.DeleteFunc(slices.Clone(doc.cycles), func(c *result.Cycle) bool { return before.heirOf(c) != nil })
	l.ended = append(slices.DeleteFunc(l.ended, goesOn), gone...)

	shown := &l.at.spots[inProblems]
	at := slices.IndexFunc(before.cycles, func(c *result.Cycle) bool { return c.ID == shown.key })
	switch {
	case len(fresh) > 0 && (l.cause == undone || shown.key == summaryKey):
		l.turnTo(fresh[0].ID)
	case at >= 0 && goesOn(before.cycles[at]):
		shown.key = doc.heirOf(before.cycles[at]).ID
	}
	back, ended := lacking(before.Findings, doc.Findings), lacking(doc.Findings, before.Findings)
	switch {
	case len(gone)+len(fresh) == 0 && l.cause == undone && len(back) > 0:
		l.turnTo(back[0].ID)
		l.say(plain, "Undone. The finding is back.")
	case len(gone)+len(fresh) == 0 && l.cause == fixed && len(ended) > 0:
		l.notice = good.Text(l.theme.tick+" The finding is gone.").Add(plain, " Press u to undo the fix.")
	default:
		l.announce(len(gone), len(fresh))
	}
	l.cause = saved
}

// lacking returns those of some findings that a load does not have.
func lacking(load, findings []*result.Finding) []*result.Finding {
	has := map[string]bool{}
	for _, f := range load {
		has[f.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f *result.Finding) bool { return has[f.ID] })
}

// announce says how many cycles a load has ended and brought.
func (l *loader) announce(gone, fresh int) {
	switch {
	case fresh > 0 && l.cause == undone:
		l.say(plain, "Undone. The cycle is back.")
	case l.cause == fetched && len(l.doc.Unread) > 0:
		l.say(caution, result.Plural(len(l.doc.Unread), "module is", "modules are")+" still not read. Press 1 for the cause.")
	case l.cause == fetched:
		l.say(good, l.theme.tick+" Every module is read: "+result.Plural(len(l.doc.cycles), "cycle.", "cycles."))
	case fresh > 0:
		l.say(bad, result.Plural(fresh, "cycle has appeared.", "cycles have appeared."))
	case gone > 0:
		if l.say(good, l.theme.tick+" The cycle is gone."); gone > 1 {
			l.say(good, l.theme.tick+" "+result.Plural(gone, "", "cycles are gone."))
		}
		if left := len(l.doc.cycles); left > 0 {
			l.notice = l.notice.Add(plain, " "+result.Plural(left, "other is left.", "others are left."))
		}
		if l.cause == fixed {
			l.notice = l.notice.Add(plain, " Press u to undo the fix.")
		}
	case l.notice == nil:
		l.say(faint, "Reloaded.")
	}
}
