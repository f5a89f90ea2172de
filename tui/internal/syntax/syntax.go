// Package syntax tells apart the pieces of a configuration file that are worth a colour.
package syntax

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Class is what a byte of source belongs to.
type Class uint8

// The classes.
const (
	Plain Class = iota
	Keyword
	Argument
	Function
	String
	Constant
	Comment
)

// Classify returns the class of each byte of src. It only lexes, so half-typed files and excerpts work too.
func Classify(src []byte) []Class {
	classes := make([]Class, len(src))
	tokens, _ := hclsyntax.LexConfig(src, "", hcl.InitialPos)
	for i, token := range tokens {
		class := classOf(tokens, i)
		for at := token.Range.Start.Byte; at < min(token.Range.End.Byte, len(src)); at++ {
			classes[at] = class
		}
	}
	return classes
}

func classOf(tokens hclsyntax.Tokens, i int) Class {
	switch tokens[i].Type {
	case hclsyntax.TokenComment:
		return Comment
	case hclsyntax.TokenOQuote, hclsyntax.TokenCQuote, hclsyntax.TokenQuotedLit,
		hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc, hclsyntax.TokenStringLit:
		return String
	case hclsyntax.TokenNumberLit:
		return Constant
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl, hclsyntax.TokenTemplateSeqEnd:
		return Keyword
	case hclsyntax.TokenIdent:
		return classOfName(tokens, i)
	default:
		return Plain
	}
}

// classOfName goes by a name's neighbours. The lexer always ends with an EOF token, so there is a next one.
func classOfName(tokens hclsyntax.Tokens, i int) Class {
	if i > 0 && tokens[i-1].Type == hclsyntax.TokenDot {
		return Plain
	}
	next := tokens[i+1].Type
	if next == hclsyntax.TokenEqual {
		return Argument
	}
	switch string(tokens[i].Bytes) {
	case "true", "false", "null":
		return Constant
	case "for", "in", "if", "else", "endif", "endfor":
		return Keyword
	}
	startsLine := i == 0 || tokens[i-1].Type == hclsyntax.TokenNewline || tokens[i-1].Type == hclsyntax.TokenComment
	switch {
	case next == hclsyntax.TokenOParen:
		return Function
	case startsLine && (next == hclsyntax.TokenOQuote || next == hclsyntax.TokenOBrace || next == hclsyntax.TokenIdent):
		return Keyword
	}
	return Plain
}
