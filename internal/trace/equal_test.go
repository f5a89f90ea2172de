package trace_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/trace"
)

const variables = `
variable "a" { type = bool }
variable "b" { type = bool }
variable "s" { type = string }
variable "t" { type = string }
variable "list" { type = list(string) }
variable "map" { type = map(string) }
`

// forms are the ways to write each kind of expression. A FLAG is a BOOL that cannot fail.
var forms = map[string][]string{
	"FLAG": {`var.a`, `var.b`, `true`, `false`, `!FLAG`, `(FLAG && FLAG)`, `(FLAG || FLAG)`, `(var.s == var.t)`},
	"BOOL": {
		`var.a`, `var.b`, `true`, `false`,
		`!BOOL`, `(BOOL && BOOL)`, `(BOOL || BOOL)`, `(TEXT == TEXT)`, `(BOOL ? BOOL : BOOL)`, `can(TEXT)`,
		`(length(LIST) > 0)`,
	},
	"TEXT": {
		`var.s`, `var.t`, `"x"`, `"y"`,
		`(BOOL ? TEXT : TEXT)`, `(BOOL ? TEXT : TEXT)`, `"${TEXT}-${TEXT}"`, `try(TEXT, TEXT)`, `upper(TEXT)`,
		`LIST[0]`, `MAP.x`, `MAP[TEXT]`, `lookup(MAP, "x", TEXT)`, `join("-", LIST)`, `element(LIST, 1)`,
	},
	"LIST": {
		`var.list`, `[]`, `["x"]`, `[var.s, var.t]`,
		`[TEXT]`, `(BOOL ? LIST : LIST)`, `concat(LIST, LIST)`, `[for v in LIST : "${v}!"]`,
		`[for v in LIST : v if BOOL]`, `(LIST[*])`,
	},
	"MAP": {
		`var.map`, `{}`, `{ x = var.s }`, `{ y = "y" }`,
		`{ x = TEXT, y = TEXT }`, `{ (TEXT) = TEXT }`, `(BOOL ? MAP : MAP)`, `merge(MAP, MAP)`,
		`{ for k, v in MAP : k => upper(v) }`,
	},
}

// leaves is how many of the first forms of each kind hold no further expression.
const leaves = 4

// rewrites are pairs of expressions that are nearly the same. Some are equal, and some only look so.
// A hole such as TEXT1 holds the same expression wherever it stands in a pair.
var rewrites = [][2]string{
	{`TEXT1`, `TEXT2`},
	{`BOOL1`, `BOOL2`},
	{`LIST1`, `LIST2`},
	{`MAP1`, `MAP2`},
	{`BOOL1 ? TEXT1 : TEXT2`, `TEXT1`},
	{`TEXT1`, `BOOL1 ? TEXT1 : TEXT1`},
	{`BOOL1 ? TEXT1 : TEXT2`, `!BOOL1 ? TEXT2 : TEXT1`},
	{`(FLAG1 && FLAG2) ? TEXT1 : TEXT2`, `FLAG1 ? (FLAG2 ? TEXT1 : TEXT2) : TEXT2`},
	{`(FLAG1 || FLAG2) ? TEXT1 : TEXT2`, `FLAG1 ? TEXT1 : (FLAG2 ? TEXT1 : TEXT2)`},
	{`(BOOL1 && BOOL2) ? TEXT1 : (BOOL1 ? TEXT2 : TEXT3)`, `(BOOL1 && BOOL2) ? TEXT1 : TEXT3`},
	{`(BOOL1 || BOOL2) ? (BOOL1 ? TEXT1 : TEXT2) : TEXT3`, `(BOOL1 || BOOL2) ? TEXT1 : TEXT3`},
	{`"${BOOL1 ? TEXT1 : TEXT2}-x"`, `BOOL1 ? "${TEXT1}-x" : "${TEXT2}-x"`},
	{`try(TEXT1, TEXT2)`, `TEXT1`},
	{`TEXT1`, `try(TEXT1, TEXT2)`},
	{`(BOOL1 ? [TEXT1] : [])[0]`, `TEXT1`},
	{`try((BOOL1 ? [TEXT1] : [])[0], TEXT2)`, `BOOL1 ? TEXT1 : TEXT2`},
	{`try(upper((BOOL1 ? [TEXT1] : [])[0]), TEXT2)`, `try(upper(TEXT1), TEXT2)`},
	{`try("${(BOOL1 ? [TEXT1] : [])[0]}-${TEXT2}", "z")`, `try("${TEXT1}-${TEXT2}", "z")`},
	{`can((BOOL1 ? [TEXT1] : [])[0])`, `can(TEXT1)`},
	{`{ x = TEXT1, y = TEXT2 }.x`, `TEXT1`},
	{`try({ x = TEXT1, y = TEXT2 }.x, "z")`, `try(TEXT1, "z")`},
	{`merge(MAP1, { x = TEXT1 }).x`, `TEXT1`},
	{`merge({ x = TEXT1 }, MAP1).x`, `TEXT1`},
	{`merge(MAP1, MAP2)`, `merge(MAP2, MAP1)`},
	{`merge(MAP1, {})`, `MAP1`},
	{`merge(BOOL1 ? MAP1 : MAP2, {})`, `BOOL1 ? MAP1 : MAP2`},
	{`merge(BOOL1 ? MAP1 : MAP2, {})`, `merge(MAP1, {})`},
	{`merge(BOOL1 ? MAP1 : {}, {})`, `merge(BOOL1 ? MAP1 : {})`},
	{`BOOL1 ? merge(MAP1, {}) : MAP2`, `merge(MAP1, {})`},
	{`MAP1.x`, `lookup(MAP1, "x", TEXT1)`},
	{`lookup(MAP1, "x", TEXT1)`, `MAP1.x`},
	{`LIST1[*]`, `[for v in LIST1 : v]`},
	{`concat(LIST1, [])`, `LIST1`},
	{`{ for k, v in MAP1 : k => upper(v) }[TEXT1]`, `upper(MAP1[TEXT1])`},
}

