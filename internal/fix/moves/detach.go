package moves

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// detachment moves an inline setting of one resource to resources of its own.
type detachment struct {
	site   site
	editor *edit.Editor
	parent config.Decl
	// self is how a new resource names the parent: aws_vpc.a, or aws_vpc.a[each.key].
	self string
	made []standalone
}

// standalone is one new resource.
type standalone struct {
	address, text string
	// refs are the parent's references that it takes along.
	refs []*config.Ref
	form *catalog.Form
	// repeat is its count or for_each, and args the source of its other arguments.
	repeat string
	args   map[string]string
}

// part is what goes into one new resource, besides its link to the parent.
type part struct {
	// repeat is its own count or for_each, and lines its arguments.
	repeat string
	lines  []string
	// above holds the comments that stood above it.
	above string
	words []string
	refs  []*config.Ref
	// spinoffs give the source of the arguments that need a further resource.
	spinoffs map[string]string
}

// detach moves the setting of step 0 out of its resource.
func (l site) detach() []proposal.Fix {
	k := l.At(0)
	form := k.Detachable()
	// A provisioner on the loop that reads the resource would run before the setting is in place.
	if form == nil || l.At(-1).Kind == graph.Provisioner {
		return nil
	}
	p := proposal.Fix{
		Title:  say("move the `%s` of `%s` to `%s`", form.Inline, k.FromName(), form.Standalone),
		Detail: say("`%s` is then created first, and the setting is added afterwards.", k.FromName()),
		Later:  form.Last,
	}
	if form.Shape == catalog.Blocks && !form.Partial {
		p.Title = say("move the `%s` blocks of `%s` to resources of their own", form.Inline, k.FromName())
		if len(form.Together()) > 1 {
			p.Title = say("move the inline rules of `%s` to resources of their own", k.FromName())
		}
		p.Detail = say("`%s` is then created first, and each `%s` is added once both ends exist. All its inline entries move, since inline and standalone ones overwrite each other.", k.FromName(), form.Standalone)
	}
	e := l.editor()
	if !e.May(k.From) {
		return []proposal.Fix{e.Propose(p)}
	}
	said, ok := l.detachFrom(e, form)
	if !ok {
		return nil
	}
	p.Detail = result.Sentences(p.Detail, said)
	for step := 1; step < len(l.Links); step++ {
		if other := l.From(step); other.At(0).Detachable() != nil && other.At(0).From.Block != k.From.Block && hasRivals(other.At(0)) {
			if _, ok := (site{other, l.Facts, l.tracer}).detachFrom(e, other.At(0).Detachable()); !ok {
				return nil
			}
			p.Detail = result.Sentences(p.Detail, say("Those of `%s` move too, since it already mixes both forms.", other.At(0).FromName()))
		}
	}
	return []proposal.Fix{e.Propose(p)}
}

// hasRivals reports whether resources of their own manage the same entries as a link's inline setting, and so fight with it.
func hasRivals(k loop.Link) bool {
	form := k.Detachable()
	return form.Shape == catalog.Blocks && !form.Partial && slices.ContainsFunc(syntax.Readers(k.From), func(r syntax.Reader) bool {
		return (r.Type == form.Standalone || slices.Contains(form.Rivals, r.Type)) && r.Ref.Arg.Name == form.Link[len(form.Link)-1].Name
	})
}

// detachFrom adds the edits for the resource of step 0, and says what else they change. It reports false where there is no mechanical way.
func (l site) detachFrom(e *edit.Editor, form *catalog.Form) (result.Prose, bool) {
	parent := l.At(0).From
	_, key := edit.Repetition(parent)
	d := &detachment{site: l, editor: e, parent: parent, self: parent.Name + key}
	forms := form.Together()
	if form.Shape != catalog.Blocks || form.Partial {
		forms = []*catalog.Form{form}
	}
	if slices.ContainsFunc(forms, func(each *catalog.Form) bool { return !d.move(each) }) || len(d.made) == 0 {
		return "", false
	}
	var blocks []string
	for _, s := range d.made {
		blocks = append(blocks, s.text)
	}
	d.adjustParent(form)
	d.followReaders(form)
	e.AddAfter(parent, slices.Concat(blocks, d.exclusive(form), d.imports())...)
	if !form.Gates {
		return "", true
	}
	return l.keepWaiting(e, d.made), true
}

