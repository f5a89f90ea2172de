package query

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
)

// filesRead returns the text of the files that an expression reads with templatefile, file and its kin, and whether
// those are all. The text of one that cannot be read is empty.
func filesRead(in *config.Scope, expr hclsyntax.Expression) (texts [][]byte, complete bool) {
	complete = true
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
		call, isCall := n.(*hclsyntax.FunctionCallExpr)
		if !isCall || len(call.Args) == 0 {
			return nil
		}
		if name := strings.TrimPrefix(call.Name, "core::"); name != "templatefile" && !strings.HasPrefix(name, "file") {
			return nil
		}
		path, known := in.FileNamed(call.Args[0])
		if !known || strings.HasSuffix(call.Name, "fileset") {
			complete = false
			return nil
		}
		text, _ := in.Tree.Files().Read(path)
		texts = append(texts, text)
		return nil
	})
	return texts, complete
}
