package config

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/internal/parallel"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Cache puts each folder together once, however many calls and roots use it.
// It sees the files as they were when it first read them. It is safe for concurrent use.
type Cache struct {
	machine *workspace.Machine
	files   *workspace.Snapshot
	parses  *workspace.Parses[entry, *File]
	modules workspace.Once[moduleKey, *Module]
	pins    workspace.Once[string, []pins]
	// generated holds the files that Terragrunt writes, by path.
	generated workspace.Once[string, *File]
	// awaited holds the names that each module expects from files that are not there yet.
	awaited workspace.Once[*Module, map[string]bool]
	// parsedBefore is how many parses the cache took over.
	parsedBefore int
}

type moduleKey struct {
	dir    string
	engine Engine
}

// NewCache returns an empty cache of a machine's files.
func NewCache(machine *workspace.Machine) *Cache {
	return &Cache{machine: machine, files: machine.Snapshot(workspace.System), parses: &workspace.Parses[entry, *File]{}}
}

// Fresh returns a cache that reads a machine's files anew, and parses only those whose text has changed.
func (c *Cache) Fresh(machine *workspace.Machine) *Cache { return c.over(machine, workspace.System) }

// On is Fresh for another disk of the same machine.
func (c *Cache) On(disk workspace.Disk) *Cache { return c.over(c.machine, disk) }

func (c *Cache) over(machine *workspace.Machine, disk workspace.Disk) *Cache {
	return &Cache{machine: machine, files: machine.Snapshot(disk), parses: c.parses, parsedBefore: c.parses.Count()}
}

// Files returns the files as the cache sees them.
func (c *Cache) Files() *workspace.Snapshot { return c.files }

// Parsed returns how many files have been parsed since the cache was made.
func (c *Cache) Parsed() int { return c.parses.Count() - c.parsedBefore }

func (c *Cache) resolve(path string) (string, error) { return c.files.Resolve(path) }

// module starts loading a folder, and returns a function that waits for it.
func (c *Cache) module(dir string, engine Engine) func() *Module {
	return c.modules.Start(moduleKey{dir, engine}, func() *Module { return list(c.files, dir).fill(&Module{Dir: dir, Engine: engine}, c.readAll) })
}

// readAll parses files on all cores.
func (c *Cache) readAll(entries []entry) []*File { return parallel.Map(entries, c.file) }

func (c *Cache) file(e entry) *File {
	text, err := c.files.Read(e.path)
	if err != nil {
		return unreadable(e.path, err)
	}
	return c.parses.Get(e, text, func() *File { return parseFile(e.path, text, e.isJSON(), nil) })
}

// entry is a configuration file in a folder. Its path differs from dir/name when it is a symbolic link.
type entry struct{ name, path string }

func (e entry) isJSON() bool { return strings.HasSuffix(e.name, ".json") }

// listing is the configuration files of a folder, in order of name.
type listing struct {
	dir     string
	entries []entry
	// problems holds the links that cannot be followed, and why the folder could not be listed.
	problems hcl.Diagnostics
	// withheld has the paths of the links that a guarded run does not follow.
	withheld []string
	// skipped has the links to files that are not there.
	skipped []Skip
}

func list(files *workspace.Snapshot, dir string) listing {
	l := listing{dir: dir}
	found, err := files.List(dir)
	for _, e := range found {
		switch {
		case e.IsDir || !IsConfigFile(e.Name):
		case errors.Is(e.Err, workspace.ErrWithheld):
			l.withheld = append(l.withheld, e.At)
		case errors.Is(e.Err, fs.ErrNotExist) && !files.Edited(e.At):
			l.skipped = append(l.skipped, Skip{DeadLink, hcl.Range{Filename: e.At}})
		case e.Err != nil:
			l.problems = append(l.problems, problem(hcl.Range{Filename: e.Path}, "Cannot follow this symbolic link: "+workspace.Cause(e.Err), ""))
		default:
			l.entries = append(l.entries, entry{e.Name, e.Path})
		}
	}
	if err != nil {
		l.problems = append(l.problems, problem(hcl.Range{Filename: dir}, "Cannot read this folder: "+workspace.Cause(err), ""))
	}
	return l
}

func (l listing) empty() bool {
	return len(l.entries)+len(l.problems)+len(l.withheld)+len(l.skipped) == 0
}
