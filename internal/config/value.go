package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/eval"
)

// values remembers what the blocks of a scope are worth.
type values struct {
	// known holds variables, locals and outputs.
	known     map[*Block]cty.Value
	instances map[*Block][]Instance
	// evaluator is used in the root scope only, for the whole tree.
	evaluator eval.Evaluator
}

const (
	// maxChain is the most inputs and outputs of modules that one value is followed through.
	maxChain = 500
	// maxInstances is the most instances of one block that are evaluated one by one.
	maxInstances = 1_000
)

// Instance is one repetition of a block with count or for_each: count.index or each.key, and each.value.
type Instance struct{ Key, Value cty.Value }

// anyInstance stands for an instance of which nothing is known.
var anyInstance = Instance{cty.DynamicVal, cty.DynamicVal}

// Value returns what an expression in s is worth before anything is planned.
// It is unknown where that takes a resource, a missing variable, or one particular instance.
func (s *Scope) Value(expr hclsyntax.Expression) cty.Value { return s.ValueIn(anyInstance, expr) }

// ValueIn is Value for an expression in one instance of a repeated block.
func (s *Scope) ValueIn(instance Instance, expr hclsyntax.Expression) cty.Value {
	s.Tree.evaluating.Lock()
	defer s.Tree.evaluating.Unlock()
	return s.evaluate(instance, expr)
}

// CommonValue is Value for an expression in block b, and is also known when all instances of b agree on it.
func (s *Scope) CommonValue(b *Block, expr hclsyntax.Expression) cty.Value {
	s.Tree.evaluating.Lock()
	defer s.Tree.evaluating.Unlock()
	return s.common(b, expr)
}

// Instances returns the instances of a block with count or for_each, in order of key, if they are known.
func (s *Scope) Instances(b *Block) ([]Instance, bool) {
	s.Tree.evaluating.Lock()
	defer s.Tree.evaluating.Unlock()
	return s.instances(b)
}

func (s *Scope) instances(b *Block) ([]Instance, bool) {
	repeat := b.Repeat()
	if repeat == nil {
		return nil, false
	}
	instances, done := s.values.instances[b]
	if !done {
		instances = instancesOf(repeat, s.evaluate(anyInstance, repeat.Expr))
		if s.values.instances == nil {
			s.values.instances = map[*Block][]Instance{}
		}
		s.values.instances[b] = instances
	}
	return instances, instances != nil
}

// instancesOf returns the instances that a value of count or for_each makes, or nil if they are not known.
func instancesOf(repeat *hclsyntax.Attribute, value cty.Value) []Instance {
	if value.IsMarked() || !value.IsKnown() || value.IsNull() {
		return nil
	}
	instances := []Instance{}
	if repeat.Name == "count" {
		number, err := convert.Convert(value, cty.Number)
		if err != nil || number.GreaterThan(cty.NumberIntVal(maxInstances)).True() {
			return nil
		}
		count, _ := number.AsBigFloat().Int64()
		for i := range count {
			instances = append(instances, Instance{cty.NumberIntVal(i), cty.DynamicVal})
		}
		return instances
	}
	if !value.CanIterateElements() || value.LengthInt() > maxInstances {
		return nil
	}
	for key, element := range value.Elements() {
		if kind := value.Type(); kind.IsListType() || kind.IsTupleType() {
			key = element // OpenTofu takes a list of strings for a provider's for_each
		}
		if _, ok := eval.String(key); !ok {
			return nil
		}
		instances = append(instances, Instance{key, element})
	}
	return instances
}

func (s *Scope) common(b *Block, expr hclsyntax.Expression) cty.Value {
	value := s.evaluate(anyInstance, expr)
	if value.IsWhollyKnown() {
		return value
	}
	instances, _ := s.instances(b)
	if len(instances) == 0 {
		return value
	}
	first := s.evaluate(instances[0], expr)
	if slices.ContainsFunc(instances[1:], func(other Instance) bool { return !s.evaluate(other, expr).RawEquals(first) }) {
		return value
	}
	return first
}

