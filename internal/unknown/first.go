package unknown

import (
	"slices"
)

// Sites returns the sites at which a first plan surely fails.
func (r Root) Sites() []Site { return r.rehearse(assumptions{}).sites() }

// Forecast is what can be said of a first plan.
type Forecast struct {
	// Failing are the sites at which it surely fails. Doubtful are those where that depends on values that tfknot lacks.
	Failing, Doubtful []Site
	// Unfinished is true if the values were too costly to work out.
	Unfinished bool
}

// FirstPlan rehearses a plan from an empty state.
func (r Root) FirstPlan() Forecast {
	sure := r.rehearse(assumptions{})
	f := Forecast{Failing: sure.sites(), Unfinished: sure.work > maxWork}
	f.Doubtful = slices.DeleteFunc(r.rehearse(assumptions{gloomy: true}).sites(), func(s Site) bool {
		return slices.ContainsFunc(f.Failing, func(other Site) bool { return other.Decl == s.Decl })
	})
	return f
}

func (p *rehearsal) sites() (sites []Site) {
	for site := range p.candidates {
		if site, fails := p.try(site); fails {
			sites = append(sites, site)
		}
	}
	return sites
}

// try fills in why the plan fails at a site, if it does in any instance of the site's module.
func (p *rehearsal) try(site Site) (Site, bool) {
	for _, f := range p.frames(site.Decl.Scope) {
		places := []*place{f.at(site.Decl.Block)}
		if site.isOfInstance() {
			places = nil
			for _, o := range f.objectsOf(site.Decl.Block) {
				places = append(places, o.place)
			}
		}
		for _, e := range places {
			for _, r := range shortfall(site.Arg, e.value(site.Arg.Expr)) {
				site.add(r.cause())
			}
		}
	}
	return site, site.Causes != nil
}

// add records a cause, unless the site has one with the same origin.
func (s *Site) add(cause Cause, loss *Loss) {
	if s.Causes == nil {
		s.Loss = loss
	}
	if !slices.ContainsFunc(s.Causes, func(c Cause) bool { return c.Origin == cause.Origin }) {
		s.Causes = append(s.Causes, cause)
	}
}
