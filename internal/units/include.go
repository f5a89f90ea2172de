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
	// scope is nil if the file is not known. path then says why.
	scope *scope
	path  outcome
}

// open finds the files that s includes. They cannot include others.
func (s *scope) open() {
	var found []*include
	for _, block := range s.blocks("include") {
		name, _ := textOf(s.evaluate(argument(block, "merge_strategy")).Value)
		in := &include{
			block: block, strategy: cmp.Or(strategy(name), shallow),
			exposed: eval.IsTrue(s.evaluate(argument(block, "expose")).Value), path: s.evaluate(argument(block, "path")),
		}
		found = append(found, in)
		path, known := textOf(in.path.Value)
		if !known {
			continue
		}
		at := absolute(s.dir, path)
		if why, withheld := s.withholds(at); withheld {
			in.path.doubt = why
			continue
		}
		if !s.files.Exists(s.onDisk(at)) {
			in.path.doubt = doubt{fault: "there is no " + relative(s.dir, at)}
			continue
		}
		in.scope = s.scopeOf(s.Reader.document(s.files.Real(s.onDisk(at))), s.dir, filepath.Dir(at))
		in.scope.through = in
	}
	// A path may have read a local before there was any include for that to read.
	s.includes, s.known = found, nil
}

// layers returns the files that make up a unit: its own, and then each that is merged, the one that wins first.
func (s *scope) layers() []*scope {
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
	merged := cty.EmptyObjectVal
	for _, layer := range s.layers() {
		if arg := layer.body.Attributes["inputs"]; arg != nil {
			merged = overlay(layer.remembered(arg).Value, merged, layer.through != nil && layer.through.strategy == deep)
		}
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
