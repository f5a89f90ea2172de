package known

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// rekey builds the keys of a map from something known of each element: its own key, its name, or else its position.
func (s *site) rekey() []proposal.Fix {
	if s.arg.Name != "for_each" || !keysAreOwn(s.Decl) || s.plansElsewhere() {
		return nil
	}
	e := edit.New()
	var by result.Prose
	keyed := map[*hclsyntax.ForExpr]string{}
	for _, p := range nodesIn[*hclsyntax.ForExpr](s.feed) {
		loop := p.expr.(*hclsyntax.ForExpr)
		if loop.KeyExpr == nil || loop.Group || !s.isUnknown(p.at(loop.KeyExpr)) || p.at(loop.KeyExpr).source() == p.at(loop.ValExpr).source() {
			continue
		}
		if !s.isSoleReader(p) || !s.keepKeyReads(e, p) {
			return nil
		}
		for _, part := range nodesIn[*hclsyntax.ScopeTraversalExpr](s.keyTexts(p.at(loop.KeyExpr))) {
			if !s.isUnknown(part) {
				continue
			}
			if by = s.replaceKeyPart(e, part, keyed); by == "" {
				return nil
			}
		}
	}
	if by == "" {
		return nil
	}
	return propose(e, s.movingKeys(proposal.Fix{
		Title:   say("key `%s` by %s", s.Name, by),
		Detail:  say("Only the keys of a `for_each` have to be known. Its values may stay unknown until the apply."),
		Effects: map[result.Prose]result.Prose{byPosition: reordering}[by],
	}, s.uses(s.Decl), false))
}

// plansElsewhere reports whether the block has instances with known keys at another use of its module. Those must keep them.
func (s *site) plansElsewhere() bool {
	return slices.ContainsFunc(s.uses(s.Decl)[1:], func(use config.Decl) bool {
		return use.MayExist() && slices.ContainsFunc(s.values(spot{use, s.arg.Expr}), func(v *trace.Value) bool { return len(trace.UnknownKeys(v)) == 0 })
	})
}

// byPosition is how an edit that keys by position says so, and reordering what comes of that.
const (
	byPosition result.Prose = "position"
	reordering result.Prose = "If the list is reordered, or loses an entry before its last, the instances after that change."
)

// isSoleReader reports whether a map is the for_each itself, or reaches it by names that nothing else reads.
func (s *site) isSoleReader(loop spot) bool {
	return loop.Decl == s.Decl || loop.Kind == config.Call || (loop.Kind == graph.Local && !slices.ContainsFunc(syntax.Readers(loop.Decl), func(r syntax.Reader) bool {
		isRepeat := r.Block == s.Block && r.Ref.Arg == s.arg
		return !isRepeat && (r.Block != s.Block || syntax.UseOf(r.Ref).Key == nil)
	}))
}

// keepKeyReads gives each.key in the block the value that it had, and reports whether it could.
func (s *site) keepKeyReads(e *edit.Editor, p spot) bool {
	loop := p.expr.(*hclsyntax.ForExpr)
	rest, isPart := strings.CutPrefix(p.at(loop.KeyExpr).source(), p.at(loop.ValExpr).source()+".")
	reads := keyReads(s.Decl)
	for _, r := range reads {
		e.Replace(s.Decl, r, "each.value."+rest)
	}
	return isPart || len(reads) == 0
}

// keyReads returns where a block reads each.key.
func keyReads(d config.Decl) (found []hcl.Range) {
	for _, x := range syntax.Traversals(d.Body, "each") {
		if len(x.Traversal) > 1 {
			if name, _ := syntax.KeyOf(x.Traversal[1]); name == "key" {
				found = append(found, x.Traversal[:2].SourceRange())
			}
		}
	}
	return found
}

// keysAreOwn reports whether nothing in a block's module picks one of its instances by key, or takes its keys over.
func keysAreOwn(d config.Decl) bool {
	return !slices.ContainsFunc(syntax.Readers(d), func(r syntax.Reader) bool {
		use := syntax.UseOf(r.Ref)
		if r.Ref.Kind == graph.DependsOn {
			return false
		}
		if loop, ok := use.Parent().(*hclsyntax.ForExpr); ok && loop.KeyVar != "" && r.Kind != graph.Output {
			return true
		}
		return use.Key != nil || r.Ref.Keyed() || r.Ref.Arg == r.Repeat()
	})
}

// keyTexts returns where a key is put together: in the field that it is read from, if nothing else reads that, or in place.
func (s *site) keyTexts(key spot) (found []spot) {
	x, ok := key.expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(x.Traversal) != 2 {
		return []spot{key}
	}
	field, _ := syntax.KeyOf(x.Traversal[1])
	for _, p := range nodesIn[*hclsyntax.ObjectConsExpr](s.feed) {
		if item := syntax.Item(p.expr.(*hclsyntax.ObjectConsExpr), field); item != nil && p.Scope == key.Scope {
			if _, isText := item.(*hclsyntax.TemplateExpr); isText {
				found = append(found, p.at(item))
			}
		}
	}
	isReadElsewhere := slices.ContainsFunc(key.Scope.Module.Blocks, func(b *config.Block) bool {
		return slices.ContainsFunc(syntax.Nodes[*hclsyntax.ScopeTraversalExpr](b.Body), func(other *hclsyntax.ScopeTraversalExpr) bool {
			last, _ := syntax.KeyOf(other.Traversal[len(other.Traversal)-1])
			return other != x && last == field && (other.Traversal.RootName() != "each" || len(other.Traversal) > 2)
		})
	})
	if len(found) == 0 || isReadElsewhere {
		return []spot{key}
	}
	return found
}

