package units

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/workspace"
)

const (
	// maxCopies is the most units and stacks that one stack may generate, at all depths.
	maxCopies = 20_000
	// maxAllCopies is the most that all the stacks of a search may, with a stack that others copy counted by itself too.
	maxAllCopies = 50_000
)

// copied is a folder that a stack copies to where it generates a unit or another stack.
type copied struct {
	at, from string
	isStack  bool
	values   cty.Value
	// block declares it, in a file that was evaluated by a session.
	block      *hclsyntax.Block
	declaredIn *document
	by         *session
	// names are those that the block may use, and auto is its autoinclude, or nil.
	names *stackNames
	auto  *document
	// within is the copy of the stack that generates it, or of the folder that it lies in, or nil.
	within *copied
	// template is true for a unit that came along inside a folder, and is the source of another.
	template bool
	// contents is nil for a unit.
	contents *contents
}

// stack is all that a stack file on disk generates.
type stack struct {
	copies []*copied
	// unvalidated are the copies of folders that lack the file of their kind, where Terragrunt does not ask for it.
	unvalidated []*copied
	diagnostics hcl.Diagnostics
	// unread has the blocks whose source is remote or not known, and so could not be followed.
	unread []string
	// gaps has the other parts that were not followed.
	gaps     []Gap
	contents *contents
	files    []*config.File
	// blocks counts the unit and stack blocks that were evaluated.
	blocks int
	// valuesFail is true if a local or the values of a block cannot be evaluated.
	valuesFail bool
	// tooLarge is true for a stack past the limit, which generates nothing.
	tooLarge bool
}

func (r *Reader) stack(dir string) *stack {
	return r.stacks.Get(dir, func() *stack {
		st := &stack{}
		st.contents = st.expand(r, dir, nil)
		if st.carry(r); st.tooLarge {
			return refusedStack(dir, fmt.Sprintf("a stack generates more than %d units", maxCopies))
		}
		return st
	})
}

func refusedStack(dir, limit string) *stack {
	at := hcl.Range{Filename: filepath.Join(dir, stackFile)}
	return &stack{tooLarge: true, contents: &contents{partial: true}, diagnostics: hcl.Diagnostics{problem(at, "Past a limit: "+limit, "")}}
}

// copiesAbove returns what the stacks in the folders above dir generate at or below it. The outermost stack's come first.
func (r *Reader) copiesAbove(dir string) []*copied {
	parent := filepath.Dir(dir)
	if parent == dir {
		return nil
	}
	return r.copiesFrom(parent)[filepath.Base(dir)]
}

// copiesFrom returns what the stacks in and above dir generate below it, by the name of the folder that leads there.
func (r *Reader) copiesFrom(dir string) map[string][]*copied {
	return r.copies.Get(dir, func() map[string][]*copied {
		all := r.copiesAbove(dir)
		if r.files.Exists(filepath.Join(dir, stackFile)) && !slices.ContainsFunc(all, func(c *copied) bool { return c.at == dir }) {
			all = slices.Concat(all, r.stack(dir).copies)
		}
		if len(all) == 0 {
			return nil
		}
		byName := map[string][]*copied{}
		for _, c := range all {
			name, _, _ := strings.Cut(relative(dir, c.at), "/")
			byName[name] = append(byName[name], c)
		}
		return byName
	})
}

// expand follows the stack file in dir, which lands there as a copy unless that is nil.
func (st *stack) expand(r *Reader, dir string, copiedBy *copied) *contents {
	run := &session{Reader: r, origin: dir, copiedBy: copiedBy}
	doc := r.document(r.files.Real(run.onDisk(filepath.Join(dir, stackFile))))
	run.reading = []string{doc.Path}
	s := run.scopeOf(doc, dir, dir)
	s.loadValues(dir)
	held, gaps := &contents{}, len(st.unread)+len(st.gaps)
	for _, part := range st.components(s) {
		if st.blocks++; st.blocks > maxCopies {
			st.tooLarge = true
			break
		}
		c, follow := st.copy(s, part)
		switch {
		case c == nil:
			continue
		case c.isStack:
			held.stacks = append(held.stacks, c.at)
		default:
			held.units = append(held.units, c.at)
		}
		if follow {
			if st.copies = append(st.copies, c); c.isStack {
				c.contents = st.expand(r, c.at, c)
			}
		}
	}
	st.diagnostics = append(st.diagnostics, run.diagnostics...)
	held.partial = len(st.unread)+len(st.gaps) > gaps || run.diagnostics.HasErrors()
	return held
}

