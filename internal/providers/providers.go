// Package providers says which provider configuration each resource gets, and finds wiring that is broken or will break.
// Each rule is in a file of its own. Package config does the resolving itself.
//
// A finding comes from one rule value in a file of its own, such as rule_in_module.go, listed in rules after notStaticRule, which
// alone runs on broken files. Its find gets a survey of the root's provider blocks and their users, and returns a finding for
// each block that it objects to. Set on, title, message and advice; edit offers a fix. A new rule needs a section in
// docs/providers.md, whose example a test runs, and cases in testdata/rules/ID.txtar.
//
// For provider-from-resource, an argument is unknown if it reads, through any locals, inputs and outputs:
//   - an attribute that the resource's block does not set, such as id, but not one that it sets to a known value;
//   - a data source that has an unknown argument, names a managed resource, or waits for one by its own or a call's depends_on;
//   - a data source that reaches one only through a local or an output, if it has a precondition or postcondition;
//   - an ephemeral resource with an unknown argument or, under OpenTofu, one that only waits for a managed resource.
//
// Another key of the same object, a branch not taken and a resource with no instances do not count. An output of an unread module
// is a likely cause if it gives the server of a kubernetes, helm or kubectl provider, and its name or the call's speaks of a
// cluster. A provider that nothing uses, or that is in a reported cycle, is left out. One that reads a member of another
// provider's cycle has the same cause, and is listed in JSON only.
package providers

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Root is a loaded configuration, and what is known of it so far.
type Root struct {
	Tree    *config.Tree
	Sources *result.Sources
	Graph   *graph.Graph
	// Narrate puts one of Graph's edges into words.
	Narrate func(*graph.Edge) result.Step
	// Cycles are those that are reported.
	Cycles []*result.Cycle
	// State may be nil. Moves are the moved blocks that apply to it.
	State *engineio.State
	Moves engineio.Moves
}

// rule is one kind of finding. Each is declared in a file of its own, and listed in rules.
type rule struct {
	// id is what findings are filtered and silenced by, so it is kept for good.
	id       string
	severity result.Severity
	// title heads all of the rule's findings, where a host groups them.
	title string
	find  func(*survey) []finding
}

// rules are in the order of the report. The first marks the provider blocks that the others leave alone.
var rules = []rule{
	notStaticRule, missingRule, strandedRule,
	fromResourceRule, forEachSharedRule, passedUnusedRule, unconfiguredRule, inModuleRule,
	copiesRule,
}

// survey is what the rules share.
type survey struct {
	Root
	uses []*use
	// users lists the uses that each provider block serves.
	users map[config.Decl][]*use
	// providers are the provider blocks that the engine accepts, but for placeholders.
	providers []config.Decl
	knotted   map[string]*result.Cycle
}

// finding is what a rule has to say about one block.
type finding struct {
	// on is the block. It may be empty, or lack its Block, when address is set.
	on      config.Decl
	address string
	// at is the place to look at, if that is not the head of the block.
	at                     *graph.Range
	title, message, advice result.Prose
	chain                  []result.Step
	sketch                 string
	// likely marks a guess at an unread module. cause is the address of the block that is at the bottom of it, if one is.
	likely bool
	cause  string
	// edit may be nil.
	edit Editing
}

func newSurvey(root Root) *survey {
	w := &survey{Root: root, uses: usesOf(root.Tree), users: map[config.Decl][]*use{}, providers: configurations(root.Tree), knotted: providerCycles(root.Cycles)}
	for _, u := range w.uses {
		if u.found {
			w.users[u.provider()] = append(w.users[u.provider()], u)
		}
	}
	return w
}

// Findings applies every rule. It also returns by ID, how to edit the files for those findings that an edit may end.
func Findings(root Root) ([]*result.Finding, map[string]Editing) {
	w := newSurvey(root)
	var all []*result.Finding
	edits := map[string]Editing{}
	applied := rules
	if root.Tree.Diagnostics.HasErrors() {
		applied = rules[:1] // to the others, whatever could not be read would look absent
	} else if !root.Tree.IsWhole() {
		applied = slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return r.id == passedUnusedRule.id || r.id == strandedRule.id })
	}
	for _, r := range applied {
		var reported []*result.Finding
		for _, f := range r.find(w) {
			if !syntax.IsSilenced(f.on, r.id) {
				told := w.report(r, f)
				if reported = append(reported, told); f.edit != nil && edits[told.ID] == nil {
					edits[told.ID] = f.edit
				}
			}
		}
		slices.SortStableFunc(reported, func(a, b *result.Finding) int { return cmp.Compare(a.Address, b.Address) })
		all = append(all, slices.CompactFunc(reported, func(a, b *result.Finding) bool { return a.Address == b.Address })...)
	}
	return all, edits
}

// Silenced returns the IDs of the findings that comments silence.
func Silenced(root Root) (ids []string) {
	if root.Tree.Diagnostics.HasErrors() {
		return nil
	}
	w := newSurvey(root)
	for _, r := range rules {
		for _, f := range r.find(w) {
			if syntax.IsSilenced(f.on, r.id) {
				ids = append(ids, w.report(r, f).ID)
			}
		}
	}
	return ids
}

func (w *survey) report(r rule, f finding) *result.Finding {
	if f.on.Block != nil {
		f.address, f.at = cmp.Or(f.address, f.on.Address()), cmp.Or(f.at, &f.on.Range)
		if f.on.Scope.Installed {
			f.advice = result.Sentences(say("This code was fetched for `%s`, so the change is for its authors or a fork.", syntax.FetchedFor(f.on.Scope)), f.advice)
		}
	}
	return &result.Finding{
		ID: result.FindingID(r.id, f.address), Topic: result.OfProviders, Rule: r.id, RuleTitle: r.title, Severity: r.severity,
		Address: f.address, Range: w.Sources.Locate(f.at), Chain: f.chain,
		Title: f.title, Message: f.message, Advice: f.advice, Sketch: format(f.sketch),
		Likely: f.likely, Cycle: w.knotted[f.cause],
	}
}

// providerCycles gives, by the address of each member's block, the cycles that hold a provider.
func providerCycles(cycles []*result.Cycle) map[string]*result.Cycle {
	knotted := map[string]*result.Cycle{}
	for _, c := range cycles {
		if slices.ContainsFunc(c.Members, func(m result.Member) bool { return m.Kind == graph.Provider }) {
			for _, m := range c.Members {
				n, _ := engineio.ParseNode(m.Address) // a name that it cannot read is kept as it is
				knotted[m.Address], knotted[n.Block()] = c, c
			}
		}
	}
	return knotted
}

var say = result.Say

// step makes a link of a chain. Its phrase is the rest of a sentence that starts with from.
func (w *survey) step(from string, phrase result.Prose, to string, at *graph.Range) result.Step {
	return w.planned().Step(from, phrase, to, at)
}

// moduleName names a scope in a sentence.
func moduleName(s *config.Scope) result.Prose {
	if s.Parent == nil {
		return "the root module"
	}
	return say("`%s`", s.Path)
}