// replaceKeyPart puts something known in place of an unknown part of a key, and says what. keyed holds the names that
// loops were given for their own keys.
func (s *site) replaceKeyPart(e *edit.Editor, part spot, keyed map[*hclsyntax.ForExpr]string) result.Prose {
	steps := part.expr.(*hclsyntax.ScopeTraversalExpr).Traversal
	var loop *hclsyntax.ForExpr
	for _, around := range syntax.LoopsAround(part.Body, part.expr) {
		if around.ValVar == steps.RootName() {
			loop = around
		}
	}
	if loop == nil {
		return ""
	}
	hasKeys := s.isMap(part.at(loop.CollExpr))
	if name := s.namingAttribute(part, loop); name != "" && !hasKeys {
		e.Replace(part.Decl, part.expr.Range(), loop.ValVar+"."+name)
		return say("`%s`", name)
	}
	by, name := byPosition, "index"
	if hasKeys {
		by, name = say("the keys that its elements already have"), "key"
	}
	if keyed[loop] == "" {
		keyed[loop] = bindKey(e, spot{part.Decl, loop}, name)
	}
	e.Replace(part.Decl, part.expr.Range(), keyed[loop])
	return by
}

// bindKey returns the name of a loop's key, and gives it one if it has none.
func bindKey(e *edit.Editor, p spot, name string) string {
	loop := p.expr.(*hclsyntax.ForExpr)
	if loop.KeyVar != "" {
		return loop.KeyVar
	}
	name = freeName(p, name)
	at := loop.SrcRange.Start.Byte + strings.Index(p.source(), "for ") + len("for ")
	e.Splice(p.Decl, at, at, name+", ")
	return name
}

// isMap reports whether a collection has keys of its own, and not just positions.
func (s *site) isMap(p spot) bool {
	if d := p.named(); d.Block != nil && d.Repeat() != nil {
		return d.Repeat().Name == "for_each"
	}
	return slices.ContainsFunc(s.values(p), func(v *trace.Value) bool { return v.Term().Op == trace.Object || trace.TypeOf(v).IsMapType() })
}

// namingAttribute returns an attribute that is known, and differs for each element of a loop at every use of its module.
func (s *site) namingAttribute(part spot, loop *hclsyntax.ForExpr) string {
	names := []string{"name"}
	for _, v := range s.values(part) {
		if read, ok := trace.ReadOf(v); ok {
			names = append(names, catalog.NameArguments(read.Object.Decl.Type)...)
		}
	}
	names = append(slices.Compact(names), "key", "label", "cidr_block")
	for _, name := range names {
		if !slices.ContainsFunc(s.everywhere(spot{part.Decl, loop}), func(use spot) bool { return !s.tellsApart(use, name) }) {
			return name
		}
	}
	return ""
}

func (s *site) tellsApart(p spot, attribute string) bool {
	loop := p.expr.(*hclsyntax.ForExpr)
	for _, place := range s.places(p) {
		elements, listed := place.Inside(loop)
		seen := map[string]bool{}
		for _, element := range elements {
			text := textOf(element.Reference(hcl.Traversal{hcl.TraverseRoot{Name: loop.ValVar}, hcl.TraverseAttr{Name: attribute}}))
			if !listed || text == "" || seen[text] {
				return false
			}
			seen[text] = true
		}
	}
	return true
}

// textOf returns the text that a value is, or that it reads back from a block, or nothing.
func textOf(v *trace.Value) string {
	var text strings.Builder
	for _, part := range trace.Parts(v) {
		if t := part.Term(); t.Op == trace.Index && t.Args[0].Term().Op == trace.Convert {
			part = trace.Get(t.Args[0].Term().Args[0], t.Args[1]) // of a whole resource, in a variable with a type
		}
		if read, ok := trace.ReadOf(part); ok {
			if written, found := read.Written(); found {
				part = written
			}
		}
		piece, known := part.Term().Text()
		if text.WriteString(piece); !known {
			return ""
		}
	}
	return text.String()
}

// movingKeys tells of an edit that gives some blocks' instances other keys. With onlyIDs, the edit keeps or moves
// each known key, and leaves those that only a state holds.
func (s *site) movingKeys(p proposal.Fix, blocks []config.Decl, onlyIDs bool) proposal.Fix {
	var names []string
	for _, d := range blocks {
		if name := d.Address(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	which := say("every deployed instance")
	if onlyIDs {
		which = say("each deployed instance that is keyed by an id")
	}
	p.Risk = result.Sentences(say("The keys of %s change: add a `moved` block for %s, or it is destroyed and recreated.",
		result.Names(names, 3), which), p.Risk)
	address := syntax.KeyedAddress(s.Decl, "[0]", `["CALL KEY"]`)
	p.Sketch = "# If it is deployed, find the old keys with: " + s.Scope.Tree.Program() + " state list\n" +
		hcltext.Format(hcltext.Moved(address+`["OLD KEY"]`, address+`["NEW KEY"]`))
	return p
}