func (s *Scope) evaluate(instance Instance, expr hclsyntax.Expression) cty.Value {
	root := s
	for root.Parent != nil {
		root = root.Parent
	}
	return root.values.evaluator.Value(expr, func(reference hcl.Traversal) (cty.Value, hcl.Traversal) {
		if len(reference) > 1 {
			attr, _ := reference[1].(hcl.TraverseAttr)
			switch reference.RootName() + "." + attr.Name {
			case "each.key", "count.index":
				return instance.Key, reference[2:]
			case "each.value":
				return instance.Value, reference[2:]
			}
		}
		switch b, rest := s.Module.Target(reference); {
		case b == nil:
		case b.Kind == graph.Local || b.Kind == graph.Variable:
			return s.named(b), rest
		case b.Kind == Call:
			return s.output(b, rest)
		}
		return cty.DynamicVal, nil
	})
}

// named returns the value of a variable, local or output. The locals that it reads are worked out first,
// from a stack of its own, so that a chain of them may be of any length.
func (s *Scope) named(b *Block) cty.Value {
	if value, known := s.values.known[b]; known {
		return value
	}
	if s.Tree.depth >= maxChain {
		return cty.DynamicVal
	}
	s.Tree.depth++
	defer func() { s.Tree.depth-- }()
	if s.values.known == nil {
		s.values.known = map[*Block]cty.Value{}
	}
	type visit struct {
		block *Block
		refs  []*Ref
	}
	var stack []visit
	enter := func(b *Block) {
		s.values.known[b] = cty.DynamicVal // what a loop finds when it comes round
		stack = append(stack, visit{b, b.Refs})
	}
	for enter(b); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.refs) == 0 || top.block.Kind != graph.Local {
			s.values.known[top.block] = s.compute(top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		next := s.Module.Block(top.refs[0].Target)
		top.refs = top.refs[1:]
		if _, known := s.values.known[next]; !known && next != nil && next.Kind == graph.Local {
			enter(next)
		}
	}
	return s.values.known[b]
}

func (s *Scope) compute(b *Block) cty.Value {
	if b.Kind == graph.Local {
		return s.evaluate(anyInstance, b.LocalExpr())
	}
	value := cty.DynamicVal
	if b.Kind == graph.Variable {
		value = s.variable(b)
	} else if arg := b.Arg("value"); arg != nil {
		value = s.evaluate(anyInstance, arg.Expr)
	}
	if b.Flag("sensitive") || b.Flag("ephemeral") {
		return value.Mark(eval.Sensitive)
	}
	return value
}

// output returns the output that some steps name in a call with exactly one instance, and the steps that remain.
// Only that one is worked out, since the others may wait for the very value that is being asked for.
func (s *Scope) output(call *Block, steps hcl.Traversal) (cty.Value, hcl.Traversal) {
	child := s.Child(call.Label)
	if child == nil || child.Module == nil || call.Repeat() != nil || call.Lifecycle("enabled") != nil || len(steps) == 0 {
		return cty.DynamicVal, nil
	}
	attr, _ := steps[0].(hcl.TraverseAttr)
	if b := child.Module.Block("output." + attr.Name); b != nil {
		return child.named(b), steps[1:]
	}
	return cty.DynamicVal, nil
}

// readsPlainVariable reports whether an argument in s reads, directly or through locals, a variable that is not const.
func (s *Scope) readsPlainVariable(arg *hclsyntax.Attribute) bool {
	if arg == nil {
		return false
	}
	for _, reference := range s.Module.ThroughLocals(arg.Expr, hclsyntax.Expression.Variables) {
		if b, _ := s.Module.Target(reference); b != nil && b.Kind == graph.Variable && !b.Flag("const") {
			return true
		}
	}
	return false
}

// Target returns the block that a reference names, or nil, and the steps that follow its name.
func (m *Module) Target(reference hcl.Traversal) (*Block, hcl.Traversal) {
	name, rest := splitTarget(reference)
	return m.Block(name), rest
}
