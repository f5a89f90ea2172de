package units

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Mention is a path that a block names: for a function to read, or for a provider to zip, upload or run.
type Mention struct {
	// Address is that of the block's node, or of the variable that a call's argument sets.
	// It is empty where the path may bear on anything in the root.
	Address string
	// Assumed is true if the root reads the path only with other values than those that it was read with.
	Assumed bool
	// path has forward slashes. It is absolute, unless its start is not known.
	path partial
}

// Exact reports whether all of the path is known.
func (m Mention) Exact() bool { return m.path.known() }

// Anchored reports whether the start of the path is known.
func (m Mention) Anchored() bool { return m.path[0] != "" }

// Names reports whether the path ends in the whole name of a file.
func (m Mention) Names(path string) bool { return m.path[len(m.path)-1] == filepath.Base(path) }

// Covers reports whether the path may be a file, a folder above it, or lie in a submodule that is there.
func (m Mention) Covers(path string) bool {
	if start := filepath.FromSlash(m.path[0]); m.Exact() || (m.Anchored() && workspace.Within(path, start)) {
		return workspace.Within(start, path) || workspace.Within(path, start)
	}
	path = filepath.ToSlash(path)
	return m.path.overlaps(partial{path}) || m.path.then(partial{"/", ""}).overlaps(partial{path})
}

// Mentions finds the paths in the code of roots, and looks at a block that several share once. It is safe for concurrent use.
type Mentions struct {
	blocks workspace.Once[*config.Block, []pathExpr]
}

// pathExpr is an expression that names a path.
type pathExpr struct {
	// expr is nil for a path that may lead anywhere.
	expr hclsyntax.Expression
	// function is the one that reads it, if any does, and glob the pattern of fileset.
	function string
	glob     hclsyntax.Expression
	// input is the argument of a call that it stands in.
	input string
}

// Of returns the paths that a root names, in its code or its values.
func (x *Mentions) Of(r Root) (found []Mention) {
	if r.unit != nil {
		found = r.unit.computedPaths()
	}
	if r.Tree == nil {
		return found
	}
	found = append(found, r.givenPaths()...)
	for _, s := range r.Tree.Scopes {
		if s.Module == nil {
			if strings.HasPrefix(s.Source, ".") && s.Parent != nil { // a submodule may put it there
				found = append(found, Mention{Address: s.Path + config.StartSuffix, path: partial{filepath.ToSlash(absolute(s.Parent.Module.Dir, s.Source))}})
			}
			continue
		}
		for _, b := range s.Module.Blocks {
			for _, n := range x.blocks.Get(b, func() []pathExpr { return pathsIn(b) }) {
				address := s.Address(b.Name)
				if b.Kind == config.Call && (n.input == "" || config.IsCallSetting(n.input)) {
					address += config.StartSuffix
				} else if b.Kind == config.Call {
					address += ".var." + n.input
				}
				at := site{s, anyInstance}
				for _, path := range r.spellPath(at, n, at.spell) {
					found = append(found, Mention{Address: address, path: path})
				}
				if n.expr == nil || !s.RestsOnDefault(n.expr) {
					continue
				}
				for _, path := range r.spellPath(at, n, at.spellWithoutDefaults) {
					if !path.blank() {
						found = append(found, Mention{Address: address, Assumed: true, path: path})
					}
				}
			}
		}
	}
	return found
}

// spellPath returns the paths that an expression may come to.
func (r Root) spellPath(s site, n pathExpr, spell func(hclsyntax.Expression) partial) []partial {
	path := slices.Clone(spell(n.expr))
	if n.function == "" && path.known() {
		path = strings.Split(path[0], "%s") // for format
	}
	if n.function == "" {
		path = firstWord(path, s.Module.Dir, s.Tree.Root.Module.Dir)
	}
	if n.glob != nil {
		glob := spell(n.glob)[0]
		path = path.then(partial{"/" + glob[:strings.IndexAny(glob+"*", "*?[{")], ""})
	}
	if path = path.orItsName(); path[0] == "" {
		return []partial{path}
	}
	paths, files := r.place(path), r.Tree.Files()
	if n.function == "templatefile" && slices.ContainsFunc(paths, func(template partial) bool {
		if !template.known() || files.AdmitNamed(filepath.FromSlash(template[0])) != nil {
			return false
		}
		text, _ := files.Read(filepath.FromSlash(template[0]))
		return bytes.Contains(text, []byte("file(")) || bytes.Contains(text, []byte("filebase64("))
	}) {
		paths = append(paths, anything)
	}
	return paths
}

// orItsName returns only the end of a path that may lead to any folder.
func (p partial) orItsName() partial {
	if p[0] != "" && !slices.ContainsFunc(p[1:], func(piece string) bool { return strings.Contains(piece, "../") }) {
		return p
	}
	last := p[len(p)-1]
	if last = last[strings.LastIndex(last, "/")+1:]; last == ".." {
		return anything
	}
	return partial{"", last}
}

