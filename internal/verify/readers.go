package verify

import (
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
)

// reader is a block that takes a setting from an object, or with whole set all of the object.
type reader struct {
	config.Decl
	whole bool
}

// readersOf returns what reads one setting of an object once the edit is made.
func (j *judge) readersOf(object config.Decl, setting string) (readers []reader) {
	for _, n := range dependents(j.root.nodes(object)) {
		d := j.Tree.Decl(n)
		if d.Block == nil || j.onlyHandsOn(d) {
			continue
		}
		for _, c := range j.after.Cases(d) {
			for _, m := range trace.Mentions(c.Settings()) {
				whole := len(m.Read.Path) == 0
				isSetting := whole || strings.HasPrefix(m.Read.Name()+".", setting+".")
				if m.Read.Object.Name == object.Address() && isSetting && j.counts(d, m.Path[0]) {
					readers = append(readers, reader{d, whole})
				}
			}
		}
	}
	return readers
}

func (j *judge) onlyHandsOn(d config.Decl) bool {
	isPlainCall := d.Kind == config.Call && d.Repeat() == nil && !j.counts(d, "")
	return d.Kind == graph.Local || isPlainCall || (d.Kind == graph.Output && d.Scope.Parent != nil)
}

// checkReaders proves that nothing reads a setting from the parent that has lost it.
func (j *judge) checkReaders(p *part) {
	parent := p.parent.Address()
	for _, r := range j.readersOf(p.parent, p.Inline) {
		if r.whole {
			j.add(Unproved, say("`%s` uses all of `%s`, which no longer has `%s` when it is created.",
				r.Address(), parent, p.Inline))
		} else {
			j.add(Harm, say("`%s` reads `%s.%s`, which would no longer be set.", r.Address(), parent, p.Inline))
		}
	}
}

// checkCopies proves that nothing copies a key's policy, in which "*" now stands for the key.
func (j *judge) checkCopies(key config.Decl) {
	for _, r := range j.readersOf(key, "policy") {
		weight := Harm
		if r.whole || r.Kind != graph.Resource {
			weight = Unproved
		}
		j.add(weight, say("`%s` reads the policy of `%s`. Anywhere but on that key, `\"*\"` means every key.",
			r.Address(), key.Address()))
	}
}
