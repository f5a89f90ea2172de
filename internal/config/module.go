package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Module is the files of one folder, with overrides applied. It is shared by all its calls, and never changes.
type Module struct {
	// Dir is absolute, with symbolic links resolved.
	Dir    string
	Engine Engine
	Files  []*File
	// Blocks are in order of file name and position. The other lists are parts of it.
	Blocks, Calls, Providers, Imports, CheckData []*Block
	// Requirements are the entries of required_providers, by local name.
	Requirements map[string]Requirement
	// RequiredVersions are the constraints of required_version, and of OpenTofu's compatible_with.
	RequiredVersions []string
	// Withheld has the paths of the linked files that a guarded run has not read.
	Withheld []string
	Skipped  []Skip

	// entries go with Files.
	entries []entry
	// names is shared with the module's drafts. renamed holds what a draft has changed, with nil for a name that has gone.
	names       *names
	renamed     map[string]*Block
	diagnostics hcl.Diagnostics
	// partial is true for the root of a unit whose source was not read.
	partial bool
	// only holds, for each engine, the first piece of syntax that the other refuses.
	only map[Engine]exclusive
}

type names struct{ blocks map[string]*Block }

// exclusive is syntax that only one engine accepts.
type exclusive struct {
	what string
	at   hcl.Range
}

// Block returns the declaration with a name such as aws_vpc.main or var.cidr, or nil.
func (m *Module) Block(name string) *Block {
	if b, changed := m.renamed[name]; changed {
		return b
	}
	return m.names.blocks[name]
}

func (b *Block) isNamed() bool { return b.Name != "" && !b.AliasComputed() }