// copy reads a unit or stack block of the stack file s. It returns nil for one that cannot be followed.
// follow is false for one with a remote source that has been generated, and so is found on disk.
func (st *stack) copy(s *scope, part component) (c *copied, follow bool) {
	name, block := part.name(), part.block
	refuse := func(summary, detail string) (*copied, bool) {
		kind := strings.ReplaceAll(summary, name, "")
		s.diagnostics = append(s.diagnostics, config.OfKind(kind, problem(block.DefRange(), summary, detail)))
		return nil, false
	}
	skip := func(why doubt) (*copied, bool) {
		st.missing(s, name, block.DefRange(), why)
		return nil, false
	}
	if len(config.Nested(block.Body, "expansion")) > 0 {
		return nil, false // which is a gap already, and may make any number
	}
	source, path := part.value("source"), part.place(s.dir)
	from, sourceKnown := textOf(source.Value)
	to, pathKnown := textOf(path.Value)
	from = withoutQuery(from)
	values := part.value("values")
	st.valuesFail = st.valuesFail || values.doubt.fault != ""
	c = &copied{
		at: filepath.FromSlash(to), from: s.files.Real(s.onDisk(absolute(part.in.sourcesStart(block), from))), isStack: block.Type == "stack",
		values: values.Value, block: block, declaredIn: part.in.document, by: s.session, names: part.in.stack, within: s.copiedBy,
	}
	if !part.injected {
		c.auto = part.in.autoinclude(block)
	}
	wanted := map[bool]string{false: unitFile, true: stackFile}[c.isStack]
	switch {
	case !sourceKnown && source.doubt.fault != "":
		return skip(source.doubt)
	case !pathKnown:
		return skip(path.doubt)
	case sourceKnown && s.has(c.from, wanted):
	case !sourceKnown && source.doubt.flag != "":
		return skip(source.doubt)
	case sourceKnown && s.outside(c.from):
		return skip(withheldFile(relative(s.dir, c.from)))
	case sourceKnown && !part.validated() && s.IsFolder(c.from):
		st.unvalidated = append(st.unvalidated, c)
		return nil, false
	case sourceKnown && isPath(from):
		return refuse("Cannot read the source of "+name, "There is no "+wanted+" in "+relative(s.dir, c.from)+".")
	case s.has(c.at, wanted):
		return c, false
	default:
		st.unread = append(st.unread, name)
		return nil, false
	}
	for outer := s.copiedBy; outer != nil; outer = outer.within {
		if outer.from == c.from && c.isStack {
			return refuse(name+" generates a stack that it is part of", "A stack cannot hold itself, directly or through others.")
		}
	}
	return c, true
}

// missing records a part that is not known: as an error where Terragrunt would fail on it, and otherwise as a gap.
func (st *stack) missing(s *scope, part string, at hcl.Range, why doubt) {
	if why.fault != "" {
		s.diagnostics = append(s.diagnostics, why.failure(part, at))
	} else {
		st.gaps = append(st.gaps, why.gap(part))
	}
}

// notGenerated is the doubt about what a stack generates, where that was not followed.
var notGenerated = doubt{cause: "what a stack has yet to generate", remedy: "Run terragrunt stack generate first."}

// awaitsFolder reports whether a folder that is not there may be one that a stack generates for another unit.
func (s *session) awaitsFolder(dir string) bool {
	own := workspace.Within(dir, s.origin) || (s.copiedBy != nil && workspace.Within(s.copiedBy.at, dir))
	return !own && isGenerated(dir) && !s.files.Exists(s.onDisk(dir))
}

// sourcesStart returns the folder at which the relative source of a unit, stack or terraform block starts.
// In a copied file that is where the file lands, unless the block has Terragrunt rewrite its source while copying.
func (s *scope) sourcesStart(block *hclsyntax.Block) string {
	if c := s.copiedBy; c != nil && filepath.Dir(s.Path) == c.from && eval.IsTrue(s.evaluate(argument(block, "update_source_with_cas")).Value) {
		return c.from
	}
	return s.dir
}

// onDisk returns where a path really lies, if it is in a folder that a stack has yet to copy.
func (s *session) onDisk(path string) string {
	for c := s.copiedBy; c != nil; c = c.within {
		if workspace.Within(c.at, path) {
			if original := filepath.Join(c.from, path[len(c.at):]); s.files.Exists(original) {
				return original
			}
		}
	}
	return path
}
