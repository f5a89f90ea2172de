package destroy

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
)

// maxReadings is how many errors of one log are read by their names.
const maxReadings = 5

// The causes that read the same with the files as without.
const (
	orphanCause   result.Prose = "a resource was removed from a module that is read as a whole, so its readers wait for the removal. Read single outputs of the module."
	actionCause   result.Prose = "an action runs before a replacement, and reads something that waits for the old object to go. Run the action afterwards."
	providerCause result.Prose = "the provider is configured from a resource that is being changed or replaced, while objects of that provider have to be destroyed. " +
		"Hold back that change for one apply, so that the two happen in separate runs."
)

// FromNames says what the names in each of a log's errors show by themselves, for when the files are not at hand.
func FromNames(log *engineio.Log) []result.Diagnostic {
	engine := config.Terraform
	if log.Tofu {
		engine = config.Tofu
	}
	var readings []result.Diagnostic
	for i, failure := range log.Cycles[:min(len(log.Cycles), maxReadings)] {
		n := sortNames(failure)
		paragraphs := []string{string(n.shown()), string(say("Likely cause: %s", n.cause())), string(say("What tfknot needs: %s", n.needs(engine)))}
		if more := len(log.Cycles) - maxReadings; more > 0 && i == maxReadings-1 {
			paragraphs = append(paragraphs, string(say("The input has %s.", result.Plural(more, "more cycle error", "more cycle errors"))))
		}
		answer := result.Prose(strings.Join(paragraphs, "\n\n"))
		readings = append(readings, result.Diagnostic{
			Severity: result.Note, Detail: answer.Plain(), Answer: answer,
			Summary: say("What the error alone says about the cycle with %s", result.Names(textsOf(failure.Members), 1)).Plain(),
		})
	}
	return readings
}

// names is the members of one error, by what each gives away.
type names struct {
	engineio.Cycle
	// destroyed has all that leave the state. deposed are those of them that were set aside for a replacement.
	destroyed, deposed, orphans []string
	providers, actions          []string
	// awaited are the calls whose end is a member, and entered those that have an input and an output among the members.
	awaited, entered []string
	// repeated are the blocks that have several instances among the members.
	repeated  []string
	resources []engineio.Block
}

func sortNames(failure engineio.Cycle) names {
	n := names{Cycle: failure}
	instances := map[engineio.Block]engineio.Address{}
	inputs, outputs := map[engineio.Module]bool{}, map[engineio.Module]bool{}
	for _, m := range failure.Members {
		address, module := m.Resource, m.Module()
		switch {
		case m.Kind == engineio.KindProvider:
			n.providers = append(n.providers, m.Block())
		case m.Kind == engineio.KindTrigger || address.Mode == engineio.Action:
			n.actions = append(n.actions, m.Block())
		case m.Kind == engineio.KindModule && m.Phase == engineio.Close:
			n.awaited = append(n.awaited, string(module))
		case m.Kind == engineio.KindValue && module != "":
			name := strings.TrimPrefix(m.Block(), module.Prefix())
			inputs[module], outputs[module] = inputs[module] || strings.HasPrefix(name, "var."), outputs[module] || strings.HasPrefix(name, "output.")
			if inputs[module] && outputs[module] {
				n.entered = append(n.entered, string(module))
			}
		case m.Kind == engineio.KindResource:
			if first, seen := instances[address.Block()]; !seen {
				instances[address.Block()], n.resources = address, append(n.resources, address.Block())
			} else if first != address && first.Key != "" && address.Key != "" {
				n.repeated = append(n.repeated, m.Block())
			}
		}
		switch {
		case m.Phase == engineio.Orphan:
			n.orphans = append(n.orphans, address.String())
		case m.NeedsState():
			if n.destroyed = append(n.destroyed, address.String()); m.Deposed != "" {
				n.deposed = append(n.deposed, address.String())
			}
		}
	}
	for _, list := range []*[]string{&n.destroyed, &n.deposed, &n.orphans, &n.providers, &n.actions, &n.awaited, &n.entered, &n.repeated} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return n
}

