package config

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Many repositories have a script copy or render files into each root before the engine runs. tfknot does not read
// scripts, so it goes by what such a folder looks like without those files.

// Lack says that a module is not all there: it uses names that files which come later seem to declare.
type Lack struct {
	// Dir is the module's folder.
	Dir   string
	names map[string]bool
}

// Names returns the names, in order.
func (l Lack) Names() []string { return slices.Sorted(maps.Keys(l.names)) }

// manyNames is more undeclared names than slips of the hand would explain.
const manyNames = 10

var (
	// templateName is that of a file from which configuration is rendered, such as main.tf.j2.
	templateName = regexp.MustCompile(`^(.+\.(?:tf|tofu)(?:\.json)?)\.(?:j2|jinja2?|te?mpl|tpl|template|gotmpl|erb|in|example|sample|dist)$`)
	sharedName   = regexp.MustCompile(`(?i)common|shared|global|template|include|base|provider|^_`)
)

// Lacks returns what the modules lack, in order of folder. Edits do not change it.
func (t *Tree) Lacks() []Lack { return t.lacks() }

// Awaits reports whether a name that a module does not declare may stand in a file that a script adds.
func (t *Tree) Awaits(m *Module, name string) bool {
	return slices.ContainsFunc(t.lacks(), func(l Lack) bool { return l.Dir == m.Dir && l.names[name] })
}

// Bystanders returns the blocks of the files that seem to be copied into the modules, if those files declare every
// name that is lacking, and nothing near a module could read more of it than its variables. Otherwise it reports false.
func (t *Tree) Bystanders() (blocks []*Block, all bool) {
	for _, m := range t.Modules() {
		at := slices.IndexFunc(t.lacks(), func(l Lack) bool { return l.Dir == m.Dir })
		if at < 0 {
			continue
		}
		shared := t.opts.Cache.sharedFiles(m)
		for name := range t.lacks()[at].names {
			if !slices.ContainsFunc(shared, func(b *Block) bool { return b.Name == name }) {
				return nil, false
			}
		}
		mayBear := func(other *Module) bool { return t.opts.Cache.hasUnrendered(other.Dir) || other.mayBearOn(m) }
		if t.opts.Cache.hasUnrendered(m.Dir) || slices.ContainsFunc(shared, m.isReadBy) || slices.ContainsFunc(t.opts.Cache.nearby(m), mayBear) {
			return nil, false
		}
		blocks = append(blocks, shared...)
	}
	return blocks, true
}

// isReadBy reports whether a block from elsewhere would bear on something of m other than a variable.
func (m *Module) isReadBy(b *Block) bool {
	return (!b.isNamed() && b.Kind != Settings) || slices.ContainsFunc(b.Refs, m.computes)
}

// mayBearOn reports whether a folder holds what could read or override a part of another module, if it were copied there.
// That is so of what was not understood, of an override with no base, which is an error, and of a name that only the other declares.
func (m *Module) mayBearOn(other *Module) bool {
	return (len(m.Files) > 0 && m.Broken()) || slices.ContainsFunc(m.Blocks, func(b *Block) bool {
		return slices.ContainsFunc(b.Refs, func(ref *Ref) bool { return m.Block(ref.Target) == nil && other.computes(ref) })
	})
}

// computes reports whether a reference names something of m other than a variable.
func (m *Module) computes(ref *Ref) bool {
	target := m.Block(ref.Target)
	return target != nil && target.Kind != graph.Variable
}

func (t *Tree) findLacks() (lacks []Lack) {
	own := map[*Module]bool{}
	for _, s := range t.Scopes {
		own[s.Module] = !s.Installed
	}
	for _, m := range t.Modules() {
		if !own[m] || m.Broken() {
			continue
		}
		names := t.opts.Cache.awaited.Get(m, func() map[string]bool { return t.opts.Cache.awaitedBy(m) })
		if len(names) > 0 {
			lacks = append(lacks, Lack{m.Dir, names})
		}
	}
	return lacks
}

// awaitedBy returns those of a module's undeclared names that are likely to be supplied.
func (c *Cache) awaitedBy(m *Module) map[string]bool {
	names, aliases := m.undeclared()
	many := len(names) >= manyNames && c.files.Top(m.Dir) != "" // a lone folder has no script around it
	if maps.Copy(names, aliases); len(names) == 0 || many || c.hasUnrendered(m.Dir) {
		return names
	}
	shared := c.sharedFiles(m)
	maps.DeleteFunc(names, func(name string, _ bool) bool {
		return !slices.ContainsFunc(shared, func(b *Block) bool { return b.Name == name })
	})
	return names
}

// undeclared returns the names that m uses and does not declare, with its providers' aliases apart.
func (m *Module) undeclared() (names, aliases map[string]bool) {
	names, aliases = map[string]bool{}, map[string]bool{}
	use := func(ref ProviderRef) {
		name := "provider." + ref.String()
		if ref.Alias != "" && m.Block(name) == nil && !slices.Contains(m.Requirements[ref.Name].Aliases, ref.Alias) {
			aliases[name] = true
		}
	}
	for _, b := range m.Blocks {
		for _, ref := range b.Refs {
			if ref.Kind != graph.ProviderFunction && m.Block(ref.Target) == nil {
				names[ref.Target] = true
			}
		}
		use(b.Provider)
		for _, pass := range b.Passes {
			use(pass.Outer)
		}
	}
	return names, aliases
}

// hasUnrendered reports whether a folder holds the template of a configuration file, but not that file.
func (c *Cache) hasUnrendered(dir string) bool {
	entries, _ := c.files.List(dir) // the module has reported any trouble
	return slices.ContainsFunc(entries, func(e workspace.Entry) bool {
		found := templateName.FindStringSubmatch(e.Name)
		return found != nil && !c.files.Exists(filepath.Join(dir, found[1]))
	})
}

// sharedFiles returns the blocks of the files near m that could be copied into it. Their folder makes nothing by itself,
// and they declare nothing that m has.
func (c *Cache) sharedFiles(m *Module) (blocks []*Block) {
	for _, other := range c.nearby(m) {
		if len(other.Calls) > 0 || len(other.OfKind(graph.Resource)) > 0 {
			continue
		}
		for _, f := range other.Files {
			if !slices.ContainsFunc(f.Blocks, func(b *Block) bool { return b.isNamed() && m.Block(b.Name) != nil }) {
				blocks = append(blocks, f.Blocks...)
			}
		}
	}
	return blocks
}

// nearby returns the folders above m, and those in them with a name such as common.
func (c *Cache) nearby(m *Module) (others []*Module) {
	const levels = 3
	top := c.files.Top(m.Dir)
	for dir, level := m.Dir, 0; top != "" && dir != top && level < levels; level++ {
		dir = filepath.Dir(dir)
		others = append(others, c.Module(dir))
		entries, _ := c.files.List(dir) // what cannot be listed is no sign
		for _, e := range entries {
			if e.IsDir && sharedName.MatchString(e.Name) {
				others = append(others, c.Module(e.Path))
			}
		}
	}
	return others
}
