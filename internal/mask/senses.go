package mask

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/eval"
)

// senses finds the literal text whose sense is known. What it passes over stays opaque.
type senses struct {
	text []byte
	// of has the sense of each byte.
	of []catalog.Sense
	// known are the strings that have one.
	known []span
}

func newSenses(text []byte) *senses { return &senses{text: text, of: make([]catalog.Sense, len(text))} }

func rangeSpan(r hcl.Range) span { return span{r.Start.Byte, r.End.Byte} }

func (s *senses) set(r hcl.Range, sense catalog.Sense) {
	for i := r.Start.Byte; i < min(r.End.Byte, len(s.of)); i++ {
		s.of[i] = sense
	}
}

// senseOf adds the settings of providers to what the catalog knows.
func senseOf(arg catalog.Argument) catalog.Sense {
	if arg.Block == "provider" && isShown(arg.Type, strings.Join(arg.Path, ".")) {
		return max(arg.Sense(), catalog.Plain)
	}
	return arg.Sense()
}

func structural(catalog.Argument) catalog.Sense { return catalog.Structural }

// file looks at all the labels, arguments and keys of a file.
func (s *senses) file(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		at := catalog.Argument{Block: block.Type}
		if len(block.Labels) > 0 {
			at.Type = block.Labels[0]
		}
		s.block(block, at)
	}
	s.keys(body)
}

func (s *senses) block(block *hclsyntax.Block, at catalog.Argument) {
	for _, label := range block.LabelRanges {
		s.set(label, catalog.Structural)
	}
	for name, arg := range block.Body.Attributes {
		s.value(arg.Expr, at.In(name), senseOf)
	}
	for _, nested := range block.Body.Blocks {
		switch {
		case nested.Type == "dynamic" && len(nested.Labels) == 1:
			s.block(nested, at.In(nested.Labels[0]))
		case nested.Type == "content" && block.Type == "dynamic":
			s.block(nested, at)
		default:
			s.block(nested, at.In(nested.Type))
		}
	}
}

// value looks at the strings that end up whole in an argument. What is only put into a function or a condition does not.
func (s *senses) value(expr hclsyntax.Expression, at catalog.Argument, sense func(catalog.Argument) catalog.Sense) {
	var parts []hclsyntax.Expression
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		s.template(e, sense(at))
	case *hclsyntax.ParenthesesExpr:
		parts = append(parts, e.Expression)
	case *hclsyntax.ConditionalExpr:
		parts = append(parts, e.TrueResult, e.FalseResult)
	case *hclsyntax.TupleConsExpr:
		parts = e.Exprs
	case *hclsyntax.ForExpr:
		if e.KeyExpr == nil {
			parts = append(parts, e.ValExpr)
		}
	case *hclsyntax.FunctionCallExpr:
		if catalog.Passes(e.Name) {
			parts = e.Args
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			key, _ := eval.String(eval.Constant(item.KeyExpr))
			s.value(item.ValueExpr, at.In(key), sense)
		}
	}
	for _, part := range parts {
		s.value(part, at, sense)
	}
}

// template gives a sense to the text of a quoted string. A heredoc is a document, wherever it stands.
func (s *senses) template(e *hclsyntax.TemplateExpr, sense catalog.Sense) {
	if start := e.SrcRange.Start.Byte; sense == catalog.Opaque || start >= len(s.text) || s.text[start] != '"' {
		return
	}
	s.known = append(s.known, span{e.SrcRange.Start.Byte + 1, e.SrcRange.End.Byte - 1})
	s.parts(e, sense)
}

func (s *senses) parts(e *hclsyntax.TemplateExpr, sense catalog.Sense) {
	for _, part := range e.Parts {
		if _, isLiteral := part.(*hclsyntax.LiteralValueExpr); isLiteral {
			s.set(part.Range(), sense)
		}
	}
}

// keys looks at the keys of objects and references, at any depth, and at what functions take as a name.
func (s *senses) keys(root hclsyntax.Node) {
	steps := func(traversal hcl.Traversal) {
		for _, step := range traversal {
			s.set(step.SourceRange(), catalog.Structural)
		}
	}
	key := func(expr hclsyntax.Expression) {
		if template, is := expr.(*hclsyntax.TemplateExpr); is {
			s.template(template, catalog.Structural)
		}
	}
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics { // which gives none
		switch e := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			steps(e.Traversal)
		case *hclsyntax.RelativeTraversalExpr:
			steps(e.Traversal)
		case *hclsyntax.IndexExpr:
			key(e.Key)
		case *hclsyntax.ObjectConsKeyExpr:
			key(e.Wrapped)
		case *hclsyntax.FunctionCallExpr:
			if i, found := catalog.NamingArgument(e.Name); found && i < len(e.Args) {
				key(e.Args[i])
			} else if isUnitTest(e) {
				s.value(e.Args[0], catalog.Argument{}, structural)
			}
		}
		return nil
	})
}

// isUnitTest reports whether a call asks if a Terragrunt unit's path is among some.
func isUnitTest(call *hclsyntax.FunctionCallExpr) bool {
	if call.Name != "contains" || len(call.Args) != 2 {
		return false
	}
	sought, isCall := call.Args[1].(*hclsyntax.FunctionCallExpr)
	return isCall && sought.Name == "path_relative_to_include"
}

// pieces returns the literal text among some tokens, each with its sense. It may span lines.
func (s *senses) pieces(tokens hclsyntax.Tokens) (all []piece) {
	for i, token := range tokens {
		at := rangeSpan(token.Range)
		switch token.Type {
		case hclsyntax.TokenComment:
			all = append(all, piece{commentText(token), catalog.Opaque})
		case hclsyntax.TokenNumberLit:
			all = append(all, piece{at, catalog.Structural})
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
			// The lexer cuts a string at each $ and %.
			if i > 0 && tokens[i-1].Type == token.Type {
				all[len(all)-1].end = at.end
			} else {
				all = append(all, piece{span: at})
			}
			last := &all[len(all)-1]
			last.sense = max(last.sense, s.of[at.start], s.of[at.end-1])
		}
	}
	return all
}

// commentText returns what stands between a comment's marks.
func commentText(comment hclsyntax.Token) span {
	switch at := rangeSpan(comment.Range); {
	case comment.Bytes[0] == '#':
		return span{at.start + len("#"), at.end}
	case comment.Bytes[1] == '/':
		return span{at.start + len("//"), at.end}
	default:
		return span{at.start + len("/*"), at.end - len("*/")}
	}
}
