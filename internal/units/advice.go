package units

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// advise says how to do without one wait of a loop. Where an edit can be made, these are its words too.
func (a *Account) advise(w *wait, loop []*graph.Edge) proposal.Fix {
	from, to, file := a.names(w)
	l := w.links[0]
	name := l.address()
	switch w.cause {
	case overridden:
		return proposal.Fix{
			Title:  say("merge `%s` deeply into `%s`", file, from),
			Detail: say("With `merge_strategy = \"deep\"` on the include, the unit's `%s` replaces the included one.", name),
			Effects: say("A deep merge also joins the lists and maps that both files set, such as inputs, where the unit's used to win. " +
				"Compare `terragrunt render --json` before and after."),
		}
	case revived:
		return proposal.Fix{
			Title:   say("disable `%s` in `%s` itself", name, from),
			Detail:  say("In a deep merge, a block of the same name in the unit decides."),
			Effects: say("`%s` stops waiting for `%s`, as `%s` intends.", from, to, file),
			Sketch:  hcltext.Format(disabling(l)),
		}
	case shared:
		return a.adviseGuard(w)
	case itself, unused, ordering:
		fix := proposal.Fix{
			Title:   say("take out the dependency of `%s` on `%s`", from, to),
			Effects: say("`%s` stops waiting for `%s`. The files do not show whether that order matters: if it uses something of `%s` by name, a first apply or a destroy can fail.", from, to, to),
		}
		if w.cause == itself {
			fix.Effects = say("If another unit was meant, correct the path instead.")
		}
		if w.from.sharesLine(l) {
			fix.Detail = say("`%s` names a stack, and so waits for each of its units. Name only the units that `%s` needs.", name, from)
		} else if l.include() != nil {
			fix.Detail = say("It comes from `%s`, so move it to a file that only the units which need it include.", file)
		} else if len(w.flows) > 0 && !w.undeclared() {
			fix.Detail = "What reads its outputs must go too, along with any variable that only takes them."
		} else if len(w.flows) > 0 {
			fix.Detail = say("The input that reads it goes too.")
		}
		return fix
	case constant:
		return a.adviseSharing(w, name)
	case divided, needed:
	}
	switch flows := flowsOf(a.along(loop)); {
	case w.cause == divided || (feeding(flows) == nil && followed(slices.Concat(flows...))):
		return a.adviseMove(w, name)
	case feeding(flows) != nil:
		return proposal.Fix{
			Title: "choose one of the values beforehand",
			Detail: result.Sentences(say("Find one that need not come from a resource, such as a host name or a fixed resource name. "+
				"If that is %s, give it to both `%s` and `%s` as an input, and take out `%s`.", w.taken(), from, to, name), w.mocksDoNotHelp()),
			Effects: say("If the %ss are deployed, choose the value that they have now, or the resources that use it will change.", a.noun()),
		}
	}
	return proposal.Fix{
		Title: say("move what `%s` makes from %s to a third %s, or choose that value beforehand", from, w.taken(), a.noun()),
		Detail: result.Sentences(say("If those resources only attach one side to the other, as rules and routes do, a %s that depends on both can hold them. "+
			"If `%s` needs their outputs, give both the value as an input. Then take out `%s`.", a.noun(), to, name), w.mocksDoNotHelp()),
		Effects: "A resource that moves must have its state moved too, or it is destroyed and made again.",
	}
}

// mocksDoNotHelp warns of what looks like a way out in Terragrunt. It is empty where no dependency block makes the wait.
func (w *wait) mocksDoNotHelp() result.Prose {
	if w.links[0].kind != graph.Dependency {
		return ""
	}
	return say("Mocks and `skip_outputs` leave the loop as it is.")
}

func (a *Account) adviseSharing(w *wait, name string) proposal.Fix {
	from, to, _ := a.names(w)
	fix := proposal.Fix{
		Title:   say("share %s through a file that both read", w.taken()),
		Effects: say("No state moves. `%s` stops waiting for `%s`, so check that it needs only the value, and not the object that has it.", from, to),
	}
	home := say("a variable file or a small module")
	if w.from.unit != nil && w.to.unit != nil {
		home = say("a file above both, such as `env.hcl`")
		fix.Sketch = hcltext.Format(hcltext.Block("locals", []string{`env = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals`})) +
			"# then local.env." + w.flows[0].output + " in place of the output\n"
	}
	fix.Detail = say("Put the value in %s. Use it in `%s` and in `%s`, and take out `%s`.", home, from, to, name)
	return fix
}

func (a *Account) adviseMove(w *wait, name string) proposal.Fix {
	from, to, _ := a.names(w)
	noun := a.noun()
	fix := proposal.Fix{
		Title:  say("move %s from `%s` to a third %s", w.moving(), from, noun),
		Detail: say("The new %s depends on both `%s` and `%s`, and `%s` no longer needs `%s`.", noun, from, to, from, name),
		Effects: say("The state must move too, or the objects are destroyed and made again: import them in the new %s, "+
			"and forget them in the old one with `removed` blocks that set `destroy = false`.", noun),
	}
	if made := outputs(w.flows); len(made) > 0 {
		fix.Detail = result.Sentences(fix.Detail, say("Of its outputs, %s must move too, and what reads them must follow.", result.Names(made, mostNames)))
	}
	if w.from.unit != nil && w.to.unit != nil {
		beside := path.Join(w.from.Name, "..", filepath.Base(w.from.Dir)+"-"+filepath.Base(w.to.Dir))
		var blocks []string
		for _, m := range []*member{w.from, w.to} {
			way := relative(w.from.Dir+"-new", m.Dir)
			blocks = append(blocks, hcltext.Block(hcltext.Head("dependency", filepath.Base(m.Dir)), []string{hcltext.Assign("config_path", hcltext.Quote(way))}))
		}
		fix.Sketch = "# " + path.Join(beside, unitFile) + "\n" + hcltext.Format(blocks...)
	}
	return fix
}

func (a *Account) adviseGuard(w *wait) proposal.Fix {
	_, to, file := a.names(w)
	l := w.links[0]
	caught := result.Names(a.labels(a.caughtBy(l)), mostNames)
	fix := proposal.Fix{
		Title:   say("stop the dependency on `%s` from applying to %s", to, caught),
		Detail:  say("Move it, and what reads it, from `%s` to a file that only the units which use `%s` include.", file, to),
		Effects: say("Every other unit must still include it, or it stops waiting for `%s`.", to),
	}
	if l.kind == graph.Dependency {
		fix.Detail = result.Sentences(fix.Detail, say("Or set `enabled` in `%s`. Where that is false, what reads the outputs gets `mock_outputs`, "+
			"also on apply, and fails without them.", file))
		fix.Sketch = hcltext.Assign("enabled", a.guard(l)) + "\n"
	}
	return fix
}

// guard returns a condition for an included file that is false in the units which a line of it catches in the cycle.
func (a *Account) guard(l *link) string {
	var paths []string
	for _, m := range a.caughtBy(l) {
		paths = append(paths, hcltext.Quote(relative(l.in.home, m.Dir)))
	}
	return "!contains(" + hcltext.List(paths) + ", path_relative_to_include())"
}

// disabling returns the block by which a unit turns off one that it merges deeply.
func disabling(l *link) string {
	return hcltext.Block(hcltext.Head("dependency", label(l.block)),
		[]string{hcltext.Assign("config_path", hcltext.Quote(relative(l.in.dir, l.to))), "enabled = false"})
}
