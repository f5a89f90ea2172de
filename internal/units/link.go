package units

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/syntax"
)

// link is one line by which a root waits for another.
type link struct {
	kind graph.EdgeKind
	// to is an absolute path. It may be no root.
	to string
	at *graph.Range
	// assumed names the defaults that it rests on.
	assumed []string
	// possible is true if it may not exist, or if no tool refuses a loop through it.
	possible bool

	// in is the file that holds the line, block its block, and expr its path. They are nil for remote state.
	in    *scope
	block *hclsyntax.Block
	expr  hclsyntax.Expression
	// written is the path before it was resolved. If it is not known, doubt says why.
	written  string
	known    bool
	doubt    doubt
	disabled bool
	// switchedBy is the block whose enabled counts once the includes are merged: this one, one merged deeply under it, or nil.
	switchedBy *link
	// shadowed is true if a block of the same name wins over this one, which keeps its edge all the same.
	shadowed bool
	// alone is true if only the run of a single unit follows it, and the queue of run --all does not.
	alone bool
	// ofStack is true if the line names a stack, and to is one of its units. The outputs are then those of all, by unit.
	ofStack bool

	// reader is the data source that reads remote state.
	reader config.Decl
}

// include returns the block that brought the link into its unit, or nil.
func (l *link) include() *include {
	if l.in == nil {
		return nil
	}
	return l.in.through
}

// place returns the line to change. For a path that a stack gives its unit, that is in the stack, and not in the template.
func (l *link) place() *graph.Range {
	in, expr, giver := l.in.document, l.expr, l.in.copiedBy
	if l.in.stack != nil {
		giver = l.in.stack.copiedBy
	}
	for c := giver; c != nil; c = c.names.copiedBy {
		given := syntax.Traversals(expr, "values")
		written, _ := argument(c.block, "values").(*hclsyntax.ObjectConsExpr)
		if len(given) != 1 || c.values.IsNull() || written == nil || item(written, nameAt(given[0].Traversal, 1)) == nil {
			break
		}
		in, expr = c.declaredIn, item(written, nameAt(given[0].Traversal, 1))
	}
	return in.place(expr)
}

// same reports whether another link is the same line, and leads to the same place.
func (l *link) same(other *link) bool { return l.at == other.at && l.to == other.to }

// sharesLine reports whether a link names a stack, and so also makes the root wait for other units.
func (m *member) sharesLine(l *link) bool {
	return l.ofStack && slices.ContainsFunc(m.links, func(other *link) bool { return other.expr == l.expr && other.to != l.to })
}

// accepted reports whether a comment on the link's block says that a loop through it is known.
func (l *link) accepted() bool {
	return l.head().Ignores("possible-cycle")
}

// declared is what one file, or several merged, say about dependencies.
type declared struct {
	// blocks has one for each label, disabled or not.
	blocks []*link
	// paths are the edges: the entries of dependencies, and the blocks that were enabled.
	paths []*link
	// any is true if there is a block of either kind.
	any bool
}

func (d declared) named(name string) *link {
	if i := slices.IndexFunc(d.blocks, func(l *link) bool { return label(l.block) == name }); i >= 0 {
		return d.blocks[i]
	}
	return nil
}

func (u *Unit) readLinks() {
	var merged declared
	for _, layer := range u.own.written() {
		merged = merged.over(u.declaredIn(layer, merged), layer.isDeep())
	}
	if u.own.auto != nil {
		merged = merged.replacedBy(u.declaredIn(u.own.auto, declared{}))
	}
	u.links = merged.paths
	for _, in := range u.own.includes {
		if in.scope != nil && in.strategy == noMerge && in.exposed {
			for _, l := range u.declaredIn(in.scope, declared{}).blocks {
				if l.alone = true; !l.disabled {
					u.links = append(u.links, l) // no-merge-acyclic
				}
			}
		}
	}
	var resolved []*link
	for _, l := range u.links {
		resolved = append(resolved, u.resolve(l)...)
	}
	u.links = resolved
	slices.SortStableFunc(u.links, func(a, b *link) int { return cmp.Compare(b.kind, a.kind) }) // which puts dependency before dependencies
}

// over merges an included file under d.
func (d declared) over(under declared, deeply bool) declared {
	kept := under.paths
	if deeply && d.any {
		// Terragrunt takes the included blocks anew here, and forgets to ask whether they are enabled (deep-merge-revives-cycle).
		kept = slices.DeleteFunc(slices.Clone(kept), func(l *link) bool {
			return slices.ContainsFunc(under.blocks, func(b *link) bool { return b == l || (b.written == l.written && d.named(label(b.block)) != nil) })
		})
		kept = append(kept, slices.DeleteFunc(slices.Clone(under.blocks), func(l *link) bool { return d.named(label(l.block)) != nil })...)
	}
	for _, l := range under.blocks {
		winner := d.named(label(l.block))
		if l.shadowed = winner != nil; !l.shadowed { // shallow-override-cycle
			d.blocks = append(d.blocks, l)
		} else if deeply {
			winner.switchedBy = cmp.Or(winner.switchedBy, l.switchedBy)
		}
	}
	d.paths, d.any = append(d.paths, kept...), d.any || under.any
	return d
}

