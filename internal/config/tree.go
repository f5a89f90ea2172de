// Package config reads a root module and the modules that it calls: files, blocks, references,
// provider resolution and static values. It knows the language, and leaves the graph to package loader.
//
// Trouble in the user's files is a diagnostic, and loading carries on. An error means that there was nothing to load.
package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/modules"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Options says how to read a root.
type Options struct {
	// Engine may be empty, which is Auto.
	Engine Engine
	// EngineVersion is the release in use, such as 1.16. If it is empty, the files decide.
	EngineVersion string
	// Vars are the --var and --var-file flags, in the order given.
	Vars []Var
	// VarsShared is true when Vars serve several roots, so that a root need not declare them all.
	VarsShared bool
	// Machine gives the environment and the files. It may be nil.
	Machine *workspace.Machine
	// InstalledIn is the root whose installed modules are used, when that is not the root being read.
	InstalledIn string
	// Modules has the code that the engine has not installed. It may be nil, or shared between roots.
	Modules *modules.Store
	// Unit is set for a root that Terragrunt puts together.
	Unit *Unit
	// Cache may be nil, or shared between roots. Its files are those of Machine.
	Cache *Cache
	// Published is true when what is shown of the files gets posted or logged.
	Published bool
}

// Tree is a loaded configuration: a scope for the root and for each call below it. It is safe for concurrent use.
type Tree struct {
	// Dir is the root's folder, absolute and with symbolic links resolved.
	Dir    string
	Engine Engine
	// TofuOnly is the syntax or file that made Auto choose OpenTofu, if that is what did.
	TofuOnly string
	// Unit is nil unless the root was put together from one.
	Unit *Unit
	Root *Scope
	// Scopes has each caller before its calls.
	Scopes      []*Scope
	Diagnostics hcl.Diagnostics
	// TooLarge is true when loading stopped at the limit on nodes. No graph should then be built.
	TooLarge bool

	*setting
	files *workspace.Snapshot
	// edits is nil unless the tree was made by editing another.
	edits   *edits
	inputs  *inputs
	modules map[string]*Module // by folder
	scopes  map[string]*Scope  // by path
	nodes   int

	// evaluating guards the values that scopes remember, and depth.
	evaluating sync.Mutex
	depth      int
}

// setting is what a tree shares with those that are edited from it. Only the first load changes it.
type setting struct {
	opts     Options
	manifest *manifest
	located  map[*Block]location
	locked   func() map[string]string
	samples  func() samples
	lacks    func() []Lack
	releases releases
}

// Scope is a module at one place in the tree. A folder that is called twice has two.
type Scope struct {
	Tree *Tree
	// Path is the address of the call, such as module.net.module.dns, or empty for the root.
	Path   string
	Parent *Scope
	// Call is the module block in Parent.
	Call *Block
	// Module is nil when the module could not be read. Unread then says why.
	// The root of a unit whose source was not read has both: its Module is the unit's own files.
	Module *Module
	Unread Reason
	// Failure is the cause of NotFetched.
	Failure error
	// Source is the call's source, if it is known. It may hold credentials. Version is empty unless a registry chose it.
	Source, Version string
	// Installed is true for code that the engine or tfknot fetched, which is somebody else's and must not be edited.
	Installed bool
	// Package is nil unless the code is in tfknot's cache.
	Package *modules.Package
	// Children are in the order of Module.Calls.
	Children []*Scope

	// holder is set for a call of a folder in another call's package, and folder is its path there.
	holder *Scope
	folder string
	values values
}

// Address returns the full address of a name in s.
func (s *Scope) Address(name string) string {
	if s.Path == "" {
		return name
	}
	return s.Path + "." + name
}

// Child returns the scope of the call with this label, or nil.
func (s *Scope) Child(label string) *Scope { return s.Tree.scopes[s.Address("module."+label)] }

