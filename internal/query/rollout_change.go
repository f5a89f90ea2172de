package query

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Commit is how the files differ from those of a base commit.
type Commit struct {
	// Before is the roots as the commit has them.
	Before    Estate
	Now, Then *workspace.Snapshot
	// Top is the repository's, and Paths are the absolute paths that differ, in order. That of a submodule stands for all in it.
	Top   string
	Paths []string
	// Aliases has the other paths by which links lead to each of Paths.
	Aliases map[string][]string
	// Searched reports whether roots were looked for in a folder. Everywhere is true if they were in all of the repository.
	Searched   func(dir string) bool
	Everywhere bool
}

// comparison is the work of finding the roots that a change touches.
type comparison struct {
	Estate
	Commit
	touches  []*touch
	mentions units.Mentions
	// inFolder has the changed paths by their folder. read has those that some root is known to read,
	// and loaded those that it reads as code, as variables or as one of Terragrunt's files.
	inFolder     map[string][]string
	read, loaded map[string]bool
	// folders has the roots whose code is in each, and vague each root's paths of which the start is not known.
	folders map[string][]*touch
	vague   map[*touch][]units.Mention
	gaps    result.Common
	// varFiles and undeclared remember what has been worked out.
	varFiles   map[string]*varFile
	undeclared map[*touch][]string
}

// Since returns the roots that must be planned for all that differs from a commit. Where it cannot tell, it lists the root.
func (e Estate) Since(commit Commit) *result.Rollout {
	e.Selected = maps.Clone(e.Selected)
	for _, dir := range e.Parts {
		if commit.Before.Selected[dir] { // it may have lost its last resource, which a plan must destroy
			e.Selected[dir] = true
		}
	}
	c := &comparison{
		Estate: e, Commit: commit, touches: e.touches(), inFolder: map[string][]string{},
		read: map[string]bool{}, loaded: map[string]bool{}, folders: map[string][]*touch{}, vague: map[*touch][]units.Mention{},
		varFiles: map[string]*varFile{}, undeclared: map[*touch][]string{},
	}
	for _, path := range c.Paths {
		c.inFolder[filepath.Dir(path)] = append(c.inFolder[filepath.Dir(path)], path)
	}
	earlier := map[string]units.Root{}
	for _, r := range c.Before.Roots {
		if !r.Template {
			earlier[r.Dir] = r
		}
	}
	for _, t := range c.touches {
		if before, existed := earlier[t.Dir]; t.Template || len(c.Paths) == 0 {
			continue
		} else if existed {
			c.compare(t, before)
		} else {
			c.compare(t, t.Root)
			t.stage, t.whole = result.Planned{Dir: t.Name, Why: result.Changed, New: true, Range: e.Result.Sources.Locate(t.Node().Range)}, true
		}
		delete(earlier, t.Dir)
	}
	var gone []*touch
	var deleted []string
	for _, dir := range sortedKeys(earlier) {
		if t := newTouch(earlier[dir]); c.Before.Selected[dir] && len(c.Paths) > 0 {
			c.changedFiles(t.Root)
			t.stage.Why, t.whole = result.Changed, true
			// A folder that has only found a caller was a module all along.
			if gone = append(gone, t); t.IsUnit() || t.Backend() != "" || len(c.folders[dir]) == 0 {
				deleted = append(deleted, t.Name)
			}
		}
	}
	for _, path := range c.Paths {
		c.guess(path)
		c.guessElsewhere(path)
	}
	e.spread(c.touches, gone)
	rollout := e.rollout(c.touches, (*touch).touched)
	rollout.Compared, rollout.Deleted, rollout.Gaps = true, deleted, c.gaps.Gaps
	return rollout
}

// below returns the changed paths that are a path, lie below it, or are a submodule or link above it.
func (c *comparison) below(path string) (found []string) {
	for at := path; workspace.Within(c.Top, at) && at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, changed := slices.BinarySearch(c.Paths, at); changed {
			found = append(found, at)
		}
	}
	prefix := path + string(filepath.Separator)
	for i, _ := slices.BinarySearch(c.Paths, prefix); i < len(c.Paths) && strings.HasPrefix(c.Paths[i], prefix); i++ {
		found = append(found, c.Paths[i])
	}
	return found
}

// changed is the files of one root that differ, by what they are to it.
type changed struct{ code, variables, terragrunt, tools []string }

func (ch changed) all() []string {
	return slices.Concat(ch.code, ch.variables, ch.terragrunt, ch.tools)
}

// versionFiles choose the engine or Terragrunt for their folder and those below it.
var versionFiles = []string{".terraform-version", ".opentofu-version", ".terragrunt-version"}

const lockFile = ".terraform.lock.hcl"

