package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/syntax"
)

// meta are the arguments that say how a block is scheduled, and not what it holds.
var meta = []string{"depends_on", "count", "for_each", "provider", "providers", "alias", "type", "default"}

// Settings returns the arguments and nested blocks of e's block as one object. The blocks of a type are a list.
func (e *Env) Settings() *Value {
	fields := e.fields(e.Decl.Body)
	for _, name := range meta {
		if isMeta(e.Decl.Kind, name) {
			delete(fields, name)
		}
	}
	return object("", fields)
}

// isMeta reports whether one of the names in meta has that meaning in a kind of block.
func isMeta(kind graph.NodeKind, name string) bool {
	switch name {
	case "alias":
		return kind == graph.Provider
	case "type":
		return kind == graph.Variable || kind == graph.Output
	case "default":
		return kind == graph.Variable
	default:
		return kind != graph.Local
	}
}

// Repeat returns the value of the block's count, for_each or enabled, or nil.
func (e *Env) Repeat() *Value {
	if arg := cmp.Or(e.Decl.Repeat(), e.Decl.Lifecycle("enabled")); arg != nil {
		return e.Value(arg.Expr)
	}
	return nil
}

func (e *Env) fields(body *hclsyntax.Body) map[string]*Value {
	fields := map[string]*Value{}
	for name, arg := range body.Attributes {
		fields[name] = e.Value(arg.Expr)
	}
	lists := map[string][]*Value{}
	for _, block := range body.Blocks {
		if block.Type == "lifecycle" && len(e.lifecycle(block)) == 0 {
			continue
		}
		name := config.NestedType(block)
		lists[name] = append(lists[name], lazy(func() *Value { return e.blocks(block) }))
	}
	for name, list := range lists {
		fields[name] = lazy(func() *Value { return call("concat", list...) })
	}
	return fields
}

// lifecycle returns the fields of a lifecycle block, but for those that only say how a change is carried out.
func (e *Env) lifecycle(block *hclsyntax.Block) map[string]*Value {
	fields := e.fields(block.Body)
	delete(fields, "ignore_changes")
	delete(fields, "create_before_destroy")
	return fields
}

// blocks returns the list of blocks that one nested block stands for.
func (e *Env) blocks(block *hclsyntax.Block) *Value {
	if block.Type == "lifecycle" {
		return apply(Tuple, "", object("", e.lifecycle(block)))
	}
	if block.Type != "dynamic" {
		fields := e.fields(block.Body)
		if len(block.Labels) > 0 {
			fields[""] = Text(block.Labels[0])
		}
		return apply(Tuple, "", object("", fields))
	}
	over, content := block.Body.Attributes["for_each"], config.Nested(block.Body, "content")
	if over == nil || len(content) != 1 {
		return failure()
	}
	return mapped(Tuple, e.Value(over.Expr), e.level, func(key, value *Value) *Value {
		iterator := object("", map[string]*Value{"key": key, "value": value})
		return object("", e.with(map[string]*Value{config.Iterator(block): iterator}).fields(content[0].Body))
	})
}

// Everything is the keyword by which ignore_changes covers every setting.
const Everything = "all"

// Ignored returns the entries of a block's ignore_changes, as they are written.
func Ignored(b *config.Block) []string {
	arg := b.Lifecycle("ignore_changes")
	if arg == nil {
		return nil
	}
	list, isList := arg.Expr.(*hclsyntax.TupleConsExpr)
	if !isList {
		return []string{Everything}
	}
	var entries []string
	for _, entry := range list.Exprs {
		entries = append(entries, entryText(entry))
	}
	return entries
}

// entryText spells an entry of ignore_changes with dots, also where it is quoted or has indices.
func entryText(entry hclsyntax.Expression) string {
	steps, diags := hcl.RelTraversalForExpr(config.Unquote(entry))
	if diags.HasErrors() {
		text, _ := eval.String(eval.Constant(entry))
		return text
	}
	names := make([]string, len(steps))
	for i, step := range steps {
		if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			names[i], _ = eval.Text(index.Key)
		} else {
			names[i], _ = syntax.KeyOf(step)
		}
	}
	return strings.Join(names, ".")
}

// Ignores reports whether a block's ignore_changes covers any part of one of its settings. An entry that cannot be read may.
func Ignores(b *config.Block, setting string) bool {
	return slices.ContainsFunc(Ignored(b), func(entry string) bool {
		if end := strings.IndexAny(entry, ".["); end >= 0 {
			entry = entry[:end]
		}
		return slices.Contains([]string{setting, Everything, "*", ""}, entry)
	})
}
