package unknown

import (
	"slices"

	"github.com/tfknot/tfknot/internal/config"
)

// Sites returns the sites at which a first plan surely fails.
func (r Root) Sites() []Site { return r.rehearse(assumptions{}).sites() }

// Forecast is what can be said of a first plan.
type Forecast struct {
	// Failing are the sites at which it surely fails. Doubtful are those where that depends on values that tfknot lacks.
	Failing, Doubtful []Site
	// Unfinished are those that may rest on a value which was too costly to work out. They have no causes.
	Unfinished []Site
}

// FirstPlan rehearses a plan from an empty state.
func (r Root) FirstPlan() Forecast {
	sure, gloomy := r.rehearse(assumptions{}), r.rehearse(assumptions{gloomy: true})
	f := Forecast{Failing: sure.sites()}
	if sure.work <= maxWork {
		f.Doubtful = slices.DeleteFunc(gloomy.sites(), func(s Site) bool { return hasBlock(f.Failing, s) })
	}
	if sure.cutShort || gloomy.cutShort {
		for site := range r.candidates {
			if !hasBlock(f.Failing, site) && !hasBlock(f.Doubtful, site) && !sure.settled[site.key()] && site.Decl.MayExist() {
				f.Unfinished = append(f.Unfinished, site)
			}
		}
	}
	return f
}

func hasBlock(sites []Site, s Site) bool {
	return slices.ContainsFunc(sites, func(other Site) bool { return other.Decl == s.Decl })
}

type siteKey struct {
	config.Decl
	argument string
}

func (s Site) key() siteKey { return siteKey{s.Decl, s.Arg.Name} }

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
	tried, known := false, true
	for _, f := range p.frames(site.Decl.Scope) {
		places := []*place{f.at(site.Decl.Block)}
		if site.isOfInstance() {
			places = nil
			for _, o := range f.objectsOf(site.Decl.Block) {
				places = append(places, o.place)
			}
		}
		for _, e := range places {
			v := e.value(site.Arg.Expr)
			tried, known = true, known && (failed(v) || (v.IsKnown() && (!v.Type().IsSetType() || v.IsWhollyKnown())))
			for _, r := range shortfall(site.Arg, v) {
				site.add(r.cause())
			}
		}
	}
	p.settled[site.key()] = tried && known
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
