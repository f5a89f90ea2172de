package mask

import (
	"bytes"
	"path"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
)

// surveyNative reads block by block, so that a syntax error costs only the block that has it.
func surveyNative(text []byte) *census {
	c := &census{text: text}
	outline := config.NewOutline(text)
	for i := 1; i < len(outline); i++ {
		if at := (span{outline[i-1], outline[i]}); !c.read(text[at.start:at.end], at.start, true) {
			c.unparsed = append(c.unparsed, at)
		}
	}
	c.hideMasked(Secrets(text, false))
	return c
}

// read adds the literal text of some code that stands at an offset, and reports whether it parses.
// It looks into the code that this generates if it is outermost.
func (c *census) read(code []byte, offset int, outermost bool) bool {
	body, diags := config.Parse("", code)
	if diags.HasErrors() {
		return false
	}
	found := newSenses(code)
	found.file(body)
	for _, block := range body.Blocks {
		if heredoc := generatedModule(block, code); heredoc != nil && outermost {
			c.readGenerated(found, heredoc, offset)
		}
	}
	tokens, _ := hclsyntax.LexConfig(code, "", hcl.InitialPos) // it has parsed
	for _, p := range found.pieces(tokens) {
		c.add(p.shifted(offset), p.sense)
	}
	for _, at := range found.known {
		c.hideCredentials(at.shifted(offset))
	}
	return true
}

// generatedModule returns the heredoc from which a Terragrunt block generates a configuration file, or nil.
func generatedModule(block *hclsyntax.Block, code []byte) *hclsyntax.TemplateExpr {
	name, contents := block.Body.Attributes["path"], block.Body.Attributes["contents"]
	if block.Type != "generate" || name == nil || contents == nil {
		return nil
	}
	file, _ := eval.String(eval.Constant(name.Expr))
	heredoc, _ := contents.Expr.(*hclsyntax.TemplateExpr)
	if heredoc == nil || code[heredoc.SrcRange.Start.Byte] != '<' || (path.Ext(file) != ".tf" && path.Ext(file) != ".tofu") {
		return nil
	}
	return heredoc
}

// readGenerated reads a heredoc as the code that it becomes, so that a loop through it keeps its names.
func (c *census) readGenerated(outer *senses, heredoc *hclsyntax.TemplateExpr, offset int) {
	whole := heredoc.SrcRange.SliceBytes(outer.text)
	start := heredoc.SrcRange.Start.Byte
	lines := span{start + bytes.IndexByte(whole, '\n') + 1, start + bytes.LastIndexByte(whole, '\n') + 1}
	// Every offset stays: a name stands in for each interpolation, and a space for the sign that escapes one.
	code := bytes.Repeat([]byte("x"), lines.end-lines.start)
	for i, b := range outer.text[lines.start:lines.end] {
		if isIndent := b == ' ' || b == '\t'; b == '\n' || isIndent && (i == 0 || code[i-1] != 'x') {
			code[i] = b // <<- takes the indentation out of the parts
		}
	}
	var texts []span
	for _, part := range heredoc.Parts {
		literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		at := rangeSpan(part.Range())
		if isLiteral && literal.Val.Type() == cty.String && lines.start <= at.start && at.end <= lines.end {
			texts = append(texts, at)
			copy(code[at.start-lines.start:], outer.text[at.start:at.end])
		}
	}
	code = bytes.ReplaceAll(bytes.ReplaceAll(code, []byte("$${"), []byte(" ${")), []byte("%%{"), []byte(" %{"))
	inner := &census{text: code}
	if !inner.read(code, 0, false) {
		return
	}
	inner.hideMasked(Secrets(code, false))
	masked := inner.masked()
	for _, at := range texts {
		for i := at.start; i < at.end; i++ {
			outer.of[i] = catalog.Plain
			if masked.marks[i-lines.start] != visible {
				c.secrets = append(c.secrets, span{i, i + 1}.shifted(offset))
			}
		}
	}
}