// replacedBy lays an autoinclude over d. Unlike a unit over its include, it takes away the edge of a block that it replaces,
// and any other that is spelled alike and is not that of a block which stays. A block that is merged to a disabled one takes none away.
func (d declared) replacedBy(auto declared) declared {
	replaced := func(l *link) bool { return auto.named(label(l.block)) != nil }
	d.paths = slices.DeleteFunc(d.paths, func(l *link) bool {
		return (replaced(l) || l.disabled || !slices.Contains(d.blocks, l)) && slices.ContainsFunc(d.blocks, func(b *link) bool {
			return replaced(b) && (b.switchedBy == nil || !b.switchedBy.disabled) && (b == l || (b.known && b.written == l.written))
		})
	})
	d.paths = append(d.paths, auto.paths...)
	return d
}

func (u *Unit) declaredIn(s *scope, above declared) (d declared) {
	for _, block := range s.body.Blocks {
		switch block.Type {
		case "dependency":
			l := &link{kind: graph.Dependency, in: s, block: block, expr: argument(block, "config_path")}
			enabled := s.evaluate(argument(block, "enabled"))
			on, known := eval.Bool(enabled.Value)
			_, l.assumed = unmarked(enabled.Value)
			l.disabled, l.possible = known && !on, !known && !enabled.IsNull()
			if !enabled.IsNull() {
				l.switchedBy = l
			}
			d.blocks, d.any = append(d.blocks, l), true
			if l.disabled && len(l.assumed) > 0 {
				u.assumed = append(u.assumed, l.assumed...)
			}
			if l.possible && above.named(label(block)) == nil {
				u.mayHideLinks(named("dependency", block)+".enabled", argument(block, "enabled").Range(), enabled.doubt, false)
			}
			l.possible = l.possible || len(config.Nested(block.Body, "expansion")) > 0 // which may make none
			if l.path(s.evaluate(l.expr)); !l.disabled {
				d.paths = append(d.paths, l)
			}
		case "dependencies":
			d.paths, d.any = append(d.paths, entries(s, block)...), true
		}
	}
	return d
}

// entries returns a link for each path of a dependencies block, at its own line if the list is written out.
func entries(s *scope, block *hclsyntax.Block) (links []*link) {
	add := func(expr hclsyntax.Expression, path outcome) {
		l := &link{kind: graph.Dependencies, in: s, block: block, expr: expr}
		l.path(path)
		links = append(links, l)
	}
	list := argument(block, "paths")
	if written, ok := list.(*hclsyntax.TupleConsExpr); ok {
		for _, entry := range written.Exprs {
			add(entry, s.evaluate(entry))
		}
		return links
	}
	value := s.evaluate(list)
	if !value.IsKnown() || (elements(value.Value) == nil && !value.IsNull()) {
		value.Value = cty.DynamicVal
		add(list, value)
	}
	for _, path := range elements(value.Value) {
		add(list, outcome{path, value.doubt})
	}
	return links
}

func (l *link) path(value outcome) {
	plain, assumed := unmarked(value.Value)
	l.written, l.known = eval.String(plain)
	l.assumed, l.doubt = append(l.assumed, assumed...), value.doubt
}

// resolve finds where a link leads. It gives none if that is not known, and for a stack one to each of its units (tg-depends-on-stack).
func (u *Unit) resolve(l *link) []*link {
	s, part, at := u.own, l.address(), rangeOf(l.expr, l.block)
	unsure := func(why doubt) { u.mayHideLinks(part, at, why, false) }
	warn := func(summary, detail string) {
		s.diagnostics = append(s.diagnostics, config.Warning(at, summary, detail))
	}
	switch {
	case l.expr == nil && l.disabled:
		return nil
	case l.expr == nil:
		unsure(doubt{cause: "a config_path", remedy: "Give the block one."})
		return nil
	case !l.known:
		unsure(l.doubt)
		return nil
	}
	u.assumed = append(u.assumed, l.assumed...)
	// A relative path starts at the unit, even in an included file (same-names-acyclic).
	l.to, l.at = s.files.Real(absolute(u.Dir, l.written)), l.place()
	switch file, _ := s.unitFile(l.to); {
	case l.written == "":
		warn("A dependency's path is empty", "Terragrunt refuses it. To drop a dependency, set enabled = false.")
		return nil
	case file != "":
	case s.outside(l.to):
		unsure(withheldFile(relative(u.Dir, l.to)))
	case strings.HasPrefix(filepath.Base(l.to), unitFile) || filepath.Base(l.to) == stackFile:
		warn("A dependency names a file", "Name the folder, without "+filepath.Base(l.to)+", or terragrunt run --all fails.")
	case s.contentsOf(l.to) != nil:
		units, complete := s.unitsOf(l.to)
		if !complete {
			unsure(notGenerated)
		}
		links := make([]*link, len(units))
		for i, dir := range units {
			links[i] = new(*l)
			links[i].to, links[i].ofStack = s.files.Real(dir), true
		}
		return links
	case s.mayGenerate(l.to):
		unsure(notGenerated)
	default:
		warn("A dependency names no unit", "There is no "+unitFile+" in "+cmp.Or(relative(u.Dir, l.to), ".")+", so Terragrunt fails.")
	}
	return []*link{l}
}
