package units

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
)

// maxDepth is the most locals and files that one value is followed through.
const maxDepth = 1_000

// session is the evaluation of one unit or stack, with all that it includes and reads.
type session struct {
	*Reader
	// origin is the folder of the unit or stack.
	origin string
	// copiedBy is nil unless a stack puts the files there.
	copiedBy  *copied
	evaluator eval.Evaluator
	depth     int
	// reading has the files whose evaluation is under way, outermost first, and finished what the others gave.
	reading  []string
	finished map[string]*readConfig
	// nested counts the files that other files have had evaluated, and templates how deep in templates the evaluation is.
	nested, templates int
	// unitSpecific is set once a value has depended on which unit asks.
	unitSpecific bool
	// doubt says why the expression at hand is unknown, once that is found.
	doubt doubt

	// consulted has the files that were read, some of them several times.
	consulted   []string
	diagnostics hcl.Diagnostics
}

// doubt is why a value is unknown.
type doubt struct {
	// cause follows the word "needs".
	cause string
	// flag is the flag of tfknot's that gives a guarded run what it needs, if that is the cause.
	flag string
	// fault is set where Terragrunt would fail. It quotes no value but a path.
	fault string
	// remedy is a sentence, where the cause does not imply one.
	remedy string
	// absent is true if the cause is a file of values that is not there.
	absent bool
}

// assumption marks a value that rests on a default. It names what may override that.
type assumption string

// scope is one file as one unit sees it.
type scope struct {
	*session
	*document
	// dir is what get_terragrunt_dir gives.
	dir string
	// home is where the file counts as lying. For a copy, that is where it lands.
	home string
	// through is the include that brought the file in, or nil.
	through  *include
	includes []*include
	// auto is the autoinclude that is laid over the file, or nil.
	auto *scope
	// stack is nil unless the file has the names of a stack file.
	stack  *stackNames
	values cty.Value
	// valuesWithheld is why a guarded run does not know them, if it does not.
	valuesWithheld doubt
	known          map[*hclsyntax.Attribute]outcome
}

// outcome is a value, and why it is unknown if it is.
type outcome struct {
	cty.Value
	doubt doubt
}

func (s *session) scopeOf(doc *document, dir, home string) *scope {
	s.consulted = append(s.consulted, doc.Path)
	return &scope{session: s, document: doc, dir: dir, home: home, values: cty.DynamicVal}
}

// evaluate returns what an expression is worth. One that is nil is null.
func (s *scope) evaluate(expr hclsyntax.Expression) outcome {
	if expr == nil {
		return outcome{Value: absent}
	}
	return s.evaluateWith(expr, s.name)
}

func (s *scope) evaluateWith(expr hclsyntax.Expression, names eval.Names) outcome {
	if s.depth >= maxDepth {
		return outcome{cty.DynamicVal, doubt{cause: "a chain of more than 1,000 locals"}}
	}
	outer := s.doubt
	s.doubt = doubt{}
	s.depth++
	value, fault := s.evaluator.ValueWith(expr, names, s.call)
	found := s.doubt
	if condition := conditionOf(expr); condition != nil && !value.IsKnown() {
		// Both results have been evaluated first, and may have doubts that do not matter.
		if decides := s.evaluateWith(condition, names); !decides.IsKnown() {
			found = decides.doubt
		}
	}
	s.depth--
	s.doubt = outer
	if fault != nil {
		found = doubtOf(fault)
	}
	return outcome{value, found}
}

