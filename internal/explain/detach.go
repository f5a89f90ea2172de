package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
)

// detachment moves inline attachments of one resource to resources of their own.
type detachment struct {
	*editor
	loop   loop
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
}

// detach proposes to move the attachment of step 0 out of its resource.
func (l loop) detach(a attachment) []Proposal {
	k := l.link(0)
	if l.hookNeeds() {
		return nil
	}
	_, key := repetition(k.from)
	d := &detachment{editor: newEditor(), loop: l, parent: k.from, self: k.from.Name + key}
	p := Proposal{
		Title:  say("move the `%s` of `%s` to `%s`", a.inline, k.fromName(), a.standalone),
		Detail: say("`%s` is then created first, and the setting is added once `%s` exists too.", k.fromName(), l.peer()),
		Risky:  !a.overwrites,
	}
	if l.peer() == k.fromName() {
		p.Detail = say("`%s` is then created first, and the setting is added afterwards.", k.fromName())
	}
	if a.last {
		p.Rank = 1
	}
	if a.form == perBlock || a.form == perSource {
		p.Title = say("move the `%s` blocks of `%s` to resources of their own", a.inline, k.fromName())
		if len(a.together()) > 1 {
			p.Title = say("move the inline rules of `%s` to resources of their own", k.fromName())
		}
		p.Detail = say("`%s` is then created first, and each `%s` is added once both ends exist. All of them move, because the two forms overwrite each other.", k.fromName(), a.standalone)
	}
	p.Effects = say("Applying it writes the same setting again.")
	if !a.overwrites {
		p.Effects = say("Whatever already exists needs an `import` block for its new resource, or the apply fails on a duplicate.")
	}
	if !d.may(d.parent) {
		return []Proposal{d.propose(p)}
	}
	if slices.ContainsFunc(a.together(), func(each attachment) bool { return !d.move(each) }) {
		p.Sketch = hcltext.Format(hcltext.Block(hcltext.Head("resource", a.standalone, d.parent.Label), d.linkLines(a), []string{"# ...what " + a.inline + " holds now"}))
		return []Proposal{p}
	}
	d.adjustParent(a)
	var blocks, addresses []string
	for _, s := range d.made {
		blocks, addresses = append(blocks, s.text), append(addresses, s.address)
	}
	d.addAfter(d.parent, blocks...)
	if !a.overwrites {
		p.Effects = say("If `%s` already exists, %s %s an `import` block, or the apply fails on a duplicate.",
			k.fromName(), result.Names(addresses, 3), verb(len(addresses), "needs", "each need"))
	}
	if !a.gates {
		p.Effects = result.Sentences(p.Effects, say("What reads `%s` no longer waits for %s.", k.fromName(), verb(len(addresses), "that setting", "those")))
	} else if waiting := l.keepWaiting(d.editor, d.made); len(waiting) > 0 {
		p.Effects = result.Sentences(p.Effects, say("%s %s a `depends_on`, to keep waiting for the access that it gives.", result.Names(waiting, 3), verb(len(waiting), "gets", "get")))
	}
	return []Proposal{d.propose(p)}
}

// hookNeeds reports whether a provisioner on the loop reads the resource of step 0. It would then run before the attachment is in place.
func (l loop) hookNeeds() bool { return l.link(-1).Kind == graph.Provisioner }

// move takes one attachment out of the parent. It reports false where no mechanical mapping exists.
func (d *detachment) move(a attachment) bool {
	var parts []part
	var ok bool
	switch a.form {
	case oneValue, onObject, perElement:
		parts, ok = d.argumentParts(a)
	case perBlock, perSource:
		parts, ok = d.blockParts(a)
	}
	repeat, _ := repetition(d.parent)
	for _, p := range parts {
		meta, link := slices.Clone(repeat), d.linkLines(a)
		if p.repeat != "" {
			own, can := d.whileParentExists(p.repeat)
			if !can {
				return false
			}
			meta, link = []string{own}, strings.Split(strings.ReplaceAll(strings.Join(link, "\n"), "[count.index]", "[0]"), "\n")
		}
		if arg := d.parent.Arg("provider"); arg != nil {
			meta = append(meta, d.parent.File.Source(arg.SrcRange))
		}
		label := d.name(d.parent.Scope.Module, a.standalone+".", append([]string{d.parent.Label}, p.words...)...)
		text := p.above + hcltext.Block(hcltext.Head("resource", a.standalone, label), meta, append(link, p.lines...), enabledLike(d.parent))
		d.made = append(d.made, standalone{a.standalone + "." + label, text, p.refs})
	}
	return ok
}

// whileParentExists makes a part's own count or for_each heed the parent's. A block cannot repeat over two things,
// so it reports false unless the parent has one instance at most.
func (d *detachment) whileParentExists(repeat string) (string, bool) {
	if d.parent.Repeat() == nil {
		return repeat, d.parent.Lifecycle("enabled") == nil
	}
	condition, present := onOff(d.parent)
	if condition == nil || len(traversals(d.parent.Body, "count")) > 0 {
		return "", false
	}
	argument, value, _ := strings.Cut(repeat, " = ")
	none := map[string]string{"count": "0", "for_each": "{}"}[argument]
	if !present {
		value, none = none, value
	}
	return assign(argument, d.parent.File.Source(condition.Range())+" ? "+value+" : "+none), true
}