// place returns where a path whose start is known lies on disk, for a root that is given it.
func (r Root) place(path partial) (paths []partial) {
	files, code := r.Tree.Files(), r.Tree.Root.Module.Dir
	folder, rest := path[0], ""
	if !path.known() {
		folder, rest = filepath.Split(folder)
		rest = "/" + rest
	}
	places := []string{absolute(code, folder)}
	if workspace.Within(code, places[0]) { // a unit's own files lie over those of its source
		places = append(places, absolute(r.Home(), relative(code, places[0])))
	}
	for _, place := range slices.Compact(places) {
		for _, at := range slices.Compact([]string{place, files.Real(place)}) {
			paths = append(paths, slices.Concat(partial{filepath.ToSlash(at) + rest}, path[1:]))
		}
	}
	return paths
}

// firstWord ends a path where the rest of a command begins. It may start with a folder that has spaces in its name.
func firstWord(path partial, folders ...string) partial {
	for i, piece := range path {
		start := 0
		for _, folder := range folders {
			if strings.HasPrefix(piece, folder) {
				start = max(start, len(folder))
			}
		}
		if end := strings.IndexAny(piece[start:], " \t\n\"';*"); end >= 0 {
			if path = append(path[:i], piece[:start+end]); piece[start+end] == '*' {
				path = append(path, "")
			}
			break
		}
	}
	return path
}

// pathsIn returns the arguments of the functions that read files, and the strings that start at path.module or with a dot.
func pathsIn(b *config.Block) (found []pathExpr) {
	var spent []hcl.Range
	search := func(node hclsyntax.Node, input string) {
		_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics { // it reports none
			inSpent := slices.ContainsFunc(spent, func(r hcl.Range) bool {
				return r.Filename == n.Range().Filename && r.ContainsOffset(n.Range().Start.Byte)
			})
			switch n := n.(type) {
			case *hclsyntax.FunctionCallExpr:
				name := strings.TrimPrefix(n.Name, "core::")
				if name == "basename" {
					spent = append(spent, n.Range())
				}
				if !inSpent && climbs(name, n) {
					found = append(found, pathExpr{input: input})
				}
				if len(n.Args) == 0 || (name != "templatefile" && !strings.HasPrefix(name, "file")) {
					break
				}
				read := pathExpr{expr: n.Args[0], function: name, input: input}
				if name == "fileset" && len(n.Args) == 2 {
					read.glob = n.Args[1]
				}
				if found = append(found, read); isPathStart(n.Args[0]) {
					spent = append(spent, n.Args[0].Range())
				}
			case *hclsyntax.TemplateExpr:
				if !inSpent && !slices.ContainsFunc(n.Parts, isPathStart) && slices.ContainsFunc(n.Parts, goesUp) {
					found = append(found, pathExpr{expr: n, input: input})
				}
				for i, part := range n.Parts {
					if _, written := part.(*hclsyntax.LiteralValueExpr); !inSpent && isPathStart(part) && (i == 0 || !written) {
						found = append(found, pathExpr{expr: &hclsyntax.TemplateExpr{Parts: n.Parts[i:], SrcRange: n.SrcRange}, input: input})
						spent = append(spent, part.Range())
					}
				}
			case *hclsyntax.Attribute:
				if isParent(n.Expr) {
					found = append(found, pathExpr{expr: n.Expr, input: input})
				}
			case *hclsyntax.ScopeTraversalExpr:
				if !inSpent && isPathStart(n) {
					found = append(found, pathExpr{expr: n, input: input})
				}
			}
			return nil
		})
	}
	for _, arg := range config.Args(b.Body) {
		if (b.Kind != config.Call || arg.Name != "source") && (b.Kind != graph.Variable || arg.Name == "default") {
			search(arg, arg.Name)
		}
	}
	for _, nested := range b.Body.Blocks {
		search(nested.Body, "")
	}
	return found
}

// climbs reports whether a call goes up from path.module or the like.
func climbs(name string, call *hclsyntax.FunctionCallExpr) bool {
	up := name == "dirname" || (name == "join" && slices.ContainsFunc(syntax.Nodes[*hclsyntax.LiteralValueExpr](call), func(l *hclsyntax.LiteralValueExpr) bool {
		return strings.HasPrefix(literal(l), "..")
	}))
	return up && slices.ContainsFunc(call.Variables(), func(ref hcl.Traversal) bool { return ref.RootName() == "path" })
}

// isParent reports whether an expression is "..". Only a whole argument counts, since a function may take it for a pattern.
func isParent(expr hclsyntax.Expression) bool {
	text, ok := expr.(*hclsyntax.TemplateExpr)
	return ok && len(text.Parts) == 1 && literal(text.Parts[0]) == ".."
}

func goesUp(part hclsyntax.Expression) bool { return strings.Contains(literal(part)+"/", "/../") }

// literal returns the text of a piece of a string, and nothing for any other expression.
func literal(expr hclsyntax.Expression) string {
	if l, ok := expr.(*hclsyntax.LiteralValueExpr); ok && l.Val.Type() == cty.String && !l.Val.IsNull() {
		return l.Val.AsString()
	}
	return ""
}

func isRelative(text string) bool {
	return strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../")
}

func isPathStart(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal.RootName() == "path"
	case *hclsyntax.TemplateExpr:
		return len(expr.Parts) > 0 && isPathStart(expr.Parts[0])
	case *hclsyntax.LiteralValueExpr:
		return isRelative(literal(expr))
	}
	return false
}
