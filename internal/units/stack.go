package units

import (
	"cmp"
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
	// within is the copy that holds that file, or nil.
	within *copied
}

// stack is all that a stack file on disk generates.
type stack struct {
	copies      []*copied
	diagnostics hcl.Diagnostics
	// unread has the blocks whose source is remote or not known, and so could not be followed.
	unread []string
	// withheld has those that a guarded run may not follow.
	withheld []Gap
	files    []*config.File
	// blocks counts the unit and stack blocks that were evaluated.
	blocks int
	// tooLarge is true for a stack past the limit, which generates nothing.
	tooLarge bool
}

func (r *Reader) stack(dir string) *stack {
	return r.stacks.Get(dir, func() *stack {
		st := &stack{}
		if st.expand(r, dir, nil); st.tooLarge {
			return refusedStack(dir, fmt.Sprintf("a stack generates more than %d units", maxCopies))
		}
		return st
	})
}

func refusedStack(dir, limit string) *stack {
	at := hcl.Range{Filename: filepath.Join(dir, stackFile)}
	return &stack{tooLarge: true, diagnostics: hcl.Diagnostics{problem(at, "Past a limit: "+limit, "")}}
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
func (st *stack) expand(r *Reader, dir string, copiedBy *copied) {
	run := &session{Reader: r, origin: dir, copiedBy: copiedBy}
	doc := r.document(r.files.Real(run.onDisk(filepath.Join(dir, stackFile))))
	run.reading = []string{doc.Path}
	s := run.scopeOf(doc, dir, dir)
	s.values = run.valuesIn(dir)
	s.settle()
	st.files = append(st.files, doc.File)
	defer func() { st.diagnostics = append(append(st.diagnostics, doc.problems...), run.diagnostics...) }()
	if doc.withheld {
		st.withhold(stackFile, withheldFile("the target of a link"))
	}
	for _, block := range doc.body.Blocks {
		if block.Type != "unit" && block.Type != "stack" {
			continue
		}
		if st.blocks++; st.blocks > maxCopies {
			st.tooLarge = true
			return
		}
		if c := st.copy(s, block); c != nil {
			if st.copies = append(st.copies, c); c.isStack {
				st.expand(r, c.at, c)
			}
		}
	}
}

// copy reads a unit or stack block. It returns nil for one that cannot be followed.
func (st *stack) copy(s *scope, block *hclsyntax.Block) *copied {
	name := named(block.Type, block)
	refuse := func(summary, detail string) *copied {
		kind := strings.ReplaceAll(summary, name, "")
		s.diagnostics = append(s.diagnostics, config.OfKind(kind, problem(block.DefRange(), summary, detail)))
		return nil
	}
	source, path := s.evaluate(argument(block, "source")), s.evaluate(argument(block, "path"))
	from, sourceKnown := textOf(source.Value)
	to, pathKnown := textOf(path.Value)
	c := &copied{
		at: filepath.Join(s.dir, stackFolder, to), from: s.files.Real(s.onDisk(absolute(s.dir, from))), isStack: block.Type == "stack",
		values: s.evaluate(argument(block, "values")).Value, block: block, declaredIn: s.document, by: s.session, within: s.copiedBy,
	}
	if eval.IsTrue(s.evaluate(argument(block, "no_dot_terragrunt_stack")).Value) {
		c.at = filepath.Join(s.dir, to)
	}
	wanted := map[bool]string{false: unitFile, true: stackFile}[c.isStack]
	switch fault := cmp.Or(source.doubt.fault, path.doubt.fault); {
	case fault != "" && (!sourceKnown || !pathKnown):
		return refuse("Cannot work out "+name, fault+".")
	case sourceKnown && pathKnown && s.has(c.from, wanted):
	case !sourceKnown && source.doubt.flag != "":
		return st.withhold(name, source.doubt)
	case !pathKnown && path.doubt.flag != "":
		return st.withhold(name, path.doubt)
	case sourceKnown && s.outside(c.from):
		return st.withhold(name, withheldFile(relative(s.dir, c.from)))
	case sourceKnown && (strings.HasPrefix(from, ".") || filepath.IsAbs(from)) && pathKnown:
		return refuse("Cannot read the source of "+name, "There is no "+wanted+" in "+relative(s.dir, c.from)+".")
	default:
		if !pathKnown || !s.has(c.at, wanted) { // else it has been generated, and is found on disk
			st.unread = append(st.unread, name)
		}
		return nil
	}
	for outer := s.copiedBy; outer != nil; outer = outer.within {
		if outer.from == c.from && c.isStack {
			return refuse(name+" generates a stack that it is part of", "A stack cannot hold itself, directly or through others.")
		}
	}
	return c
}

// withhold records a part that a guarded run may not follow. It makes no copy.
func (st *stack) withhold(part string, why doubt) *copied {
	st.withheld = append(st.withheld, Gap{Part: part, Cause: why.cause, Flag: why.flag})
	return nil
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

// valuesIn returns the values that a stack gives the unit or stack in a folder.
func (s *session) valuesIn(dir string) cty.Value {
	switch {
	case s.copiedBy != nil && s.copiedBy.at == dir && s.copiedBy.values.IsNull():
		return cty.EmptyObjectVal
	case s.copiedBy != nil && s.copiedBy.at == dir:
		return s.copiedBy.values
	case s.has(dir, valuesFile):
		return constants(s.document(s.file(dir, valuesFile)))
	}
	return cty.EmptyObjectVal
}