func (d *detachment) linkLines(a attachment) []string {
	var lines []string
	provider, _, _ := strings.Cut(d.parent.Type, "_")
	if arg := d.parent.Arg(placement[provider]); arg != nil {
		lines = append(lines, assign(arg.Name, argSource(d.parent, arg)))
	}
	for _, f := range a.link {
		lines = append(lines, assign(f.name, d.self+"."+f.value))
	}
	for _, f := range a.fixed {
		lines = append(lines, assign(f.name, f.value))
	}
	return lines
}

func (d *detachment) argumentParts(a attachment) ([]part, bool) {
	k := d.loop.link(0)
	arg, f := k.ref.Arg, d.parent.File
	if len(k.ref.Within) != strings.Count(a.inline, ".") || (len(k.ref.Within) > 0 && k.ref.Within[0].Type == "dynamic") {
		return nil, false
	}
	if within := k.ref.Within; a.form == perElement && len(within) > 0 && len(within[0].Body.Attributes)+len(within[0].Body.Blocks) == 1 {
		d.replace(d.parent, arg.Expr.Range(), "[]") // the provider refuses an empty block
	} else {
		d.remove(d.parent, arg.SrcRange)
	}
	whole := part{lines: []string{commented(f, arg.SrcRange, assign(a.into, f.Source(arg.Expr.Range())))}, refs: refsIn(d.parent.Block, arg.SrcRange)}
	switch a.form {
	case perElement:
		parts := d.elementParts(arg.Expr, a.into, f.Source)
		if len(parts) > 0 {
			parts[0].above, _ = comments(f, arg.SrcRange)
		}
		return parts, true
	case onObject:
		object, known := d.objectLines(a)
		whole.lines = append(object, whole.lines...)
		return []part{whole}, known
	default:
		return []part{whole}, true
	}
}

// elementParts returns a part for each element of a list that is written out, or one that counts through any other list.
func (d *detachment) elementParts(expr hclsyntax.Expression, into string, source func(hcl.Range) string) []part {
	tuple, ok := expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		// count and not for_each, since the elements are often unknown until the apply.
		all := source(expr.Range())
		return []part{{
			repeat: assign("count", "length("+all+")"), lines: []string{assign(into, "tolist("+all+")[count.index]")},
			refs: refsIn(d.parent.Block, expr.Range()),
		}}
	}
	parts := make([]part, len(tuple.Exprs))
	for i, element := range tuple.Exprs {
		refs := refsIn(d.parent.Block, element.Range())
		parts[i] = part{lines: []string{commented(d.parent.File, element.Range(), assign(into, source(element.Range())))}, refs: refs}
		if len(refs) > 0 {
			parts[i].words = []string{lastName(refs[0].Target)}
		}
	}
	return parts
}

// objectLines returns the arguments by which a Kubernetes resource finds the parent.
func (d *detachment) objectLines(a attachment) ([]string, bool) {
	kind, known := kubernetesKinds[strings.TrimSuffix(strings.TrimPrefix(d.parent.Type, "kubernetes_"), "_v1")]
	metadata := []string{assign("name", d.self+".metadata[0].name")}
	if !kind.clusterWide {
		metadata = append(metadata, assign("namespace", d.self+".metadata[0].namespace"))
	}
	var lines []string
	if a.parent == anyKubernetesObject {
		lines = []string{assign("api_version", hcltext.Quote(kind.apiVersion)), assign("kind", hcltext.Quote(kind.kind)), ""}
	}
	return append(lines, hcltext.Block("metadata", metadata), ""), known
}

// adjustParent tells the parent to leave alone what it no longer manages.
func (d *detachment) adjustParent(a attachment) {
	if arg := d.parent.Arg(a.flag); arg != nil {
		d.replace(d.parent, arg.Expr.Range(), "true")
	} else if a.flag != "" {
		d.addLast(d.parent, d.parent.Syntax, assign(a.flag, "true"))
	}
	if !a.ignored {
		return
	}
	ignored := []string{strings.Replace(a.inline, ".", "[0].", 1)}
	line := assign("ignore_changes", hcltext.List(ignored))
	if arg := d.parent.Lifecycle("ignore_changes"); arg != nil {
		d.extend(d.parent, arg, ignored)
	} else if lifecycles := config.Nested(d.parent.Body, "lifecycle"); len(lifecycles) > 0 {
		d.addFirst(d.parent, lifecycles[0], line)
	} else {
		indent := indentation(d.parent.File.Text, d.parent.Syntax)
		d.addLast(d.parent, d.parent.Syntax, "lifecycle {\n"+indent+indent+line+"\n"+indent+"}")
	}
}

// constant returns the text of a string or number that names nothing.
func constant(expr hclsyntax.Expression) string {
	value := eval.Constant(expr)
	if text, ok := eval.String(value); ok || !value.IsWhollyKnown() || value.IsMarked() {
		return text
	}
	return hcltext.Literal(value)
}
