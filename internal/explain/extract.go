package explain

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// extraction moves what some outputs are made from into a module of its own, beside the one they are in.
// Waiting for all of the new module is then harmless, with any keys.
type extraction struct {
	*editor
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

func (l loop) extractModule() []Proposal {
	k := l.link(0)
	x := &extraction{editor: newEditor(), old: k.called(), call: k.to, needed: map[*config.Block]bool{}, leaving: map[*config.Block]bool{}}
	if x.old.Module == nil || x.old.Installed || len(x.old.Module.Providers) > 0 || len(callers(x.old)) > 1 || l.needsItsOutputs() {
		return nil
	}
	for _, ref := range k.refs {
		output := x.old.Module.Block("output." + useOf(ref).first())
		if output == nil || !x.gather(output) {
			return nil
		}
		x.outputs = append(x.outputs, output.Label)
	}
	suffix := "base"
	if k.Dependent.Kind == graph.Provider {
		suffix = "credentials"
	}
	x.label, x.dir = x.name(x.call.Scope.Module, "module.", x.call.Label, suffix), x.old.Module.Dir+"-"+suffix
	_, err := os.Lstat(x.dir)
	if err == nil || path.Base(x.old.Source) != filepath.Base(x.old.Module.Dir) || !x.decide() || !x.reconnect() {
		return nil
	}
	x.repoint()
	inputs := x.writeModule()
	var objects, managed []string
	moves := map[string]string{}
	for _, b := range x.old.Module.Blocks {
		if x.leaving[b] && b.UsesProvider() {
			objects = append(objects, b.Name)
			moves[x.old.Address(b.Name)] = x.call.Scope.Address("module." + x.label + "." + b.Name)
			if b.Kind == graph.Resource {
				managed = append(managed, b.Name)
			}
		}
	}
	if len(objects) == 0 {
		return nil
	}
	p := Proposal{
		Title: say("move %s into a module of %s own", result.Names(objects, 2), verb(len(objects), "its", "their")),
		Detail: say("%s then reads `module.%s`, in which nothing needs it, so waiting for all of that is harmless. This works for any set of instances.",
			k.opening(), x.label),
		Moves: moves, Rank: 1,
	}
	x.addBefore(x.call, append([]string{x.newCall(inputs, path.Clean(x.old.Source)+"-"+suffix)}, x.movedBlocks(managed, &p)...)...)
	return []Proposal{x.propose(p)}
}

// gather adds a block and all that it is made from to needed. It reports false if any of that cannot move to another folder.
func (x *extraction) gather(b *config.Block) bool {
	if b == nil || x.needed[b] {
		return b != nil
	}
	x.needed[b] = true
	imported := slices.ContainsFunc(x.old.Tree.Root.Module.Imports, func(i *config.Block) bool {
		return i.Arg("to") != nil && config.Address(i.Arg("to").Expr) == x.old.Address(b.Name)
	})
	if b.Kind == config.Call || b.InCheck || imported || len(b.Triggers) > 0 || len(traversals(b.Body, "path")) > 0 || !x.may(x.decl(b)) {
		return false
	}
	return !slices.ContainsFunc(b.Refs, func(ref *config.Ref) bool { return !x.gather(x.old.Module.Block(ref.Target)) })
}

func (x *extraction) decl(b *config.Block) config.Decl { return config.Decl{Scope: x.old, Block: b} }

// decide works out what leaves the old module. Resources do. Outputs do if every reader can be pointed at the new module.
// Variables and locals are copied, and leave only if nothing that stays reads them.
func (x *extraction) decide() bool {
	allNamed := !slices.ContainsFunc(readers(x.call), func(r reader) bool { return useOf(r.ref).first() == "" && r.ref.Kind != graph.DependsOn })
	for b := range x.needed {
		x.leaving[b] = b.Kind != graph.Output || allNamed
	}
	for changed := true; changed; {
		changed = false
		for _, b := range x.old.Module.Blocks {
			for _, ref := range b.Refs {
				if target := x.old.Module.Block(ref.Target); !x.leaving[b] && x.leaving[target] && !target.UsesProvider() {
					x.leaving[target], changed = false, true
				}
			}
		}
	}
	return len(callers(x.call.Scope)) == 1
}

// reconnect gives what stays in the old module the values of the resources that leave, as new inputs.
func (x *extraction) reconnect() bool {
	_, key := repetition(x.call)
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
			value, words, r := target.Name, []string{target.Type, target.Label}, targetRange(ref)
			if attribute := ref.Attribute(); attribute != "" && !ref.Keyed() {
				value, words, r = value+"."+attribute, []string{noun(target.Type), attribute}, upTo(ref, ref.Rest[0])
			}
			if inputs[value] == "" {
				input := x.name(x.old.Module, "var.", words...)
				output := x.name(x.old.Module, "output.", input)
				inputs[value], x.exports = input, append(x.exports, outputBlock(output, value))
				variables = append(variables, block("variable "+quote(input), []string{assign("description", quote(value+", from the module "+x.label))}))
				arguments = append(arguments, assign(input, "module."+x.label+key+"."+output))
			}
			x.replace(x.decl(b), r, "var."+inputs[value])
		}
	}
	if len(variables) > 0 {
		home := x.old.Module.Blocks[slices.IndexFunc(x.old.Module.Blocks, func(b *config.Block) bool { return !x.leaving[b] && b.Name != "" })]
		for _, b := range x.old.Module.OfKind(graph.Variable) {
			if !x.leaving[b] {
				home = b
			}
		}
		x.addAfter(x.decl(home), variables...)
		x.addLast(x.call, x.call.Syntax, strings.Join(arguments, "\n"+indentation(x.call.File.Text, x.call.Syntax)))
	}
	return true
}

