package moves

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// extraction moves what some outputs are made from into a module of its own, beside the one they are in.
// Waiting for all of the new module is then harmless, with any keys.
type extraction struct {
	*edit.Editor
	old  *config.Scope
	call config.Decl
	// label and dir are the new call's.
	label, dir string
	// outputs are those that the loop reads. needed holds all that they are made from, and leaving what of that leaves the old module.
	outputs         []string
	needed, leaving map[*config.Block]bool
	// exports are the new module's outputs that go back into the old one, as blocks.
	exports []string
}

func (l site) extractModule() []proposal.Fix {
	k := l.At(0)
	if form := k.Form(); form == loop.NotWhole || form == loop.Undeclared || k.Kind == graph.DependsOn || k.Dependent.Kind == graph.ModuleStart {
		return nil
	}
	x := &extraction{Editor: l.editor(), old: k.Called(), call: k.To, needed: map[*config.Block]bool{}, leaving: map[*config.Block]bool{}}
	if x.old.Module == nil || x.old.Installed || len(x.old.Module.Providers) > 0 || len(syntax.Callers(x.old)) > 1 || l.NeedsItsOutputs() {
		return nil
	}
	for _, ref := range k.Refs {
		outputs := syntax.Reader{Decl: k.In, Ref: ref}.Outputs()
		if len(outputs) == 0 || slices.ContainsFunc(outputs, func(output string) bool { return !x.gather(x.old.Module.Block("output." + output)) }) {
			return nil
		}
		x.outputs = append(x.outputs, outputs...)
	}
	suffix := "base"
	if provider, _, _ := l.ProviderSides(); provider != nil {
		suffix = "credentials"
	}
	x.label, x.dir = x.Name(x.call.Scope.Module, "module.", x.call.Label, suffix), x.old.Module.Dir+"-"+suffix
	if l.Tree.Files().Exists(x.dir) || path.Base(x.old.Source) != filepath.Base(x.old.Module.Dir) || !x.decide() || !x.reconnect() {
		return nil
	}
	x.repoint()
	inputs := x.writeModule()
	var objects, managed []string
	for _, b := range x.old.Module.Blocks {
		if x.leaving[b] && hasObjects(b) {
			objects = append(objects, b.Name)
			if b.Kind == graph.Resource || b.Kind == config.Call {
				managed = append(managed, b.Name)
			}
		}
	}
	if len(objects) == 0 {
		return nil
	}
	p := proposal.Fix{
		Title: say("move %s into a module of %s own", result.Names(objects, 2), loop.Verb(len(objects), "its", "their")),
		Detail: say("%s then reads `module.%s`, where nothing depends on it, so waiting for that whole module makes no loop. This works for any set of instances.",
			k.Opening(), x.label),
	}
	x.AddBefore(x.call, append([]string{x.newCall(inputs, path.Clean(x.old.Source)+"-"+suffix)}, l.movedBlocks(x.call, managed, func(key, resource string) string { return "module." + x.label + key + "." + resource })...)...)
	return []proposal.Fix{x.Propose(p)}
}

// hasObjects reports whether a block cannot be copied, but has to move.
func hasObjects(b *config.Block) bool { return b.UsesProvider() || b.Kind == config.Call }

// canMove reports whether a call in the old module works as well from the new one beside it.
func (x *extraction) canMove(call *config.Block) bool {
	child := x.old.Child(call.Label)
	return child.Module != nil && !child.Installed && len(call.Passes) == 0 && len(child.Module.Providers) == 0 && len(call.Arg("source").Expr.Variables()) == 0
}

// gather adds a block and all that it is made from to needed. It reports false if any of that cannot move to another folder.
func (x *extraction) gather(b *config.Block) bool {
	if b == nil || x.needed[b] {
		return b != nil
	}
	x.needed[b] = true
	imported := slices.ContainsFunc(x.old.Tree.Root.Module.Imports, func(i *config.Block) bool {
		return i.Arg("to") != nil && strings.HasPrefix(config.Address(i.Arg("to").Expr)+".", x.old.Address(b.Name)+".")
	})
	if (b.Kind == config.Call && !x.canMove(b)) || b.InCheck || imported || len(b.Triggers) > 0 || len(syntax.Traversals(b.Body, "path")) > 0 || !x.May(x.decl(b)) {
		return false
	}
	return !slices.ContainsFunc(b.Refs, func(ref *config.Ref) bool { return !x.gather(x.old.Module.Block(ref.Target)) })
}