// OfKind returns the blocks of one kind.
func (m *Module) OfKind(kind graph.NodeKind) []*Block {
	var blocks []*Block
	for _, b := range m.Blocks {
		if b.Kind == kind {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// HasActions reports whether m declares an action.
func (m *Module) HasActions() bool {
	return slices.ContainsFunc(m.Blocks, func(b *Block) bool { return b.Kind == graph.Action })
}

// Text returns the source of a range in any of m's files, as an override may put an argument in another file than its block.
// It is not masked.
func (m *Module) Text(r hcl.Range) string {
	for _, f := range m.Files {
		if f.Path == r.Filename {
			return f.Source(r)
		}
	}
	return ""
}

// HasOnly reports whether the module was read in full, and has no blocks but those of some kinds.
func (m *Module) HasOnly(kinds ...graph.NodeKind) bool {
	return !m.Broken() && !slices.ContainsFunc(m.Blocks, func(b *Block) bool { return !slices.Contains(kinds, b.Kind) })
}

// Broken reports whether a part of the module could not be read.
func (m *Module) Broken() bool {
	return m.partial || len(m.Withheld)+len(m.Skipped) > 0 || m.diagnostics.HasErrors()
}

// IsConfigFile reports whether either engine would read a file of this name.
func IsConfigFile(name string) bool { return workspace.IsConfigFile(name) }

func (e entry) isTofu() bool { return filepath.Ext(strings.TrimSuffix(e.name, ".json")) == ".tofu" }

// hides returns the name of the file that a .tofu file takes the place of.
func (e entry) hides() string {
	at := strings.LastIndex(e.name, ".tofu")
	return e.name[:at] + ".tf" + e.name[at+len(".tofu"):]
}

// visible returns the entries that an engine reads.
func visible(entries []entry, engine Engine) []entry {
	hidden := map[string]bool{}
	for _, e := range entries {
		switch {
		case !e.isTofu():
		case engine.Dialect().readsTofuFiles:
			hidden[e.hides()] = true
		default:
			hidden[e.name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return hidden[e.name] })
}

// fill puts a folder's files together in an empty module, and returns that. read parses those that the engine sees.
func (l listing) fill(m *Module, read func([]entry) []*File) *Module {
	m.diagnostics, m.Withheld, m.Skipped = slices.Clone(l.problems), l.withheld, slices.Clone(l.skipped)
	entries := visible(l.entries, m.Engine)
	m.entries, m.Files = entries, read(entries)
	count := 0
	for _, f := range m.Files {
		m.diagnostics, m.Skipped = append(m.diagnostics, f.diagnostics...), append(m.Skipped, f.skipped...)
		count += len(f.Blocks)
	}
	m.Blocks, m.names = make([]*Block, 0, count), &names{make(map[string]*Block, count)}
	var overrides []*Block
	for i, f := range m.Files {
		if isOverride(entries[i].name) {
			overrides = append(overrides, f.Blocks...)
			continue
		}
		for _, b := range f.Blocks {
			m.add(b)
		}
	}
	for _, b := range overrides {
		m.override(b)
	}
	for i, b := range m.Blocks {
		if len(overrides) > 0 && b.isNamed() {
			m.Blocks[i] = m.Block(b.Name)
		}
	}
	m.index()
	return m
}

func (m *Module) add(b *Block) {
	if b.isNamed() {
		if first := m.Block(b.Name); first != nil {
			m.diagnostics = append(m.diagnostics, OfKind("declared twice",
				problem(Span(b.Range), b.Name+" is declared twice",
					fmt.Sprintf("The first is at %s:%d. tfknot reads only that one.", filepath.Base(first.File.Path), first.Range.Line))))
			return
		}
		m.names.blocks[b.Name] = b
	}
	m.Blocks = append(m.Blocks, b)
}

func (m *Module) override(b *Block) {
	switch base := m.Block(b.Name); {
	case base != nil:
		if arg := b.Arg("depends_on"); arg != nil && b.Kind != graph.Local {
			m.diagnostics = append(m.diagnostics, problem(arg.NameRange, "depends_on cannot be overridden", "Move it to the block that this one overrides."))
		}
		m.names.blocks[b.Name] = overridden(base, b)
	case b.Name == "" || (b.Kind == graph.Provider && b.Label == ""):
		m.add(b) // settings add up, and a default provider needs no base block
	case !m.Broken():
		m.diagnostics = append(m.diagnostics, OfKind("nothing to override",
			problem(Span(b.Range), "There is no "+b.Name+" to override",
				"An override file can only change blocks that another file declares.")))
	}
}

// index works out all that follows from the module's blocks.
func (m *Module) index() {
	m.Calls, m.Imports, m.Providers, m.CheckData, m.RequiredVersions = nil, nil, nil, nil, nil
	m.Requirements, m.only = map[string]Requirement{}, map[Engine]exclusive{}
	for _, b := range m.Blocks {
		if isIndexed(b) {
			m.indexBlock(b)
		}
	}
}

func (m *Module) indexBlock(b *Block) {
	switch b.Kind {
	case Call:
		m.Calls = append(m.Calls, b)
	case Import:
		m.Imports = append(m.Imports, b)
	case graph.Action:
		m.note(Terraform, "an action block", Span(b.Range))
	case graph.Provider:
		m.Providers = append(m.Providers, b)
		if arg := b.Arg("for_each"); arg != nil {
			m.note(Tofu, providerForEach, arg.NameRange)
		}
	case Settings:
		m.settings(b.Body)
		if b.Syntax.Type == "language" {
			m.note(Tofu, "a language block", b.Syntax.TypeRange)
		}
	}
	if b.InCheck {
		m.CheckData = append(m.CheckData, b)
	}
	if b.ComputesPreventDestroy() {
		m.note(Tofu, "a reference in prevent_destroy", b.Lifecycle("prevent_destroy").NameRange)
	}
	if arg := b.Lifecycle("enabled"); arg != nil {
		m.note(Tofu, "enabled in a lifecycle block", arg.NameRange)
	}
}

const providerForEach = "for_each on a provider"

func (m *Module) settings(body *hclsyntax.Body) {
	m.require(body.Attributes["required_version"])
	for _, block := range Nested(body, "compatible_with") {
		if m.Engine == Tofu {
			m.require(block.Body.Attributes["opentofu"])
		}
	}
	for _, block := range Nested(body, "encryption") {
		m.note(Tofu, "an encryption block", block.TypeRange)
	}
	for _, block := range Nested(body, "required_providers") {
		for name, arg := range block.Body.Attributes {
			m.Requirements[name] = m.requirement(arg)
		}
	}
}

func (m *Module) require(arg *hclsyntax.Attribute) {
	if arg == nil {
		return
	}
	if constraint, ok := eval.String(eval.Constant(arg.Expr)); ok {
		m.RequiredVersions = append(m.RequiredVersions, constraint)
	}
}

func (m *Module) note(engine Engine, what string, at hcl.Range) {
	if _, known := m.only[engine]; !known {
		m.only[engine] = exclusive{what, at}
	}
}
