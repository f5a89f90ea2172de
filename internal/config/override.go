package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
)

// isOverride reports whether a file of this name applies on top of the others.
func isOverride(name string) bool {
	stem := strings.TrimSuffix(name, ".json")
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// overridden returns a copy of base with an override block applied. Neither is changed.
func overridden(base, override *Block) *Block {
	if base.Kind == graph.Local {
		local := *override
		local.Overridden = true
		return &local
	}
	merged := *base
	merged.Overridden, merged.Triggers = true, nil
	merged.Body = mergeBodies(base.Body, override.Body)
	merged.analyse()
	return &merged
}

// mergeBodies lets each argument, and all nested blocks of one type, replace the earlier ones (override-replaces-acyclic).
func mergeBodies(base, override *hclsyntax.Body) *hclsyntax.Body {
	merged := &hclsyntax.Body{Attributes: maps.Clone(base.Attributes), SrcRange: base.SrcRange, EndRange: base.EndRange}
	if merged.Attributes == nil {
		merged.Attributes = hclsyntax.Attributes{}
	}
	maps.Copy(merged.Attributes, override.Attributes)
	replaced := map[string]bool{}
	for name := range override.Attributes {
		replaced[name] = true
	}
	var added []*hclsyntax.Block
	for _, block := range override.Blocks {
		switch {
		case block.Body == nil:
		case block.Type == "lifecycle":
			added = append(added, mergedPart(block))
		default:
			replaced[NestedType(block)] = true
			delete(merged.Attributes, NestedType(block)) // JSON cannot tell a block from an argument
			added = append(added, block)
		}
	}
	kept := slices.DeleteFunc(slices.Clone(base.Blocks), func(block *hclsyntax.Block) bool { return replaced[NestedType(block)] })
	// Overrides come first, so that Block.Lifecycle finds theirs.
	merged.Blocks = append(added, kept...)
	return merged
}

// mergedPart returns the part of an override's lifecycle that the engines take over.
// It holds nothing that makes an edge (override-ignored-parts-acyclic).
func mergedPart(lifecycle *hclsyntax.Block) *hclsyntax.Block {
	part := *lifecycle
	part.Body = &hclsyntax.Body{Attributes: maps.Clone(lifecycle.Body.Attributes), SrcRange: lifecycle.Body.SrcRange}
	delete(part.Body.Attributes, "replace_triggered_by")
	delete(part.Body.Attributes, "enabled")
	return &part
}
