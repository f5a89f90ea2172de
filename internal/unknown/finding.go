package unknown

import (
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// AtPlan is the rule of the finding for a Site.
const AtPlan = "unknown-at-plan"

// ID returns the ID of the site's finding.
func (s Site) ID() string { return result.FindingID(AtPlan, s.Address()) }

// Finding tells a site.
func (r Root) Finding(s Site, severity result.Severity) *result.Finding {
	f := &result.Finding{
		ID: s.ID(), Rule: AtPlan, RuleTitle: "Value that a plan needs is known only after apply", Topic: result.OfPlans, Severity: severity,
		Address: s.Address(), Range: r.Sources.Locate(new(config.Place(s.Arg.Expr.Range()))), Chain: r.Chain(s.Causes[0]),
		Title:  say("The `%s` of `%s` is not known until apply", s.Arg.Name, s.Address()),
		Origin: []string{}, Message: "The plan fails.", Advice: "Use values that are known before the plan.",
	}
	for _, origin := range s.Origins() {
		f.Origin = append(f.Origin, origin.Address())
	}
	return f
}
