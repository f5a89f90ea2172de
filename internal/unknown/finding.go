package unknown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// AtPlan is the rule of the finding for a Site.
const AtPlan = "unknown-at-plan"

// ID returns the ID of the site's finding.
func (s Site) ID() string { return result.FindingID(AtPlan, s.identity()) }

// identity tells a site from all others. Imports have their resource's address, and so go by their target with its keys,
// and by their number among those that share it.
func (s Site) identity() string {
	if s.Decl.Kind != config.Import {
		return s.Address()
	}
	target := func(b *config.Block) string {
		if to := b.Arg("to"); to != nil {
			return strings.Join(strings.Fields(syntax.ArgSource(s.Decl, to)), "")
		}
		return ""
	}
	own, number := target(s.Decl.Block), 0
	for _, other := range s.Decl.Scope.Module.Imports {
		if other == s.Decl.Block {
			break
		}
		if target(other) == own {
			number++
		}
	}
	return fmt.Sprintf("import %s %d", s.Decl.Scope.Address(own), number)
}

// Silenced reports whether a comment silences the site's finding.
func (s Site) Silenced() bool { return syntax.IsSilenced(s.Decl, AtPlan) }

// Finding tells a site.
func (r Root) Finding(s Site, severity result.Severity) *result.Finding {
	first := s.Causes[0]
	f := &result.Finding{
		ID: s.ID(), Rule: AtPlan, RuleTitle: "A plan needs a value that is known only after apply", Topic: result.OfPlans, Severity: severity,
		Address: s.Address(), Range: r.Sources.Locate(new(config.Place(s.Arg.Expr.Range()))), Chain: r.chainOf(s), Origin: []string{},
		Title:  say("The %s of `%s` is not known until apply", s.argument(), s.Address()),
		Likely: first.Origin.Block != nil && first.Origin.Kind == config.Call,
	}
	for _, origin := range s.Origins() {
		f.Origin = append(f.Origin, origin.Address())
	}
	// The command is in the message, since a report that has an edit leaves the advice out.
	f.Message = result.Sentences(s.need(), s.source(), s.doubt(), s.outcome(f.Origin), s.lossWords(), r.wayThrough(s))
	f.Advice = result.Sentences(s.fetched(), s.advice())
	return f
}

func (s Site) argument() result.Prose {
	switch s.Arg.Name {
	case "id":
		return "import id"
	case "provider":
		return "provider instance key"
	default:
		return say("`%s`", s.Arg.Name)
	}
}

func (s Site) need() result.Prose {
	switch s.Arg.Name {
	case "count":
		return "A plan has to know how many instances there are."
	case "for_each":
		return "A plan has to know the key of each instance."
	case "enabled":
		return "A plan has to know whether the block is enabled."
	case "id":
		return "A plan has to know which object to import."
	default:
		return "A plan has to know which provider instance to use."
	}
}

// lateRead returns the hop at which a data source on the cause's way is put off, or nil.
func (c Cause) lateRead() *Hop {
	if at := slices.IndexFunc(c.Way, func(h Hop) bool { return h.Deferral != nil }); at >= 0 {
		return &c.Way[at]
	}
	return nil
}

// value names what is not known.
func (c Cause) value() string {
	switch {
	case c.Origin.Block == nil:
		return c.Attribute + "()"
	case c.Attribute == "":
		return c.Origin.Address()
	default:
		return c.Origin.Address() + "." + c.Attribute
	}
}

func (s Site) source() result.Prose {
	switch c := s.Causes[0]; {
	case c.lateRead() != nil:
		return say("Here that depends on `%s`, which is not read until apply while `%s` has changes pending.", c.lateRead().In.Address(), c.Origin.Address())
	case c.Origin.Block == nil:
		return say("Here that depends on `%s`, which has no value until apply.", c.value())
	case c.Origin.Kind == config.Call:
		return say("Here that depends on an output of `%s`, which tfknot could not read.", c.value())
	default:
		return say("Here that depends on `%s`, which is not known until the resource is created.", c.value())
	}
}

func (s Site) doubt() result.Prose {
	if s.Guessed && s.Causes[0].Origin.Block != nil && s.Causes[0].Origin.Kind != config.Call {
		return "That is the likeliest cause: the files alone do not prove it."
	}
	return ""
}

func (s Site) outcome(origins []string) result.Prose {
	switch c := s.Causes[0]; {
	case len(origins) == 0:
		return ""
	case c.Waited:
		return say("Any plan that changes %s fails.", result.Names(origins, 3))
	case len(origins) == 1:
		return "Any plan that creates or replaces that resource fails."
	default:
		return say("Any plan that creates or replaces any of these fails: %s.", result.Names(origins, 3))
	}
}

func (s Site) lossWords() result.Prose {
	if s.Loss == nil {
		return ""
	}
	switch s.Loss.Kind {
	case BySet:
		return "The members of a set are its keys, so one unknown member hides them all."
	case ByKey:
		return "One unknown key makes a whole map unknown."
	case ByFilter:
		return "A filter on an unknown value hides which elements are left."
	case ByTest:
		return "A test of an unknown value has no outcome yet, even a test for null."
	}
	if name := s.Loss.function(); name == "try" || name == "can" {
		return say("`%s` gives an unknown result if any part of its argument is unknown.", name)
	}
	return say("`%s` has to see the values to know what it returns.", s.Loss.function())
}

func (l *Loss) function() string {
	if call, ok := l.Expr.(*hclsyntax.FunctionCallExpr); ok {
		return call.Name
	}
	return ""
}

// deed says what the loss does, after "and".
func (l *Loss) deed() result.Prose {
	switch l.Kind {
	case BySet:
		return "makes a set of it, which hides the keys"
	case ByKey:
		return "makes a key from it, which hides all the keys"
	case ByFilter:
		return "filters on it, which hides the length and keys"
	case ByTest:
		return "tests it, with no outcome yet"
	default:
		return say("passes it to `%s`, which hides the length and keys", l.function())
	}
}

// chainOf tells the way of a site's first cause, and marks the step at which the shape is lost.
func (r Root) chainOf(s Site) []result.Step {
	cause, loss := s.Causes[0], s.Loss
	if len(cause.Way) == 0 {
		at := config.Place(s.Arg.Expr.Range())
		return []result.Step{r.Step(s.Address(), say("takes its %s from `%s`", s.argument(), cause.value()), cause.value(), &at)}
	}
	steps := r.Chain(cause)
	if loss == nil {
		return steps
	}
	at := slices.IndexFunc(cause.Way[:min(len(cause.Way), maxSteps)], func(h Hop) bool {
		if loss.In.Kind == graph.Variable && loss.In.Scope.Parent != nil {
			return h.In == loss.In.Scope.CallDecl() && h.Ref != nil && h.Ref.Arg.Name == loss.In.Label
		}
		return h.In == loss.In && h.Ref != nil && h.Ref.Arg.Expr.Range().Overlaps(loss.Expr.Range())
	})
	if at >= 0 {
		step := &steps[at]
		if step.Phrase = say("%s, and %s", step.Phrase, loss.deed()); loss.In.Kind == graph.Variable {
			step.Phrase = say("%s, and its type makes a set of that, which hides the keys", r.tellHop(cause.Way[at]).Phrase)
		}
		step.Relay, step.Reason = false, say("`%s` %s.", step.Subject, step.Phrase)
	}
	return steps
}
