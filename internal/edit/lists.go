package edit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// RemoveEntries takes some entries out of a list or an object, with their commas.
func (e *Editor) RemoveEntries(d config.Decl, entries []hcl.Range, gone func(int) bool) {
	if !e.May(d) {
		return
	}
	lastKept := -1
	for i := range entries {
		if !gone(i) {
			lastKept = i
		}
	}
	for i, entry := range entries {
		switch _, _, alone := ownLines(d.File.Text, entry); {
		case !gone(i):
		case alone || len(entries) == 1:
			e.Remove(d, entry)
		case i < lastKept || i == 0:
			end := entry.End.Byte
			if i < lastKept {
				end += len(separator.Find(d.File.Text[end:]))
			}
			e.Splice(d, entry.Start.Byte, end, "")
		default:
			e.Splice(d, entries[i-1].End.Byte, entry.End.Byte, "")
		}
	}
}

// RemoveItems is RemoveEntries for the items of an object.
func (e *Editor) RemoveItems(d config.Decl, object *hclsyntax.ObjectConsExpr, gone func(int) bool) {
	entries := make([]hcl.Range, len(object.Items))
	for i, item := range object.Items {
		entries[i] = syntax.ItemRange(item)
	}
	e.RemoveEntries(d, entries, gone)
}

// RemoveElements is RemoveEntries for the elements of a list.
func (e *Editor) RemoveElements(d config.Decl, elements []hclsyntax.Expression, gone func(int) bool) {
	entries := make([]hcl.Range, len(elements))
	for i, element := range elements {
		entries[i] = element.Range()
	}
	e.RemoveEntries(d, entries, gone)
}

var separator = regexp.MustCompile(`^[ \t]*,?[ \t]*`)

// ReplaceEntries puts other entries, or none, in place of those of a depends_on that hold some references.
func (e *Editor) ReplaceEntries(d config.Decl, refs []*config.Ref, with ...string) {
	arg := refs[0].Arg
	tuple, ok := arg.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		e.refusal = result.Say("The `depends_on` is not a plain list, so change it by hand.")
		return
	}
	entries := tuple.Exprs
	var named []int
	for i, entry := range entries {
		if slices.ContainsFunc(refs, func(ref *config.Ref) bool { return syntax.Holds(entry.Range(), ref) }) {
			named = append(named, i)
		}
	}
	switch {
	case len(named) == 0:
		e.May(d) // JSON, whose ranges are not exact
	case len(named) == len(entries) && len(with) == 0:
		e.Remove(d, arg.SrcRange)
	case len(entries) == 1 && tuple.SrcRange.Start.Line == tuple.SrcRange.End.Line:
		e.Replace(d, tuple.SrcRange, hcltext.List(with))
	default:
		if len(with) > 0 {
			first := entries[named[0]].Range()
			e.Replace(d, first, strings.Join(with, Joiner(d.File, first)))
			named = named[1:]
		}
		e.RemoveElements(d, entries, func(i int) bool { return slices.Contains(named, i) })
	}
}

// Joiner returns what goes between entries that take the place of one.
func Joiner(f *config.File, entry hcl.Range) string {
	if _, _, alone := ownLines(f.Text, entry); alone {
		return ",\n" + string(f.Text[lineStart(f.Text, entry.Start.Byte):entry.Start.Byte])
	}
	return ", "
}

// AddDependsOn makes a block wait for some more addresses.
func (e *Editor) AddDependsOn(d config.Decl, addresses []string) {
	arg := d.Arg("depends_on")
	if arg == nil {
		e.AddLast(d, d.Syntax, hcltext.Assign("depends_on", hcltext.List(addresses)))
		return
	}
	e.Extend(d, arg.Expr, addresses)
}

// Extend adds entries to a list that is written out.
func (e *Editor) Extend(d config.Decl, list hclsyntax.Expression, entries []string) {
	switch tuple, ok := list.(*hclsyntax.TupleConsExpr); {
	case !ok:
	case len(tuple.Exprs) == 0:
		e.Replace(d, tuple.SrcRange, hcltext.List(entries))
	default:
		first := tuple.Exprs[0].Range()
		between := Joiner(d.File, first)
		e.Splice(d, first.Start.Byte, first.Start.Byte, strings.Join(entries, between)+between)
	}
}
