package loop

import (
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Step puts an edge of the configuration graph into words.
func (c Config) Step(edge *graph.Edge) result.Step { return c.Tell(c.Link(edge)) }

// Tell is Step for a link.
func (c Config) Tell(l Link) result.Step {
	phrase := l.phrase()
	return result.Step{
		From: l.Dependent.Address, To: l.Dependency.Address, Kind: l.Kind, Range: c.Sources.Locate(l.Range),
		Subject: l.FromName(), Phrase: phrase, Reason: say("`%s` %s.", l.FromName(), phrase),
		Relay: l.Relays(), Edge: l.Edge,
	}
}

var say = result.Say

// phrase says why the link's dependent waits, as the rest of a sentence that starts with its name.
func (l Link) phrase() result.Prose {
	to := l.ToName()
	switch l.Kind {
	case graph.UsesProvider:
		return say("cannot start until its provider, `%s`, is configured", to)
	case graph.Inside:
		return say("is part of `%s`, so it waits for whatever that call waits for", to)
	case graph.Contains:
		return l.containsPhrase()
	case graph.Unread:
		if l.Dependency.Kind == graph.Provider {
			return say("may need `%s`; the module is not installed, so tfknot cannot tell", to)
		}
		return say("may be made from the input `%s`; the module is not installed, so tfknot cannot tell", syntax.LastName(to))
	case graph.DependsOn:
		return say("waits for %s, because of its `depends_on`", l.Object())
	case graph.Count, graph.ForEach, graph.Enabled:
		if l.Dependent.Kind == graph.ModuleStart {
			return say("cannot start anything until its `%s` is known, which reads %s", l.Kind, l.read())
		}
		return say("takes its `%s` from %s", l.Kind, l.read())
	case graph.ReplaceTriggeredBy:
		return say("watches %s with `replace_triggered_by`", l.Object())
	case graph.Validation:
		return say("cannot be used until its `validation` has read %s", l.read())
	case graph.Import:
		if l.Dependent == l.Dependency {
			return say("is read by the `import` block that imports it")
		}
		return say("is imported by an `import` block that reads %s", l.read())
	case graph.ProviderKey:
		return say("picks its provider instance with a key that reads %s", l.read())
	case graph.ProviderFunction:
		return say("calls a function of `%s`, which must be configured first", to)
	case graph.Invokes:
		return say("runs %s from its `action_trigger`, and waits until that is done", l.Object())
	case graph.CheckedLast:
		return say("belongs to a `check`, and an apply runs checks after every change, so it waits for `%s`", to)
	case graph.PreventDestroy:
		return say("takes its `prevent_destroy` from %s", l.read())
	case graph.Trigger:
		return say("is run by an `action_trigger` that waits for %s", l.Object())
	default:
		return l.referencePhrase()
	}
}

func (l Link) containsPhrase() result.Prose {
	inner := strings.TrimPrefix(l.ToName(), l.FromName()+".")
	switch l.Dependency.Kind {
	case graph.Variable:
		return say("is not done until it has its input `%s`", syntax.LastName(inner))
	case graph.Output:
		return say("is not done until it has its output `%s`", syntax.LastName(inner))
	case graph.Provider:
		return say("is not done until its own `%s` is configured", inner)
	case graph.ModuleEnd:
		return say("is not done until everything in its `%s` is done", inner)
	}
	if l.ToName() == l.FromName() {
		return say("cannot finish before it has started")
	}
	return say("is not done until its `%s` is done", inner)
}

func (l Link) referencePhrase() result.Prose {
	switch {
	case l.Ref == nil:
		return say("waits for %s", l.Object())
	case l.Dependent.Kind == graph.Variable:
		return say("is an input, set from %s", l.read())
	case l.Dependent.Kind == graph.Local:
		return say("is computed from %s", l.read())
	case l.Dependent.Kind == graph.Output && l.Kind == graph.Reference:
		return say("takes its value from %s", l.read())
	case l.Dependent.Kind == graph.Provider:
		return say("takes its %s from %s", l.Setting(), l.read())
	case l.Dependency.Kind == graph.ModuleEnd:
		return say("in its %s, reads %s", l.Setting(), l.read())
	default:
		return say("reads %s in its %s", l.read(), l.Setting())
	}
}

// Setting names the argument or block that holds the link's reference.
func (l Link) Setting() result.Prose {
	within := l.Ref.Within
	switch {
	case len(within) == 0:
		return say("`%s`", l.Ref.Arg.Name)
	case within[0].Type == "lifecycle":
		return say("`%s`", within[len(within)-1].Type)
	default:
		return say("`%s` block", config.NestedType(within[0]))
	}
}

// Object names what the link waits for.
func (l Link) Object() result.Prose {
	switch {
	case l.Dependency == l.Dependent:
		return say("itself")
	case l.Dependency.Kind == graph.ModuleEnd:
		return say("all of `%s`", l.Written())
	default:
		return say("`%s`", l.Written())
	}
}

// Written returns the dependency's name as the module that holds the reference knows it.
func (l Link) Written() string {
	if l.Ref == nil || l.In.Scope.Path == "" {
		return l.ToName()
	}
	return strings.TrimPrefix(l.ToName(), l.In.Scope.Path+".")
}

// read names what the link's reference reads, and where that is a whole module, why.
func (l Link) read() result.Prose {
	to := l.Written()
	switch l.Form() {
	case ComputedKey:
		return say("`%s` by a computed key, and so waits for all of it", to)
	case Splat:
		return say("`%s` through a splat, and so waits for all of it", to)
	case BareModule:
		return say("`%s` as a whole, and so waits for all of it", to)
	case Undeclared:
		return say("`%s`, which is not an output, and so waits for all of `%s`", to+"."+l.Ref.Attribute(), to)
	}
	attribute := l.Attribute()
	switch {
	case l.Dependency == l.Dependent && attribute != "":
		return say("its own `%s`", attribute)
	case attribute != "" && l.Dependency.Kind != graph.Output:
		return say("`%s`", to+"."+attribute)
	default:
		return l.Object()
	}
}

// Attribute returns the attribute or key that the link's reference reads, if it reads just one.
func (l Link) Attribute() string {
	if l.Ref == nil {
		return ""
	}
	return syntax.UseOf(l.Ref).First()
}

// Whole is Object with the dependency's full address, for a sentence that stands apart from the loop.
func (l Link) Whole() result.Prose {
	if l.Dependency.Kind == graph.ModuleEnd {
		return say("all of `%s`", l.ToName())
	}
	return say("`%s`", l.ToName())
}