func (x *extraction) decl(b *config.Block) config.Decl { return config.Decl{Scope: x.old, Block: b} }

// decide works out what leaves the old module. Resources do. Outputs do if every reader can be pointed at the new module.
// Variables and locals are copied, and leave only if nothing that stays reads them.
func (x *extraction) decide() bool {
	allNamed := !slices.ContainsFunc(syntax.Readers(x.call), func(r syntax.Reader) bool {
		read := r.Outputs()
		return (len(read) == 0 && r.Ref.Kind != graph.DependsOn) || (!x.gives(read) && slices.ContainsFunc(read, func(output string) bool { return x.gives([]string{output}) }))
	})
	for b := range x.needed {
		x.leaving[b] = b.Kind != graph.Output || allNamed
	}
	for changed := true; changed; {
		changed = false
		for _, b := range x.old.Module.Blocks {
			for _, ref := range b.Refs {
				if target := x.old.Module.Block(ref.Target); !x.leaving[b] && x.leaving[target] && !hasObjects(target) {
					x.leaving[target], changed = false, true
				}
			}
		}
	}
	return len(syntax.Callers(x.call.Scope)) == 1
}

// gives reports whether the new module has all of some outputs.
func (x *extraction) gives(outputs []string) bool {
	return len(outputs) > 0 && !slices.ContainsFunc(outputs, func(output string) bool { return !slices.Contains(x.outputs, output) })
}

// reconnect gives what stays in the old module the values of the resources that leave, as new inputs.
func (x *extraction) reconnect() bool {
	_, key := edit.Repetition(x.call)
	inputs := map[string]string{} // by value
	var variables, arguments []string
	for _, b := range x.old.Module.Blocks {
		for _, ref := range b.Refs {
			target := x.old.Module.Block(ref.Target)
			if x.leaving[b] || !x.leaving[target] {
				continue
			}
			if ref.Kind == graph.ReplaceTriggeredBy || target.Kind == graph.Ephemeral {
				return false
			}
			value, words, r := target.Name, []string{edit.Word(target)}, syntax.TargetRange(ref)
			if attribute := ref.Attribute(); attribute != "" && !ref.Keyed() {
				value, words, r = value+"."+attribute, append(words, attribute), syntax.UpTo(ref, ref.Rest[0])
			}
			if inputs[value] == "" {
				input := x.Name(x.old.Module, "var.", words...)
				output := x.Name(x.old.Module, "output.", input)
				inputs[value], x.exports = input, append(x.exports, outputBlock(x.old, output, value, false))
				variables = append(variables, hcltext.Block(hcltext.Head("variable", input), []string{hcltext.Assign("description", hcltext.Quote(value+", from the module "+x.label))}))
				arguments = append(arguments, hcltext.Assign(input, "module."+x.label+key+"."+output))
			}
			x.Replace(x.decl(b), r, "var."+inputs[value])
		}
	}
	if len(variables) > 0 {
		home := x.old.Module.Blocks[slices.IndexFunc(x.old.Module.Blocks, func(b *config.Block) bool { return !x.leaving[b] && b.Name != "" })]
		for _, b := range x.old.Module.OfKind(graph.Variable) {
			if !x.leaving[b] {
				home = b
			}
		}
		x.AddAfter(x.decl(home), variables...)
		x.AddLast(x.call, x.call.Syntax, strings.Join(arguments, "\n"+edit.Indentation(x.call.File.Text, x.call.Syntax)))
	}
	return true
}

// repoint sends the readers of the moved outputs to the new module, and keeps every depends_on for the old one waiting for both.
func (x *extraction) repoint() {
	for _, r := range syntax.Readers(x.call) {
		switch read := r.Outputs(); {
		case x.gives(read):
			x.Replace(r.Decl, syntax.TargetRange(r.Ref), "module."+x.label)
		case len(read) == 0 && r.Ref.Kind == graph.DependsOn:
			x.AddDependsOn(r.Decl, []string{"module." + x.label})
		}
	}
}
