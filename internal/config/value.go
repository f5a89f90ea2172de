package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/eval"
)

// values remembers what the variables, locals and calls of a scope are worth, by name.
type values map[string]cty.Value

const (
	// maxChain is the longest chain of locals and variables that is followed.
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
	value := s.evaluate(anyInstance, repeat.Expr)
	if value.IsMarked() || !value.IsKnown() || value.IsNull() {
		return nil, false
	}
	var instances []Instance
	if repeat.Name == "count" {
		number, err := convert.Convert(value, cty.Number)
		if err != nil || number.GreaterThan(cty.NumberIntVal(maxInstances)).True() {
			return nil, false
		}
		count, _ := number.AsBigFloat().Int64()
		for i := range count {
			instances = append(instances, Instance{cty.NumberIntVal(i), cty.DynamicVal})
		}
		return instances, true
	}
	if !value.CanIterateElements() || value.LengthInt() > maxInstances {
		return nil, false
	}
	for key, element := range value.Elements() {
		if kind := value.Type(); kind.IsListType() || kind.IsTupleType() {
			key = element // OpenTofu takes a list of strings for a provider's for_each
		}
		if _, ok := eval.String(key); !ok {
			return nil, false
		}
		instances = append(instances, Instance{key, element})
	}
	return instances, true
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
	return eval.Value(expr, func(root, name string) cty.Value {
		switch root + "." + name {
		case "each.key", "count.index":
			return instance.Key
		case "each.value":
			return instance.Value
		default:
			return s.named(root + "." + name)
		}
	})
}

func (s *Scope) named(name string) cty.Value {
	if value, known := s.values[name]; known {
		return value
	}
	b := s.Module.Block(name)
	if b == nil || s.Tree.depth >= maxChain {
		return cty.DynamicVal
	}
	if s.values == nil {
		s.values = values{}
	}
	s.values[name] = cty.DynamicVal // what a loop finds when it comes round
	s.Tree.depth++
	defer func() { s.Tree.depth-- }()
	switch b.Kind {
	case graph.Local:
		s.values[name] = s.evaluate(anyInstance, b.Arg(b.Label).Expr)
	case graph.Variable:
		s.values[name] = s.variable(b)
	case Call:
		s.values[name] = s.outputs(b)
	}
	return s.values[name]
}

func (s *Scope) variable(b *Block) cty.Value {
	value, given := s.given(b.Label)
	nullable := b.Arg("nullable") == nil || b.Flag("nullable")
	if !given || (value.IsKnown() && value.IsNull() && !nullable) {
		value = cty.DynamicVal
		if arg := b.Arg("default"); arg != nil {
			value = eval.Constant(arg.Expr)
		}
	}
	value, marks := value.UnmarkDeep()
	wanted, defaults := b.variableType()
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	value, err := convert.Convert(value, wanted)
	if err != nil {
		value = cty.DynamicVal
	}
	if len(marks) > 0 || b.Flag("sensitive") || b.Flag("ephemeral") {
		return value.Mark(eval.Sensitive)
	}
	return value
}

// given returns the value that the caller, or for the root the user, gives a variable.
func (s *Scope) given(name string) (cty.Value, bool) {
	if s.Parent == nil {
		if value, found := s.Tree.inputs.values[name]; found {
			return value, true
		}
		return cty.DynamicVal, s.Tree.inputs.unreadFile
	}
	if arg := s.Call.Arg(name); arg != nil {
		return s.Parent.common(s.Call, arg.Expr), true
	}
	return cty.DynamicVal, false
}

func (b *Block) variableType() (cty.Type, *typeexpr.Defaults) {
	if arg := b.Arg("type"); arg != nil {
		if wanted, defaults, diags := typeexpr.TypeConstraintWithDefaults(arg.Expr); !diags.HasErrors() {
			return wanted, defaults
		}
	}
	return cty.DynamicPseudoType, nil
}

// outputs returns the value of a call that has exactly one instance.
func (s *Scope) outputs(call *Block) cty.Value {
	child := s.Child(call.Label)
	if child == nil || child.Module == nil || call.Repeat() != nil || call.Lifecycle("enabled") != nil {
		return cty.DynamicVal
	}
	outputs := map[string]cty.Value{}
	for _, b := range child.Module.OfKind(graph.Output) {
		outputs[b.Label] = cty.DynamicVal
		if arg := b.Arg("value"); arg != nil && !b.Flag("sensitive") && !b.Flag("ephemeral") {
			outputs[b.Label] = child.evaluate(anyInstance, arg.Expr)
		}
	}
	return cty.ObjectVal(outputs)
}

// readsPlainVariable reports whether an argument in s reads, directly or through locals, a variable that is not const.
func (s *Scope) readsPlainVariable(arg *hclsyntax.Attribute) bool {
	if arg == nil {
		return false
	}
	seen := map[*Block]bool{}
	for queue := []hclsyntax.Expression{arg.Expr}; len(queue) > 0; queue = queue[1:] {
		for _, traversal := range queue[0].Variables() {
			target, _ := splitTarget(traversal)
			switch b := s.Module.Block(target); {
			case b == nil || seen[b]:
			case b.Kind == graph.Variable && !b.Flag("const"):
				return true
			case b.Kind == graph.Local:
				seen[b] = true
				queue = append(queue, b.Arg(b.Label).Expr)
			}
		}
	}
	return false
}
