package units

import (
	"path/filepath"
	"slices"
)

var notListed = doubt{cause: "the right to list a folder", remedy: "Make all of the source readable."}

// carry adds the units that lie inside the copied folders. No block declares them, but Terragrunt's search finds them where they land.
// A stack in there is a gap until it is on disk, unless it is only the source of another.
func (st *stack) carry(r *Reader) {
	declared, sources := map[string]bool{}, map[string]bool{}
	for _, c := range st.copies {
		declared[c.at], sources[c.from] = true, true
	}
	walks := map[string]*walk{}
	for _, c := range slices.Concat(st.copies, st.unvalidated) {
		if walks[c.from] == nil {
			walks[c.from] = &walk{Reader: r, top: c.from, skip: skipNone, budget: unlimited}
			walks[c.from].visit(c.from, ".", false)
		}
		if len(walks[c.from].unreadable) > 0 {
			st.gaps = append(st.gaps, notListed.gap("a folder inside "+named(c.block.Type, c.block)))
		}
		landing := func(from string) string { return filepath.Join(c.at, relative(c.from, from)) }
		for _, from := range walks[c.from].units {
			if at := landing(from); !declared[at] {
				if st.blocks++; st.blocks > maxCopies {
					st.tooLarge = true
					return
				}
				declared[at] = true
				st.copies = append(st.copies, c.carrying(from, at, sources[from]))
			}
		}
		for _, from := range walks[c.from].stacks {
			if at := landing(from); !declared[at] && !sources[from] && !r.has(at, stackFile) {
				st.gaps = append(st.gaps, notGenerated.gap("the stack inside "+named(c.block.Type, c.block)))
			}
		}
	}
}

// carrying returns the copy of a unit that lies in c's folder. Only one at its top gets the block's values.
func (c *copied) carrying(from, at string, template bool) *copied {
	values := absent
	if at == c.at {
		values = c.values
	}
	return &copied{at: at, from: from, values: values, block: c.block, declaredIn: c.declaredIn, by: c.by, names: c.names, within: c, template: template}
}
