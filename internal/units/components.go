package units

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/eval"
)

// This file gathers the unit and stack blocks of one stack, and the names that they may use.

// component is a unit or stack block, and the scope in which it is evaluated.
type component struct {
	in    *scope
	block *hclsyntax.Block
	// injected is true if it comes from an autoinclude, where Terragrunt ignores a further one.
	injected bool
}

func (c component) name() string { return named(c.block.Type, c.block) }

func (c component) value(name string) outcome { return c.in.evaluate(argument(c.block, name)) }

// validated reports whether Terragrunt insists that the source is a unit or a stack, as the block's type says.
func (c component) validated() bool {
	return !eval.IsTrue(c.value("no_validation").Value) && !eval.IsTrue(c.value("no_dot_terragrunt_stack").Value)
}

// place returns the folder that the block generates, for a stack in dir.
func (c component) place(dir string) outcome {
	path, beside := c.value("path"), c.value("no_dot_terragrunt_stack")
	to, known := textOf(path.Value)
	switch {
	case !known:
		return outcome{cty.DynamicVal, path.doubt}
	case !beside.IsKnown():
		return outcome{cty.DynamicVal, beside.doubt}
	case !eval.IsTrue(beside.Value):
		dir = filepath.Join(dir, stackFolder)
	}
	return outcome{Value: cty.StringVal(filepath.ToSlash(filepath.Join(dir, to)))}
}

// stackNames is what the names of a stack file stand for, there and in what it includes or hands on.
// It does not change once the stack has been read, so the stack's units share it.
type stackNames struct {
	dir    string
	values cty.Value
	// copiedBy gives the values. It is nil for a stack on disk.
	copiedBy *copied
	// named has the locals, units and stacks, by the first word of a reference and then the second.
	named map[string]map[string]outcome
}

// scopeIn returns a scope that evaluates a document as a part of the stack file.
func (n *stackNames) scopeIn(s *session, doc *document) *scope {
	in := s.scopeOf(doc, n.dir, n.dir)
	in.stack, in.values = n, n.values
	return in
}

// stackName is name for a local, unit or stack of a stack file.
func (s *scope) stackName(all map[string]outcome, steps hcl.Traversal) (cty.Value, hcl.Traversal) {
	if one, found := all[nameAt(steps, 0)]; found {
		return s.take(one), steps[1:]
	}
	values := map[string]cty.Value{}
	for name, one := range all {
		values[name] = one.Value
	}
	return cty.ObjectVal(values), steps
}

// components returns the blocks of a stack file and of those that it includes. An autoinclude's replace those of the same name.
func (st *stack) components(s *scope) (all []component) {
	s.settle()
	names := &stackNames{dir: s.dir, values: s.values, copiedBy: s.copiedBy, named: map[string]map[string]outcome{"local": {}, "unit": {}, "stack": {}}}
	for _, local := range s.locals {
		value := s.remembered(local)
		names.named["local"][local.Name], st.valuesFail = value, st.valuesFail || value.doubt.fault != ""
	}
	s.stack = names
	all = st.blocksOf(s, stackSyntax, false)
	for _, block := range s.blocks("include") {
		if doc, why := s.included(s.evaluate(argument(block, "path"))); doc != nil {
			all = append(all, st.blocksOf(names.scopeIn(s.session, doc), partOfStackSyntax, false)...)
		} else {
			st.missing(s, named("include", block), rangeOf(argument(block, "path"), block), why)
		}
	}
	names.publish(all)

	var injected []component
	if c := s.copiedBy; c != nil && c.auto != nil {
		injected = st.blocksOf(c.names.scopeIn(s.session, c.auto), partOfStackSyntax, true)
	} else if doc := s.beside(autoStackFile); doc != nil {
		injected = st.blocksOf(names.scopeIn(s.session, doc), partOfStackSyntax, true)
	}
	names.publish(injected)
	return append(slices.DeleteFunc(all, func(c component) bool {
		return slices.ContainsFunc(injected, func(other component) bool { return other.name() == c.name() })
	}), injected...)
}

// publish makes unit.NAME.path and stack.NAME.path known (tg-unit-path-values).
func (n *stackNames) publish(components []component) {
	for _, c := range components {
		at := c.place(n.dir)
		n.named[c.block.Type][label(c.block)] = outcome{cty.ObjectVal(map[string]cty.Value{"path": at.Value}), at.doubt}
	}
}

// blocksOf returns the components of one file, and records what else there is to say of it.
func (st *stack) blocksOf(s *scope, allowed *schema, injected bool) (found []component) {
	st.files, s.diagnostics = append(st.files, s.File), append(s.diagnostics, s.problems...)
	if s.withheld {
		st.missing(s, filepath.Base(s.Path), hcl.Range{}, withheldFile("the target of a link"))
	}
	for _, part := range allowed.strangers(s.body) {
		st.missing(s, part, hcl.Range{}, notUnderstood)
	}
	for _, block := range s.body.Blocks {
		if block.Type == "unit" || block.Type == "stack" {
			found = append(found, component{s, block, injected})
		}
	}
	return found
}

// contents is what one stack file generates itself.
type contents struct {
	units, stacks []string
	// partial is true if it may generate more.
	partial bool
}

// contentsOf returns what the stack in a folder generates, or nil if there is no stack.
func (r *Reader) contentsOf(dir string) *contents {
	for _, c := range r.copiesAbove(dir) {
		if c.at == dir && c.isStack {
			return c.contents
		}
	}
	if r.has(dir, stackFile) {
		return r.stack(dir).contents
	}
	return nil
}

// unitsOf returns the folders of the units that the stack in a folder generates, at any depth, and whether those are all.
func (r *Reader) unitsOf(dir string) (units []string, complete bool) {
	complete = true
	seen := map[string]bool{dir: true}
	for stacks := []string{dir}; len(stacks) > 0; stacks = stacks[1:] {
		held := r.contentsOf(stacks[0])
		if complete = complete && held != nil && !held.partial; held == nil {
			continue
		}
		units = append(units, held.units...)
		for _, inner := range held.stacks {
			if !seen[inner] {
				seen[inner], stacks = true, append(stacks, inner)
			}
		}
	}
	return units, complete
}

// mayGenerate reports whether a stack above a folder could put something there that is not known.
func (r *Reader) mayGenerate(dir string) bool {
	for above := filepath.Dir(dir); above != dir; above, dir = filepath.Dir(above), above {
		if held := r.contentsOf(above); held != nil && held.partial {
			return true
		}
	}
	return false
}
