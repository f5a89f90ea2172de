package moves

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// movedBlocks returns the blocks that keep the objects of some resources which leave a called module.
// to gives the new address for a key of the call, which is in brackets or empty.
func (l site) movedBlocks(call config.Decl, resources []string, to func(key, resource string) string) (blocks []string) {
	keys := []string{""}
	if call.Repeat() != nil {
		literals, _ := syntax.KnownKeys(call)
		for i := 0; l.State != nil && call.Scope.Parent == nil && i < len(resources); i++ {
			for _, address := range l.State.Instances(engineio.Block(call.Name + "." + resources[i])) {
				if key, _, _ := strings.Cut(strings.TrimPrefix(address.String(), call.Name+"["), "]."+resources[i]); !slices.Contains(literals, key) {
					literals = append(literals, key)
				}
			}
		}
		if condition, _ := syntax.OnOff(call); condition != nil {
			literals = []string{"0"} // a move for an instance that does not exist does nothing
		}
		keys = nil
		for _, literal := range literals {
			keys = append(keys, "["+literal+"]")
		}
	}
	for _, key := range keys {
		for _, resource := range resources {
			blocks = append(blocks, hcltext.Moved(call.Name+key+"."+resource, to(key, resource)))
		}
	}
	return blocks
}

// lift moves the resources that read a late input up to the caller, if nothing else in the module reads them.
func (l site) lift() []proposal.Fix {
	k := l.At(0)
	if k.From.Kind != graph.Variable || k.In.Kind != config.Call || len(k.From.Body.Blocks) > 0 || len(syntax.Callers(k.From.Scope)) > 1 || k.In.Lifecycle("enabled") != nil {
		return nil
	}
	var late []config.Decl
	for _, r := range syntax.Readers(k.From) {
		if r.Kind != graph.Resource || len(syntax.Readers(r.Decl)) > 0 || r.Repeat() != nil || len(syntax.Traversals(r.Body, "path")) > 0 {
			return nil
		}
		if !slices.Contains(late, r.Decl) {
			late = append(late, r.Decl)
		}
	}
	call, e := k.In, l.editor()
	var blocks, names []string
	labels := map[string]string{}
	for _, d := range late {
		labels[d.Name] = d.Type + "." + e.Name(call.Scope.Module, d.Type+".", d.Label)
		text, ok := lifted(e, d, call, syntax.LastName(labels[d.Name]))
		if !ok {
			return nil
		}
		blocks, names = append(blocks, text), append(names, d.Name)
	}
	if len(late) == 0 {
		return nil
	}
	e.RemoveDecls(append(late, k.From)...)
	e.Remove(call, k.Ref.Arg.SrcRange)
	e.AddAfter(call, append(blocks, l.movedBlocks(call, names, func(key, resource string) string { return labels[resource] + key })...)...)
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("move %s out of `%s`, up to its caller", result.Names(names, 2), call.Address()),
		Detail: say("It is the only part of the module that needs `%s`, so the rest can then finish first.", k.From.Label),
	})}
}

// lifted returns a resource of a called module as it is written in the caller.
func lifted(e *edit.Editor, d, call config.Decl, label string) (string, bool) {
	repeat, key := edit.Repetition(call)
	provider, found := providerFor(call.Scope, d)
	var edits []edit.Edit
	for _, ref := range d.Refs {
		target := d.Scope.Module.Block(ref.Target)
		switch {
		case target == nil || ref.Kind == graph.ReplaceTriggeredBy:
			return "", false
		case ref.Kind == graph.DependsOn && key != "":
			edits = append(edits, edit.Replacing(config.Span(ref.Range), call.Name)) // it takes no computed key
		case target.Kind == graph.Variable && cmp.Or(call.Input(target.Label), target.Arg("default")) != nil:
			value, in := call.Input(target.Label), call
			if value == nil {
				value, in = target.Arg("default"), d
			}
			text := syntax.ArgSource(in, value)
			if !syntax.IsWhole(ref) || len(ref.Rest) > 0 {
				text = syntax.Operand(value.Expr, text)
			}
			edits = append(edits, edit.Replacing(syntax.TargetRange(ref), text))
		default:
			value, words, r := target.Name, []string{edit.Word(target)}, syntax.TargetRange(ref)
			if attribute := ref.Attribute(); attribute != "" && !ref.Keyed() {
				value, words, r = value+"."+attribute, append(words, attribute), syntax.UpTo(ref, ref.Rest[0])
			}
			edits = append(edits, edit.Replacing(r, call.Name+key+"."+addOutput(e, d, value, words...)))
		}
	}
	if arg := d.Arg("provider"); arg != nil {
		edits = append(edits, edit.Replacing(arg.SrcRange, ""))
	}
	inside := hcl.Range{Filename: d.Syntax.OpenBraceRange.Filename, Start: d.Syntax.OpenBraceRange.End, End: d.Syntax.CloseBraceRange.Start}
	body := strings.TrimSpace(edit.Rewritten(d.File, inside, edits))
	var waits []string
	if arg := call.Arg("depends_on"); arg != nil && d.Arg("depends_on") == nil {
		waits = append(waits, call.File.Source(arg.SrcRange))
	}
	text := hcltext.Block(hcltext.Head("resource", d.Type, label), append(repeat, providerLines(d.Type, provider)...), []string{body}, waits)
	return edit.Commented(d.File, d.Syntax.Range(), text), found
}