// move takes one setting out of the parent.
func (d *detachment) move(form *catalog.Form) bool {
	parts, ok := d.parts(form)
	repeat, _ := edit.Repetition(d.parent)
	for _, p := range parts {
		meta, link := slices.Clone(repeat), d.linkLines(form)
		if p.repeat != "" {
			own, can := d.whileParentExists(p.repeat)
			if !can {
				return false
			}
			meta, link = []string{own}, strings.Split(strings.ReplaceAll(strings.Join(link, "\n"), "[count.index]", "[0]"), "\n")
		}
		s := standalone{refs: p.refs, form: form, repeat: strings.Join(meta, "")}
		if arg := d.parent.Arg("provider"); arg != nil {
			meta = append(meta, d.parent.File.Source(arg.SrcRange))
		}
		words := append([]string{d.parent.Label}, p.words...)
		label := d.editor.Name(d.parent.Scope.Module, form.Standalone+".", words...)
		lines := append(link, p.lines...)
		for _, f := range form.Defaults {
			if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, f.Name+" =") }) {
				lines = append(lines, hcltext.Assign(f.Name, f.Value))
			}
		}
		s.address, s.text = form.Standalone+"."+label, p.above+hcltext.Block(hcltext.Head("resource", form.Standalone, label), meta, lines, d.lifecycle(form))
		s.args = argumentsOf(s.text)
		s.text += d.spinoffs(s, meta, p)
		d.made = append(d.made, s)
	}
	return ok
}

func (d *detachment) parts(form *catalog.Form) ([]part, bool) {
	switch form.Shape {
	case catalog.Blocks:
		return d.blockParts(form)
	case catalog.Gathered:
		return d.gatheredParts(form)
	default:
		return d.argumentParts(form)
	}
}

// lifecycle returns the block by which a new resource is switched on with its parent, and ignores what that ignored.
func (d *detachment) lifecycle(form *catalog.Form) []string {
	var lines []string
	if arg := d.parent.Lifecycle("enabled"); arg != nil {
		lines = append(lines, hcltext.Assign("enabled", syntax.ArgSource(d.parent, arg)))
	}
	if trace.Ignores(d.parent.Block, form.Setting()) && form.Shape == catalog.Value {
		lines = append(lines, hcltext.Assign("ignore_changes", "["+form.Into+"]"))
	}
	if len(lines) == 0 {
		return nil
	}
	return []string{hcltext.Block("lifecycle", lines)}
}

// spinoffs returns the further resources that some arguments of an entry become.
func (d *detachment) spinoffs(s standalone, meta []string, p part) (text string) {
	key := ""
	if s.repeat != "" {
		key = map[bool]string{true: "[count.index]", false: "[each.key]"}[strings.HasPrefix(s.repeat, "count")]
	}
	for _, form := range s.form.Spinoffs {
		if value := p.spinoffs[form.Inline]; value != "" {
			label := d.editor.Name(d.parent.Scope.Module, form.Standalone+".", syntax.LastName(s.address))
			text += "\n\n" + hcltext.Block(hcltext.Head("resource", form.Standalone, label), meta,
				[]string{hcltext.Assign(form.Link[0].Name, s.address+key+"."+form.Link[0].Value), hcltext.Assign(form.Into, value)})
		}
	}
	return text
}

