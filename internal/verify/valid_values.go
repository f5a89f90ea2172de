package verify

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// This file has the rules of validity that follow values.

// missingKeys finds the references to a key that a local, variable or output does not have.
func missingKeys(tracer *trace.Tracer, d config.Decl) (flaws []result.Prose) {
	for _, ref := range d.Refs {
		target := d.Scope.Module.Block(ref.Target)
		if target == nil || target.UsesProvider() || len(ref.Rest) == 0 || syntax.IsGuarded(ref.Arg.Expr, config.Span(ref.Range)) {
			continue
		}
		for _, place := range tracer.Places(d) {
			if key := missingKey(place.Sibling(target).Declared(), ref.Rest); key != "" {
				flaws = append(flaws, say("reads the key `%s` of `%s`, which would be gone", key, ref.Target))
			}
		}
	}
	return flaws
}

// missingKey returns the first key on a path that a value surely lacks, or nothing.
func missingKey(v *trace.Value, steps hcl.Traversal) string {
	for i, step := range steps {
		if key, isKey := syntax.KeyOf(step); isKey && lacks(trace.Follow(v, steps[:i]), key) {
			return key
		}
	}
	return ""
}

func lacks(v *trace.Value, key string) bool {
	keys, known := keysOf(v)
	return known && !slices.Contains(keys, key)
}

// keysOf returns all the keys that a value can have, if it is an object that is written out.
func keysOf(v *trace.Value) (keys []string, known bool) {
	switch t := trace.Bare(v).Term(); t.Op {
	case trace.Object:
		return t.Keys, true
	case trace.Cond:
		yes, knownYes := keysOf(t.Args[1])
		no, knownNo := keysOf(t.Args[2])
		return slices.Concat(yes, no), knownYes && knownNo
	default:
		return nil, t.Op == trace.Const && t.Literal.IsNull()
	}
}

// missingTemplateVariables finds the names that a template reads and is not given.
func missingTemplateVariables(tracer *trace.Tracer, d config.Decl) (flaws []result.Prose) {
	for _, call := range syntax.Nodes[*hclsyntax.FunctionCallExpr](d.Body) {
		if strings.TrimPrefix(call.Name, "core::") != "templatefile" || len(call.Args) != 2 {
			continue
		}
		for _, c := range tracer.Cases(d) {
			given := c.Value(call.Args[1])
			for _, steps := range templateReads(d.Scope, call.Args[0]) {
				keys := append(hcl.Traversal{hcl.TraverseAttr{Name: steps.RootName()}}, steps[1:]...)
				if key := missingKey(given, keys); key != "" {
					flaws = append(flaws, say("would not give its template `%s`, which that reads", key))
				}
			}
		}
	}
	return flaws
}

// templateReads returns what the template at a path reads. Of one that cannot be found, nothing is known.
func templateReads(in *config.Scope, file hclsyntax.Expression) []hcl.Traversal {
	path, known := in.FileNamed(file)
	if !known {
		return nil
	}
	text, _ := in.Tree.Files().Read(path) // the comparison of values has its doubts in any case
	template, diags := config.ParseTemplate(path, text)
	if template == nil || diags.HasErrors() {
		return nil
	}
	return template.Variables()
}
