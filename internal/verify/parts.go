package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
)

// part is a setting that has left its parent for resources of its own.
type part struct {
	*catalog.Form
	// parent is in the root's tree, and made are the new resources.
	parent config.Decl
	made   []config.Decl
	// instances are those of the new resources, by their parent's instance.
	instances map[trace.ID][]trace.Case
	// left is true once the parent is seen to have lost the setting, and unproved once an instance's value is not found again.
	left, unproved bool
}

// findParts groups the new resources that are the standalone form of some setting.
func (j *judge) findParts() {
	for _, d := range j.added(graph.Resource) {
		for _, form := range catalog.FormsAs(d.Type) {
			for _, c := range j.after.Cases(d) {
				j.addPart(form, d, c)
			}
		}
	}
}

func (j *judge) addPart(form *catalog.Form, d config.Decl, c trace.Case) {
	settings := c.Settings().Term()
	if slices.ContainsFunc(form.Fixed, func(f catalog.Field) bool { return f.Name != "field_manager" && written(d, f.Name) != f.Value }) {
		return
	}
	link := field(c.Settings(), form.Link[len(form.Link)-1].Name)
	if link == nil || (form.Into != "" && settings.Field(form.Into) == nil) {
		return
	}
	for _, m := range trace.Mentions(c.Facts.Settle(link)) {
		parent := counterpart(j.root.Tree, m.Read.Object.Decl)
		if parent.Block == nil || parent.Type != form.Parent {
			continue
		}
		i := slices.IndexFunc(j.parts, func(p *part) bool { return p.Form == form && p.parent == parent })
		if i < 0 {
			i, j.parts = len(j.parts), append(j.parts, &part{Form: form, parent: parent, instances: map[trace.ID][]trace.Case{}})
		}
		p, id := j.parts[i], m.Read.Object.Env().Object().ID()
		if p.instances[id] = append(p.instances[id], c); !slices.Contains(p.made, d) {
			p.made = append(p.made, d)
		}
	}
}

// field returns a setting by its path, in which a dot leads into the one block of a type. It is nil if that is not set.
func field(settings *trace.Value, path string) *trace.Value {
	name, inner, nested := strings.Cut(path, ".")
	v := settings.Term().Field(name)
	if v == nil || !nested {
		return v
	}
	if t := v.Term(); t.Op == trace.Tuple && len(t.Args) == 1 {
		return field(t.Args[0], inner)
	}
	return nil
}

func (j *judge) isPart(d config.Decl) bool {
	return slices.ContainsFunc(j.parts, func(p *part) bool {
		return p.left && (slices.Contains(p.made, d) || (p.Exclusive != nil && p.Exclusive.Standalone == d.Type) ||
			slices.ContainsFunc(p.Spinoffs, func(f catalog.Form) bool { return f.Standalone == d.Type }))
	})
}

// holds reports whether one read is of the setting in its parent, and another of the same in its new place.
func (p *part) holds(was, is trace.Read) bool {
	return p.Shape == catalog.Value && was.Object.Name == p.parent.Address() && was.Name() == p.Inline && is.Name() == p.Into &&
		slices.ContainsFunc(p.instances[was.Object.Env().Object().ID()], func(c trace.Case) bool { return c.Object().ID() == is.Object.Env().Object().ID() })
}

// claim reports whether a difference in a block is a setting that has moved, and then looks for its value in the new place.
func (j *judge) claim(d config.Decl, was trace.Case, difference trace.Difference) (claimed bool) {
	setting, at := difference.Path[0], strings.Join(difference.Path, ".")+"."
	for _, p := range j.parts {
		made := p.instances[was.Object().ID()]
		switch {
		case p.parent != d:
		case setting == p.Flag:
			return true
		case slices.Contains(p.Along, setting) && len(made) == 1:
			return same(difference.Before, made[0].Settings().Term().Field(setting), was.Facts)
		case strings.HasPrefix(at, p.Inline+"."):
			p.left, claimed = true, true
			p.unproved = p.unproved || !j.kept(p, was, made)
		case !p.Partial && slices.ContainsFunc(p.Together(), func(f *catalog.Form) bool { return f.Inline == setting }) && p.Import != "":
			claimed = true // an empty list of the other direction
		}
	}
	return claimed
}

func same(before, after *trace.Value, facts trace.Facts) bool {
	if before == nil || after == nil {
		return before == after
	}
	found := trace.Compare(before, after, facts, true)
	return len(found.Differences)+len(found.Echoes)+len(trace.CompareMarks(before, after)) == 0
}

// kept proves that the new resources of one instance of a parent hold just what its setting did.
func (j *judge) kept(p *part, was trace.Case, made []trace.Case) bool {
	before := field(was.Settings(), p.Inline)
	made = slices.DeleteFunc(slices.Clone(made), func(c trace.Case) bool { return !implies(was.Facts, c.Facts) })
	if before == nil || len(made) == 0 || slices.ContainsFunc(made, func(c trace.Case) bool {
		placement := catalog.Placement(p.Parent)
		return !same(was.Settings().Term().Field(placement), c.Settings().Term().Field(placement), was.Facts)
	}) {
		return false
	}
	if p.Shape == catalog.Value || p.Shape == catalog.Gathered {
		if before = was.Facts.Settle(before); p.Shape == catalog.Value && !trace.IsSet(before) {
			j.add(Unproved, say("`%s.%s` may be null or empty, which `%s` refuses. If it can be, give that a `count`.", p.parent.Address(), p.Inline, p.made[0].Address()))
		}
		wanted := catalog.SchemaOf(p.Standalone)[p.Into].Type
		if !wanted.IsPrimitiveType() {
			wanted = cty.DynamicPseudoType
		}
		return len(made) == 1 && same(trace.As(before, wanted), trace.As(made[0].Settings().Term().Field(p.Into), wanted), was.Facts) && (p.Shape == catalog.Value || before.Term().Op == trace.Tuple)
	}
	entries := before.Term()
	return entries.Op == trace.Tuple && len(entries.Args) == len(made) && !slices.ContainsFunc(entries.Args, func(entry *trace.Value) bool {
		return !slices.ContainsFunc(made, func(c trace.Case) bool { return p.isEntry(entry, c) })
	})
}

// isEntry reports whether an instance of a new resource stands for one element or block.
func (p *part) isEntry(entry *trace.Value, c trace.Case) bool {
	settings, block := c.Settings().Term(), entry.Term()
	if p.Shape == catalog.Elements {
		return same(entry, settings.Field(p.Into), c.Facts)
	}
	own := slices.DeleteFunc(slices.Clone(settings.Keys), func(key string) bool {
		return key == "lifecycle" || key == catalog.Placement(p.Parent) ||
			(block.Field(key) == nil && slices.ContainsFunc(slices.Concat(p.Link, p.Fixed, p.Defaults), func(f catalog.Field) bool { return f.Name == key }))
	})
	return block.Op == trace.Object && len(own) == len(block.Keys) && !slices.ContainsFunc(block.Keys, func(key string) bool {
		return !trace.NotNull(block.Field(key)) || !same(block.Field(key), settings.Field(cmp.Or(p.Renamed[key], key)), c.Facts)
	})
}
