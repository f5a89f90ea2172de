package moves

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// fromTerm writes a value out step by step.
func (w *speller) fromTerm(v *trace.Value, depth int) (string, bool) {
	t, ok := v.Term(), true
	part := func(arg *trace.Value) string {
		text, spelt := w.spell(arg, depth+1)
		ok = ok && spelt
		return text
	}
	if t.Op == trace.Ambient && catalog.AmbientNamed(t.Name).Data != "" {
		return w.lookUp(t)
	}
	if source, found := trace.SourceOf(v); found && !source.Drifts {
		w.echoed, w.built = true, w.built || (source.Term().Op == trace.Template && len(source.Origins()) == 0)
		return w.spellAs(v, source.Value, depth+1)
	}
	if inner := trace.Bare(v); inner != v {
		return w.spellAs(v, inner, depth+1)
	}
	var text string
	switch t.Op {
	case trace.Const:
		if text = hcltext.Literal(t.Literal); t.Unconverted != nil {
			if source := part(t.Unconverted); isPlain(source) && strings.ContainsFunc(source, unicode.IsLetter) {
				text = converted(source, t.Literal.Type())
			}
		}
	case trace.Template:
		text = w.template(t, part)
	case trace.Cond:
		text = operand(part(t.Args[0])) + " ? " + operand(part(t.Args[1])) + " : " + operand(part(t.Args[2]))
	case trace.Index:
		if key, _ := t.Args[1].Term().Text(); hclsyntax.ValidIdentifier(key) {
			text = operand(part(t.Args[0])) + "." + key
		} else {
			text = operand(part(t.Args[0])) + "[" + part(t.Args[1]) + "]"
		}
	case trace.Convert:
		text = converted(part(t.Args[0]), t.Type)
	case trace.Call:
		args := make([]string, len(t.Args))
		for i, arg := range t.Args {
			args[i] = part(arg)
		}
		text, ok = called(t.Name, args), ok && !slices.Contains([]string{"has", "?:", "attempt", "unify", "default", "pair", "splat", "negate", "timestamp", "uuid", "bcrypt", "plantimestamp"}, t.Name)
	default:
		return "", false
	}
	return text, ok
}

func (w *speller) template(t *trace.Term, part func(*trace.Value) string) string {
	var text strings.Builder
	for _, arg := range t.Args {
		for inner := arg.Term(); inner.Op == trace.Convert; inner = arg.Term() {
			if slices.ContainsFunc(arg.Origins(), w.isAtHand) {
				break
			}
			arg = inner.Args[0]
		}
		piece := part(arg)
		if inside, isQuoted := unquoted(piece); isQuoted {
			text.WriteString(inside)
		} else {
			text.WriteString("${" + piece + "}")
		}
	}
	return `"` + text.String() + `"`
}

// operand returns an expression so that it can stand inside another.
func operand(text string) string {
	return syntax.Operand(parsed(text), text)
}

func converted(text string, wanted cty.Type) string {
	switch {
	case wanted.IsPrimitiveType():
		return "to" + wanted.FriendlyName() + "(" + text + ")"
	case wanted.IsSetType():
		return "toset(" + text + ")"
	case wanted.IsListType():
		return "tolist(" + text + ")"
	case wanted.IsMapType():
		return "tomap(" + text + ")"
	default:
		return text
	}
}

func called(name string, args []string) string {
	switch {
	case hclsyntax.ValidIdentifier(name) || strings.Contains(name, "::"):
		return name + "(" + strings.Join(args, ", ") + ")"
	case len(args) == 2:
		return operand(args[0]) + " " + name + " " + operand(args[1])
	default:
		return name + operand(strings.Join(args, ""))
	}
}
