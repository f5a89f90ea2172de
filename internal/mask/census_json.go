package mask

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
)

func surveyJSON(text []byte) *census {
	c := &census{text: text}
	found := scanJSON(text)
	if found.cutShort || !json.Valid(text) {
		c.unparsed = []span{{0, len(text)}}
		return c
	}
	for _, value := range found.values {
		c.readJSONValue(value)
	}
	c.hideMasked(Secrets(text, true))
	return c
}

func (c *census) readJSONValue(value literal) {
	if c.text[value.start] != '"' {
		c.add(value.span, catalog.Structural) // a number
		return
	}
	at, arg := span{value.start + 1, value.end - 1}, argumentAt(value.path)
	sense := senseOf(arg)
	if sense != catalog.Opaque {
		c.hideCredentials(at)
	}
	text, offsets := unescaped(c.text[at.start:at.end])
	if isText(arg) || !bytes.Contains(text, []byte("${")) && !bytes.Contains(text, []byte("%{")) {
		c.add(at, sense)
		return
	}
	expr, diags := config.ParseTemplate("", text)
	if diags.HasErrors() {
		c.unparsed = append(c.unparsed, at)
		return
	}
	found := newSenses(text)
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		found.parts(e, sense)
	case *hclsyntax.TemplateWrapExpr:
		found.value(e.Wrapped, arg, senseOf)
	}
	found.keys(expr)
	tokens, _ := hclsyntax.LexTemplate(text, "", hcl.InitialPos) // it has parsed
	for _, p := range found.pieces(tokens) {
		c.add(span{offsets[p.start], offsets[p.end]}.shifted(at.start), p.sense)
	}
}

// labelCounts says how many of the keys below a block's type are its labels.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "ephemeral": 2, "action": 2, "module": 1, "provider": 1, "variable": 1, "output": 1, "check": 1,
	"dependency": 1, "include": 1, "generate": 1, "unit": 1, "stack": 1,
}

// argumentAt returns the argument that some keys lead to.
func argumentAt(keys []string) catalog.Argument {
	if len(keys) == 0 || len(keys) <= labelCounts[keys[0]]+1 || slices.Contains(keys, "//") {
		return catalog.Argument{Path: []string{"//"}} // a comment, or nothing that is known
	}
	return catalog.Argument{Block: keys[0], Type: keys[1], Path: keys[1+labelCounts[keys[0]]:]}
}

// isText reports whether the engines take an argument's strings as they are, even what looks like an interpolation.
func isText(arg catalog.Argument) bool {
	switch arg.Block {
	case "variable":
		return arg.Path[0] != "validation"
	case "output":
		return arg.Path[0] == "description"
	default:
		return arg.Block == "terraform" || arg.Block == "language" || arg.Path[0] == "//"
	}
}

// unescaped returns what the inside of a valid JSON string stands for, and for each byte and the end where that is written.
func unescaped(written []byte) (text []byte, offsets []int) {
	for i := 0; i < len(written); {
		meant, length := written[i:i+1], 1
		if written[i] == '\\' {
			meant, length = unescape(written[i:])
		}
		for _, b := range meant {
			text, offsets = append(text, b), append(offsets, i)
		}
		i += length
	}
	return text, append(offsets, len(written))
}

func unescape(written []byte) (meant []byte, length int) {
	if written[1] == '/' {
		return []byte("/"), len(`\/`)
	}
	length = len(`\n`)
	if written[1] == 'u' {
		length = len(`\u0000`)
	}
	r, _, _, err := strconv.UnquoteChar(string(written[:length]), '"')
	if err != nil {
		r = utf8.RuneError // half of a surrogate pair
	}
	return utf8.AppendRune(nil, r), length
}
