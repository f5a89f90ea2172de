package result

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Wiring says which provider configuration each resource gets.
type Wiring struct {
	// Providers are in order of address, and so are Resources.
	Providers []*Provider
	Resources []*Binding
	// Partial is true if some of the root's own code was not read, which may declare more configurations.
	Partial bool
}

// Provider is one provider configuration.
type Provider struct {
	Address string
	Source  string
	// Settings holds those that are written and safe to show, by a name such as assume_role.role_arn.
	Settings Settings
	// Repeated is true when the block has for_each. Instances is then empty if the keys are not known.
	Repeated  bool
	Instances []ProviderInstance
	// Range is nil for a configuration that no block declares.
	Range *Range
	// Users are the resources that get it, in order of address.
	Users []*Binding
}

// Settings are values as JSON. One that cannot be known, or is sensitive, is null.
type Settings map[string]json.RawMessage

// ProviderInstance is one instance of a provider configuration with for_each.
type ProviderInstance struct {
	Key      string
	Settings Settings
}

// Binding is a resource, data source or ephemeral resource, and its provider configuration.
type Binding struct {
	Address  string
	Provider string
	// Region is nil where the files do not give it.
	Region *string
	// Route has each call on the way from the configuration down to the resource.
	Route []Hop
	Range *Range
}

// Handover is how a module gets a provider configuration from its caller.
type Handover string

// The ways.
const (
	Passed    Handover = "passed"
	Inherited Handover = "inherited"
)

// Hop is one call on a route.
type Hop struct {
	Module string
	How    Handover
	// Range is the entry of the providers map, or else the call.
	Range *Range
	// As is the module's own name for a passed configuration, such as aws.replica.
	As string
}

// Branch is one row of the tree in which a configuration is handed down: a call, or else a resource.
type Branch struct {
	// Depth counts the calls above the row, and Name is its address within the last of them.
	Depth int
	Name  string
	Hop   *Hop
	User  *Binding
}

// Branches returns the configuration's users, each below the calls on its route.
func (p *Provider) Branches() []Branch {
	within := func(route []Hop) string {
		if len(route) == 0 {
			return ""
		}
		return route[len(route)-1].Module + "."
	}
	users := slices.Clone(p.Users)
	slices.SortStableFunc(users, func(a, b *Binding) int {
		return slices.CompareFunc(a.Route, b.Route, func(x, y Hop) int { return cmp.Or(cmp.Compare(x.Module, y.Module), cmp.Compare(x.As, y.As)) })
	})
	var branches []Branch
	var open []Hop
	for _, user := range users {
		for depth, hop := range user.Route {
			if depth >= len(open) || open[depth].Module != hop.Module || open[depth].As != hop.As {
				open = nil
				branches = append(branches, Branch{Depth: depth, Name: strings.TrimPrefix(hop.Module, within(user.Route[:depth])), Hop: &hop})
			}
		}
		open = user.Route
		branches = append(branches, Branch{Depth: len(open), Name: strings.TrimPrefix(user.Address, within(open)), User: user})
	}
	return branches
}

// Handed says how the module gets the configuration: "inherited", or "passed as aws.replica".
func (h *Hop) Handed() string {
	if h.As == "" {
		return string(h.How)
	}
	return string(h.How) + " as " + h.As
}
