package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
)

// The reasons why a part of a module was skipped. Such a part may declare any name, and wait for anything.
const (
	NotUnderstood Reason = "syntax that tfknot does not know"
	DeadLink      Reason = "a link to a file that is not there"
)

// Skip is a part of a module that was passed over, although the engine may well accept it.
type Skip struct {
	Reason Reason
	// At has no line if it is a whole file.
	At hcl.Range
}

// knownParts names what may stand in the blocks that are read part by part, and not as a whole.
var knownParts = map[string][]string{
	"variable": {"type", "default", "description", "validation"},
	"check":    {"assert", "data"},
	"import":   {"to", "id", "identity", "for_each", "provider"},
	"lifecycle": {
		"create_before_destroy", "prevent_destroy", "ignore_changes", "replace_triggered_by", "enabled", "destroy",
		"precondition", "postcondition", "action_trigger",
	},
}

// noteUnknownParts records where a later engine's syntax could make an edge out of b.
func (f *File) noteUnknownParts(b *Block) {
	if b.Kind == graph.Variable || b.Kind == graph.Check || b.Kind == Import {
		f.skipUnknown(b.Syntax)
	}
	for _, lifecycle := range Nested(b.Body, "lifecycle") {
		f.skipUnknown(lifecycle)
	}
}

func (f *File) skipUnknown(block *hclsyntax.Block) {
	if block.Body == nil {
		return // a syntax error
	}
	known := knownParts[block.Type]
	for name, arg := range block.Body.Attributes {
		if !slices.Contains(known, name) && len(arg.Expr.Variables()) > 0 {
			f.skip(arg.NameRange)
		}
	}
	for _, nested := range block.Body.Blocks {
		if !slices.Contains(known, nested.Type) {
			f.skip(nested.TypeRange)
		}
	}
}

func (f *File) skip(at hcl.Range) { f.skipped = append(f.skipped, Skip{NotUnderstood, at}) }

// IsWhole reports whether every module that was read is all there, and was understood.
func (t *Tree) IsWhole() bool { return !t.HasSkipped() && len(t.lacks()) == 0 }

// MayDeclareMore reports whether the modules that were read may have more blocks, in a part that was not.
func (t *Tree) MayDeclareMore() bool { return t.Root.Module.Broken() || !t.IsWhole() }

// HasSkipped reports whether a part of a module's own folder was not read or not understood.
func (t *Tree) HasSkipped() bool {
	for _, m := range t.modules {
		if len(m.Withheld)+len(m.Skipped) > 0 {
			return true
		}
	}
	return false
}
