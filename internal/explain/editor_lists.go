package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
)

// This file holds the edits to lists, such as a depends_on.

// removeEntries takes some entries out of a list or an object, with their commas.
func (e *editor) removeEntries(d config.Decl, entries []hcl.Range, gone func(int) bool) {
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
			e.remove(d, entry)
		case i < lastKept || i == 0:
			end := entry.End.Byte
			if i < lastKept {
				end += len(separator.Find(d.File.Text[end:]))
			}
			e.splice(d, entry.Start.Byte, end, "")
		default:
			e.splice(d, entries[i-1].End.Byte, entry.End.Byte, "")
		}
	}
}

var separator = regexp.MustCompile(`^[ \t]*,?[ \t]*`)

// replaceEntries puts other entries, or none, in place of those of a depends_on that make a link.
func (e *editor) replaceEntries(k link, with ...string) {
	arg := k.ref.Arg
	tuple, ok := arg.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		e.refusal = say("The `depends_on` is not a plain list, so change it by hand.")
		return
	}
	entries := make([]hcl.Range, len(tuple.Exprs))
	var named []int
	for i, expr := range tuple.Exprs {
		if entries[i] = expr.Range(); slices.ContainsFunc(k.refs, func(ref *config.Ref) bool { return holds(entries[i], ref) }) {
			named = append(named, i)
		}
	}
	switch {
	case len(named) == 0:
		e.may(k.in) // JSON, whose ranges are not exact
	case len(named) == len(entries) && len(with) == 0:
		e.remove(k.in, arg.SrcRange)
	case len(entries) == 1 && tuple.SrcRange.Start.Line == tuple.SrcRange.End.Line:
		e.replace(k.in, tuple.SrcRange, hcltext.List(with))
	default:
		if len(with) > 0 {
			e.replace(k.in, entries[named[0]], strings.Join(with, joiner(k.in.File, entries[named[0]])))
			named = named[1:]
		}
		e.removeEntries(k.in, entries, func(i int) bool { return slices.Contains(named, i) })
	}
}

// joiner returns what goes between entries that take the place of one.
func joiner(f *config.File, entry hcl.Range) string {
	if _, _, alone := ownLines(f.Text, entry); alone {
		return ",\n" + string(f.Text[lineStart(f.Text, entry.Start.Byte):entry.Start.Byte])
	}
	return ", "
}

// addDependsOn makes a block wait for some more addresses.
func (e *editor) addDependsOn(d config.Decl, addresses []string) {
	arg := d.Arg("depends_on")
	if arg == nil {
		e.addLast(d, d.Syntax, assign("depends_on", hcltext.List(addresses)))
		return
	}
	e.extend(d, arg, addresses)
}

// extend adds entries to an argument that is a list.
func (e *editor) extend(d config.Decl, arg *hclsyntax.Attribute, entries []string) {
	switch tuple, ok := arg.Expr.(*hclsyntax.TupleConsExpr); {
	case !ok:
	case len(tuple.Exprs) == 0:
		e.replace(d, tuple.SrcRange, hcltext.List(entries))
	default:
		first := tuple.Exprs[0].Range()
		between := joiner(d.File, first)
		e.splice(d, first.Start.Byte, first.Start.Byte, strings.Join(entries, between)+between)
	}
}