func textsOf(members []engineio.Node) []string {
	texts := make([]string, len(members))
	for i, m := range members {
		texts[i] = m.Text
	}
	slices.Sort(texts)
	return texts
}

func (n names) shown() result.Prose {
	text := say("It has %s, and their order in the error says nothing about the loop.", result.Plural(len(n.Members), "member", "members"))
	if len(n.Members) == 1 {
		text = "It has one member, which waits for itself."
	}
	for _, sign := range []struct {
		names []string
		words string
	}{
		{n.destroyed, "It includes destroying %s, so it comes partly from dependencies recorded in the state, and `validate` does not see it."},
		{n.orphans, "It includes %s, which is in the state but no longer in the files."},
		{n.providers, "It includes a provider, %s, whose settings wait for something on the loop."},
		{n.awaited, "Something waits for the whole of %s, and not just for one output."},
		{n.entered, "It goes into %s by an input, and comes out by an output."},
		{n.repeated, "It includes several instances of one block, %s."},
		{n.actions, "It includes an action, %s."},
	} {
		if len(sign.names) > 0 {
			text = result.Sentences(text, say(sign.words, result.Names(sign.names, namesShown)))
		}
	}
	return text
}

// cause goes from the signs that leave least doubt to those that leave most.
func (n names) cause() result.Prose {
	destroys := len(n.destroyed) > 0
	switch {
	case len(n.orphans) > 0:
		return orphanCause
	case len(n.actions) > 0 && destroys:
		return actionCause
	case len(n.actions) > 0:
		return say("an action reads the resource that triggers it, or something that waits for that resource.")
	case len(n.providers) > 0 && destroys:
		return providerCause
	case len(n.deposed) > 0:
		return say("`create_before_destroy` applies to %s but not for everything that is destroyed in the same run, so the two orders clash. "+
			"Apply the removals and the replacements in separate runs.", result.Names(n.deposed, namesShown))
	case destroys:
		return say("the files now order these objects differently from the state, after a reversed reference, a `moved` block, " +
			"or a change to `create_before_destroy`. Apply that change first, and the replacements afterwards.")
	case len(n.providers) > 0:
		return say("the provider is configured from a resource, a data source or a module that needs that same provider. " +
			"Give what it reads a second configuration, with an alias.")
	case len(n.awaited) > 0:
		return say("a `depends_on` names %s, or an expression reads the whole module, while one of its inputs depends on that reader. "+
			"Wait for the one output that is needed.", result.Names(n.awaited, namesShown))
	case len(n.repeated) > 0 || len(n.Members) == 1 && len(n.resources) == 1:
		return say("a block refers to itself or to its other instances, and the engine orders whole blocks. " +
			"Use `self` in a provisioner, work the value out from the arguments, or split the block in two.")
	case len(n.entered) > 0:
		return say("an input of %s is made from one of its own outputs, perhaps by way of another module. "+
			"Move the resource that needs both sides up to the caller.", result.Names(n.entered, namesShown))
	case len(n.resources) == 0:
		return say("these values are defined by each other. One may have been meant as a variable of the same name.")
	default:
		return say("each resource reads the next or lists it in `depends_on`. Look for a rule, policy or attachment that is written inline " +
			"and can be a resource of its own, or for a name that is read back.")
	}
}

func (n names) needs(engine config.Engine) result.Prose {
	text := say("the root module that the error came from, at the same commit. Run `tfknot explain DIR` on it with the same input.")
	if slices.ContainsFunc(n.Members, func(m engineio.Node) bool { return m.Module() != "" }) {
		text = result.Sentences(text, say("Add `--fetch` if its modules come from a registry or Git."))
	}
	if len(n.destroyed)+len(n.orphans) > 0 {
		text = result.Sentences(text, say("It needs the state too: run `%s state pull > state.json`, and add `--state state.json`. No value in it is shown.", engine))
	}
	return text
}
