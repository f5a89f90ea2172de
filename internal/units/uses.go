package units

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// use is one place where a root reads the outputs of another.
type use struct {
	// label names the dependency block, and output the output. Either is empty where it may be any.
	label, output string
	// steps lead from the outputs to what is read.
	steps hcl.Traversal
	in    *document
	at    *graph.Range
	// guarded is true where a missing output may be no error.
	guarded bool
	// At most one of these says where the value goes: to an input, into a generated file, or to a node of the root's own graph.
	input    *input
	generate *hclsyntax.Block
	node     string
}

// input is one item of an object that is, or is merged into, a file's inputs.
type input struct {
	name   string
	object *hclsyntax.ObjectConsExpr
	index  int
	// within is the whole inputs argument, in the guise of a block.
	within *hclsyntax.Block
}

// uses returns the places at which a root reads what a link leads to.
func (m *member) uses(l *link) []use {
	switch l.kind {
	case graph.RemoteState:
		return stateUses(l.reader)
	case graph.Dependency:
		found := m.unit.uses(label(l.block))
		for i := 0; l.ofStack && i < len(found); i++ {
			found[i].output = "" // the name is a unit's
		}
		return found
	default:
		return nil
	}
}

func (u *Unit) uses(name string) (found []use) {
	files := []*scope{u.own}
	if u.own.auto != nil {
		files = append(files, u.own.auto)
	}
	for _, in := range u.own.includes {
		if in.scope == nil || in.scope.problems.HasErrors() {
			found = append(found, use{}) // it may read anything
		} else if in.strategy != noMerge || in.exposed {
			files = append(files, in.scope)
		}
	}
	for _, file := range files {
		for _, use := range file.uses() {
			if use.label == name || use.label == "" {
				found = append(found, use)
			}
		}
	}
	return found
}

// outputsOf returns the outputs that are read by name, in order.
func outputsOf(uses []use) []string {
	names := []string{}
	for _, use := range uses {
		if use.output != "" {
			names = append(names, use.output)
		}
	}
	return sortedSet(names)
}

// findUses lists every mention of a dependency in the file.
func (d *document) findUses() (found []use) {
	search := func(node hclsyntax.Node, where use) {
		for _, reference := range syntax.Traversals(node, "dependency", "include") {
			if steps, reads := dependencyIn(reference.Traversal); reads {
				where.in, where.label, where.output, where.steps = d, nameAt(steps, 0), "", nil
				where.at, where.guarded = new(config.Place(reference.SrcRange)), syntax.IsGuarded(node, reference.SrcRange)
				if nameAt(steps, 1) == "outputs" {
					where.output, where.steps = nameAt(steps, 2), steps[2:]
				}
				found = append(found, where)
			}
		}
	}
	var within *hclsyntax.Block
	var inputs func(hclsyntax.Expression)
	inputs = func(expr hclsyntax.Expression) {
		call, _ := expr.(*hclsyntax.FunctionCallExpr)
		object, _ := expr.(*hclsyntax.ObjectConsExpr)
		switch {
		case call != nil && call.Name == "merge" && !call.ExpandFinal:
			for _, arg := range call.Args {
				inputs(arg)
			}
		case object != nil:
			for i, item := range object.Items {
				if name, known := syntax.ItemKey(item); known {
					search(item.ValueExpr, use{input: &input{name, object, i, within}})
				} else {
					search(item.KeyExpr, use{})
					search(item.ValueExpr, use{})
				}
			}
		default:
			search(expr, use{})
		}
	}
	for _, arg := range config.Args(d.body) {
		if arg.Name == "inputs" {
			within = &hclsyntax.Block{Type: arg.Name, TypeRange: arg.NameRange, CloseBraceRange: arg.Expr.Range(), Body: &hclsyntax.Body{}}
			inputs(arg.Expr)
		} else {
			search(arg.Expr, use{})
		}
	}
	for _, block := range d.body.Blocks {
		if block.Type == "generate" {
			search(block.Body, use{generate: block})
		} else {
			search(block.Body, use{})
		}
	}
	return found
}

// dependencyIn returns what follows the word dependency in a reference, and whether it may read one at all.
// An exposed include gives its dependencies too, by name or as a part of the whole.
func dependencyIn(reference hcl.Traversal) (steps hcl.Traversal, reads bool) {
	if reference.RootName() == "dependency" {
		return reference[1:], true
	}
	for i := 1; i <= 2; i++ { // the include may have no label
		if nameAt(reference, i) == "dependency" {
			return reference[i+1:], true
		}
	}
	return nil, len(reference) <= 2 && !slices.Contains([]string{"locals", "inputs"}, nameAt(reference, 1))
}

// outputAttributes are those of a data source that hold another root's outputs.
var outputAttributes = []string{"outputs", "values", "nonsensitive_values"}

// stateUses returns the references to a data source that reads remote state.
func stateUses(data config.Decl) (found []use) {
	for _, reader := range syntax.Readers(data) {
		use := use{node: reader.Address(), at: &reader.Ref.Range}
		use.guarded = !reader.MustExist() || syntax.IsGuarded(reader.Ref.Arg.Expr, config.Span(reader.Ref.Range))
		if path := syntax.UseOf(reader.Ref).Path; len(path) > 1 && slices.Contains(outputAttributes, path[0].Name) {
			use.output = path[1].Name
		}
		if name := reader.Ref.Setting(); reader.Kind == config.Call && config.IsCallSetting(name) {
			use.node += config.StartSuffix
		} else if reader.Kind == config.Call {
			use.node += ".var." + name
		}
		found = append(found, use)
	}
	for _, condition := range syntax.InLifecycle(data.Block, "postcondition") {
		for _, self := range syntax.Traversals(condition, "self") {
			use := use{node: data.Address(), at: new(config.Place(self.SrcRange)), guarded: true}
			if slices.Contains(outputAttributes, nameAt(self.Traversal, 1)) {
				use.output = nameAt(self.Traversal, 2)
			}
			found = append(found, use)
		}
	}
	return found
}
