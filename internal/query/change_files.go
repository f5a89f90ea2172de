package query

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// filesRead returns the text of the files that an expression reads with templatefile, file and its kin, and whether
// those are all. The text of one that cannot be read is empty.
func filesRead(in *config.Scope, expr hclsyntax.Expression) (texts [][]byte, complete bool) {
	complete = true
	for _, call := range syntax.Nodes[*hclsyntax.FunctionCallExpr](expr) {
		name := strings.TrimPrefix(call.Name, "core::")
		if len(call.Args) == 0 || (name != "templatefile" && !strings.HasPrefix(name, "file")) {
			continue
		}
		path, known := in.FileNamed(call.Args[0])
		if !known || strings.HasSuffix(name, "fileset") {
			complete = false
			continue
		}
		text, _ := in.Tree.Files().Read(path)
		texts = append(texts, text)
	}
	return texts, complete
}