// conditionOf returns the condition of an expression that is one choice between two results, or nil.
func conditionOf(expr hclsyntax.Expression) hclsyntax.Expression {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return conditionOf(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return conditionOf(expr.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return expr.Condition
	}
	return nil
}

func doubtOf(fault *hcl.Diagnostic) doubt {
	switch failure := fault.Extra.(type) {
	case notInside:
		return withheldFile(failure.name)
	case notThere:
		if !strings.HasSuffix(failure.name, ".hcl") { // such files are often secret, and put there by a script
			return doubt{cause: failure.name + ", which is not there", remedy: "Put that file in place.", absent: true}
		}
		return doubt{fault: fault.Summary + ": " + failure.Error()}
	case error: // of one of Terragrunt's functions, which names only paths
		return doubt{fault: fault.Summary + ": " + failure.Error()}
	}
	return doubt{fault: fault.Summary}
}

// unknown gives an unknown value, and records why.
func (s *session) unknown(cause string) cty.Value { return s.doubted(doubt{cause: cause}) }

func (s *session) doubted(why doubt) cty.Value { return s.take(outcome{cty.DynamicVal, why}) }

// take uses an outcome in the expression at hand.
func (s *session) take(o outcome) cty.Value {
	s.doubt = cmp.Or(s.doubt, o.doubt)
	return o.Value
}

// remembered returns the value of a local or a top-level argument.
func (s *scope) remembered(arg *hclsyntax.Attribute) outcome {
	if o, done := s.known[arg]; done {
		return o
	}
	if s.known == nil {
		s.known = map[*hclsyntax.Attribute]outcome{}
	}
	s.known[arg] = outcome{cty.DynamicVal, doubt{fault: arg.Name + " is made from itself"}}
	s.known[arg] = s.evaluate(arg.Expr)
	return s.known[arg]
}

// settle works out every local, as Terragrunt does, which finds the files that read each other.
func (s *scope) settle() {
	for _, local := range s.locals {
		s.remembered(local)
	}
}

// name is the scope's eval.Names.
func (s *scope) name(reference hcl.Traversal) (cty.Value, hcl.Traversal) {
	root := reference.RootName()
	if s.stack != nil && s.stack.named[root] != nil {
		return s.stackName(s.stack.named[root], reference[1:])
	}
	switch root {
	case "local":
		return s.part("locals", reference[1:])
	case "feature", "dependency":
		return s.part(root, reference[1:])
	case "values":
		if s.valuesWithheld != (doubt{}) {
			return s.doubted(s.valuesWithheld), nil
		}
		if !s.values.IsKnown() {
			return s.unknown("the values of a stack"), nil
		}
		return s.values, reference[1:]
	case "include":
		for _, in := range s.includes {
			steps := reference[1:]
			if name := label(in.block); name != "" && name != nameAt(steps, 0) {
				continue
			} else if name != "" {
				steps = steps[1:]
			}
			switch {
			case in.scope == nil:
			case len(steps) == 0:
				return in.scope.whole(), nil
			default:
				return in.scope.part(nameAt(steps, 0), steps[1:])
			}
		}
	}
	return s.unknown(root), nil
}

// part returns one top-level part of the file, and the steps that remain. It works out only the local that they name.
func (s *scope) part(name string, steps hcl.Traversal) (cty.Value, hcl.Traversal) {
	if arg := s.body.Attributes[name]; arg != nil {
		return s.take(s.remembered(arg)), steps
	}
	parts := map[string]cty.Value{}
	switch name {
	case "locals":
		for _, local := range s.locals {
			if len(steps) == 0 {
				parts[local.Name] = s.take(s.remembered(local))
			} else if local.Name == nameAt(steps, 0) {
				return s.take(s.remembered(local)), steps[1:]
			}
		}
	case "feature":
		return s.features(nameAt(steps, 0)), steps
	case "dependency":
		return s.unknown("a dependency's outputs"), nil
	case "inputs":
	default:
		blocks := s.blocks(name)
		if len(blocks) == 0 {
			return s.unknown(name), nil
		}
		for _, b := range blocks {
			if len(b.Labels) == 0 {
				return s.object(b), steps
			}
			parts[label(b)] = s.object(b)
		}
	}
	return cty.ObjectVal(parts), steps
}

// object returns the arguments of a block as one value.
func (s *scope) object(b *hclsyntax.Block) cty.Value {
	values := map[string]cty.Value{}
	for _, arg := range config.Args(b.Body) {
		values[arg.Name] = s.take(s.remembered(arg))
	}
	return cty.ObjectVal(values)
}

// whole returns the file as one value, as read_terragrunt_config and an exposed include give it.
func (s *scope) whole() cty.Value {
	names := slices.AppendSeq([]string{"locals", "inputs"}, maps.Keys(s.body.Attributes))
	for _, b := range s.body.Blocks {
		names = append(names, b.Type)
	}
	parts := map[string]cty.Value{}
	for _, name := range sortedSet(names) {
		parts[name], _ = s.part(name, nil)
	}
	if filepath.Base(s.Path) == stackFile {
		parts["local"] = parts["locals"]
	}
	if len(s.includes) > 0 || s.auto != nil {
		parts["inputs"] = s.inputs()
	}
	return cty.ObjectVal(parts)
}

// unmarked takes the assumptions off a value, and returns their names in order. A sensitive value stays so.
func unmarked(value cty.Value) (plain cty.Value, assumed []string) {
	plain, marks := value.UnmarkDeep()
	for mark := range marks {
		if name, is := mark.(assumption); is {
			assumed = append(assumed, string(name))
		} else {
			plain = plain.Mark(mark)
		}
	}
	slices.Sort(assumed)
	return plain, assumed
}

// textOf returns a value as text, whatever it assumes.
func textOf(value cty.Value) (string, bool) {
	plain, _ := unmarked(value)
	return eval.Text(plain)
}
