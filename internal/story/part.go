package story

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
)

// Part is a root or an estate. PartOf settles all in which the two are told differently.
type Part struct {
	*result.Common
	// Name heads the part among others, and Summary gives its verdict in a sentence or two.
	Name    string
	Summary result.Prose
	// Loaded is false for an entry that only says why a folder was not read.
	Loaded bool
	// Stateful is true when destroy-time cycles were looked for.
	Stateful bool
	// Clean marks a root that has nothing to add among others, and Old a part whose gaps a change did not bring.
	Clean, Old bool

	// phrase names the part in a sentence, and dirs are what stands before a remark of its.
	phrase result.Prose
	dirs   []string
	// stateFlags lead the fix command to a cycle that needs the state. With needsID, it must name the cycle.
	stateFlags []string
	needsID    bool
}

// PartOf returns a root or an estate as it is told.
func PartOf(part result.Part) *Part {
	var p Part
	switch part := part.(type) {
	case *result.Root:
		p = Part{
			Name: part.Dir, Summary: result.Sentences(rootSummary(part), firstPlanSummary(part)), Loaded: loaded(part), Stateful: part.Stateful,
			Clean: part.Verdict == result.Acyclic, Old: part.Untouched,
			phrase: result.Say("root `%s`", part.Dir), dirs: []string{part.Dir},
			stateFlags: part.StateFlags, needsID: len(part.Cycles) > 1,
		}
	case *result.Estate:
		p = Part{
			Name: "Between roots", Summary: estateSummary(part), Loaded: true, Old: part.OldGaps,
			phrase: "the graph between roots", needsID: true,
		}
	}
	p.Common = part.Shared()
	p.Old = p.Old && p.Verdict != result.Failed
	if findings := slices.DeleteFunc(slices.Clone(p.Findings), (*result.Finding).Repeats); len(findings) > 0 {
		p.Summary = result.Say("%s %s.", p.Summary, result.CountFindings(findings))
	}
	if p.hasStatus(result.Existing) && !p.hasStatus(result.New) && p.Verdict != result.Failed {
		nothing := result.Prose("Nothing is new since the base commit.")
		if p.HasGaps() && !p.Old {
			nothing = "Nothing that could be read is new since the base commit."
		}
		p.Summary = result.Sentences(p.Summary, nothing)
	}
	return &p
}

func (p *Part) hasStatus(status result.Status) bool {
	return slices.ContainsFunc(p.Cycles, func(c *result.Cycle) bool { return c.Status == status }) ||
		slices.ContainsFunc(p.Findings, func(f *result.Finding) bool { return f.Status == status })
}

// countCycles returns such as "1 cycle and 2 possible cycles", or nothing.
func countCycles(cycles []*result.Cycle) string {
	var found counter
	found.add("cycle", 0) // which come first
	for _, c := range cycles {
		found.add(cycleNoun(c), 1)
	}
	return strings.Join(found.phrases(), " and ")
}

func cycleNoun(c *result.Cycle) string {
	if c.Certain {
		return "cycle"
	}
	return "possible cycle"
}

func rootSummary(root *result.Root) result.Prose {
	found, engine, among := countCycles(root.Cycles), root.Engine.Title(), result.Count(root.Resources, "resource")
	if root.Calls > 0 {
		among = result.Count(root.Calls, "module") + " and " + among
	}
	switch {
	case root.Verdict == result.Failed && found == "" && !root.HasNewErrors():
		return result.Say("Not checked: it had these errors at the base commit too. Read as %s.", engine)
	case root.Verdict == result.Failed && found == "":
		return result.Say("Not checked: fix the errors first. Read as %s.", engine)
	case root.Verdict == result.Failed:
		return result.Say("%s so far; fix the errors to check the rest. Read as %s.", found, engine)
	case root.Verdict == result.Incomplete && found == "" && len(root.UnreadNames()) == 0:
	case root.Verdict == result.Incomplete && found == "":
		return result.Say("Incomplete: %s could not be read, and the rest (%s) holds no cycle. Read as %s.",
			CountNames(root.UnreadNames()), result.Count(root.Resources, "resource"), engine)
	case root.Verdict == result.Incomplete:
		return result.Say("Incomplete: %s among %s, read as %s.", found, among, engine)
	}
	return result.Say("%s among %s, read as %s.", cmp.Or(found, "No cycles"), among, engine)
}

// firstPlanSummary says whether a root can be built from nothing, if that was asked.
func firstPlanSummary(root *result.Root) result.Prose {
	switch {
	case root.FirstPlan == "" || root.Verdict == result.Failed:
		return ""
	case root.FirstPlan == result.Stopped:
		return "A first plan fails."
	case root.FirstPlan == result.StoppedQuietly:
		return "A first plan fails where a comment silences the finding."
	case root.Verdict == result.Cyclic:
		return ""
	case root.Verdict == result.Incomplete:
		return "Whether a first plan passes is not known."
	}
	return "As far as tfknot can tell, a first plan knows every count and key."
}

func estateSummary(estate *result.Estate) result.Prose {
	units, edges := 0, 0
	for _, n := range estate.Graph.All() {
		if edges += len(n.Out()); n.Kind == graph.Unit {
			units++
		}
	}
	among := result.Count(len(estate.Units), "root")
	if units > 0 {
		nodes := counter{[]string{"Terragrunt unit", "other root"}, []int{units, len(estate.Units) - units}}
		among = strings.Join(nodes.phrases(), " and ")
	}
	among += ", with " + result.Plural(edges, "dependency", "dependencies")
	switch {
	case len(estate.Cycles) > 0:
		return result.Say("%s among %s.", countCycles(estate.Cycles), among)
	case slices.ContainsFunc(estate.Graph.Cycles(), func(c *graph.Cycle) bool { return c.Certain }):
		return "No cycle passes through what was checked."
	case estate.Verdict == result.Acyclic:
		return result.Say("No cycles among %s.", among)
	}
	return result.Say("No cycles in what could be read of %s.", among)
}

// Alerts returns what a command whose answer is no report must still say: the errors, and what is about no file.
// Several warnings about single lines are only counted, in rest.
func (p *Part) Alerts() (told []Problem, rest result.Prose) {
	var warnings []Problem
	for _, d := range p.diagnostics() {
		if d.Severity == result.Error || d.File == "" {
			told = append(told, d)
		} else {
			warnings = append(warnings, d)
		}
	}
	if len(warnings) <= 1 {
		return append(told, warnings...), ""
	}
	first, more := warnings[0].Diagnostic, len(warnings)-1
	return told, result.Say("%s%s, and %d more that `%s` lists", first.Where(), first.Summary, more, Command("check"))
}