var (
	hole = regexp.MustCompile(`(FLAG|BOOL|TEXT|LIST|MAP)\d?`)

	functions = map[string]function.Function{
		"try": tryfunc.TryFunc, "can": tryfunc.CanFunc, "upper": stdlib.UpperFunc, "join": stdlib.JoinFunc,
		"length": stdlib.LengthFunc, "lookup": stdlib.LookupFunc, "element": stdlib.ElementFunc,
		"concat": stdlib.ConcatFunc, "merge": stdlib.MergeFunc,
	}
)

type generator struct{ *rand.Rand }

func (g generator) expression(kind string, depth int) string {
	choices := forms[kind]
	if depth == 0 {
		choices = choices[:leaves]
	}
	form := choices[g.IntN(len(choices))]
	return hole.ReplaceAllStringFunc(form, func(kind string) string { return g.expression(kind, g.IntN(depth)) })
}

func (g generator) pair() (before, after string) {
	const deepest = 3
	filled := map[string]string{}
	fill := func(name string) string {
		if filled[name] == "" {
			filled[name] = g.expression(name[:len(name)-1], g.IntN(deepest+1))
		}
		return filled[name]
	}
	rewrite := rewrites[g.IntN(len(rewrites))]
	return hole.ReplaceAllStringFunc(rewrite[0], fill), hole.ReplaceAllStringFunc(rewrite[1], fill)
}

// values gives each variable a value. None is null, since a trace takes a variable with no default for set.
func (g generator) values() cty.Value {
	oneOf := func(values ...cty.Value) cty.Value { return values[g.IntN(len(values))] }
	text := func() cty.Value { return oneOf(cty.StringVal("x"), cty.StringVal("y"), cty.StringVal("Other")) }
	list := func(elements ...cty.Value) cty.Value { return cty.ListVal(elements) }
	return cty.ObjectVal(map[string]cty.Value{
		"a": oneOf(cty.True, cty.False), "b": oneOf(cty.True, cty.False), "s": text(), "t": text(),
		"list": oneOf(cty.ListValEmpty(cty.String), list(text()), list(text(), text())),
		"map": oneOf(
			cty.MapValEmpty(cty.String),
			cty.MapVal(map[string]cty.Value{"x": text()}),
			cty.MapVal(map[string]cty.Value{"y": text(), "Other": text()}),
		),
	})
}

func parse(t *testing.T, text string) hclsyntax.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", text, diags)
	}
	return expr
}

// disagreement says how the later of two expressions fails or differs where the earlier one has a value, or is empty.
// An error that nothing catches ends the run, so Compare promises nothing where the earlier one fails.
func disagreement(before, after hclsyntax.Expression, values cty.Value) string {
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{"var": values}, Functions: functions}
	was, diags := before.Value(ctx)
	if diags.HasErrors() {
		return ""
	}
	switch is, diags := after.Value(ctx); {
	case diags.HasErrors():
		return fmt.Sprintf("%#v becomes an error: %v", was, diags)
	case !was.RawEquals(is):
		return fmt.Sprintf("%#v becomes %#v", was, is)
	default:
		return ""
	}
}

func TestEqualTermsEvaluateAlike(t *testing.T) {
	const pairs, runs = 3000, 16
	tree, err := config.Load(testkit.Folder(t, variables), config.Options{})
	testkit.Must(t, err)
	g, proved := generator{rand.New(rand.NewPCG(1, 2))}, 0
	for range pairs {
		beforeText, afterText := g.pair()
		before, after := parse(t, beforeText), parse(t, afterText)
		found := trace.Compare(trace.New(tree).Top().Value(before), trace.New(tree).Top().Value(after), nil, false)
		if len(found.Differences) > 0 {
			continue
		}
		proved++
		for range runs {
			values := g.values()
			if how := disagreement(before, after, values); how != "" {
				t.Errorf("called equal:\n%s\n%s\nbut %s", beforeText, afterText, strings.TrimSpace(how))
				break
			}
		}
	}
	if proved < pairs/4 {
		t.Errorf("only %d of %d pairs are called equal, which is too few to tell", proved, pairs)
	}
}