// exclusive returns the resource that removes what was added by other means, as the inline setting did.
func (d *detachment) exclusive(form *catalog.Form) []string {
	x := form.Exclusive
	if x == nil {
		return nil
	}
	repeat, key := edit.Repetition(d.parent)
	var single, lists []string
	for _, s := range d.made {
		if s.repeat == strings.Join(repeat, "") {
			single = append(single, s.address+key+"."+x.Inline)
		} else {
			lists = append(lists, "[for entry in "+s.address+" : entry."+x.Inline+"]")
		}
	}
	if len(single) > 0 {
		lists = append(lists, hcltext.List(single))
	}
	value := lists[0]
	if len(lists) > 1 {
		value = "concat(" + strings.Join(lists, ", ") + ")"
	}
	if arg := d.parent.Arg("provider"); arg != nil {
		repeat = append(repeat, d.parent.File.Source(arg.SrcRange))
	}
	label := d.editor.Name(d.parent.Scope.Module, x.Standalone+".", d.parent.Label)
	return []string{hcltext.Block(hcltext.Head("resource", x.Standalone, label), repeat,
		[]string{hcltext.Assign(x.Link[0].Name, d.self+"."+x.Link[0].Value), hcltext.Assign(x.Into, value)}, edit.EnabledLike(d.parent))}
}

// followReaders lets what read the setting from the parent read it from the new resource.
func (d *detachment) followReaders(form *catalog.Form) {
	for _, r := range syntax.Readers(d.parent) {
		if use := syntax.UseOf(r.Ref); form.Shape == catalog.Value && r.Block != d.parent.Block && use.First() == form.Inline {
			d.editor.Replace(r.Decl, syntax.TargetRange(r.Ref), d.made[0].address)
			d.editor.Replace(r.Decl, use.Path[0].SrcRange, "."+form.Into)
		}
	}
}

// linkLines returns the arguments by which a new resource finds the parent, and those that it always has.
func (d *detachment) linkLines(form *catalog.Form) []string {
	var lines, nested []string
	if arg := d.parent.Arg(catalog.Placement(d.parent.Type)); arg != nil {
		lines = append(lines, hcltext.Assign(arg.Name, syntax.ArgSource(d.parent, arg)))
	}
	block := ""
	for _, f := range form.Link {
		if outer, inner, isNested := strings.Cut(f.Name, "."); isNested {
			block, nested = outer, append(nested, hcltext.Assign(inner, d.self+"."+f.Value))
		} else {
			lines = append(lines, hcltext.Assign(f.Name, d.self+"."+f.Value))
		}
	}
	for _, f := range form.Fixed {
		lines = append(lines, hcltext.Assign(f.Name, f.Value))
	}
	if block != "" {
		lines = append(lines, "", hcltext.Block(block, nested), "")
	}
	return lines
}

// whileParentExists makes a part's own count or for_each heed the parent's. A block cannot repeat over two things,
// so it reports false unless the parent has one instance at most.
func (d *detachment) whileParentExists(repeat string) (string, bool) {
	if d.parent.Repeat() == nil {
		return repeat, d.parent.Lifecycle("enabled") == nil
	}
	condition, present := syntax.OnOff(d.parent)
	if condition == nil || len(syntax.Traversals(d.parent.Body, "count")) > 0 {
		return "", false
	}
	argument, value, _ := strings.Cut(repeat, " = ")
	value = operand(value)
	none := map[string]string{"count": "0", "for_each": "{}"}[argument]
	if !present {
		value, none = none, value
	}
	return hcltext.Assign(argument, d.parent.File.Source(condition.Range())+" ? "+value+" : "+none), true
}

// adjustParent tells the parent to leave alone what it no longer manages.
func (d *detachment) adjustParent(form *catalog.Form) {
	if arg := d.parent.Arg(form.Flag); arg != nil {
		d.editor.Replace(d.parent, arg.Expr.Range(), "true")
	} else if form.Flag != "" {
		d.editor.AddLast(d.parent, d.parent.Syntax, hcltext.Assign(form.Flag, "true"))
	}
	if !form.Ignored || trace.Ignores(d.parent.Block, form.Setting()) && form.Shape != catalog.Keys {
		return
	}
	ignored := []string{strings.Replace(form.Inline, ".", "[0].", 1)}
	if arg := d.parent.Lifecycle("ignore_changes"); arg != nil {
		d.editor.Extend(d.parent, arg.Expr, ignored)
	} else {
		d.editor.SetLifecycle(d.parent, "ignore_changes", hcltext.List(ignored))
	}
}
