package report

import (
	"io"
	"slices"

	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
)

// Text tells this many outcomes, and this many reasons for each.
const mostOutcomes, mostReasons = 5, 3

// WhyPlanned writes what a plan does to something and why, as Text or JSON.
func WhyPlanned(w io.Writer, format Format, root *result.Common, answer *query.Planned, t Terminal) error {
	if format == JSON {
		return encode(w, plannedJSON(root, answer))
	}
	p := newPage(t)
	left := slices.Clone(answer.Outcomes)
	for told := 0; told < mostOutcomes && len(left) > 0; told++ {
		first, alike := left[0], []string{}
		left = slices.DeleteFunc(left[1:], func(o query.Outcome) bool {
			if o.IsLike(first) {
				alike = append(alike, o.Address)
			}
			return o.IsLike(first)
		})
		p.outcome(root.Sources, first, alike)
	}
	if len(left) > 0 {
		p.paragraph("", plain, result.Say("%s not shown. Ask about one, or use `--format json`.", result.Plural(len(left), "more change is", "more changes are")))
	}
	if remark := answer.Remark(); remark != "" {
		p.spaced(plain, remark)
	}
	p.basis(root, answer.Certain)
	return p.flush(w)
}

func (p *page) outcome(sources *result.Sources, o query.Outcome, alike []string) {
	p.paragraph("", plain, o.Summary())
	for i, reason := range o.Reasons[:min(len(o.Reasons), mostReasons)] {
		steps := reason.Chain
		if p.gap(); i > 0 {
			p.line("", "Also:")
			for shared := o.Reasons[i-1].Chain; len(shared) > 0 && len(steps) > 1 && steps[0].Reason == shared[0].Reason && steps[0].To == shared[0].To; {
				steps, shared = steps[1:], shared[1:]
			}
		}
		p.chain(sources, steps)
	}
	if more := len(o.Reasons) - mostReasons; more > 0 {
		p.spaced(faint, result.Say("`--format json` has %s.", result.Count(more, "more reason")))
	}
	if len(alike) > 0 {
		p.spaced(plain, result.Say("The same goes for %s.", result.Names(alike, 3)))
	}
	p.gap()
}

func plannedJSON(root *result.Common, a *query.Planned) any {
	return struct {
		answerJSON
		Address string `json:"address"`
		Certain bool   `json:"certain"`
		Remark  string `json:"remark"`
		Changes []any  `json:"changes"`
	}{answerAbout(root), a.Address, a.Certain, a.Remark().Plain(), list(a.Outcomes, outcomeJSON)}
}

func outcomeJSON(o query.Outcome) any {
	return struct {
		Address string `json:"address"`
		Action  string `json:"action"`
		Summary string `json:"summary"`
		Reasons []any  `json:"reasons"`
	}{o.Address, o.Action, o.Summary().Plain(), list(o.Reasons, reasonJSON)}
}

func reasonJSON(r unknown.Reason) any {
	return struct {
		Origin   string `json:"origin"`
		Complete bool   `json:"complete"`
		Chain    []any  `json:"chain"`
	}{r.Origin(), r.Complete, list(r.Chain, stepJSON)}
}