// changedFiles returns the changed files that are loaded for a root, now or as it was.
func (c *comparison) changedFiles(sides ...units.Root) (ch changed) {
	for _, r := range sides {
		origins := r.Origins()
		for _, path := range origins.Files {
			ch.terragrunt = append(ch.terragrunt, c.below(path)...)
		}
		for _, dir := range origins.Folders {
			for _, path := range c.inFolder[dir] {
				switch name, own := filepath.Base(path), dir == r.Home() || (r.Tree != nil && dir == r.Tree.Root.Module.Dir); {
				case config.IsConfigFile(name):
					ch.code = append(ch.code, path)
				case own && name == lockFile:
					ch.tools = append(ch.tools, path)
				case own && isAutomatic(name):
					ch.variables = append(ch.variables, path)
				case own && strings.HasPrefix(name, "terragrunt.") && strings.Contains(name, ".hcl") && r.IsUnit():
					ch.terragrunt = append(ch.terragrunt, path)
				}
			}
		}
		for _, name := range versionFiles {
			for dir := r.Dir; workspace.Within(c.Top, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				if path := filepath.Join(dir, name); slices.Contains(c.inFolder[dir], path) {
					ch.tools = append(ch.tools, path)
				}
			}
		}
		if r.Tree == nil {
			continue
		}
		ch.tools = append(ch.tools, c.below(r.Tree.Files().Real(filepath.Join(r.Home(), lockFile)))...)
		for _, path := range r.Tree.VarFiles() {
			ch.variables = append(ch.variables, c.below(path)...)
		}
		for _, m := range r.Tree.Modules() {
			for _, f := range m.Files { // some are links, or in a submodule
				ch.code = append(ch.code, c.below(f.Path)...)
			}
		}
	}
	ch = changed{sortedSet(ch.code), sortedSet(ch.variables), sortedSet(ch.terragrunt), sortedSet(ch.tools)}
	for _, path := range ch.all() {
		c.read[path], c.loaded[path] = true, true
	}
	return ch
}

