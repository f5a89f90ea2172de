package moved

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/syntax"
)

// anyKey stands for every instance, and is spelled as in the engines' error.
const anyKey engineio.Key = "[*]"

// part is a call or a resource in an address: module.net, aws_vpc.main or data.aws_ami.base.
type part struct {
	name string
	key  engineio.Key
}

func (p part) isCall() bool { return strings.HasPrefix(p.name, "module.") }

func (p part) fits(other part) bool {
	return p.name == other.name && (p.key == other.key || p.key == anyKey || other.key == anyKey)
}

// place is one end of a move, from the root down. The calls that lead to the block's own module have anyKey.
type place []part

// placeIn reads the address in an argument. It is nil if there is none that a move can have.
func placeIn(arg *hclsyntax.Attribute) (p place) {
	if arg == nil {
		return nil
	}
	traversal, _ := hcl.AbsTraversalForExpr(arg.Expr) // anything else is no address
	var words []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			words = append(words, step.Name)
		case hcl.TraverseAttr:
			words = append(words, step.Name)
		case hcl.TraverseIndex:
			if len(words) > 0 || p.last().key != "" {
				return nil
			}
			p[len(p)-1].key = engineio.KeyFor(step.Key)
		}
		if len(words) == 3 || (len(words) == 2 && words[0] != "data" && words[0] != "resource") {
			if len(p) > 0 && !p.last().isCall() {
				return nil
			}
			p, words = append(p, part{name: strings.TrimPrefix(strings.Join(words, "."), "resource.")}), nil
		}
	}
	if len(words) > 0 {
		return nil
	}
	return p
}

// AddressIn spells the address in an argument of a moved or removed block as the engines print it, keys included.
// It is empty if there is none that such a block can have.
func AddressIn(arg *hclsyntax.Attribute) string { return placeIn(arg).printed() }

// placeOf returns all instances of a scope.
func placeOf(s *config.Scope) place {
	if s.Parent == nil {
		return nil
	}
	return append(placeOf(s.Parent), part{s.Call.Name, anyKey})
}

func (p place) last() part { return p[len(p)-1] }

// isWhole reports whether p is a call or a resource with all of its instances.
func (p place) isWhole() bool { return p.last().key == anyKey }

func (p place) startsWith(other place) bool {
	return len(other) <= len(p) && slices.EqualFunc(p[:len(other)], other, part.fits)
}

// meets reports whether a move that ends at one place is carried on by a move that starts at the other.
// A whole call meets its instances, but a whole resource does not.
func (p place) meets(other place) bool {
	return len(p) == len(other) && p.startsWith(other) && (p.last().isCall() || p.isWhole() == other.isWhole())
}

// within reports whether p is a part of outer, and not all of it.
func (p place) within(outer place) bool {
	return p.startsWith(outer) && (len(p) > len(outer) || (outer.isWhole() && !p.isWhole()))
}

// isDeclared reports whether the files have a block at p that may have p's key.
func (p place) isDeclared(s *config.Scope) bool {
	for _, each := range p {
		if s == nil || s.Module == nil {
			return false
		}
		b := s.Module.Block(each.name)
		if b == nil || !takes(b, each.key) || lacks(config.Decl{Scope: s, Block: b}, each.key) {
			return false
		}
		s = s.Child(b.Label)
	}
	return true
}

func takes(b *config.Block, key engineio.Key) bool {
	repeat := b.Repeat()
	if repeat == nil || key == "" || key == anyKey {
		return key == anyKey || (repeat == nil && key == "")
	}
	return (repeat.Name == "for_each") == strings.HasPrefix(string(key), `["`)
}

// lacks reports whether the instances of a block are fixed, and none has a key.
func lacks(d config.Decl, key engineio.Key) bool {
	if d.Repeat() == nil || key == anyKey {
		return false
	}
	keys, fixed := syntax.KnownKeys(d)
	return fixed && !slices.ContainsFunc(keys, func(known string) bool { return "["+known+"]" == string(key) })
}

// printed spells p as the engines' error does.
func (p place) printed() string {
	names := make([]string, len(p))
	for i, each := range p {
		names[i] = each.name + string(each.key)
	}
	return strings.Join(names, ".")
}

// String spells p as people write it.
func (p place) String() string {
	written := slices.Clone(p)
	for i := range written {
		if written[i].key == anyKey {
			written[i].key = ""
		}
	}
	return written.printed()
}
