package pattern

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

var (
	addressLike = regexp.MustCompile(`(^|_)(ids?|arn|ur[il]s?|host|hostname|fqdn|endpoint|ips?|address(es)?|email|domain|self_link|dns|identity|connection)($|_)`)
	// allocatable matches the addresses that can exist before what they belong to.
	allocatable = regexp.MustCompile(`(^|_)(ur[il]s?|host|hostname|fqdn|ips?|address(es)?|domain|dns|identity)($|_)`)
	// runTimeSetting matches settings that a program reads when it runs. Those are the easiest to feed in another way.
	runTimeSetting = regexp.MustCompile(`^(env|environment|environment_variables|variables|app_settings|user_data|custom_data|metadata|cors)$`)
)

// mutualAddress: each resource reads an address that the other gets only when it is created.
var mutualAddress = pattern{
	id: "mutual-address", rank: needsRedesign, match: view.mutualAddress,
	moves: []proposal.Move{proposal.Build},
}

func (l view) mutualAddress() *match {
	k := l.At(0)
	if k.Dependency.Kind != graph.Resource || len(l.Links) > maxSteps {
		return nil
	}
	var resources []string
	if !l.All(func(k loop.Link) bool {
		if k.Dependency.Kind == graph.Resource {
			resources = append(resources, k.ToName())
		}
		if k.Kind != graph.Reference || k.Detachable() != nil {
			return false
		}
		kind := k.Dependency.Kind
		return kind.IsValue() || (kind.IsObject() && (kind != graph.Resource || addressLike.MatchString(k.Attribute())))
	}) || len(resources) < 2 {
		return nil
	}
	back := l.BackOver(func(n *graph.Node) bool { return n.Kind != graph.Resource })
	reader, value := l.At(back), k.ToName()+"."+k.Attribute()
	needed := "address"
	if k.Attribute() == "id" || strings.HasSuffix(k.Attribute(), "_id") {
		needed = "id"
	}
	slices.Sort(resources)
	m := &match{
		later: 3,
		title: say("%s each need a value that the other gets only once it exists", result.Names(resources, 2)),
		explanation: say("`%s` needs `%s` for its %s, and that value appears only when `%s` is created. But `%s` needs `%s` in the same way%s. "+
			"One of them has to learn the other's %s by some other means.",
			reader.FromName(), value, reader.Setting(), k.ToName(), k.ToName(), reader.FromName(), l.WayBack(reader.FromName()), needed),
	}
	if len(resources) > 2 {
		m.title = say("%s each need a value that another gets only once it exists", result.Names(resources, 3))
	}
	names := []string{reader.Ref.Arg.Name}
	for _, within := range reader.Ref.Within {
		names = append(names, within.Type)
	}
	atRunTime := slices.ContainsFunc(names, runTimeSetting.MatchString)
	if reader.IsParentLink() {
		m.later += 4
	}
	if atRunTime {
		m.later -= 2
	}
	format, _ := catalog.Format(k.To.Type, k.Attribute())
	known := format != "" && !k.IsParentLink()
	if known {
		m.later--
	}
	m.advise = func() []proposal.Fix {
		publish := proposal.Fix{
			Title: say("let `%s` look up `%s` when it runs", reader.FromName(), value),
			Detail: say("Store the value under a fixed name, such as a parameter, secret or DNS record, in a resource of its own. "+
				"Give `%s` that name in place of the value.", reader.FromName()),
			Effects: say("`%s` is updated in place, and the code that it runs has to do the lookup.", reader.FromName()), Rank: m.later + 1,
		}
		allocate := proposal.Fix{
			Title: say("allocate the address of `%s` first", k.ToName()),
			Detail: say("Make it a resource of its own, such as a static IP address, a DNS name that you own or an identity, and let both `%s` and `%s` read that.",
				k.ToName(), reader.FromName()),
			Effects: say("The address changes once."), Rank: m.later + 3,
		}
		var all []proposal.Fix
		if allocatable.MatchString(k.Attribute()) {
			all = append(all, allocate)
		}
		if atRunTime {
			all = append(all, publish)
		}
		if known {
			predict := l.predictAdvice(k)
			predict.Rank, predict.Fallback = m.later+2, true
			all = append(all, predict)
		}
		if len(all) == 0 {
			general := l.cutAdvice()
			general.Rank, general.Fallback = m.later+4, true
			return []proposal.Fix{general}
		}
		return all
	}
	return m
}

// predictAdvice says how to write out the attribute that a link reads, in place of reading it.
func (l view) predictAdvice(k loop.Link) proposal.Fix {
	advice := proposal.Fix{
		Title:   say("build `%s` from its name, in place of reading it", k.ToName()+"."+k.Attribute()),
		Detail:  say("Give `%s` a name that you choose, work the value out from that in a local, and read the local at `%s`.", k.ToName(), l.Sources.Locate(k.Range)),
		Effects: say("The plan is empty if what you build equals the real value. A built value creates no dependency, and changing the name replaces the object."),
	}
	if format, _ := catalog.Format(k.To.Type, k.Attribute()); format != "" {
		spelt := catalog.Placeholder.ReplaceAllStringFunc(format, func(placeholder string) string {
			name, fallback, optional := strings.Cut(strings.Trim(placeholder, "{@}"), "=")
			if optional {
				return fallback
			}
			return strings.ToUpper(strings.Replace(name, ">", "_", 1))
		})
		advice.Sketch = hcltext.Format(hcltext.Block("locals", []string{hcltext.Assign(k.To.Label+"_"+k.Attribute(), hcltext.Quote(spelt))}))
	}
	return advice
}
