package check

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
)

// spareGap is what code lacks that lies beside the sources of units, and that no unit uses.
var spareGap = units.Gap{
	Part: "generate", Cause: "a unit to generate its providers", Remedy: "No unit has this folder as its source. If it is not in use, --exclude skips it.",
}

// read loads the root in a folder, which Terragrunt may have to put together first.
func (r *reading) read(dir string) (*config.Tree, error) {
	reader := r.opts.reader()
	path := reader.Locate(dir)
	if r.unit = reader.Unit(path); r.unit == nil {
		opts := r.opts.Options
		if slices.Contains(r.opts.spare, path) {
			opts.Unit = &config.Unit{Unread: []string{spareGap.Part}}
		}
		return config.Load(dir, opts)
	}
	if !r.opts.surveyed && reader.IsTop(path) { // a terragrunt.hcl that the units below include
		return nil, &config.EmptyError{Dir: dir}
	}
	return config.Load(dir, r.unit.Options(r.opts.Options))
}

// hint says what to do about a folder without configuration, or nothing if there is none below it either.
func (r *reading) hint(dir string) string {
	const shown = 10
	reader := r.opts.reader()
	roots, terragrunt := reader.Glance(reader.Locate(dir))
	if len(roots) == 0 {
		return ""
	}
	if slices.Equal(roots, []string{"."}) {
		return "It is a Terragrunt stack. Check its units with: tfknot check --recursive"
	}
	for i, root := range roots {
		roots[i] = filepath.ToSlash(filepath.Join(dir, root))
	}
	return fmt.Sprintf("%s below it: %s. Name one, or check them all with: tfknot check --recursive",
		map[bool]string{false: "Roots", true: "Terragrunt units and stacks"}[terragrunt], result.Names(roots, shown).Plain())
}

// noteRootsBelow keeps the verdict on a folder that deploys nothing from passing for one on the roots below it.
func (r *reading) noteRootsBelow() {
	askedAboutItself := r.opts.surveyed || r.unit != nil || r.opts.Stateful != Stateful{}
	if askedAboutItself || !r.tree.Root.Module.HasOnly(config.Settings, graph.Provider, graph.Variable, graph.Local) {
		return
	}
	if some, _ := r.opts.reader().Glance(r.root.Path); len(some) == 0 {
		return
	}
	below := r.opts.reader().Find(r.root.Path, nil)
	roots := slices.DeleteFunc(slices.Clone(below.Roots), func(root string) bool {
		checked := slices.ContainsFunc(r.opts.beside, func(m units.Member) bool { return m.Dir == filepath.Join(r.root.Path, root) })
		return checked || root == "." || below.Templates[root]
	})
	for _, stack := range below.Stacks {
		roots = append(roots, stack.Dir)
	}
	r.root.AddGap(result.Gap{Reason: "roots below a folder with no resources", Remedy: result.Say("Add `--recursive` to check them."), Names: roots})
}

// noteUnit adds what is wrong with a unit's own files, and what could not be worked out from them.
func (r *reading) noteUnit() {
	if r.unit == nil {
		if slices.Contains(r.opts.spare, r.root.Path) {
			r.noteGaps([]units.Gap{spareGap})
		}
		return
	}
	r.root.Inputs = append(r.root.Inputs, r.unit.Inputs()...) // first, since it evaluates what nothing else has
	r.diagnose(r.unit.Diagnostics())
	r.noteGaps(r.unit.Gaps())
}

// noteGaps lists the parts of a unit or stack that could not be worked out, by cause.
func (r *reading) noteGaps(gaps []units.Gap) {
	parts, remedies := map[string][]string{}, map[string]result.Prose{}
	for _, gap := range gaps {
		r.root.Unread = append(r.root.Unread, gap.Part)
		if gap.Cause != "" {
			parts[gap.Cause], remedies[gap.Cause] = append(parts[gap.Cause], gap.Part), unitRemedy(gap)
		}
	}
	slices.Sort(r.root.Unread)
	r.root.Unread = slices.Compact(r.root.Unread)
	for _, cause := range slices.Sorted(maps.Keys(parts)) {
		r.root.AddGap(result.Gap{Reason: result.Say("needs %s", cause), Remedy: remedies[cause], Names: parts[cause]})
	}
}

func unitRemedy(gap units.Gap) result.Prose {
	switch {
	case gap.Flag != "":
		return grant(gap.Flag)
	case gap.Remedy != "":
		return result.Say("%s", gap.Remedy)
	case gap.Cause[0] == '$':
		return "Set that variable."
	}
	return "tfknot does not run commands or call services to get a value."
}

// stackResult tells why a stack could not be followed in full.
func stackResult(dir string, stack units.Stack, opts Options) *result.Root {
	r := &reading{opts: opts, root: newRoot(dir, opts.Engine)}
	r.root.Path = opts.reader().Locate(dir)
	r.root.Sources = result.NewSources(r.root.Path, []*config.Module{{Files: stack.Files}}, opts.Published)
	r.root.Folders = []string{r.root.Path}
	r.diagnose(slices.Clone(stack.Diagnostics))
	r.root.Unread = slices.Clone(stack.Unread)
	r.root.AddGap(result.Gap{
		Reason: "a stack's source is remote or not known", Remedy: result.Say("Run `terragrunt stack generate` first."), Names: stack.Unread,
	})
	r.noteGaps(stack.Gaps)
	r.root.Verdict = verdict(&r.root.Common)
	return r.root
}
