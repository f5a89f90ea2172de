package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// checkParts proves that the provider allows each move, and that nothing reads the setting where it was.
func (j *judge) checkParts() {
	for _, p := range j.parts {
		if !p.left {
			continue
		}
		now, first := counterpart(j.Tree, p.parent), p.made[0]
		j.checkTraps(p, now)
		j.checkReaders(p)
		j.checkProviderVersion(p)
		was, _ := p.parent.Scope.Provider(p.parent.Provider)
		if is, _ := first.Scope.Provider(first.Provider); is.Address() != was.Address() {
			j.add(Harm, say("`%s` would get a different provider configuration from `%s`.", first.Address(), p.parent.Address()))
		}
		switch ignoredBefore := trace.Ignores(p.parent.Block, p.Setting()); {
		case ignoredBefore && !trace.Ignores(first.Block, cmp.Or(p.Into, p.Setting())) && !p.Partial:
			j.add(Harm, say("`%s` ignores changes to `%s`, and `%s` would undo them.", p.parent.Address(), p.Setting(), first.Address()))
		case ignoredBefore:
			j.add(Unproved, say("`%s` ignores changes to `%s`, so something else may manage that. Creating `%s` overwrites it once.", p.parent.Address(), p.Setting(), first.Address()))
		case p.Ignored && !trace.Ignores(now.Block, p.Setting()):
			j.add(Harm, say("`%s` would undo what `%s` sets.", p.parent.Address(), first.Address()))
		}
		j.noteStep(p)
	}
}

// noteStep says what the move asks of the user.
func (j *judge) noteStep(p *part) {
	var names []string
	for _, other := range j.parts {
		for i := 0; other.left && other.parent == p.parent && other.Standalone == p.Standalone && i < len(other.made); i++ {
			names = append(names, other.made[i].Address())
		}
	}
	if p.Caveat != "" {
		j.add(Step, say("With a separate `%s`, %s.", p.Standalone, p.Caveat))
	}
	if p.Exclusive != nil && !slices.ContainsFunc(j.added(graph.Resource), func(d config.Decl) bool { return d.Type == p.Exclusive.Standalone }) {
		j.add(Unproved, say("`%s` also removed entries that were added outside this configuration, and `%s` does not.", p.Inline, p.Standalone))
	}
	switch imports := len(j.added(config.Import)); {
	case p.Import != "" && imports > 0:
		j.add(Step, say("The entries that the state holds are imported. Check that the plan shows %s, and destroys nothing.", result.Plural(imports, "import", "imports")))
	case p.Import != "":
		j.add(Step, say("If `%s` is deployed, %s may exist already, and must then be imported, or the apply fails. The id has the form `%s`. With `--state`, tfknot writes the `import` blocks.",
			p.parent.Address(), result.Names(names, 3), p.ImportForm()))
	case p.unproved && p.Caveat == "":
		j.add(Unproved, say("%s may not have the same settings as `%s.%s` had. Compare them in the plan.", result.Names(names, 2), p.parent.Address(), p.Inline))
	case !p.unproved:
		j.note(say("The plan adds %s, with what `%s` had.", result.Names(names, 2), p.parent.Address()))
	}
}

func isEmpty(v *trace.Value) bool {
	t := v.Term()
	return (t.Op == trace.Tuple && len(t.Args) == 0) || (t.Op == trace.Const && !trace.NotNull(v))
}

func (j *judge) checkTraps(p *part, now config.Decl) {
	for _, c := range j.after.Cases(now) {
		settings := c.Settings()
		for _, trap := range p.Traps {
			if v := field(settings, trap.Arg); v != nil {
				if text, known := v.Term().Text(); !known || strings.HasPrefix(text, trap.Prefix) {
					j.add(Harm, say("`%s` cannot do without `%s`: %s.", p.parent.Address(), p.Inline, trap.Why))
				}
			}
		}
		if p.Partial && p.Shape == catalog.Blocks && field(settings, p.Inline) == nil {
			j.add(Harm, say("`%s` would be left with no `%s`, and the provider then picks its own.", p.parent.Address(), p.Inline))
		}
		for _, form := range p.Together() {
			if v := field(settings, form.Inline); v != nil && !p.Partial && !isEmpty(v) {
				j.add(Harm, say("The `%s` of `%s` and `%s` would overwrite each other.", form.Inline, p.parent.Address(), p.Standalone))
			}
		}
	}
	for _, n := range dependents(j.root.nodes(p.parent)) {
		if d := j.root.Tree.Decl(n); n.Kind == graph.Resource && d.Type == p.Standalone && p.Shape != catalog.Blocks && p.Shape != catalog.Elements && len(j.before.Cases(d)) > 0 {
			j.add(Unproved, say("`%s` may manage the same setting as `%s`, and they would overwrite each other.", d.Address(), p.made[0].Address()))
		}
	}
}
