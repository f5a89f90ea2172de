package verify

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
)

// maxCompared is the most blocks that are compared for one edit in one root.
const maxCompared = 2000

// checkValues proves that each argument, output and provider setting is the same as before.
// It starts at the edited blocks, and goes on to whatever reads a value that is no longer the same term.
func (j *judge) checkValues() {
	queue, seen := slices.Clone(j.touched), map[*graph.Node]bool{}
	compared := map[config.Decl]bool{}
	compare := func(d config.Decl) {
		if d.Block != nil && !compared[d] {
			compared[d], j.reached = true, append(j.reached, d)
			j.compareBlock(d)
		}
	}
	for _, d := range j.earlier() {
		compare(d)
	}
	for _, d := range j.added(graph.Output) {
		if end := j.root.Graph.Lookup(d.Scope.Path + config.EndSuffix); end != nil {
			for _, whole := range end.In() {
				queue = append(queue, whole.Dependent) // the module as a value gains a key
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if seen[n] {
			continue
		}
		if seen[n] = true; len(compared) > maxCompared {
			j.add(Unproved, say("The edit reaches more blocks than tfknot compares. Check that the plan shows no change."))
			return
		}
		d := j.root.Tree.Decl(n)
		if n.Kind == graph.ModuleStart && j.repeatsOtherwise(d) {
			queue = append(queue, j.root.nodes(d)...) // its inputs may read each.value
		}
		if compare(d); d.Block == nil || !j.handsOn(n, d) {
			continue
		}
		for _, edge := range n.In() {
			for _, why := range edge.Evidence {
				switch {
				case why.Kind == graph.Import:
					for _, b := range j.root.Tree.Root.Module.Imports {
						compare(config.Decl{Scope: j.root.Tree.Root, Block: b})
					}
				case why.Kind == graph.Contains && n.Kind == graph.Output:
					for _, whole := range edge.Dependent.In() {
						queue = append(queue, whole.Dependent)
					}
				case why.Kind.Written() && why.Kind != graph.DependsOn:
					queue = append(queue, edge.Dependent)
				}
			}
		}
	}
}

// repeatsOtherwise reports whether the count or for_each of a block is not the term that it was.
func (j *judge) repeatsOtherwise(d config.Decl) bool {
	return d.Repeat() != nil && counterpart(j.Tree, d).Block != nil && j.hasOtherTerm(d, trace.Case.Repeat)
}

// handsOn reports whether a node is a value that is not the term that it was.
func (j *judge) handsOn(n *graph.Node, d config.Decl) bool {
	if !isJoint(n) || d.Kind == config.Call {
		return false
	}
	return counterpart(j.Tree, d).Block == nil || j.hasOtherTerm(d, trace.Case.Declared)
}

// hasOtherTerm reports whether a value of a block that is still there is not the term that it was, in any instance of its module.
func (j *judge) hasOtherTerm(d config.Decl, value func(trace.Case) *trace.Value) bool {
	return !slices.EqualFunc(j.before.Places(d), j.after.Places(counterpart(j.Tree, d)), func(was, is trace.Case) bool {
		return was.Name() == is.Name() && value(is) != nil && value(was).ID() == value(is).ID()
	})
}

// pair visits the cases of a block that are the same instance before and after, and reports whether all are.
func pair(before, after []trace.Case, visit func(was, is trace.Case)) bool {
	paired := 0
	for i, was := range before {
		if i < len(after) && after[i].Name() == was.Name() {
			paired++
			visit(was, after[i])
		}
	}
	return paired == len(before) && paired == len(after)
}

// compareBlock compares what a block of the root's tree gives to a provider, or to whoever uses the root.
func (j *judge) compareBlock(d config.Decl) {
	now, atRoot := counterpart(j.Tree, d), d.Scope.Parent == nil
	switch {
	case now.Block == nil && atRoot && (d.Kind == graph.Output || d.Kind == graph.Variable):
		j.add(Unproved, say("`%s` is removed, and something outside this repository may use it.", d.Name))
	case now.Block == nil && (d.Kind == graph.Variable || d.Kind == graph.Output || d.Kind == graph.Check) && len(d.Body.Blocks) > 0 && len(j.moved) == 0:
		j.add(Unproved, say("The checks of `%s` are removed with it.", d.Address()))
	case now.Block == nil || d.Kind == graph.Local || j.moved[d.Address()]:
	case d.Kind == graph.Variable && atRoot && (written(d, "type") != written(now, "type") || written(d, "default") != written(now, "default")):
		j.add(Unproved, say("The type or default of `%s` changes, and whoever runs or calls this module may have to change what they pass.", d.Name))
	default:
		j.compareCases(d, now)
	}
}

func (j *judge) compareCases(d, now config.Decl) {
	pair(j.before.Places(d), j.after.Places(now), func(was, is trace.Case) {
		if before, after := was.Repeat(), is.Repeat(); before != nil && after != nil {
			j.compareSetting(d, now, was, "count", before, after)
		}
	})
	same := pair(j.before.Cases(d), j.after.Cases(now), func(was, is trace.Case) {
		before, after := was.Settings().Term(), is.Settings().Term()
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Keys, after.Keys)))) {
			switch a, b := before.Field(key), after.Field(key); {
			case !j.counts(d, key):
			case a == nil || b == nil:
				j.report(d, now, was, key, &trace.Comparison{Differences: []trace.Difference{{Before: a, After: b}}})
			case d.Kind == graph.Output && key == "value":
				j.compareSetting(d, now, was, key, was.Declared(), is.Declared())
			default:
				j.compareSetting(d, now, was, key, a, b)
			}
		}
	})
	if !same && len(j.moved) == 0 {
		j.doubtKeys(d)
	}
	j.compareLifecycle(d, now)
	j.compareReadTimes(d, now)
}

