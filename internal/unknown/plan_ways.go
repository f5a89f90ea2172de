package unknown

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// way is some values, each of which is made from the next.
type way []*trace.Value

func (w way) end() *trace.Value { return w[len(w)-1] }

// onward continues a way to each object, unread module and function such as timestamp that its end needs, the nearest first.
// Unlike a Tracer it judges none of them, since a plan says which are unknown.
func (w way) onward() (ways []way) {
	seen := map[trace.ID]bool{w.end().ID(): true}
	for queue := []way{w}; len(queue) > 0 && len(seen) < maxDoubts; queue = queue[1:] {
		v := queue[0].end()
		_, isRead := trace.PartOf(v)
		_, _, isUnread := trace.Unread(v)
		if t := v.Term(); isRead || isUnread || (t.Op == trace.Call && slices.Contains([]string{"timestamp", "uuid", "bcrypt"}, t.Name)) {
			ways = append(ways, queue[0])
			continue
		}
		for _, need := range trace.Needs(v) {
			if !seen[need.ID()] {
				seen[need.ID()], queue = true, append(queue, append(slices.Clip(queue[0]), need))
			}
		}
	}
	return ways
}

// setting returns the way into what a block gives a part of its object, or nil if it leaves that to the provider.
func (i instance) setting(part engineio.Path) way {
	v := i.settings.Term().Field(part[0])
	if v == nil || part[0] == "lifecycle" {
		return nil
	}
	return way{v}.into(part[1:], i.Decl.Arg(part[0]) == nil)
}

// into follows some steps as far as they are sure. A list's indices are not, as it may be stored as a set.
// nested is true among nested blocks, to which a provider may add attributes.
func (w way) into(steps engineio.Path, nested bool) way {
	t := w.end().Term()
	switch {
	case t.Op == trace.Const && t.Literal.IsNull():
		return nil
	case len(steps) == 0:
		return w
	case t.Field(steps[0]) != nil:
		inner := t.Field(steps[0])
		return append(w, inner).into(steps[1:], nested && inner.Site == nil)
	case !nested:
		return w
	case t.Op == trace.Object:
		return nil
	}
	blocks := t.Args
	if t.Op == trace.Each && len(t.Args) == 2 {
		blocks = t.Args[1:]
	} else if t.Op != trace.Tuple {
		return w
	}
	if strings.Trim(steps[0], "0123456789") == "" { // a single block has no index
		steps = steps[1:]
	}
	var found way
	for _, block := range blocks {
		if inner := append(slices.Clip(w), block).into(steps, true); inner != nil && found != nil {
			return w
		} else if inner != nil {
			found = inner
		}
	}
	return found
}

// tellWay tells a way that starts in subject, of which lead is said.
func (r Root) tellWay(subject string, lead result.Prose, w way, goal string) []result.Step {
	var hops []Hop
	var first *trace.Site
	for _, v := range w {
		for site := range v.EachOrigin {
			if first == nil {
				first = site
			}
			if hop, found := HopAt(site); found {
				hops = extended(hops, hop)
			}
		}
	}
	var at *graph.Range
	if first != nil {
		at = new(config.Place(first.Expr.Range()))
	}
	if first != nil && len(hops) > 0 && hops[0].In == first.Env.Decl {
		at, hops = &hops[0].Ref.Range, hops[1:]
	}
	rest := r.Tell(hops, goal)
	if len(rest) > 0 {
		goal = rest[0].From
	}
	return append([]result.Step{r.Step(subject, lead, goal, at)}, rest...)
}

// settingName names a part of an object as far as its block spells it, so that no key of a map is taken from a plan.
// It also returns where that is written, or nil.
func settingName(d config.Decl, part engineio.Path) (name string, at *graph.Range) {
	if d.Block == nil {
		return part[0], nil
	}
	var names []string
	body := d.Body
	for _, step := range part {
		if arg := body.Attributes[step]; arg != nil {
			return strings.Join(append(names, step), "."), new(config.Place(arg.Expr.Range()))
		}
		if i := slices.IndexFunc(body.Blocks, func(b *hclsyntax.Block) bool { return config.NestedType(b) == step }); i >= 0 {
			block := body.Blocks[i]
			if names, at, body = append(names, step), new(config.Place(block.TypeRange)), block.Body; block.Type == "dynamic" {
				break
			}
		} else if names == nil {
			return step, nil
		}
	}
	return strings.Join(names, "."), at
}