func isAutomatic(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// compare finds whether a root has changed, and from where in its code that spreads.
func (c *comparison) compare(t *touch, before units.Root) {
	ch, now, then := c.changedFiles(t.Root, before), t.Origins(), before.Origins()
	for _, dir := range now.Folders {
		c.folders[dir] = append(c.folders[dir], t)
	}
	// A link on the way to a module or an include may lead elsewhere.
	relinked := len(ch.all()) == 0 && (!slices.Equal(now.Folders, then.Folders) || !slices.Equal(now.Files, then.Files)) && slices.ContainsFunc(c.Paths, c.isLink)
	if files := ch.all(); len(files) > 0 {
		c.changeAt(t, files[max(slices.IndexFunc(files, c.meansOtherwise), 0)], 0, false)
		c.compareCode(t, before, ch)
	} else if relinked || t.IsUnit() != before.IsUnit() {
		t.change(c.Result.Sources.Locate(t.Node().Range), false)
		t.whole = true
	}
	for _, m := range c.mentions.Of(t.Root) {
		if !m.Anchored() {
			c.vague[t] = append(c.vague[t], m)
			continue
		}
		for _, path := range c.Paths {
			if m.Covers(path) || slices.ContainsFunc(c.Aliases[path], m.Covers) {
				c.read[path] = c.read[path] || (!m.Assumed && (m.Exact() || !config.IsConfigFile(filepath.Base(path))))
				c.changeAt(t, path, 0, m.Assumed)
				t.start(m.Address)
				t.unseen = true
			}
		}
	}
}

func (c *comparison) isLink(path string) bool {
	return c.Now.Real(path) != path || c.Then.Real(path) != path
}

// texts returns a changed file as it was and as it is. One that is missing is empty.
func (c *comparison) texts(path string) (was, is []byte) {
	was, _ = c.Then.Read(path)
	is, _ = c.Now.Read(path)
	return withoutCR(was), withoutCR(is)
}

// meansOtherwise reports whether more than a file's layout and comments differs.
func (c *comparison) meansOtherwise(path string) bool {
	was, is := c.texts(path)
	return !bytes.Equal(bytes.Join(codeLines(was), nil), bytes.Join(codeLines(is), nil))
}

// codeLines returns each line without its spaces. A comment's is empty.
func codeLines(text []byte) [][]byte {
	lines := bytes.Split(text, []byte("\n"))
	for i, line := range lines {
		if lines[i] = bytes.Join(bytes.Fields(line), nil); config.IsComment(line) {
			lines[i] = nil
		}
	}
	return lines
}

// changeAt marks a root as changed at a line of a file. For line 0 it takes the first that differs.
func (c *comparison) changeAt(t *touch, path string, line int, assumed bool) {
	if t.keepsReason(assumed) {
		return
	}
	if line == 0 {
		line = c.firstChange(path)
	}
	t.change(c.Result.Sources.Locate(&graph.Range{File: path, Line: line, Column: 1, EndLine: line, EndColumn: 1}), assumed)
	t.stage.Gone = !c.Now.Exists(path)
}

func (c *comparison) firstChange(path string) int {
	was, is := c.texts(path)
	old, lines := bytes.Split(was, []byte("\n")), bytes.Split(is, []byte("\n"))
	onlyCode, last := c.meansOtherwise(path), bytes.Count(bytes.TrimSuffix(is, []byte("\n")), []byte("\n"))+1
	if onlyCode {
		old, lines = slices.DeleteFunc(codeLines(was), func(line []byte) bool { return len(line) == 0 }), codeLines(is)
	}
	for i, line := range lines {
		switch {
		case onlyCode && len(line) == 0:
		case len(old) == 0 || !bytes.Equal(old[0], line):
			return min(i+1, last)
		default:
			old = old[1:]
		}
	}
	if len(old) == 0 {
		return 1
	}
	return last
}

// compareCode finds the nodes of a changed root whose values may differ.
func (c *comparison) compareCode(t *touch, before units.Root, ch changed) {
	was, _ := before.Outputs()
	is, _ := t.Outputs()
	for _, name := range was {
		if !slices.Contains(is, name) {
			t.outputs[name] = true
		}
	}
	shift := t.Shift(before, ch.terragrunt, sameCode)
	if shift.Whole || t.Code() == nil || before.Code() == nil {
		t.whole = true
		return
	}
	t.before = before.Tree
	subject := func(r units.Root) Subject { return Subject{Common: &result.Common{Graph: r.Code()}, Tree: r.Tree} }
	_, origins := differences(subject(t.Root), subject(before))
	for _, o := range origins {
		if !o.orders {
			t.starts = append(t.starts, o.nodes...)
		}
		if old := before.Code().Lookup(o.name); len(o.nodes) == 0 && old != nil && old.Kind == graph.Output && old.Module != "" {
			t.start(old.Module + config.EndSuffix) // for what reads the module as a whole
		} else if len(o.nodes) == 0 && old != nil && old.Kind == graph.Provider {
			t.whole = true
		}
	}
	for _, name := range shift.Inputs {
		t.startVariable(name)
	}
	for _, path := range ch.variables {
		file := c.varFile(path)
		t.whole = t.whole || !file.parsed
		for name := range file.changed {
			t.startVariable(name)
		}
	}
	upgraded := slices.ContainsFunc(ch.tools, func(path string) bool { return filepath.Base(path) == lockFile })
	for _, s := range t.Tree.Scopes {
		if old := before.Tree.Scope(s.Path); s.Module != nil && old != nil && old.Module != nil {
			upgraded = t.compareUnnamed(s, old) || upgraded
		}
	}
	for _, n := range t.Code().All() {
		d := t.Tree.Decl(n)
		if d.Block == nil {
			continue
		}
		// Another release of a provider may give other values. The engine's own resources have none.
		served := (d.UsesProvider() && !strings.HasPrefix(d.Type, "terraform_")) || (n.Kind == graph.Output && d.Kind == config.Call)
		if (upgraded && served) || (shift.Generated && units.HoldsUnknown(d.Block)) {
			t.starts, t.unseen = append(t.starts, n), true
		}
	}
}

// compareUnnamed compares the blocks of a module that are no nodes, and reports whether it asks for other providers.
func (t *touch) compareUnnamed(now, before *config.Scope) (upgraded bool) {
	is, was := unnamedBlocks(now.Module), unnamedBlocks(before.Module)
	both := maps.Clone(is)
	maps.Copy(both, was)
	for code, b := range both {
		switch {
		case is[code] != nil && was[code] != nil:
		case b.Type == "required_providers":
			upgraded = true
		case b.Type == "backend" || b.Type == "cloud" || b.Type == "provider":
			t.whole = true
		case b.Body.Attributes["to"] != nil:
			t.starts = append(t.starts, address.Find(t.Code(), now.Address(config.Address(b.Body.Attributes["to"].Expr)))...)
		}
	}
	return upgraded
}

// unnamedBlocks returns a module's moves, imports and the blocks in its settings, by their code.
func unnamedBlocks(m *config.Module) map[string]*hclsyntax.Block {
	found := map[string]*hclsyntax.Block{}
	for _, b := range m.Blocks {
		var blocks []*hclsyntax.Block
		if b.Kind == config.Settings {
			blocks = b.Body.Blocks
		} else if b.Name == "" || b.AliasComputed() {
			blocks = append(blocks, b.Syntax)
		}
		for _, block := range blocks {
			found[block.Type+string(bytes.Join(codeLines(block.Range().SliceBytes(b.File.Text)), nil))] = block
		}
	}
	return found
}
