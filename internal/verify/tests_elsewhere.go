package verify

import (
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/workspace"
)

// moduleRun is a test that names the folder of the module which it runs.
type moduleRun struct{ file, dir string }

// checkTestsElsewhere looks for tests of other folders that run an edited module, or one that calls it.
func (r *Repository) checkTestsElsewhere(t *Trial, v *Verdict) {
	edited := map[string]bool{}
	for _, d := range slices.Concat(t.edited, t.gone) {
		for s := d.Scope; s != nil; s = s.Parent {
			edited[s.Module.Dir] = true
		}
	}
	files := t.root.Tree.Files()
	for _, run := range r.runs.Get(r.Top, func() []moduleRun { return moduleRuns(files, r.Top) }) {
		if edited[run.dir] && !slices.Contains(testFiles(t.Tree, t.Tree.Dir), run.file) {
			v.add(Unproved, say("`%s` runs `%s` directly, and the edit may break it. Run the tests.",
				filepath.Base(run.file), r.Name(run.dir)))
		}
	}
}

// moduleRuns finds those below a folder. A source starts where its test is run from: any folder above that.
func moduleRuns(files *workspace.Snapshot, top string) (runs []moduleRun) {
	for _, file := range testsBelow(files, top, func(string) bool { return true }) {
		for _, source := range sourcesIn(files, file) {
			for dir := file; dir != top && dir != filepath.Dir(dir); {
				dir = filepath.Dir(dir)
				runs = append(runs, moduleRun{file, filepath.Join(dir, source)})
			}
		}
	}
	return runs
}

// sourcesIn returns the sources of the modules that a test file runs.
func sourcesIn(files *workspace.Snapshot, file string) (sources []string) {
	text, _ := files.Read(file) // the root that it belongs to says if it cannot be read
	body, _ := config.Parse(file, text)
	if body == nil {
		return nil
	}
	for _, run := range config.Nested(body, "run") {
		for _, module := range config.Nested(run.Body, "module") {
			if arg := module.Body.Attributes["source"]; arg != nil {
				source, _ := eval.String(eval.Constant(arg.Expr))
				sources = append(sources, source)
			}
		}
	}
	return slices.DeleteFunc(sources, func(source string) bool { return source == "" })
}