// Within reports whether s is outer or lies below it.
func (s *Scope) Within(outer *Scope) bool {
	for s != nil && s != outer {
		s = s.Parent
	}
	return s != nil
}

// OwnCall returns where the user's own code calls the installed code that s is part of, or nil if s is the user's.
// For the source of a unit, that is the start of the unit's file.
func (s *Scope) OwnCall() *graph.Range {
	switch {
	case !s.Installed:
		return nil
	case s.Parent != nil && !s.Parent.Installed:
		return &s.Call.Range
	case s.Parent != nil:
		return s.Parent.OwnCall()
	case len(s.Tree.Unit.Files) > 0:
		return &graph.Range{File: s.Tree.Unit.Files[0].Path, Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
	default:
		return nil
	}
}

// Machine returns the environment and the files that the tree was read from.
func (t *Tree) Machine() *workspace.Machine { return t.opts.Machine }

// Published reports whether what is shown of the tree's files gets posted or logged.
func (t *Tree) Published() bool { return t.opts.Published }

// Program returns what a user runs in t's folder to plan, to apply and to reach the state.
func (t *Tree) Program() string {
	if t.Unit != nil && len(t.Unit.Files) > 0 { // code that no unit uses has none
		return "terragrunt"
	}
	return string(t.Engine)
}

// Scope returns the scope with a path, or nil.
func (t *Tree) Scope(path string) *Scope { return t.scopes[path] }

// Modules returns each folder's module once, in order of folder.
func (t *Tree) Modules() []*Module {
	return slices.SortedFunc(maps.Values(t.modules), func(a, b *Module) int { return cmp.Compare(a.Dir, b.Dir) })
}

// Load reads the configuration whose root is dir.
func Load(dir string, opts Options) (*Tree, error) {
	if opts.Cache == nil {
		opts.Cache = NewCache(opts.Machine)
	}
	root, err := opts.Cache.files.Folder(dir)
	if opts.Unit != nil && opts.Unit.Own != "" {
		root, err = filepath.Abs(dir)
		root = opts.Cache.files.Real(root)
	}
	if err != nil {
		return nil, err
	}
	if opts.Unit == nil && list(opts.Cache.files, root).empty() {
		return nil, &EmptyError{Dir: dir}
	}
	installed := newManifest(opts.Cache.files, cmp.Or(opts.InstalledIn, root), opts.Machine.Setting(workspace.DataDir))
	engine := cmp.Or(opts.Engine, Auto)
	if engine == Auto {
		engine = pinnedEngine(opts.Cache, root, installed)
	}
	if engine == Auto && opts.Unit != nil {
		engine = Tofu // which Terragrunt runs unless it is told otherwise
	}
	if engine != Auto {
		return load(root, engine, opts, installed).nonEmpty(dir)
	}
	t := load(root, Terraform, opts, installed)
	if sign := t.tofuOnly(); sign != "" {
		t = load(root, Tofu, opts, installed)
		t.TofuOnly = sign
	}
	return t, nil
}

// Resolve returns the absolute path of a folder, with symbolic links resolved.
func Resolve(dir string) (string, error) {
	return workspace.NewMachine(nil).Snapshot(workspace.System).Folder(dir)
}

func load(dir string, engine Engine, opts Options, installed *manifest) *Tree {
	t := &Tree{Dir: dir, Engine: engine, Unit: opts.Unit, files: opts.Cache.files, modules: map[string]*Module{}}
	t.setting = &setting{opts: opts, manifest: installed, located: map[*Block]location{}, locked: sync.OnceValue(t.readLock)}
	t.samples = sync.OnceValue(t.readSamples)
	t.lacks = sync.OnceValue(t.findLacks)
	t.build()
	t.releases = t.findReleases()
	return t
}

func (t *Tree) nonEmpty(dir string) (*Tree, error) {
	if len(t.Root.Module.Files) == 0 && !t.Root.Module.Broken() && t.Unit == nil {
		return nil, fmt.Errorf("%s holds only .tofu files, which Terraform does not read; try --engine tofu", dir)
	}
	return t, nil
}

// module starts loading a folder, and returns a function that waits for it.
func (t *Tree) module(dir string) func() *Module {
	wait := func() *Module { return t.editedModule(dir) }
	if folder, is := t.overlaid(dir); is {
		wait = func() *Module { return t.unitModule(folder) }
	} else if t.edits == nil && t.modules[dir] == nil {
		wait = t.opts.Cache.module(dir, t.Engine)
	}
	return func() *Module {
		if t.modules[dir] == nil {
			t.modules[dir] = wait()
		}
		return t.modules[dir]
	}
}

func (t *Tree) build() {
	t.Root = &Scope{Tree: t}
	code := t.unitCode()
	if t.Unit != nil && t.modules[t.Dir] == nil {
		t.modules[t.Dir] = t.unitModule(t.assemble(code))
	}
	t.Root.Module = t.module(t.Dir)()
	if t.inputs == nil {
		t.inputs = t.readInputs(t.assemble(code))
	}
	t.scopes = make(map[string]*Scope, cap(t.Scopes))
	t.scopes[""] = t.Root
	t.expand(t.Root)
	// A module that is called twice has each bad call twice.
	seen := map[hcl.Range]bool{}
	t.Diagnostics = slices.DeleteFunc(t.Diagnostics, func(d *hcl.Diagnostic) bool {
		repeated := seen[*d.Subject]
		seen[*d.Subject] = true
		return repeated
	})
	t.Diagnostics = append(t.Diagnostics, t.inputs.diagnostics...)
	for _, m := range t.Modules() {
		t.Diagnostics = append(t.Diagnostics, m.diagnostics...)
		t.noteRefused(m)
	}
}

func (t *Tree) expand(s *Scope) {
	t.Scopes = append(t.Scopes, s)
	if s.Module == nil {
		return
	}
	if t.nodes += len(s.Module.Blocks) + len(s.Module.Calls); t.nodes > maxNodes {
		t.TooLarge = true
		at := hcl.Range{Filename: s.Module.Dir}
		if s.Call != nil {
			at = Span(s.Call.Range)
		}
		t.Diagnostics = append(t.Diagnostics, problem(at, fmt.Sprintf("Past a limit: the configuration has more than %d nodes", maxNodes),
			"A module's blocks count once for each call of it."))
		return
	}
	// All the calls start loading before any is waited for.
	loading, seeking := make([]func() *Module, len(s.Module.Calls)), make([]func() string, len(s.Module.Calls))
	for i, call := range s.Module.Calls {
		child := &Scope{Tree: t, Path: s.Address(call.Name), Parent: s, Call: call, Installed: s.Installed, Package: s.Package}
		s.Children = append(s.Children, child)
		if dir := t.locate(child); dir != "" {
			loading[i] = t.module(dir)
		} else if child.Unread == NotInstalled || child.Unread == Outdated {
			seeking[i] = t.seek(child)
		}
	}
	for i, wait := range seeking {
		if wait == nil {
			continue
		}
		if dir := wait(); dir != "" {
			loading[i] = t.module(dir)
		}
	}
	for i, child := range s.Children {
		if t.TooLarge {
			return
		}
		if loading[i] != nil {
			t.adopt(child, loading[i]())
		}
		t.scopes[child.Path] = child
		t.expand(child)
	}
}

// noteRefused warns of syntax that belongs to the other engine. A provider's for_each is a finding of its own.
func (t *Tree) noteRefused(m *Module) {
	for owner, sign := range m.only {
		if owner != t.Engine && sign.what != providerForEach {
			t.Diagnostics = append(t.Diagnostics, Warning(sign.at, t.Engine.Title()+" refuses "+sign.what,
				fmt.Sprintf("Only %s supports it. If that is your engine, pass --engine %s.", owner.Title(), owner)))
		}
	}
}
