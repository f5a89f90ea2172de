package verify

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
	"github.com/tfknot/tfknot/internal/workspace"
)

// testFiles returns the test files of the module in a folder. -test-directory may name any folder below it,
// but one with a configuration has tests of its own.
func testFiles(tree *config.Tree, dir string) []string {
	return testsBelow(tree.Files(), dir, func(folder string) bool {
		return strings.HasPrefix(filepath.Base(folder), "test") || !holdsConfiguration(tree.Files(), folder)
	})
}

// testsBelow returns the test files in a folder, and in those below it that are not hidden and that enters accepts.
func testsBelow(files *workspace.Snapshot, dir string, enters func(folder string) bool) (paths []string) {
	entries, _ := files.List(dir) // a folder that is not there has no tests
	for _, entry := range entries {
		switch {
		case strings.HasPrefix(entry.Name, "."), entry.Name == "node_modules":
		case entry.IsDir:
			if enters(entry.At) {
				paths = append(paths, testsBelow(files, entry.At, enters)...)
			}
		case strings.Contains(entry.Name, ".tftest."), strings.Contains(entry.Name, ".tofutest."):
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

func holdsConfiguration(files *workspace.Snapshot, dir string) bool {
	entries, _ := files.List(dir) // a folder that is not there has none
	return slices.ContainsFunc(entries, func(entry workspace.Entry) bool { return config.IsConfigFile(entry.Name) })
}

// checkTests proves that whatever the root's tests read is the same as before.
func (j *judge) checkTests() {
	for _, file := range testFiles(j.Tree, j.Tree.Dir) {
		name := filepath.Base(file)
		text, err := j.Tree.Files().Read(file)
		body, diags := config.Parse(file, text)
		if err != nil || diags.HasErrors() || strings.HasSuffix(file, ".json") {
			j.add(Unproved, say("tfknot did not read `%s`. Run the tests.", name))
			continue
		}
		if j.upsets(body) {
			j.add(Unproved, say("`%s` tests a module directly or overrides objects, and the edit may break it. Run the tests.", name))
		}
		for _, run := range config.Nested(body, "run") {
			for _, assertion := range config.Nested(run.Body, "assert") {
				for _, arg := range config.Args(assertion.Body) {
					j.checkAssertion(name, arg)
				}
			}
		}
	}
}

func (j *judge) checkAssertion(file string, arg *hclsyntax.Attribute) {
	before, after, line := j.before.Top(), j.after.Top(), arg.SrcRange.Start.Line
	for _, steps := range arg.Expr.Variables() {
		if leadsNowhere(after, steps) && !leadsNowhere(before, steps) {
			j.add(Harm, say("The test at `%s:%d` reads something that would be gone.", file, line))
			return
		}
	}
	was, is := before.Value(arg.Expr), after.Value(arg.Expr)
	if len(trace.Compare(was, is, nil, false).Differences) > 0 || j.readsMoved(is) {
		j.add(Unproved, say("The test at `%s:%d` reads something that the edit changes. Run the tests, and update it.",
			file, line))
	}
}

// leadsNowhere reports whether a traversal names a block that is not declared, or a key that is not there.
func leadsNowhere(top *trace.Env, steps hcl.Traversal) bool {
	const named = 2
	if top.Reference(steps).Term().Op == trace.Fail {
		return true
	}
	return len(steps) > named && missingKey(top.Reference(steps[:named]), steps[named:]) != ""
}

// upsets reports whether a part of a test puts something else in place of what the edit relies on or changes.
func (j *judge) upsets(body *hclsyntax.Body) bool {
	inModule := slices.ContainsFunc(slices.Concat(j.edited, j.gone), func(d config.Decl) bool { return d.Scope.Parent != nil })
	return slices.ContainsFunc(body.Blocks, func(b *hclsyntax.Block) bool {
		standsIn := strings.HasPrefix(b.Type, "override_") || b.Type == "mock_provider" || b.Type == "provider"
		return (inModule && b.Type == "module") || b.Type == "override_module" || (standsIn && len(j.echoes)+len(j.parts)+len(j.added(graph.Provider))+len(j.added(graph.Data)) > 0) || j.upsets(b.Body)
	})
}

// readsMoved reports whether a value reads a setting that has left its resource, or one that has lost a key.
func (j *judge) readsMoved(v *trace.Value) bool {
	return slices.ContainsFunc(trace.Mentions(v), func(m trace.Mention) bool {
		return slices.ContainsFunc(j.parts, func(p *part) bool {
			return m.Read.Object.Name == p.parent.Address() && (len(m.Read.Path) == 0 || m.Read.Path[0] == p.Setting())
		})
	})
}
