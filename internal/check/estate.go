package check

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/workspace"
)

// estate is the analyzed graph between some roots.
type estate struct {
	result *result.Estate
	opts   Options
	found  *selected
	roots  *units.Estate
	// analyzed are the roots' own analyses. It is empty where only the graph between them was asked for.
	analyzed []*root

	fixer    *fix.Estate
	accounts map[*result.Cycle]*units.Account
}

// cycleFilter says which of an estate's cycles are told.
type cycleFilter int

const (
	// selectedCycles pass through a selected root. The others, which those only wait for, get a note.
	selectedCycles cycleFilter = iota
	everyCycle
)

// estateAround returns the graph between the roots at or below a request's folder, or if that is a unit's, between it
// and all that it depends on. It returns nil if there is no such graph.
func estateAround(ctx context.Context, q Request, base *snapshot) (*estate, error) {
	opts, dir := q.Options, q.units.Locate(q.Dirs[0])
	opts.VarsShared, opts.Stateful = true, Stateful{}
	whole := q.Recursive || q.units.Unit(dir) == nil || q.units.IsTop(dir)
	found, err := Selection{Dirs: q.Dirs[:1], Recursive: whole}.find(opts)
	if related := err == nil && found.related; !related {
		return nil, nil // the folder's own analysis says what is wrong with it
	}
	var roots []*root
	if q.Want == Overview || q.Want == AsEstate || (q.Want == Whole && whole) {
		if roots, err = found.analyze(ctx, opts, base); err != nil {
			return nil, err
		}
	}
	if !blamesUnits(q.Log) {
		e := found.estate(opts, roots, selectedCycles)
		if q.Want == OneGraph { // no root is analyzed, to tell its own
			e.result.Gaps = e.gaps()
		}
		return e, nil
	}
	e := found.estate(opts, roots, everyCycle) // the unit that was run may only wait for the cycle
	if q.Want == EachRoot {
		e.narrowTo(q.Log)
	}
	return e, nil
}

// estate builds and explains the graph between the roots. analyzed has their own results, or is empty.
func (found *selected) estate(opts Options, analyzed []*root, filter cycleFilter) *estate {
	opts.progress("Linking the roots")
	reader := opts.reader()
	here := reader.Locate(".")
	members, results := slices.Concat(found.members, found.templates), map[string]*result.Root{}
	for i, r := range analyzed {
		members[i].Tree, results[members[i].Name] = r.tree, r.result
	}
	roots := reader.Estate(units.Selection{Members: members, Searched: found.searched, Here: here})

	linked, made := roots.Result(), roots.All()
	linked.Common = newCommon(found.top(reader), opts.Engine)
	linked.Path, linked.BasePath, linked.BaseDir = here, roots.Top(), roots.Sources.Relative(roots.Top())
	linked.Graph, linked.Sources, linked.Engine = roots.Graph, roots.Sources, roots.Engine()
	linked.Folders, linked.Inputs, linked.Unread = made.Folders, made.Files, roots.Unsure()
	for i, unit := range linked.Units {
		linked.Units[i].Root = results[unit.Dir]
	}
	sets := roots.Cycles()
	fixer := fix.NewEstate(roots, sets, newJudge(&linked.Common, opts))
	e := &estate{result: linked, opts: opts, found: found, roots: roots, analyzed: analyzed, fixer: fixer}
	e.addCycles(sets, filter)
	e.addGaps()
	e.addFindings()
	linked.Verdict = verdict(&linked.Common)
	return e
}

// top returns the folder that stands for the whole selection, in which fix finds the same cycles.
func (found *selected) top(reader *units.Reader) string {
	if len(found.Dirs) == 1 {
		return found.Dirs[0]
	}
	top := reader.Locate(found.Dirs[0])
	for _, dir := range found.Dirs {
		top = workspace.Common(top, reader.Locate(dir))
	}
	return top
}

func (e *estate) addCycles(sets []*graph.Cycle, filter cycleFilter) {
	selected := map[string]bool{}
	for _, m := range slices.Concat(e.found.members, e.found.templates) {
		selected[m.Name] = true
	}
	e.accounts = map[*result.Cycle]*units.Account{}
	for _, set := range sets {
		if filter == selectedCycles && !slices.ContainsFunc(set.Members, func(n *graph.Node) bool { return selected[n.Address] }) {
			step := knot.Path(set.Members[0], set.Members[0], nil)[0]
			e.note("A dependency leads to a cycle through `%s` and `%s`. Check either to see it.",
				step.Dependent.Address, step.Dependency.Address)
			continue
		}
		account := e.roots.Explain(set)
		cycle := newCycle(e.roots.Sources, set, result.Config, account.Knots, account.Cut)
		e.result.Cycles, e.accounts[cycle] = append(e.result.Cycles, cycle), account
	}
}

func (e *estate) note(format string, args ...any) {
	e.result.Notes = append(e.result.Notes, result.Say(format, args...))
}

