package story

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/result"
)

// NotKnown stands for an account or a region that the files do not give.
const NotKnown = "?"

// Place is where a provider works. Account and Region are empty for a provider that shows no such setting.
type Place struct{ Provider, Account, Region string }

// Target is a place that some roots deploy to. Its strings are the user's, and must be cleaned for display.
type Target struct {
	Place
	Roots, Resources int
	// Uses are in the order of the rollout.
	Uses []Use
}

// Use is a provider configuration of one root, with the number of resources that it puts in a place.
type Use struct {
	Dir       string
	Provider  *result.Provider
	Resources int
}

// Targets returns the places that the roots of a rollout deploy to. The provider with most resources comes first.
func Targets(rollout *result.Rollout) []Target {
	byPlace, weight := map[Place]Target{}, map[string]int{}
	for _, stage := range rollout.Roots {
		for _, p := range stage.Wiring.Providers {
			for place, resources := range deploysTo(stage.Root, p) {
				t := byPlace[place]
				if len(t.Uses) == 0 || t.Uses[len(t.Uses)-1].Dir != stage.Dir {
					t.Roots++
				}
				t.Place, t.Resources, t.Uses = place, t.Resources+resources, append(t.Uses, Use{stage.Dir, p, resources})
				byPlace[place] = t
				weight[place.Provider] += resources
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPlace), func(a, b Target) int {
		return cmp.Or(weight[b.Provider]-weight[a.Provider], cmp.Compare(a.Provider, b.Provider),
			cmp.Compare(a.Account, b.Account), b.Resources-a.Resources, cmp.Compare(a.Region, b.Region))
	})
}

// deploysTo counts a configuration's resources by place. With for_each, a resource counts for each instance that it may get.
func deploysTo(root *result.Root, p *result.Provider) map[Place]int {
	name, places, instances := path.Base(p.Source), map[Place]int{}, p.Instances
	if !catalog.HasSettings(name) {
		return nil
	}
	if len(instances) == 0 {
		instances = []result.ProviderInstance{{Settings: p.Settings}}
	}
	var own []Place
	for _, instance := range instances {
		place := Place{name, setting(instance.Settings, accountSettings...), setting(instance.Settings, "region")}
		if slices.Contains(regional, name) {
			place.Region = cmp.Or(place.Region, NotKnown)
		}
		if slices.Contains(regional, name) || slices.Contains(subscribed, name) {
			place.Account = cmp.Or(place.Account, NotKnown)
		}
		if !slices.Contains(own, place) {
			own = append(own, place)
		}
	}
	for _, user := range p.Users {
		matched := user.Region != nil && slices.ContainsFunc(own, func(place Place) bool { return place.Region == *user.Region })
		reached := map[Place]bool{}
		for _, place := range own {
			if user.Region != nil && !matched {
				place.Region = *user.Region
			} else if user.Region == nil && len(p.Instances) == 0 && place.Region != "" {
				place.Region = NotKnown // the resource may have a region of its own
			}
			if (!matched || place.Region == *user.Region) && !reached[place] {
				reached[place] = true
				places[place]++
			}
		}
	}
	if len(p.Users) == 0 && root.HasGaps() { // what was not read may use it
		for _, place := range own {
			places[place] = 0
		}
	}
	return places
}

// Whether or not the files name them, the regional providers work in an account and a region, and the subscribed in an account.
var (
	regional   = []string{"aws", "awscc", "google", "google-beta"}
	subscribed = []string{"azapi", "azurerm"}
)

// accountSettings say whose a provider's objects are, the most exact first.
var accountSettings = []string{
	"allowed_account_ids", "assume_role.role_arn", "assume_role_with_web_identity.role_arn",
	"project", "subscription_id", "config_context", "kubernetes.config_context", "profile",
}

// setting returns the first of some settings that is written, or "". Of a role, it returns the account.
func setting(settings result.Settings, names ...string) string {
	for _, name := range names {
		raw, written := settings[name]
		if !written {
			continue
		}
		var values []string
		if json.Unmarshal(raw, &values) != nil {
			values = []string{""}
			_ = json.Unmarshal(raw, &values[0]) // what is no string is not known
		}
		text := strings.Join(values, " or ")
		switch {
		case text == "" && name == "allowed_account_ids":
			if role := setting(settings, names[1:]...); role != "" {
				return role
			}
			return NotKnown
		case text == "":
			return NotKnown
		case strings.HasSuffix(name, "role_arn"):
			const account = 4
			if parts := strings.Split(values[len(values)-1], ":"); len(parts) > account {
				return cmp.Or(parts[account], NotKnown)
			}
			return NotKnown
		case name == "profile":
			return "profile " + text
		}
		return text
	}
	return ""
}

// Providers are those of a root that have settings, the most used first.
type Providers []Regions

// Regions is a provider with the regions that are known, in order.
type Regions struct {
	Provider string
	Known    []string
	// More is true if some resource's region is not known.
	More bool
}

func providersOf(stage result.Planned) (all Providers) {
	regions, weight, more := map[string][]string{}, map[string]int{}, map[string]bool{}
	for _, p := range stage.Wiring.Providers {
		for place, resources := range deploysTo(stage.Root, p) {
			weight[place.Provider] += resources
			if place.Region == NotKnown {
				more[place.Provider] = more[place.Provider] || resources > 0
			} else if place.Region != "" {
				regions[place.Provider] = append(regions[place.Provider], place.Region)
			}
		}
	}
	for name := range weight {
		all = append(all, Regions{name, slices.Compact(slices.Sorted(slices.Values(regions[name]))), more[name]})
	}
	slices.SortFunc(all, func(a, b Regions) int {
		return cmp.Or(weight[b.Provider]-weight[a.Provider], cmp.Compare(a.Provider, b.Provider))
	})
	return all
}

// Within names as many providers as fit a width, and counts the rest: "aws eu-west-1, fastly +3". The text is clean.
func (all Providers) Within(width int) string {
	var text string
	for shown := len(all); shown > 0; shown-- {
		for _, mostRegions := range []int{width, 1} {
			if text = all.first(shown, mostRegions); ansi.StringWidth(text) <= width {
				return text
			}
		}
	}
	if len(all) > 0 {
		text = all.first(1, 0)
	}
	if ansi.StringWidth(text) > width {
		return fmt.Sprintf("+%d", len(all))
	}
	return text
}

// first names some providers, each with its regions if it has few enough, and else with their number.
func (all Providers) first(shown, mostRegions int) string {
	names := make([]string, shown)
	for i, p := range all[:shown] {
		switch names[i] = p.Provider; {
		case len(p.Known) <= mostRegions:
			names[i] = strings.Join(append([]string{p.Provider}, p.Known...), " ")
		case mostRegions > 0:
			names[i] += " " + result.Count(len(p.Known), "region")
		}
		if p.More && names[i] != p.Provider {
			names[i] += " and " + NotKnown
		}
	}
	text := result.Clean(strings.Join(names, ", "))
	if shown < len(all) {
		text += fmt.Sprintf(" +%d", len(all)-shown)
	}
	return text
}
