package verify

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
)

// maxSteps bounds the walks over one value. What lies beyond is not proved.
const maxSteps = 20_000

// checkTotal proves that a new value is no error. It is worked out in every run, which the expression that it comes
// from may not have been.
func (j *judge) checkTotal(d config.Decl) {
	p := &totality{judge: j, in: d}
	for _, place := range j.after.Places(d) {
		if p.steps = 0; len(j.moved) == 0 && !p.holds(place.Declared(), place.Facts) {
			j.add(Unproved, say("`%s` is now always evaluated, even in cases where the original expression was "+
				"skipped. Check that it cannot fail in those.", d.Address()))
		}
	}
}

// totality proves of one new block that it fails only where the files failed before.
type totality struct {
	*judge
	in config.Decl
	// sources are the earlier blocks that the new value can come from.
	sources []config.Decl
	steps   int
}

func (p *totality) holds(v *trace.Value, facts trace.Facts) bool {
	if p.steps++; p.steps > maxSteps {
		return false
	}
	if trace.Total(v) || p.isNamed(v) || p.wasWorkedOut(v, facts) {
		return true
	}
	switch t := v.Term(); {
	case t.Op == trace.Cond:
		return p.holds(t.Args[0], facts) &&
			p.holds(t.Args[1], facts.And(t.Args[0], true)) && p.holds(t.Args[2], facts.And(t.Args[0], false))
	case onlyJoins(v):
		return !slices.ContainsFunc(t.Args, func(arg *trace.Value) bool { return !p.holds(arg, facts) })
	default:
		return false
	}
}

func onlyJoins(v *trace.Value) bool {
	t := v.Term()
	isLiteral := t.Op == trace.Object || t.Op == trace.Tuple || t.Op == trace.Template
	return isLiteral || trace.Bare(v) != v || (t.Op == trace.Call && t.Name == "merge")
}

// isNamed reports whether a value is all of a variable or local that was there before, and so is worked out anyway.
func (j *judge) isNamed(v *trace.Value) bool {
	if v.Site == nil {
		return false
	}
	name, isName := v.Site.Expr.(*hclsyntax.ScopeTraversalExpr)
	if !isName || v.Site.Env.Binds(name.Traversal.RootName()) {
		return false
	}
	scope := v.Site.Env.Decl.Scope
	b, rest := scope.Module.Target(name.Traversal)
	return b != nil && len(rest) == 0 && b.Kind.IsValue() && !j.isNew(config.Decl{Scope: scope, Block: b})
}

func (p *totality) wasWorkedOut(v *trace.Value, facts trace.Facts) bool {
	if p.sources == nil {
		p.sources = p.findSources()
	}
	return slices.ContainsFunc(p.sources, func(d config.Decl) bool {
		return slices.ContainsFunc(p.root.workedOutIn(d)[v.ID()], func(then trace.Facts) bool { return implies(facts, then) })
	})
}

// findSources returns the touched blocks, and the neighbours of the new one that are on a cycle.
func (p *totality) findSources() []config.Decl {
	sources := p.earlier()
	if scope := p.root.Tree.Scope(p.in.Scope.Path); scope.Module != nil {
		for _, b := range scope.Module.OfKind(p.in.Kind) {
			if d := (config.Decl{Scope: scope, Block: b}); p.root.cycleOf[d.Address()] != nil {
				sources = append(sources, d)
			}
		}
	}
	return sources
}

// workedOut has, for each term of a block, the facts under which the engine works it out.
type workedOut map[trace.ID][]trace.Facts

func (r *Root) workedOutIn(d config.Decl) workedOut {
	return r.workedOut.Get(d, func() workedOut {
		terms, tracer := workedOut{}, trace.New(r.Tree)
		for _, c := range tracer.Cases(d) {
			if c.Key == nil || c.Key.Term().Op == trace.Const || d.Kind == config.Call {
				terms.record(c.Settings(), c.Facts, 0)
			}
		}
		if d.Kind.IsValue() && r.cycleOf[d.Address()] != nil {
			for _, place := range tracer.Places(d) {
				terms.record(place.Declared(), place.Facts, 0)
			}
		}
		return terms
	})
}

// maxGuards is how many conditionals deep a term is recorded.
const maxGuards = 3

func (w workedOut) record(v *trace.Value, facts trace.Facts, guards int) {
	trace.Walk(v, func(part *trace.Value) bool {
		w[part.ID()] = append(w[part.ID()], facts)
		t := part.Term()
		if t.Op == trace.Cond && guards < maxGuards {
			w.record(t.Args[0], facts, guards+1)
			w.record(t.Args[1], facts.And(t.Args[0], true), guards+1)
			w.record(t.Args[2], facts.And(t.Args[0], false), guards+1)
		}
		mayBeSkipped := slices.Contains([]string{"try", "can", "?:"}, t.Name)
		return t.Op != trace.Cond && t.Op != trace.Each && !mayBeSkipped
	})
}
