package forecast

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// Edits is the forecast for when there is no state: it holds the files against an earlier version that was applied.
// It works on demand and for one goroutine, and compares whole blocks, not instances.
type Edits struct {
	tree    *config.Tree
	changed map[*graph.Node][]string
	// earlier returns what a node of the present graph was. Its Block is nil for a new one.
	earlier func(*graph.Node) config.Decl
}

// NewEdits returns the forecast for a tree, given the earlier declaration of each node of its graph.
func NewEdits(tree *config.Tree, earlier func(*graph.Node) config.Decl) *Edits {
	return &Edits{tree: tree, earlier: earlier, changed: map[*graph.Node][]string{}}
}

// MayReplace reports whether a setting of a resource changes, other than one that is known or likely to change in place.
func (e *Edits) MayReplace(n *graph.Node) bool {
	d := e.tree.Decl(n)
	return slices.ContainsFunc(e.changes(n), func(setting string) bool {
		if setting == "replace_triggered_by" {
			return true
		}
		inPlace := catalog.UpdatesInPlace(d.Type, setting) || catalog.IsTags(setting) || catalog.IsProse(setting) || catalog.IsPolicy(setting)
		return !inPlace && !trace.Ignores(d.Block, setting)
	})
}

// changes returns the settings of a node that were edited, or that read something which changes.
func (e *Edits) changes(n *graph.Node) []string {
	if settings, begun := e.changed[n]; begun {
		return settings
	}
	e.changed[n] = nil
	now, before := e.tree.Decl(n), e.earlier(n)
	if now.Block == nil || before.Block == nil {
		return nil
	}
	is, was := partsOf(now), partsOf(before)
	reading := e.readingChanges(n, now)
	var settings []string
	for name, part := range is {
		if part.differs(was[name], reading[name] || now.Kind == graph.Variable && len(reading) > 0) {
			settings = append(settings, name)
		}
	}
	for name := range was {
		if _, kept := is[name]; !kept {
			settings = append(settings, name)
		}
	}
	if reading["replace_triggered_by"] {
		settings = append(settings, "replace_triggered_by")
	}
	e.changed[n] = settings
	return settings
}

// readingChanges returns the settings of a node that read a value which changes.
func (e *Edits) readingChanges(n *graph.Node, d config.Decl) map[string]bool {
	reading := map[string]bool{}
	for _, edge := range n.Out() {
		for _, why := range edge.Evidence {
			if !why.Kind.Written() || why.Kind == graph.DependsOn || why.Possible {
				continue
			}
			setting, attribute, keyed := "", "", false
			if ref := d.RefAt(why.Range); ref != nil && ref.Arg != nil {
				if setting, attribute, keyed = ref.Setting(), ref.Attribute(), ref.Keyed(); setting == "lifecycle" {
					setting = ref.Arg.Name
				}
			}
			triggered := setting == "replace_triggered_by" && attribute == "" && len(e.changes(edge.Dependency)) > 0
			if triggered || e.gives(edge.Dependency, attribute) || !keyed && e.hasOtherKeys(edge.Dependency) {
				reading[setting] = true
			}
		}
	}
	return reading
}

func (e *Edits) hasOtherKeys(n *graph.Node) bool {
	return n.Kind == graph.Resource && e.earlier(n).Block != nil && !destroy.SameInstances(e.tree.Decl(n), e.earlier(n))
}

// gives reports whether a node gives its readers another value. A resource that stays does so only for an edited attribute.
func (e *Edits) gives(n *graph.Node, attribute string) bool {
	switch n.Kind {
	case graph.Resource:
		return e.earlier(n).Block == nil || e.MayReplace(n) || slices.Contains(e.changes(n), attribute)
	case graph.Data, graph.Local, graph.Variable, graph.Output:
		return len(e.changes(n)) > 0
	default:
		return false
	}
}

// part is one setting of a block: an argument, or all nested blocks of a type.
type part struct {
	scope *config.Scope
	// expr is nil for nested blocks.
	expr hclsyntax.Expression
	// code is empty for a variable of the root, which variable files may set.
	code string
}

// differs goes by the values where the files give both, and else by the code and what it reads.
func (p part) differs(old part, readsChange bool) bool {
	if p.code == old.code && p.code != "" && !readsChange {
		return false
	}
	if p.expr != nil && old.expr != nil {
		is, was := p.scope.Value(p.expr), old.scope.Value(old.expr)
		if is.IsWhollyKnown() && was.IsWhollyKnown() {
			return !is.RawEquals(was)
		}
	}
	return p.code != old.code || readsChange
}

// partsOf returns the settings that make a block's value or object.
func partsOf(d config.Decl) map[string]part {
	if d.Kind == graph.Variable {
		given := part{scope: d.Scope, expr: syntax.Variable(d.Label)}
		if d.Scope.Parent == nil {
			return map[string]part{"value": given}
		}
		if input := d.Scope.Call.Input(d.Label); input != nil {
			given.code = codeAt(d.Scope.Parent, input.Expr.Range())
		} else if fallback := d.Arg("default"); fallback != nil {
			given.code = codeAt(d.Scope, fallback.Expr.Range())
		}
		return map[string]part{"value": given}
	}
	parts := map[string]part{}
	for _, arg := range config.Args(d.Body) {
		if d.Kind == graph.Local || d.Kind == graph.Output && arg.Name == "value" || d.Kind != graph.Output && !slices.Contains(scheduling, arg.Name) {
			parts[arg.Name] = part{d.Scope, arg.Expr, codeAt(d.Scope, arg.Expr.Range())}
		}
	}
	for _, block := range d.Body.Blocks {
		if name := config.NestedType(block); d.Kind != graph.Output && name != "timeouts" && !slices.Contains(scheduling, name) {
			parts[name] = part{code: parts[name].code + codeAt(d.Scope, block.Range())}
		}
	}
	return parts
}

// codeAt returns some source without its comments and layout.
func codeAt(s *config.Scope, at hcl.Range) string {
	var code strings.Builder
	tokens, _ := hclsyntax.LexConfig([]byte(s.Module.Text(at)), "", hcl.InitialPos) // it has been parsed before
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComma {
			code.WriteString(strings.ReplaceAll(string(token.Bytes), "\r", "") + " ")
		}
	}
	return code.String()
}