// addGaps says what the graph between roots rests on, and what it may lack.
func (e *estate) addGaps() {
	const named = 4
	for _, stack := range e.found.stacks {
		e.result.Unread = append(e.result.Unread, stack.Dir)
	}
	e.result.AddGap(result.Gap{
		Reason: "some dependencies are not known", Remedy: "A cycle between roots may be missed.", Names: e.result.Unread,
	})
	files := map[string][]string{}
	for _, file := range e.found.foreign {
		files[file.Tool] = append(files[file.Tool], file.Path)
	}
	for _, tool := range slices.Sorted(maps.Keys(files)) {
		e.result.AddGap(result.Gap{
			Reason: result.Say("%s files", tool), Remedy: "The order and the inputs that they give are not checked.", Names: files[tool],
		})
	}
	if assumed := e.roots.Assumed(); len(assumed) > 0 {
		e.note("The dependencies shown assume the default for %s.", result.Names(assumed, named))
	}
	if stacks := e.found.onlyCopied; len(stacks) > 0 {
		e.note("Only the copies of these stacks were read, since they fail in their own folder: %s.", result.Names(stacks, named))
	}
	if len(e.found.searched) == 0 {
		return // the roots that keep those states were not looked for
	}
	var reads []string
	for _, read := range e.result.Unmatched {
		reads = append(reads, read.Range.String())
	}
	e.result.AddGap(result.Gap{
		Reason: "remote state that matches no single root here", Remedy: "If that state is a root's here, an edge is missing.", Names: reads,
	})
}

// unreadCode names the roots in which a read of another's state could hide.
func (e *estate) unreadCode() result.Gap {
	gap := result.Gap{
		Reason: "some code of these roots",
		Remedy: result.Say("If it reads remote state, an edge is missing. `tfknot check --recursive` says why it was not read."),
	}
	for _, r := range e.roots.Roots() {
		if !r.Template && !slices.Contains(e.result.Unread, r.Name) && !r.ReadInFull() {
			gap.Names = append(gap.Names, r.Name)
		}
	}
	return gap
}

func (e *estate) subject() *query.Subject {
	var members []*query.Subject
	for _, r := range e.analyzed {
		members = append(members, r.subject())
	}
	return &query.Subject{
		Common: &e.result.Common, Part: e.result, Links: e.result.Edges, Step: e.roots.Step, Members: members, Rollout: e.table,
		Wiring: func() *result.Wiring { return &result.Wiring{} },
		Solved: func(ctx context.Context, cycle *result.Cycle) *result.Cycle {
			solved := *cycle
			solved.Fixes = e.fixer.Fixes(ctx, e.accounts[cycle])
			return &solved
		},
	}
}

// repair mends the cycles inside the roots that were analyzed, and those between roots.
func (e *estate) repair(ctx context.Context, choice fix.Choice) (*result.Repair, error) {
	var inside []fix.Problems
	for _, r := range e.analyzed {
		inside = append(inside, r.problems())
	}
	return fix.RepairAll(ctx, inside, fix.Problems{Part: e.result, Draft: e.fixer.Draft()}, choice)
}

// blamesUnits reports whether a log is Terragrunt's error about a cycle between units. It may be nil.
func blamesUnits(log *engineio.Log) bool {
	return log != nil && len(log.Cycles) == 0 && (log.Queue || len(log.UnitLoops) > 0)
}

// narrowTo keeps only the cycles that Terragrunt's error is about.
func (e *estate) narrowTo(log *engineio.Log) {
	root := &e.result.Common
	if !log.Queue {
		var named []*graph.Node
		for _, chain := range log.UnitLoops {
			named = append(named, e.unitsAt(chain[len(chain)-1])...)
		}
		root.Cycles = slices.DeleteFunc(root.Cycles, func(cycle *result.Cycle) bool {
			return !slices.ContainsFunc(cycle.Set.Members, func(n *graph.Node) bool { return slices.Contains(named, n) })
		})
	}
	if len(root.Cycles) == 0 {
		root.Diagnostics = append(root.Diagnostics, result.Diagnostic{
			Severity: result.Error, Summary: "Terragrunt reports a cycle between units, but these files do not have it",
			Detail: "Run this in the folder where Terragrunt ran, on the same commit, and with the same environment variables.",
		})
	}
	root.Verdict = verdict(root)
}

// unitsAt returns the units whose paths end most like that of a unit's file, which may be from another machine.
func (e *estate) unitsAt(file string) (nodes []*graph.Node) {
	theirs, most := strings.Split(path.Dir(strings.ReplaceAll(file, `\`, "/")), "/"), 1
	for _, n := range e.roots.Graph.All() {
		ours, alike := strings.Split(filepath.ToSlash(e.roots.Dir(n)), "/"), 0
		for alike < min(len(ours), len(theirs)) && ours[len(ours)-1-alike] == theirs[len(theirs)-1-alike] {
			alike++
		}
		if alike > most {
			nodes, most = nil, alike
		}
		if alike == most {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
