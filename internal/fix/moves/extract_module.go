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
)

// This file writes what an extraction adds: the new module and its call.

// writeModule creates the new module, takes what leaves out of the old one, and returns the arguments of the new call.
func (x *extraction) writeModule() (inputs []string) {
	var variables, locals, objects, outputs []string
	var leaving []config.Decl
	for _, b := range x.old.Module.Blocks {
		if !x.needed[b] {
			continue
		}
		if x.leaving[b] {
			leaving = append(leaving, x.decl(b))
		}
		switch text := edit.Copied(b.File, b.Syntax.Range()); b.Kind {
		case graph.Local:
			locals = append(locals, edit.Copied(b.File, b.Arg(b.Label).SrcRange))
		case graph.Output:
			outputs = append(outputs, text)
		case graph.Variable:
			variables = append(variables, text)
			if arg := x.call.Arg(b.Label); arg != nil {
				if inputs = append(inputs, edit.Copied(x.call.File, arg.SrcRange)); x.leaving[b] {
					x.Remove(x.call, arg.SrcRange)
				}
			}
		case config.Call:
			source := x.old.Child(b.Label).Source
			if !strings.HasPrefix(source, "../") {
				source = path.Join("..", filepath.Base(x.old.Module.Dir), source)
			}
			moved := edit.Rewritten(b.File, b.Syntax.Range(), []edit.Edit{edit.Replacing(b.Arg("source").Expr.Range(), hcltext.Quote(source))})
			objects = append(objects, edit.Commented(b.File, b.Syntax.Range(), moved))
		default:
			objects = append(objects, text)
		}
	}
	if len(locals) > 0 {
		variables = append(variables, hcltext.Block("locals", locals))
	}
	x.RemoveDecls(leaving...)
	x.Create(filepath.Join(x.dir, "main.tf"), x.call.File, slices.Concat(x.requirements(), variables, objects, outputs, x.exports)...)
	return inputs
}

// providers returns the configurations that the moved resources ask for, each once.
func (x *extraction) providers() []config.ProviderRef {
	var used []config.ProviderRef
	for _, b := range x.old.Module.Blocks {
		ref := config.ProviderRef{Name: b.Provider.Name, Alias: b.Provider.Alias}
		if x.needed[b] && b.UsesProvider() && ref.Name != "terraform" && !slices.Contains(used, ref) {
			used = append(used, ref)
		}
		// A call inherits the defaults that the old module was passed.
		for _, pass := range x.call.Passes {
			if ref := (config.ProviderRef{Name: pass.Inner.Name}); x.needed[b] && b.Kind == config.Call && pass.Inner.Alias == "" && !slices.Contains(used, ref) {
				used = append(used, ref)
			}
		}
	}
	return used
}

func (x *extraction) requirements() []string {
	var names, entries []string
	aliases := map[string][]string{}
	for _, ref := range x.providers() {
		if !slices.Contains(names, ref.Name) {
			names = append(names, ref.Name)
		}
		if ref.Alias != "" {
			aliases[ref.Name] = append(aliases[ref.Name], ref.String())
		}
	}
	for _, name := range names {
		lines := []string{hcltext.Assign("source", hcltext.Quote(x.old.Module.Source(name)))}
		if len(aliases[name]) > 0 {
			lines = append(lines, hcltext.Assign("configuration_aliases", hcltext.List(aliases[name])))
		}
		entries = append(entries, hcltext.Block(name+" =", lines))
	}
	if len(entries) == 0 {
		return nil
	}
	return []string{hcltext.Block("terraform", []string{hcltext.Block("required_providers", entries)})}
}

func (x *extraction) newCall(inputs []string, source string) string {
	if !strings.HasPrefix(source, "../") {
		source = "./" + source
	}
	repeat, _ := edit.Repetition(x.call)
	var passes, tail []string
	renames := false
	for _, pass := range x.call.Passes {
		if slices.Contains(x.providers(), config.ProviderRef{Name: pass.Inner.Name, Alias: pass.Inner.Alias}) {
			passes = append(passes, x.call.File.Source(config.Span(pass.Range)))
			renames = renames || pass.Inner.Alias != "" || pass.Inner.String() != pass.Outer.String()
		}
	}
	if renames {
		tail = append(tail, hcltext.Block("providers =", passes))
	}
	if arg := x.call.Arg("depends_on"); arg != nil {
		tail = append(tail, x.call.File.Source(arg.SrcRange))
	}
	return hcltext.Block(hcltext.Head("module", x.label), append([]string{hcltext.Assign("source", hcltext.Quote(source))}, repeat...), inputs, tail, edit.EnabledLike(x.call))
}
