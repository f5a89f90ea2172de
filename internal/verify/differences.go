package verify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// report turns the comparison of one setting into concerns.
func (j *judge) report(d, now config.Decl, was trace.Case, setting string, found *trace.Comparison) {
	for _, echo := range found.Echoes {
		if slices.ContainsFunc(found.Echoes, func(other trace.Echo) bool {
			return j.isMove(echo.Read, other.Read) || j.isMove(other.Read, echo.Read)
		}) {
			continue
		}
		echo.Path = append([]string{setting}, echo.Path...)
		if echo.Doubt != "" {
			j.add(Unproved, say("`%s` may differ from `%s.%s`: %s. Check that the plan shows no change there.",
				path(d, echo.Path), echo.Read.Object.Name, echo.Read.Name(), echo.Doubt))
		}
		if name := trace.NotUnderstood(echo.Value); name != "" {
			j.doubtName(path(d, echo.Path), name)
		}
		if isOwnAddress(d, echo) {
			j.add(Harm, say("`%s` should refer to another object, but would refer to its own resource.", path(d, echo.Path)))
		}
		if !echo.Added && echo.Read.Object != nil && (setting == "lifecycle" || setting == "precondition" || d.Kind == graph.Check) {
			j.add(Unproved, say("A condition of `%s` no longer checks the real `%s`, only the value that the files give it.", d.Address(), echo.Read.Object.Name))
		}
		if !echo.Added && echo.Read.Object != nil {
			j.echoes[d.Address()] = append(j.echoes[d.Address()], echo)
		}
	}
	for _, difference := range found.Differences {
		difference.Path = append([]string{setting}, difference.Path...)
		switch {
		case j.claim(d, was, difference) || j.follows(difference):
		case isOwnWildcard(d, was, difference):
			key, _ := trace.ReadOf(difference.Before)
			j.checkCopies(key.Object.Decl)
		default:
			j.differs(d, now, difference)
		}
	}
}

func (j *judge) doubtName(setting, name string) {
	j.add(Unproved, say("`%s` is made from `%s`, which tfknot cannot evaluate, so its value may change.",
		setting, name))
}

var linkName = regexp.MustCompile(`_(id|arn)s?$`)

// isOwnAddress reports whether an argument that links to another object read the address of its own, which is a slip.
func isOwnAddress(d config.Decl, echo trace.Echo) bool {
	if echo.Added || !echo.Whole || echo.Read.Object == nil || echo.Read.Object.Decl != d {
		return false
	}
	_, isArgument := echo.Read.Written()
	use := trace.Mention{Read: echo.Read, Path: echo.Path, Whole: true}.Use(d)
	return !isArgument && use != catalog.Text && linkName.MatchString(echo.Path[len(echo.Path)-1])
}

func path(d config.Decl, keys []string) string {
	if d.Kind == graph.Output {
		keys = keys[1:]
	}
	if repeat := cmp.Or(d.Repeat(), d.Lifecycle("enabled")); repeat != nil && len(keys) > 0 && keys[0] == "count" {
		keys = append([]string{repeat.Name}, keys[1:]...) // the three are compared as one setting
	}
	return strings.Join(append([]string{cmp.Or(d.Address(), string(d.Kind))}, keys...), ".")
}

// isOwnWildcard reports whether a key's ARN has become "*" among the resources of its own policy.
func isOwnWildcard(d config.Decl, was trace.Case, difference trace.Difference) bool {
	if difference.Before == nil || difference.After == nil {
		return false
	}
	read, _ := trace.ReadOf(difference.Before)
	text, _ := difference.After.Term().Text()
	last := difference.Path[len(difference.Path)-1]
	if text != "*" || read.Name() != "arn" || !catalog.MeansItself(read.Object.Decl.Type) || (last != "Resource" && last != "resources") {
		return false
	}
	key := read.Object.Env()
	if d.Kind == graph.Resource {
		return catalog.IsPolicy(difference.Path[0]) && key.Object().ID() == was.Object().ID()
	}
	// In any other policy "*" means everything, so a document must serve this key alone.
	readers := syntax.Readers(d)
	return catalog.IsPolicyDocument(d.Type) && d.Repeat() == nil && key.Decl.Repeat() == nil && key.Beside(was.Env) && len(readers) > 0 &&
		!slices.ContainsFunc(readers, func(r syntax.Reader) bool { return r.Block != key.Decl.Block || !catalog.IsPolicy(r.Ref.Setting()) })
}

// follows reports whether a difference is a read of something that has moved, in its new place.
func (j *judge) follows(difference trace.Difference) bool {
	if difference.Before == nil || difference.After == nil {
		return false
	}
	if slices.ContainsFunc(trace.Mentions(difference.Before), func(m trace.Mention) bool { return j.moved[m.Read.Object.Name] }) {
		return true // an edit that moves objects needs care in any case
	}
	was, _ := trace.ReadOf(difference.Before)
	is, _ := trace.ReadOf(difference.After)
	return j.isMove(was, is)
}

// isMove reports whether two reads are of one setting, in its old place and in its new.
func (j *judge) isMove(was, is trace.Read) bool {
	return was.Object != nil && is.Object != nil && slices.ContainsFunc(j.parts, func(p *part) bool { return p.holds(was, is) })
}

// differs adds the concern for a value that is not proved to be the same.
func (j *judge) differs(d, now config.Decl, difference trace.Difference) {
	name, keys := path(d, difference.Path), difference.Path
	meant := slices.Contains(j.edited, now) || j.root.cycleOf[d.Address()] != nil
	switch isHook := slices.Contains([]string{"provisioner", "connection", "validation", "precondition", "lifecycle"}, keys[0]); {
	case isHook && meant && (difference.Before == nil || difference.After == nil || difference.Before.Term().Op == trace.Tuple):
		j.add(Step, say("What reads `%s` no longer waits for the same %s.", d.Address(), hookName(keys[0])))
	case difference.Before != nil && trace.IsError(difference.Before):
		j.add(Unproved, say("`%s` was an error, so its new value is a guess at what was meant. Check it in the plan.", name))
	case difference.After == nil && len(keys) > 1 && catalog.IsTags(keys[len(keys)-2]) && j.isCaught(difference.Before):
		j.add(Step, say("`%s` loses the key `%s` of its `%s`, whose value is known only later.", d.Address(), keys[len(keys)-1], keys[len(keys)-2]))
	case !meant && len(j.moved) == 0 && (difference.After == nil || difference.After.Term().Op == trace.Fail || difference.After.Term().Op == trace.Const):
		j.add(Harm, say("`%s` would lose its value.", name))
	case difference.After == nil:
		j.add(Unproved, say("`%s` is no longer set. Check in the plan what that changes.", name))
	case meant && catalog.IsPolicyDocument(d.Type) || catalog.IsPolicy(keys[0]):
		j.add(Unproved, say("The policy in `%s` is worded differently. Check in the plan that it grants the same access.", d.Address()))
	case keys[0] == "count" && len(j.moved) == 0 && !j.keepsKeys(d, now):
		j.doubtKeys(d)
	default:
		j.add(Unproved, say("`%s` may get a different value. Check it in the plan.", name))
	}
}

// isCaught reports whether a value reads an object that is on a cycle.
func (j *judge) isCaught(v *trace.Value) bool {
	return slices.ContainsFunc(trace.Mentions(v), func(m trace.Mention) bool { return j.root.cycleOf[m.Read.Object.Name] != nil })
}

func hookName(setting string) string {
	if setting == "provisioner" || setting == "connection" {
		return "provisioners"
	}
	return "checks"
}
