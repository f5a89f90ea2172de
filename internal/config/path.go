package config

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// FileNamed returns the absolute path that an argument of file or templatefile comes to, if that is known.
func (s *Scope) FileNamed(expr hclsyntax.Expression) (path string, known bool) {
	if path, known = s.pathOf(expr); !filepath.IsAbs(path) {
		path = filepath.Join(s.Tree.Dir, path)
	}
	return filepath.Clean(path), known
}

// pathOf works out a file's name, which may start at path.module or path.root.
func (s *Scope) pathOf(expr hclsyntax.Expression) (path string, known bool) {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateExpr:
		for _, part := range expr.Parts {
			piece, known := s.pathOf(part)
			if !known {
				return "", false
			}
			path += piece
		}
		return path, true
	case *hclsyntax.ScopeTraversalExpr:
		step, isAttr := expr.Traversal[len(expr.Traversal)-1].(hcl.TraverseAttr)
		if isAttr && expr.Traversal.RootName() == "path" {
			if step.Name == "module" {
				return s.Module.Dir, true
			}
			return s.Tree.Dir, true
		}
	}
	value := s.Value(expr)
	if !value.IsKnown() || value.IsNull() || value.IsMarked() || value.Type() != cty.String {
		return "", false
	}
	return value.AsString(), true
}
