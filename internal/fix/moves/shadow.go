package moves

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/syntax"
)

// unshadow renames each variable of a for expression that would hide a name in the text that takes the place of a part.
func unshadow(e *edit.Editor, in config.Decl, part hclsyntax.Expression, text string) {
	written := parsed(text)
	if written == nil {
		return
	}
	for _, loop := range syntax.LoopsAround(in.Body, part) {
		for _, name := range []string{loop.KeyVar, loop.ValVar} {
			// Where the part reads the variable itself, so does what takes its place.
			if readsRoot(written, name) && !readsRoot(part, name) {
				renameVariable(e, in, loop, name)
			}
		}
	}
}

func readsRoot(expr hclsyntax.Expression, root string) bool {
	return slices.ContainsFunc(expr.Variables(), func(steps hcl.Traversal) bool { return steps.RootName() == root })
}

func renameVariable(e *edit.Editor, in config.Decl, loop *hclsyntax.ForExpr, name string) {
	if !e.May(in) {
		return
	}
	fresh := name + "_item"
	for len(syntax.Traversals(loop, fresh)) > 0 || fresh == loop.KeyVar || fresh == loop.ValVar {
		fresh += "_"
	}
	start := loop.Range().Start.Byte
	head := in.File.Text[start:loop.CollExpr.Range().Start.Byte]
	declared := regexp.MustCompile(`[\s,](` + regexp.QuoteMeta(name) + `)[\s,]`).FindSubmatchIndex(head)
	if declared == nil {
		return
	}
	e.Splice(in, start+declared[2], start+declared[3], fresh)
	for _, steps := range syntax.BoundBy(loop) {
		if steps.RootName() == name {
			e.Replace(in, steps[0].SourceRange(), fresh)
		}
	}
}