// noun returns the last word of a resource type, such as bucket.
func noun(resourceType string) string { return resourceType[strings.LastIndex(resourceType, "_")+1:] }

// repoint sends the readers of the moved outputs to the new module, and keeps every depends_on for the old one waiting for both.
func (x *extraction) repoint() {
	for _, r := range readers(x.call) {
		switch output := useOf(r.ref).first(); {
		case slices.Contains(x.outputs, output):
			x.replace(r.Decl, targetRange(r.ref), "module."+x.label)
		case output == "" && r.ref.Kind == graph.DependsOn:
			x.addDependsOn(r.Decl, []string{"module." + x.label})
		}
	}
}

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
		switch text := copied(b.File, b.Syntax.Range()); b.Kind {
		case graph.Local:
			locals = append(locals, copied(b.File, b.Arg(b.Label).SrcRange))
		case graph.Output:
			outputs = append(outputs, text)
		case graph.Variable:
			variables = append(variables, text)
			if arg := x.call.Arg(b.Label); arg != nil {
				if inputs = append(inputs, copied(x.call.File, arg.SrcRange)); x.leaving[b] {
					x.remove(x.call, arg.SrcRange)
				}
			}
		default:
			objects = append(objects, text)
		}
	}
	if len(locals) > 0 {
		variables = append(variables, block("locals", locals))
	}
	x.removeDecls(leaving...)
	x.create(filepath.Join(x.dir, "main.tf"), x.call.File, slices.Concat(x.requirements(), variables, objects, outputs, x.exports)...)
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
		lines := []string{assign("source", quote(x.old.Module.Source(name)))}
		if len(aliases[name]) > 0 {
			lines = append(lines, assign("configuration_aliases", list(aliases[name])))
		}
		entries = append(entries, block(name+" =", lines))
	}
	if len(entries) == 0 {
		return nil
	}
	return []string{block("terraform", []string{block("required_providers", entries)})}
}

func (x *extraction) newCall(inputs []string, source string) string {
	if !strings.HasPrefix(source, "../") {
		source = "./" + source
	}
	repeat, _ := repetition(x.call)
	var passes, tail []string
	renames := false
	for _, pass := range x.call.Passes {
		if slices.Contains(x.providers(), config.ProviderRef{Name: pass.Inner.Name, Alias: pass.Inner.Alias}) {
			passes = append(passes, x.call.File.Source(config.Span(pass.Range)))
			renames = renames || pass.Inner.Alias != "" || pass.Inner.String() != pass.Outer.String()
		}
	}
	if renames {
		tail = append(tail, block("providers =", passes))
	}
	if arg := x.call.Arg("depends_on"); arg != nil {
		tail = append(tail, x.call.File.Source(arg.SrcRange))
	}
	return block("module "+quote(x.label), append([]string{assign("source", quote(source))}, repeat...), inputs, tail, enabledLike(x.call))
}

// movedBlocks returns the blocks that keep the existing objects, and notes in p which instances they cover.
func (x *extraction) movedBlocks(resources []string, p *Proposal) []string {
	moved := func(key string) (blocks []string) {
		for _, resource := range resources {
			blocks = append(blocks, block("moved", []string{
				assign("from", x.call.Name+key+"."+resource), assign("to", "module."+x.label+key+"."+resource),
			}))
		}
		return blocks
	}
	if len(resources) == 0 {
		return nil
	}
	p.Effects = say("%s %s address, and `moved` blocks keep the existing objects.", result.Names(resources, 3), verb(len(resources), "changes", "change"))
	if x.call.Repeat() == nil {
		return moved("")
	}
	keys, fixed := knownKeys(x.call)
	if _, ok := x.call.Repeat().Expr.(*hclsyntax.ConditionalExpr); ok && x.call.Arg("count") != nil && len(keys) == 0 {
		keys = []string{"0"} // a move for an instance that does not exist does nothing
	}
	if len(keys) == 0 || len(keys) > 5*maxSpelledOut {
		anyKey := map[string]string{"count": "[INDEX]", "for_each": `["KEY"]`}[x.call.Repeat().Name]
		p.Risky, p.Sketch = true, format(moved(anyKey)...)
		p.Effects = say("%s %s address, and tfknot cannot tell the keys of `%s`. Before you apply, add a `moved` block from `%s` to `%s` for each key that exists%s, or the objects are destroyed and made again.",
			result.Names(resources, 3), verb(len(resources), "changes", "change"), x.call.Name,
			x.call.Name+anyKey+"."+resources[0], "module."+x.label+anyKey+"."+resources[0], verb(len(resources), "", ", and likewise for each resource"))
		return nil
	}
	p.Effects = result.Sentences(p.Effects, say("They cover %s %s.", verb(len(keys), "the key", "the keys"), result.Names(keys, len(keys))))
	if !fixed {
		p.Effects = result.Sentences(p.Effects, say("Those come from variables: if you deploy with other keys, add the same blocks for them, or check again with your `--var-file`."))
	}
	var blocks []string
	for _, key := range keys {
		blocks = append(blocks, moved("["+key+"]")...)
	}
	return blocks
}
