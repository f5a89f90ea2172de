package providers

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/workspace"
)

const (
	// maxLifts bounds how many blocks one edit moves, and maxSetting how long a setting grows as locals are written out in it.
	maxLifts   = 40
	maxSetting = 2000
)

// blockIn names a block of a module's folder, whichever root reads it and however its file has been edited.
type blockIn struct{ dir, name string }

// lifting moves a module's provider block up one call at a time, until it is in the root.
// Each caller gets its own copy, in every root, since one that did not would fall back on its default provider.
func lifting(provider config.Decl) Editing {
	return func(readers Readers) proposal.Fix {
		trees := readers(provider.File.Path)
		var all workspace.Changes
		queue := []blockIn{{provider.Scope.Module.Dir, provider.Name}}
		for i := 0; i < len(queue); i++ {
			changes, copies := lift(trees, queue[i])
			if queue = append(queue, copies...); changes == nil || len(queue) > maxLifts {
				return proposal.Fix{}
			}
			for j, tree := range trees {
				trees[j] = tree.Edited(changes.Texts())
			}
			all = all.Then(changes)
		}
		return proposal.Fix{
			Title:  say("move `%s` to the root module, and pass it in", provider.Address()),
			Detail: "Each call gets an alias with the settings that the block has there.",
			Effects: "Apply this by itself, so that the state records the new address before anything is removed. " +
				"To remove the module later, remove the call first and the alias last.",
			Changes: all,
		}
	}
}

// lift moves a provider block to each caller of its module. It returns the copies that are in a called module again.
func lift(trees []*config.Tree, moved blockIn) (changes workspace.Changes, copies []blockIn) {
	e := edit.New()
	var provider config.Decl
	made := map[blockIn]blockIn{}
	for _, tree := range trees {
		for _, s := range tree.Scopes[1:] {
			if s.Module == nil || s.Module.Dir != moved.dir {
				continue
			}
			if provider = (config.Decl{Scope: s, Block: s.Module.Block(moved.name)}); provider.Block == nil || !e.May(provider) {
				return nil, nil
			}
			if provider.Placeholder() && passOf(provider) != nil {
				continue // this call passes its own already
			}
			call := blockIn{s.Parent.Module.Dir, s.Call.Name}
			if _, done := made[call]; !done {
				name, ok := copyToCaller(e, provider)
				if !ok {
					return nil, nil
				}
				made[call] = blockIn{call.dir, name}
			}
			if s.Parent.Parent != nil && !slices.Contains(copies, made[call]) {
				copies = append(copies, made[call])
			}
		}
	}
	if provider.Block == nil {
		return nil, nil
	}
	require(e, provider, provider.Type, provider.Scope.Module.Source(provider.Type), provider.Label)
	e.RemoveDecls(provider)
	changes, _ = e.Changes() // the advice says whose code it is
	return changes, copies
}

// copyToCaller writes a provider block above the call of its module, passes it in, and returns its name there.
func copyToCaller(e *edit.Editor, provider config.Decl) (address string, ok bool) {
	s, call := provider.Scope, provider.Scope.CallDecl()
	source := s.Module.Source(provider.Type)
	if !e.May(call) || provider.Repeat() != nil || passOf(provider) != nil {
		return "", false
	}
	name, ok := knownAs(e, call, source)
	if !ok {
		return "", false
	}
	alias := e.Name(call.Scope.Module, "provider."+name+".", call.Label, provider.Label)
	inside := hcl.Range{Start: provider.Syntax.OpenBraceRange.End, End: provider.Syntax.CloseBraceRange.Start}
	edits, ok := inCallersTerms(provider, provider.Syntax.Body, nil)
	lines := hcltext.Assign("alias", hcltext.Quote(alias)) + "\n"
	if arg := provider.Arg("alias"); arg != nil {
		edits, lines = append(edits, edit.Replacing(arg.Expr.Range(), hcltext.Quote(alias))), ""
	}
	lines = strings.TrimSpace(lines + strings.TrimSpace(edit.Rewritten(provider.File, inside, edits)))
	e.AddBefore(call, edit.Commented(provider.File, provider.Syntax.Range(), hcltext.Block(hcltext.Head("provider", name), []string{lines})))
	inner := config.ProviderRef{Name: provider.Type, Alias: provider.Label}
	return "provider." + name + "." + alias, ok && addPass(e, call, inner.String(), name+"."+alias)
}

// inCallersTerms returns the edits that make a part of a block mean the same in the caller of its module: inputs and locals
// are written out. It reports false if the part reads anything else of the module. open holds the locals that are being written out.
func inCallersTerms(d config.Decl, part hclsyntax.Node, open []*config.Block) (edits []edit.Edit, ok bool) {
	for _, t := range syntax.Traversals(part, "path") {
		if config.Address(t) == "path.module" {
			return nil, false
		}
	}
	for _, ref := range syntax.RefsIn(d.Block, part.Range()) {
		target := config.Decl{Scope: d.Scope, Block: d.Scope.Module.Block(ref.Target)}
		if target.Block == nil || target.File.JSON || slices.Contains(open, target.Block) {
			return nil, false
		}
		var value hclsyntax.Expression
		var text string
		switch target.Kind {
		case graph.Variable:
			value, text = inputOf(target)
		case graph.Local:
			if inner, ok := inCallersTerms(target, target.LocalExpr(), append(open, target.Block)); ok {
				value = target.LocalExpr()
				text = edit.Rewritten(target.File, value.Range(), inner)
			}
		}
		if value == nil || len(text) > maxSetting || strings.Contains(text, "<<") {
			return nil, false
		}
		edits = append(edits, writtenOut(d, ref, value, text))
	}
	return edits, true
}

// inputOf returns what a call gives a variable, or nil where the variable's own rules would make another value of that.
func inputOf(variable config.Decl) (value hclsyntax.Expression, text string) {
	if kind := variable.Arg("type"); variable.Overridden || kind != nil && (strings.Contains(syntax.ArgSource(variable, kind), "optional") ||
		strings.Contains(syntax.ArgSource(variable, kind), "set(")) {
		return nil, ""
	}
	call, fallback := variable.Scope.CallDecl(), variable.Arg("default")
	switch input := call.Input(variable.Label); {
	case input == nil && fallback != nil:
		return fallback.Expr, syntax.ArgSource(variable, fallback)
	case input == nil, syntax.PerInstance(input.Expr), fallback != nil && syntax.RefusesNull(variable.Block):
		return nil, ""
	default:
		return input.Expr, syntax.ArgSource(call, input)
	}
}

// writtenOut puts a value in place of a reference to it. A string inside a string becomes part of that.
func writtenOut(d config.Decl, ref *config.Ref, value hclsyntax.Expression, text string) edit.Edit {
	at := syntax.TargetRange(ref)
	if ref.Arg.Expr.Range().Start.Byte == at.Start.Byte && ref.Arg.Expr.Range().End.Byte == at.End.Byte {
		return edit.Replacing(at, text)
	}
	_, isString := value.(*hclsyntax.TemplateExpr)
	whole, isAlone := syntax.Interpolation(d.File, at)
	if isString && isAlone && !strings.Contains(text, `\`) && !strings.HasSuffix(text, `$"`) {
		return edit.Replacing(whole, text[1:len(text)-1])
	}
	return edit.Replacing(at, syntax.Operand(value, text))
}
