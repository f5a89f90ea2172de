package verify

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// compareLifecycle says what becomes of a block's create_before_destroy and ignore_changes, which hold no values.
func (j *judge) compareLifecycle(d, now config.Decl) {
	switch was, is := createsFirst(d), createsFirst(now); {
	case is && !was:
		j.add(Step, say("`%s` gains `create_before_destroy`, and so does everything that it depends on.", d.Address()))
	case was && !is:
		j.add(Step, say("`%s` no longer asks for `create_before_destroy`.", d.Address()))
	}

	const named = 3
	before, after := trace.Ignored(d.Block), trace.Ignored(now.Block)
	if lost := uncovered(before, after); slices.Contains(lost, trace.Everything) {
		j.add(Unproved, say("`%s` no longer ignores all changes.", d.Address()))
	} else if len(lost) > 0 {
		j.add(Unproved, say("`%s` no longer ignores changes to %s.", d.Address(), result.Names(lost, named)))
	}
	gained := slices.DeleteFunc(uncovered(after, before), func(entry string) bool { return j.mustIgnore(d, entry) })
	if slices.Contains(gained, trace.Everything) {
		j.add(Step, say("`%s` now ignores all changes.", d.Address()))
	} else if len(gained) > 0 {
		j.add(Step, say("`%s` now ignores changes to %s.", d.Address(), result.Names(gained, named)))
	}
}

func createsFirst(d config.Decl) bool {
	arg := d.Lifecycle("create_before_destroy")
	return arg != nil && eval.IsTrue(eval.Constant(arg.Expr))
}

// uncovered returns the entries of one ignore_changes that another does not cover.
func uncovered(entries, others []string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		return slices.ContainsFunc(others, func(other string) bool {
			return other == trace.Everything || strings.HasPrefix(entry+".", other+".")
		})
	})
}

// mustIgnore reports whether an entry of ignore_changes is for a setting that another resource now manages.
func (j *judge) mustIgnore(d config.Decl, entry string) bool {
	setting, _, _ := strings.Cut(entry, ".")
	return slices.ContainsFunc(j.parts, func(p *part) bool {
		return p.parent == d && p.Ignored && p.Setting() == setting
	})
}
