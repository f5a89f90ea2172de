package verify

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// checkObjects proves that each resource keeps its address, or has a moved block for each instance.
func (j *judge) checkObjects() {
	var froms, names []string
	for _, d := range j.added(config.Moved) {
		if from := d.Arg("from"); from != nil {
			froms = append(froms, d.Scope.Address(written(d, "from")))
			j.moved[d.Scope.Address(config.Address(from.Expr))] = true
		}
	}
	names = slices.Sorted(maps.Keys(j.moved))
	sure := true
	for _, d := range j.gone {
		if d.Kind != graph.Resource {
			continue
		}
		addresses, known, fixed := instances(d, froms)
		calls := j.movedCalls(d)
		if len(calls) > 0 {
			j.moved[d.Address()] = true
		}
		missed := slices.DeleteFunc(addresses, func(address string) bool {
			isInside := func(call string) bool { return strings.HasPrefix(address, call+".") }
			return slices.Contains(froms, address) || slices.ContainsFunc(calls, isInside)
		})
		switch {
		case !known:
			if j.moved[d.Address()] = true; len(calls) == 0 {
				names = append(names, d.Address())
			}
			j.add(Unproved, say("tfknot cannot tell which instances of `%s` exist. Before you apply, give each a `moved` block to its new address, or it is destroyed.", d.Address()))
		case !j.moved[d.Address()] || len(missed) > 0:
			j.add(Harm, say("`%s` would be destroyed, since no `moved` block gives it a new address.", d.Address()))
		}
		sure = sure && (fixed || !known)
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > 0 {
		j.add(Step, say("The address of %s changes. Check that the plan shows moves, and destroys nothing.", result.Names(names, 2)))
	}
	if !sure {
		j.add(Unproved, say("The `moved` blocks cover the keys that the variables give now. Where you deploy with other keys, add one for each, or those objects are destroyed."))
	}
}

// movedCalls returns the calls around a resource, with any keys, that a new moved block takes as a whole to a module
// which has the same resource.
func (j *judge) movedCalls(resource config.Decl) (calls []string) {
	for _, d := range j.added(config.Moved) {
		from, to := d.Arg("from"), d.Arg("to")
		if from == nil || to == nil {
			continue
		}
		source, destination := d.Scope.Address(config.Address(from.Expr)), d.Scope.Address(config.Address(to.Expr))
		below, isInside := strings.CutPrefix(resource.Scope.Path+".", source+".")
		if !isInside {
			continue
		}
		if syntax.DeclAt(j.Tree, strings.TrimSuffix(destination+"."+below, "."), resource.Name).Block != nil {
			calls = append(calls, d.Scope.Address(written(d, "from")))
		}
	}
	return calls
}

// instances returns the addresses that moved blocks have to name for a resource, and whether all are known and no variable changes them.
// A block that names a resource without a key covers all its instances, and one inside a module covers all instances of that.
func instances(d config.Decl, froms []string) (addresses []string, known, fixed bool) {
	addresses, known, fixed = []string{""}, true, true
	blocks := []config.Decl{d}
	for s := d.Scope; s.Parent != nil; s = s.Parent {
		blocks = slices.Insert(blocks, 0, s.CallDecl())
	}
	for _, b := range blocks {
		keyed := slices.ContainsFunc(froms, func(from string) bool {
			return slices.ContainsFunc(addresses, func(address string) bool {
				return strings.HasPrefix(from, strings.TrimPrefix(address+"."+b.Name+"[", "."))
			})
		})
		keys := []string{""}
		_, listed := b.Scope.Instances(b.Block)
		if b.Repeat() != nil && (keyed || (len(froms) == 0 && !listed && b != d)) {
			literals, constant := syntax.KnownKeys(b)
			if condition, _ := syntax.OnOff(b); condition != nil {
				literals, constant, listed = []string{"0"}, true, true
			}
			known, fixed, keys = known && listed, fixed && constant, nil
			for _, literal := range literals {
				keys = append(keys, "["+strings.Join(strings.Fields(literal), "")+"]")
			}
		}
		var longer []string
		for _, address := range addresses {
			for _, key := range keys {
				longer = append(longer, strings.TrimPrefix(address+"."+b.Name+key, "."))
			}
		}
		addresses = longer
	}
	return addresses, known, fixed
}

// checkNewBlocks proves that what the edit adds can be planned, and says what it creates.
func (j *judge) checkNewBlocks() {
	arrivals := map[string]bool{}
	for _, d := range j.added(config.Moved) {
		if to := d.Arg("to"); to != nil {
			arrivals[d.Scope.Address(config.Address(to.Expr))] = true
		}
	}
	for _, d := range j.edited {
		if !j.isNew(d) || j.root.Tree.Scope(d.Scope.Path) == nil {
			continue
		}
		j.checkKeys(d)
		switch {
		case d.Kind == graph.Local || d.Kind == graph.Output || (d.Kind == graph.Variable && d.Scope.Parent != nil):
			j.checkTotal(d)
		case d.Kind == graph.Variable && d.Arg("default") == nil:
			j.add(Unproved, say("`%s` is a new input, which whoever runs or calls this module has to set.", d.Name))
		case d.Kind == graph.Data && !catalog.IsAmbient(d.Type):
			j.add(Unproved, say("`%s` is new, and fails if what it looks up does not exist.", d.Address()))
		case d.Kind == graph.Data:
			j.checkProviderKnown(d)
		case d.Kind != graph.Resource || arrivals[d.Address()] || (len(arrivals) == 0 && len(j.moved) > 0) || j.isPart(d):
		case runsCommands(d):
			j.add(Step, say("`%s` is new, so its provisioner runs again, even where it has already run.", d.Address()))
		default:
			j.add(Step, say("The plan creates `%s`.", d.Address()))
		}
	}
}

// earlier returns the blocks that the edit touched, as they were.
func (j *judge) earlier() []config.Decl {
	decls := slices.Clone(j.gone)
	for _, d := range j.edited {
		if was := counterpart(j.root.Tree, d); was.Block != nil {
			decls = append(decls, was)
		}
	}
	return decls
}

func implies(facts, others trace.Facts) bool {
	for id, holds := range others {
		if own, known := facts[id]; !known || own != holds {
			return false
		}
	}
	return true
}
