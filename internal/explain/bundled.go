package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// bundle is an object that is held in a local, variable or output.
type bundle struct {
	// link leaves the object through its late key. entering reads the early key.
	link, entering link
	early, late    string
	// object is the expression that holds the late key. It is alone when it is the whole value, and entering reads it directly.
	object *hclsyntax.ObjectConsExpr
	alone  bool
}

// bundledValue: the loop enters an object for one key, and leaves it through another.
func bundledValue(l loop) *match {
	b, found := l.bundle()
	if !found {
		return nil
	}
	holder := b.link.fromName()
	m := &match{
		pattern: "bundled-value", rank: losesNothing,
		title: say("`%s` bundles `%s` with `%s`, which is known only later", holder, b.early, b.late),
		explanation: say("An object is ready only when all of its parts are. `%s` wants only `%s` from `%s`, but has to wait for `%s` too, which reads %s. "+
			"And that cannot exist until `%s` does.", b.entering.fromName(), b.early, holder, b.late, b.link.whole(), b.entering.fromName()),
		propose: func() []Proposal { return l.unbundle(b) },
	}
	if b.link.Dependency == b.entering.Dependent {
		m.explanation = say("An object is ready only when all of its parts are. `%s` wants only `%s` from `%s`, but has to wait for `%s` too. "+
			"And `%s` is read from `%s` itself.", b.entering.fromName(), b.early, holder, b.late, b.late, b.link.toName())
	}
	if len(l.links) == 1 {
		m.rank, m.later = needsRedesign, 1 // self-reference tells it better, and takes over the fix
	}
	for _, ref := range l.lateRefs(b) {
		m.also = append(m.also, &ref.Range)
	}
	return m
}

func (l loop) bundle() (bundle, bool) {
	b := bundle{link: l.link(0), alone: true}
	if !isValue(b.link.Dependent) || b.link.Kind != graph.Reference {
		return b, false
	}
	for _, node := range useOf(b.link.ref).parents {
		if object, ok := node.(*hclsyntax.ObjectConsExpr); ok {
			b.object = object
			break
		}
		if call, ok := node.(*hclsyntax.FunctionCallExpr); !ok || (call.Name != "merge" && call.Name != "tomap") {
			return b, false
		}
		b.alone = false
	}
	if b.object == nil {
		return b, false
	}
	var known bool
	if i := slices.IndexFunc(b.object.Items, func(item hclsyntax.ObjectConsItem) bool { return holds(item.ValueExpr.Range(), b.link.ref) }); i >= 0 {
		b.late, known = itemKey(b.object.Items[i])
	}
	// The object may be handed on whole before anything picks a key from it.
	for back := -1; known && back >= -len(l.links); back-- {
		if b.entering = l.link(back); b.entering.ref == nil {
			break
		}
		if step := pickedKey(b.entering.ref); step != nil {
			b.early, known = keyOf(step)
			return b, known && b.early != b.late
		}
		if b.alone = false; !isValue(b.entering.Dependent) || !isWhole(b.entering.ref) {
			break
		}
	}
	return b, false
}

// pickedKey returns the step by which a reference picks a key of a local, variable or output, or nil.
func pickedKey(ref *config.Ref) hcl.Traverser {
	steps := ref.Rest
	if _, isCall := ref.Call(); isCall {
		if steps = afterKey(ref); len(steps) > 0 {
			steps = steps[1:]
		}
	}
	if len(steps) == 0 {
		return nil
	}
	return steps[0]
}

// lateRefs returns the references by which the object's keys lead into the cycle.
func (l loop) lateRefs(b bundle) []*config.Ref {
	return slices.DeleteFunc(refsIn(b.link.in.Block, b.object.Range()), func(ref *config.Ref) bool { return !l.caught(b.link.Dependent, ref) })
}

// lateItems returns the object's items that lead into the cycle, by key.
func (l loop) lateItems(b bundle) (keys []string, ok bool) {
	late := l.lateRefs(b)
	for _, item := range b.object.Items {
		key, known := itemKey(item)
		if slices.ContainsFunc(late, func(ref *config.Ref) bool { return holds(itemRange(item), ref) }) {
			if keys = append(keys, key); !known {
				return nil, false
			}
		}
	}
	return keys, true
}

func (l loop) unbundle(b bundle) []Proposal {
	kind := map[graph.NodeKind]string{graph.Local: "local", graph.Variable: "variable", graph.Output: "output"}[b.link.Dependent.Kind]
	advice := Proposal{
		Title:  say("give `%s` a %s of its own", b.late, kind),
		Detail: say("Take it out of `%s`, and let whatever needs it read the new %s. The rest of the object is then ready early.", b.link.fromName(), kind),
		Rank:   5, Fallback: true,
	}
	late, ok := l.lateItems(b)
	if !b.alone || !ok || b.link.from.Kind == config.Call {
		return []Proposal{advice}
	}
	var proposals []Proposal
	if b.link.Dependent.Kind != graph.Output {
		proposals = splitLate(b, late)
	}
	if b.link.Dependent.Kind != graph.Variable {
		proposals = append(proposals, splitEarly(b)...)
	}
	return append(proposals, advice)
}
