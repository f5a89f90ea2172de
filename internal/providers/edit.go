package providers

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Readers returns the roots that read a file, the one that is being checked first.
type Readers func(path string) []*config.Tree

// Editing drafts the edit that ends a finding. Nothing has judged it yet, and it has no Changes if there is none.
type Editing func(Readers) proposal.Fix

// addItem adds an item to an object that stands in a block, in the object's own layout.
func addItem(e *edit.Editor, d config.Decl, object *hclsyntax.ObjectConsExpr, item string) {
	if len(object.Items) == 0 {
		e.Replace(d, object.SrcRange, "{ "+item+" }")
		return
	}
	last := syntax.ItemRange(object.Items[len(object.Items)-1])
	if last.End.Line == object.SrcRange.End.Line {
		e.Splice(d, last.End.Byte, last.End.Byte, ", "+item)
		return
	}
	text := string(d.File.Text[:object.SrcRange.End.Byte])
	line := text[strings.LastIndex(text[:last.Start.Byte], "\n")+1:]
	at := strings.LastIndex(text, "\n") + 1
	e.Splice(d, at, at, line[:len(line)-len(strings.TrimLeft(line, " \t"))]+item+"\n")
}

// require gives the module of a block a required_providers entry for a provider, and with an alias lists that as one which
// callers pass. If the module has no terraform block, one goes above that block.
func require(e *edit.Editor, above config.Decl, name, source, alias string) {
	m := above.Scope.Module
	entry, passed := []string{hcltext.Assign("source", hcltext.Quote(source))}, name+"."+alias
	if alias != "" {
		entry = append(entry, hcltext.Assign("configuration_aliases", "["+passed+"]"))
	}
	var settings config.Decl
	for _, b := range m.Blocks {
		if b.Syntax.Type != "terraform" {
			continue
		}
		d := config.Decl{Scope: above.Scope, Block: b}
		if settings.Block == nil {
			settings = d
		}
		for _, required := range config.Nested(b.Body, "required_providers") {
			arg := required.Body.Attributes[name]
			switch {
			case arg == nil:
				e.AddFirst(d, required, hcltext.Block(name+" =", entry))
			case alias != "" && !slices.Contains(m.Requirements[name].Aliases, alias):
				addAlias(e, d, arg, entry, passed)
			}
			return
		}
	}
	required := hcltext.Block("required_providers", []string{hcltext.Block(name+" =", entry)})
	if settings.Block != nil {
		e.AddLast(settings, settings.Syntax, required)
	} else {
		e.AddBefore(above, hcltext.Block("terraform", []string{required}))
	}
}

// addAlias lists one more alias in an entry of required_providers. fresh is the entry as it would be written anew.
func addAlias(e *edit.Editor, d config.Decl, arg *hclsyntax.Attribute, fresh []string, alias string) {
	object, ok := arg.Expr.(*hclsyntax.ObjectConsExpr)
	if !ok { // the old form, which is only a version
		e.Replace(d, arg.Expr.Range(), strings.TrimSpace(hcltext.Block("", append(fresh, hcltext.Assign("version", syntax.ArgSource(d, arg))))))
		return
	}
	if aliases := syntax.Item(object, "configuration_aliases"); aliases != nil {
		e.Extend(d, aliases, []string{alias})
		return
	}
	addItem(e, d, object, fresh[len(fresh)-1])
}

// knownAs returns a module's name for a provider, and declares it where the name alone would mean another.
func knownAs(e *edit.Editor, above config.Decl, source string) (name string, ok bool) {
	m := above.Scope.Module
	for _, name := range slices.Sorted(maps.Keys(m.Requirements)) {
		if m.Requirements[name].Source == source {
			return name, true
		}
	}
	if name = m.LocalName(source); name == source {
		return "", false // the usual name means another provider here
	}
	if m.Source(name) != source {
		require(e, above, name, source, "")
	}
	return name, true
}

// addPass adds an entry to a call's providers map.
func addPass(e *edit.Editor, call config.Decl, inner, outer string) bool {
	entry, arg := hcltext.Assign(inner, outer), call.Arg("providers")
	if arg == nil {
		e.AddLast(call, call.Syntax, hcltext.Block("providers =", []string{entry}))
		return true
	}
	object, ok := arg.Expr.(*hclsyntax.ObjectConsExpr)
	if ok {
		addItem(e, call, object, entry)
	}
	return ok
}

// withoutPass takes one entry out of a call's providers map.
func withoutPass(call config.Decl, gone *config.Pass) Editing {
	return func(Readers) proposal.Fix {
		e, arg := edit.New(), call.Arg("providers")
		if len(call.Passes) == 1 {
			e.Remove(call, arg.SrcRange)
		} else {
			var entries []hcl.Range
			for _, p := range call.Passes {
				entries = append(entries, config.Span(p.Range))
			}
			e.RemoveEntries(call, entries, func(i int) bool { return &call.Passes[i] == gone })
		}
		changes, _ := e.Changes() // the advice says whose code it is
		return proposal.Fix{
			Title:  say("stop passing `%s` to `%s`", gone.Inner, call.Address()),
			Detail: "The module does not know that name, so every resource keeps its provider.", Changes: changes,
		}
	}
}
