package trace

import (
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
)

// Mention is one place in a value.
type Mention struct {
	*Value
	// Read is set where the value there reads an object. It has no Path where the object is used as a whole.
	Read Read
	// Path holds the keys that lead to the place, and Whole is true when it is all of the value there.
	Path  []string
	Whole bool
}

// Mentions returns the places where a value reads objects.
func Mentions(v *Value) []Mention {
	return Find(v, func(part *Value) bool {
		_, isRead := PartOf(part)
		return isRead
	})
}

// Find returns the outermost parts of a value that pass a test.
func Find(v *Value, test func(*Value) bool) []Mention {
	var found []Mention
	type visit struct {
		term *Term
		path string
	}
	seen := map[visit]bool{}
	var walk func(*Value, spot)
	walk = func(v *Value, s spot) {
		t := v.Term()
		key := visit{t, strings.Join(s.path, ".")}
		if seen[key] || len(seen) > maxSteps {
			return
		}
		if seen[key] = true; test(v) {
			read, _ := PartOf(v)
			found = append(found, Mention{v, read, s.path, !s.partial})
			return
		}
		for i, arg := range t.Args {
			switch {
			case t.Op == Object:
				walk(arg, s.at(t.Keys[i]))
			case t.Op == Cond && i > 0:
				walk(arg, s)
			case t.Op != Index || i == 0 || arg.Term().Op != Const:
				walk(arg, s.within(t))
			}
		}
	}
	walk(v, spot{})
	return found
}

// Use says whether the object that a place in a block's settings reads must exist before that block's.
func (m Mention) Use(in config.Decl) catalog.Use {
	if len(m.Path) == 0 {
		return catalog.Unknown
	}
	named := catalog.Mention{Type: in.Type, Data: in.Kind != graph.Resource && in.Kind != graph.Provider, Path: m.Path, Whole: m.Whole, Attribute: m.Read.Name()}
	if m.Read.Object != nil {
		named.Target = m.Read.Object.Decl.Type
	}
	if use := named.Use(); use != catalog.Need || in.UsesProvider() {
		return use
	}
	return catalog.Unknown
}
