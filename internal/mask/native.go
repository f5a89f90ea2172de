package mask

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// level is one open bracket. Tokens are used and not a syntax tree, since lines with syntax errors are shown too.
type level struct {
	// path leads to the bracket, and key names the argument that is being read in it.
	path, key []string
	// body is true for a block or an object, and index for the key of a reference, which is never secret.
	body, index bool
	// start is the bracket's offset, and bodyStart that of the nearest brace.
	start, bodyStart int
	sensitive        bool
}

// maxPath bounds the names that are kept for a literal. Those that decide come first.
const maxPath = 32

func (l *level) here() []string {
	if len(l.key) == 0 || len(l.path) >= maxPath {
		return l.path
	}
	return append(slices.Clip(l.path), l.key...)
}

// open returns the level of a bracket inside l.
func (l *level) open(bracket hclsyntax.Token) level {
	inner := level{path: l.here(), start: bracket.Range.Start.Byte, bodyStart: l.bodyStart, sensitive: l.sensitive}
	if inner.body = bracket.Type == hclsyntax.TokenOBrace; inner.body {
		inner.bodyStart = inner.start
	}
	return inner
}

func scanNative(text []byte) scanned {
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos) // what is invalid still comes back as tokens
	var found scanned
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			found.comments = append(found.comments, rangeSpan(token.Range))
		}
	}
	stack := []level{{body: true, bodyStart: -1}}
	for i := 0; i < len(tokens); i++ {
		top := &stack[len(stack)-1]
		if top.body && (i == 0 || startsEntry(tokens[i-1])) {
			var length int
			if top.key, length = heading(tokens[i:]); length > 0 {
				i += length - 1
				continue
			}
		}
		switch token := tokens[i]; token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			inner := top.open(token)
			inner.index = token.Type == hclsyntax.TokenOBrack && i > 0 && indexes(tokens[i-1], token)
			inner.sensitive = inner.sensitive || token.Type == hclsyntax.TokenOParen && i > 0 && string(tokens[i-1].Bytes) == "sensitive"
			stack = append(stack, inner)
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if token.Type == hclsyntax.TokenTemplateSeqEnd {
				found.interpolations = append(found.interpolations, span{top.start, token.Range.End.Byte})
			}
			stack = stack[:max(len(stack)-1, 1)]
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenNumberLit, hclsyntax.TokenIdent:
			keyword := token.Type == hclsyntax.TokenIdent
			if top.index || keyword && string(token.Bytes) != "true" {
				continue
			}
			// The lexer cuts a string at each $ and %.
			if last := len(found.literals) - 1; last >= 0 && token.Type == hclsyntax.TokenQuotedLit && found.literals[last].end == token.Range.Start.Byte {
				found.literals[last].end = token.Range.End.Byte
				continue
			}
			found.literals = append(found.literals, literal{span: rangeSpan(token.Range), path: top.here(), body: top.bodyStart, keyword: keyword, sensitive: top.sensitive})
		case hclsyntax.TokenQuotedNewline:
			// A quote was left open, so the lexer has strings and code the wrong way round from here on.
			found.literals = append(found.literals, afterOpenQuote(text, token.Range.End.Byte)...)
			return found
		}
	}
	return found
}

// afterOpenQuote takes all that is quoted in the rest of a file for sensitive.
func afterOpenQuote(text []byte, from int) []literal {
	var literals []literal
	for _, match := range quoted().FindAllIndex(text[from:], -1) {
		literals = append(literals, literal{span: span{from + match[0] + 1, from + match[1] - 1}, sensitive: true})
	}
	return literals
}

func startsEntry(previous hclsyntax.Token) bool {
	switch previous.Type {
	case hclsyntax.TokenOBrace, hclsyntax.TokenNewline, hclsyntax.TokenComma:
		return true
	default:
		return previous.Type == hclsyntax.TokenComment && previous.Bytes[len(previous.Bytes)-1] == '\n'
	}
}

func indexes(previous, bracket hclsyntax.Token) bool {
	return (previous.Type == hclsyntax.TokenIdent || previous.Type == hclsyntax.TokenCBrack) && previous.Range.End.Byte == bracket.Range.Start.Byte
}

// heading returns the name of the argument, or the type and labels of the block, that tokens start with,
// and how many tokens that takes. A first word that nothing proper follows is taken for a mistyped argument.
func heading(tokens hclsyntax.Tokens) (words []string, length int) {
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenIdent, hclsyntax.TokenQuotedLit:
			words = append(words, string(token.Bytes))
		case hclsyntax.TokenOQuote, hclsyntax.TokenCQuote:
		case hclsyntax.TokenEqual, hclsyntax.TokenColon, hclsyntax.TokenOBrace:
			return words, i
		default:
			if token.Type == hclsyntax.TokenComment && token.Bytes[len(token.Bytes)-1] != '\n' {
				continue
			}
			return words[:min(len(words), 1)], 0
		}
	}
	return nil, 0
}