// doubtKeys tells of a block whose instances differ, by the outermost call around it whose instances do.
func (j *judge) doubtKeys(d config.Decl) {
	for s := d.Scope; s.Parent != nil; s = s.Parent {
		if now := counterpart(j.Tree, s.CallDecl()); now.Block != nil && !j.keepsKeys(s.CallDecl(), now) {
			d = s.CallDecl()
		}
	}
	j.add(Unproved, say("`%s` may get different instance keys. Check that the plan destroys nothing.", d.Address()))
}

func (j *judge) keepsKeys(d, now config.Decl) bool {
	return pair(j.before.Cases(d), j.after.Cases(now), func(_, _ trace.Case) {})
}

// compareSetting proves that a setting keeps its value, its type and its marks, and that a plan knows as much of it.
func (j *judge) compareSetting(d, now config.Decl, was trace.Case, setting string, before, after *trace.Value) {
	if before.ID() == after.ID() && written(d, setting) == written(now, setting) {
		return
	}
	attribute, typed := catalog.SchemaOf(d.Type)[setting]
	converted := d.Kind == graph.Provider || catalog.IsPolicyDocument(d.Type) ||
		(typed && (attribute.Block || attribute.Type != cty.DynamicPseudoType))
	if typed && d.Kind == graph.Resource && attribute.Type.IsPrimitiveType() {
		before, after, converted = trace.As(before, attribute.Type), trace.As(after, attribute.Type), false
	}
	found := trace.Compare(before, after, was.Facts, converted)
	if len(found.Differences) > 0 && j.answersEmptiness(before, after, was.Facts, converted) {
		found = &trace.Comparison{}
	}
	if len(found.Differences) == 0 && trace.IsError(after) {
		found.Differences = []trace.Difference{{Before: before, After: after}} // two errors are not one value
	}
	if j.report(d, now, was, setting, found); len(j.moved) > 0 {
		return // an edit that moves objects needs care in any case, and its readers name other objects
	}
	if name := trace.NotUnderstood(after); name != "" && len(found.Differences) == 0 {
		j.doubtName(path(d, []string{setting}), name)
	}
	if j.Weight() == Proved || len(found.Differences) == 0 { // a value that differs needs no second reason
		j.compareMarks(d, setting, before, after)
		j.compareUnknowns(d, setting, before, after)
	}
}

// compareMarks proves that a setting is hidden just where it was. What a condition looks at is shown nowhere.
func (j *judge) compareMarks(d config.Decl, setting string, before, after *trace.Value) {
	if slices.Contains([]string{"lifecycle", "precondition", "validation", "assert"}, setting) {
		return
	}
	for _, change := range trace.CompareMarks(before, after) {
		name := path(d, append([]string{setting}, change.Path...))
		switch gained, lost := change.After&^change.Before, change.Before&^change.After; {
		case gained.Has(trace.Ephemeral):
			j.add(Unproved, say("`%s` becomes ephemeral, which few places accept.", name))
		case gained.Has(trace.Sensitive):
			j.add(Unproved, say("`%s` becomes sensitive, which an output or a `for_each` may refuse.", name))
		case lost.Has(trace.Sensitive):
			j.add(Unproved, say("`%s` is no longer sensitive, so plans show it.", name))
		default:
			j.add(Unproved, say("`%s` is no longer ephemeral, so it may be stored.", name))
		}
	}
}

// counts reports whether a setting has an effect by itself. The others have one only where they are read.
func (j *judge) counts(d config.Decl, setting string) bool {
	switch d.Kind {
	case config.Call:
		called := d.Scope.Child(d.Label)
		return called == nil || called.Module == nil || setting == "source" || setting == "version"
	case graph.Output:
		return setting != "description" && (setting != "value" || d.Scope.Parent == nil)
	case graph.Variable:
		return setting == "validation"
	default:
		return true
	}
}
