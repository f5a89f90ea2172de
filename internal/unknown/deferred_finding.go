package unknown

import (
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Deferred is the rule of the finding for a DeferredRead.
const Deferred = "deferred-read"

// IsIgnored reports whether a comment silences the read's finding.
func (d DeferredRead) IsIgnored() bool { return syntax.IsSilenced(d.Data, Deferred) }

// DeferredFinding tells a deferred read.
func (r Root) DeferredFinding(d DeferredRead) *result.Finding {
	at := &d.Data.Range
	if d.Ref != nil {
		at = &d.Ref.Range
	}
	f := &result.Finding{
		ID: d.ID(), Rule: Deferred, RuleTitle: "Data source is read only during the apply", Topic: result.OfPlans, Severity: result.Warning,
		Address: d.Data.Address(), Range: r.Sources.Locate(at), Chain: d.chain, Replaces: d.Replaces, Advice: d.advice(),
	}
	if d.pending != nil {
		f.Title, f.Message = d.planned()
	} else {
		f.Title, f.Message = d.foreseen()
	}
	return f
}

// mostNamed is how many resources a sentence lists.
const mostNamed = 3

func (d DeferredRead) planned() (title, message result.Prose) {
	title = say("`%s` is replaced because `%s` is read only during the apply", d.Replaces[0], d.Data.Address())
	var through, others result.Prose
	if isDependsOn(&d.Deferral) {
		title = say("`%s` is replaced because a `depends_on` defers `%s`", d.Replaces[0], d.Data.Address())
		through = say(", because of %s", d.whose())
	}
	if d.others > 0 {
		others = say("It waits for changes in %s as well.", result.Plural(d.others, "other way", "other ways"))
	}
	return title, result.Sentences(
		say("`%s` %s. The data source waits for that%s.", d.pending.Address, VerbOf(d.pending.Op), through), others,
		say("So the plan does not know its result, and replaces %s, even if that result turns out the same.", result.Names(d.Replaces, mostNamed)),
	)
}

func (d DeferredRead) foreseen() (title, message result.Prose) {
	outcome := say("Plans then show %s as changing, and replace whatever cannot take a new value in place.", result.Names(d.Users, mostNamed))
	if len(d.Replaces) > 0 {
		outcome = say("Plans then replace %s, even if the result turns out the same.", result.Names(d.Replaces, mostNamed))
	} else if d.harm == updates {
		outcome = say("Plans then update %s in place, and cannot show whether anything differs.", result.Names(d.Users, mostNamed))
	}
	var upstream, others result.Prose
	if d.In.Kind == config.Call {
		upstream = " or anything that it depends on"
	}
	if d.others > 0 {
		others = say("The same goes for %s that resources use.", result.Plural(d.others, "more data source", "more data sources"))
	}
	return say("A new `depends_on` defers `%s`, which `%s` uses", d.Data.Address(), d.Users[0]), result.Sentences(
		say("Whenever `%s`%s has a change pending, even of one tag, %s puts this read off until the apply.", d.Target.Address(), upstream, d.whose()),
		outcome, others,
	)
}

func (d DeferredRead) whose() result.Prose {
	if d.In.Kind == config.Call {
		return say("the `depends_on` of `%s`", d.In.Address())
	}
	return say("its `depends_on`")
}

func (d DeferredRead) advice() result.Prose {
	var lasting, today result.Prose
	switch target := d.Target.Address(); {
	case d.Ref == nil:
		lasting = say("Move the condition from the data source to what uses it, or to a `check` block.")
	case !isDependsOn(&d.Deferral):
		lasting = say("If the lookup does not need the change to be applied first, pass the value from `%s` through a local.", target)
	case d.In.Kind == config.Call:
		lasting = say("Drop the `depends_on`, and pass an attribute of `%s` as an input to the resources that have to wait for it. "+
			"Or read the data source in the caller, and pass its result in.", target)
	default:
		lasting = say("Drop the `depends_on`, or move it to the resources that have to wait. If `%s` makes what is looked up, read its own attributes instead.", target)
	}
	if d.pending != nil {
		today = say("To get through today, apply the pending change by itself first, with `-target`, and plan again.")
	}
	return result.Sentences(lasting, today)
}
