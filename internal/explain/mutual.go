package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/hcltext"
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
func mutualAddress(l loop) *match {
	k := l.link(0)
	if k.Dependency.Kind != graph.Resource || len(l.links) > maxSteps {
		return nil
	}
	var resources []string
	if !l.all(func(k link) bool {
		if k.Dependency.Kind == graph.Resource {
			resources = append(resources, k.toName())
		}
		_, detachable := attachmentAt(k)
		return k.Kind == graph.Reference && !detachable && (isValue(k.Dependency) || (isObject(k.Dependency) && (k.Dependency.Kind != graph.Resource || addressLike.MatchString(k.attribute()))))
	}) || len(resources) < 2 {
		return nil
	}
	back := l.backOver(func(n *graph.Node) bool { return n.Kind != graph.Resource })
	reader, value := l.link(back), k.toName()+"."+k.attribute()
	needed := "address"
	if k.attribute() == "id" || strings.HasSuffix(k.attribute(), "_id") {
		needed = "id"
	}
	slices.Sort(resources)
	m := &match{
		pattern: "mutual-address", rank: needsRedesign, later: 3,
		title: say("%s each need an %s that the other gets only once it exists", result.Names(resources, 2), needed),
		explanation: say("`%s` needs `%s` for its %s, and that value appears only when `%s` is created. But `%s` needs `%s` in the same way%s. "+
			"One of them has to learn the other's %s by some other means.",
			reader.fromName(), value, reader.setting(), k.toName(), k.toName(), reader.fromName(), l.wayBack(reader.fromName()), needed),
	}
	if len(resources) > 2 {
		m.title = say("%s each need an %s that another gets only once it exists", result.Names(resources, 3), needed)
	}
	names := []string{reader.ref.Arg.Name}
	for _, within := range reader.ref.Within {
		names = append(names, within.Type)
	}
	atRunTime := slices.ContainsFunc(names, runTimeSetting.MatchString)
	if atRunTime {
		m.later -= 2
	}
	_, known := predictables[k.to.Type][k.attribute()]
	if known {
		m.later--
	}
	m.propose = func() []Proposal {
		publish := Proposal{
			Title: say("let `%s` look `%s` up when it runs", reader.fromName(), value),
			Detail: say("Store the value under a fixed name, such as a parameter, secret or DNS record, in a resource of its own. "+
				"Give `%s` that name in place of the value.", reader.fromName()),
			Effects: say("`%s` is updated in place, and the code that it runs has to do the lookup.", reader.fromName()), Rank: m.later + 1,
		}
		allocate := Proposal{
			Title: say("allocate the address of `%s` first", k.toName()),
			Detail: say("Make it a resource of its own, such as a static IP address, a DNS name that you own or an identity, and let both `%s` and `%s` read that.",
				k.toName(), reader.fromName()),
			Effects: say("The address changes once."), Rank: m.later + 3,
		}
		var proposals []Proposal
		if allocatable.MatchString(k.attribute()) {
			proposals = append(proposals, allocate)
		}
		if atRunTime {
			proposals = append(proposals, publish)
		}
		if known {
			predict := l.predictAdvice(k)
			predict.Rank = m.later
			proposals = append(proposals, predict)
		}
		if len(proposals) == 0 {
			general := l.cutAdvice()
			general.Rank, general.Fallback = m.later+4, true
			return []Proposal{general}
		}
		return proposals
	}
	return m
}

// predictAdvice says how to write out the attribute that a link reads, in place of reading it.
func (l loop) predictAdvice(k link) Proposal {
	p := Proposal{
		Title:   say("build `%s` from its name, in place of reading it", k.toName()+"."+k.attribute()),
		Detail:  say("Give `%s` a name that you choose, work the value out from that in a local, and read the local at `%s`.", k.toName(), l.Sources.Locate(k.Range)),
		Effects: say("The plan is empty if what you build equals the real value. It gives no ordering."),
	}
	known, found := predictables[k.to.Type][k.attribute()]
	if !found {
		return p
	}
	name, local := `"CHOOSE-A-NAME"`, k.to.Label+"_"+known.argument
	if arg := k.to.Arg(known.argument); arg != nil && !k.to.File.JSON {
		name = argSource(k.to, arg)
	}
	p.Sketch = hcltext.Format(hcltext.Block("locals", []string{
		assign(local, name) + " # also use it as the " + known.argument + " of " + k.to.Name,
		assign(predictedName(k), `"`+strings.Replace(known.format, "NAME", "${local."+local+"}", 1)+`"`),
	}))
	return p
}

func predictedName(k link) string { return k.to.Label + "_" + k.attribute() }
