package units

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/eval"
)

// strategy is how an included file is merged into a unit.
type strategy string

const (
	shallow strategy = "shallow"
	deep    strategy = "deep"
	noMerge strategy = "no_merge"
)

// include is an include block.
type include struct {
	block    *hclsyntax.Block
	strategy strategy
	exposed  bool
	// scope is nil if the file, or how it is merged, is not known. doubt then says why.
	scope *scope
	doubt doubt
}

// open finds the files that s includes. They cannot include others.
func (s *scope) open() {
	var found []*include
	for _, block := range s.blocks("include") {
		in := &include{block: block, exposed: eval.IsTrue(s.evaluate(argument(block, "expose")).Value)}
		found = append(found, in)
		merging, path := s.evaluate(argument(block, "merge_strategy")), s.evaluate(argument(block, "path"))
		name, _ := textOf(merging.Value)
		switch in.strategy = cmp.Or(strategy(name), shallow); {
		case !merging.IsKnown():
			in.doubt = merging.doubt
			continue
		case !slices.Contains([]strategy{shallow, deep, noMerge}, in.strategy):
			in.doubt = notUnderstood
			continue
		}
		var doc *document
		if doc, in.doubt = s.included(path); doc != nil {
			written, _ := textOf(path.Value)
			in.scope = s.scopeOf(doc, s.dir, filepath.Dir(absolute(s.dir, written)))
			in.scope.through = in
			in.scope.loadValues(in.scope.home)
		}
	}
	// A path may have read a local before there was any include for that to read.
	s.includes, s.known = found, nil

	if c := s.copiedBy; c != nil && c.at == s.dir && c.auto != nil && !c.isStack {
		s.auto = c.names.scopeIn(s.session, c.auto)
	} else if doc := s.beside(autoFile); doc != nil && doc != s.document {
		s.auto = s.scopeOf(doc, s.dir, s.dir)
		s.auto.values = s.values
	}
}

// included returns the file that an include's path names, or else why there is none.
func (s *scope) included(path outcome) (*document, doubt) {
	written, known := textOf(path.Value)
	if !known {
		return nil, path.doubt
	}
	at := absolute(s.dir, written)
	if why, withheld := s.withholds(at); withheld {
		return nil, why
	}
	if !s.files.Exists(s.file(s.dir, at)) {
		return nil, doubt{fault: "there is no " + relative(s.dir, at)}
	}
	return s.Reader.document(s.files.Real(s.onDisk(at))), doubt{}
}

// isDeep reports whether the file is merged deeply into the unit that includes it.
func (s *scope) isDeep() bool { return s.through != nil && s.through.strategy == deep }

// beside returns a file that Terragrunt reads unasked if it is in the scope's folder, or nil.
func (s *scope) beside(name string) *document { return s.documentIn(s.home, name) }

// documentIn returns the file with a name in a folder, or nil.
func (s *session) documentIn(dir, name string) *document {
	if at := s.onDisk(filepath.Join(dir, name)); s.has(filepath.Dir(at), name) {
		return s.document(s.files.Real(at))
	}
	return nil
}

// layers returns the files that make up a unit, the one that wins first: its autoinclude, and then those that are written for it.
func (s *scope) layers() []*scope {
	if s.auto == nil {
		return s.written()
	}
	return append([]*scope{s.auto}, s.written()...)
}

// written returns the unit's own file, and then each that is merged, the one that wins first.
func (s *scope) written() []*scope {
	layers := []*scope{s}
	for _, in := range slices.Backward(s.includes) {
		if in.scope != nil && in.strategy != noMerge {
			layers = append(layers, in.scope)
		}
	}
	return layers
}

// inputs merges the inputs of all layers. It is unknown if even their names are.
func (s *scope) inputs() cty.Value {
	for _, in := range s.includes {
		if in.scope == nil && in.strategy != noMerge {
			return s.doubted(in.doubt)
		}
	}
	merged := cty.EmptyObjectVal
	for _, layer := range s.written() {
		if arg := layer.body.Attributes["inputs"]; arg != nil {
			merged = overlay(layer.remembered(arg).Value, merged, layer.isDeep())
		}
	}
	if s.auto != nil {
		return overlay(merged, s.auto.inputs(), false)
	}
	return merged
}

// features merges the feature flags of a file and its includes: the one with a name, or all if that is empty.
func (s *scope) features(name string) cty.Value {
	for _, in := range s.includes {
		if in.scope == nil && in.strategy != noMerge && (in.strategy == deep || s.block("feature", name) == nil) {
			return s.doubted(in.doubt)
		}
	}
	merged := cty.EmptyObjectVal
	for _, layer := range s.written() {
		flags := map[string]cty.Value{}
		for _, b := range layer.blocks("feature") {
			if name == "" || label(b) == name {
				value := s.take(layer.evaluate(argument(b, "default"))).Mark(assumption("feature." + label(b)))
				flags[label(b)] = cty.ObjectVal(map[string]cty.Value{"value": value})
			}
		}
		merged = overlay(cty.ObjectVal(flags), merged, layer.isDeep())
	}
	return merged
}

// overlay lays one object over another. Deeply, it also merges the objects and joins the lists that both have.
func overlay(under, over cty.Value, deeply bool) cty.Value {
	if !under.IsKnown() || !over.IsKnown() {
		return cty.DynamicVal
	}
	merged := map[string]cty.Value{}
	maps.Copy(merged, fields(under))
	for name, value := range fields(over) {
		switch below, both := merged[name]; {
		case !both || !deeply:
		case fields(below) != nil && fields(value) != nil:
			value = overlay(below, value, true)
		case elements(below) != nil && elements(value) != nil:
			value = cty.TupleVal(slices.Concat(elements(below), elements(value)))
		case !below.IsKnown() && !value.Type().IsPrimitiveType():
			value = cty.DynamicVal
		}
		merged[name] = value
	}
	return cty.ObjectVal(merged)
}

// elements returns what a known list, set or tuple holds, or nil for any other value.
func elements(list cty.Value) []cty.Value {
	list, marks := list.Unmark()
	if kind := list.Type(); !list.IsKnown() || list.IsNull() || (!kind.IsListType() && !kind.IsSetType() && !kind.IsTupleType()) {
		return nil
	}
	all := []cty.Value{}
	for _, element := range list.Elements() {
		all = append(all, element.WithMarks(marks))
	}
	return all
}
