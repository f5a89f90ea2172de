package engineio

import (
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
)

// Kind is what an engine's node stands for.
type Kind string

// The kinds of node.
const (
	// KindUnknown is a name that could not be read, such as one that a reporter cut short.
	KindUnknown Kind = ""
	// KindResource is a resource of any Mode, or an instance of one.
	KindResource Kind = "resource"
	KindProvider Kind = "provider"
	KindModule   Kind = "module"
	// KindValue is a variable, local, output or check.
	KindValue Kind = "value"
	// KindTrigger is one run of an action, on behalf of a resource.
	KindTrigger Kind = "trigger"
)

// Phase is the part of a thing's life that a node covers.
type Phase string

// The phases. Suffixes that mean the same to tfknot share one.
const (
	// Bare has no suffix: an instance's create, update or read, or a block while validating.
	Bare Phase = ""
	// Expand is a whole block, or the start of a module call.
	Expand  Phase = "expand"
	Close   Phase = "close"
	Destroy Phase = "destroy"
	Forget  Phase = "forget"
	// Orphan is the planning of an object that has left the configuration or is deposed.
	Orphan Phase = "orphan"
	// Before is an action that runs before its resource changes.
	Before Phase = "before"
)

// Node is a member of an engine's graph.
type Node struct {
	// Text is the name as it was given.
	Text  string
	Kind  Kind
	Phase Phase
	// Deposed is the key of a deposed object, else empty.
	Deposed string
	// Resource is set for KindResource, and is the action of a KindTrigger.
	Resource Address
	// TriggeredBy is set for KindTrigger.
	TriggeredBy Address
	// Provider is set for KindProvider.
	Provider Provider
	// name is the address of a KindModule or KindValue, with no keys.
	name string
}

// White space is optional wherever a wrapped line may have lost it.
var (
	suffixRE  = lazy.Regexp(`^((?:"(?:\\.|[^"\\])*"|[^"(])+?)\s*(?:\(((?:"(?:\\.|[^"\\])*"|[^"()])*)\))?$`)
	triggerRE = lazy.Regexp(`^(.+?)\s*triggered\s*by\s*(.+)$`)
	valueRE   = lazy.Regexp(`^` + pathPattern + `((?:var|local|output|check)\.` + namePattern + `)$`)
	dotKeyRE  = lazy.Regexp(`\.(\d+)$`)
	hiddenRE  = lazy.Regexp(hiddenPattern)

	leadingCallsRE = lazy.Regexp(`^` + pathPattern)
)

// ParseNode reads a node's name as any version of either engine prints it, or as tfknot does.
// If it cannot, it returns false and a node of KindUnknown.
func ParseNode(text string) (Node, bool) {
	text = strings.TrimSpace(text)
	m := suffixRE().FindStringSubmatch(text)
	if m == nil {
		return Node{Text: text}, false
	}
	n := Node{Text: text}
	n.Phase, n.Deposed = phaseOf(m[2])
	// Before 0.12, a count index follows a dot.
	name := dotKeyRE().ReplaceAllString(m[1], "[$1]")

	if a, ok := parseAddress(name); ok {
		n.Kind, n.Resource = KindResource, a
	} else if p, ok := ParseProvider(name); ok {
		n.Kind, n.Provider = KindProvider, p
	} else if moduleRE().MatchString(name) {
		n.Kind, n.name = KindModule, string(Module(name).Unkeyed())
	} else if v := valueRE().FindStringSubmatch(name); v != nil {
		n.Kind, n.name = KindValue, moduleOf(v[1]).Unkeyed().Prefix()+v[2]
	} else if action, by, ok := parseTrigger(name); ok {
		n.Kind, n.Resource, n.TriggeredBy = KindTrigger, action, by
	} else {
		return Node{Text: text}, false
	}
	return n, true
}

func parseTrigger(name string) (action, by Address, ok bool) {
	m := triggerRE().FindStringSubmatch(name)
	if m == nil {
		return action, by, false
	}
	action, actionOK := parseAddress(m[1])
	by, byOK := parseAddress(m[2])
	return action, by, actionOK && byOK && action.Mode == Action
}

func phaseOf(suffix string) (phase Phase, deposed string) {
	words, deposed, isDeposed := strings.Cut(strings.ReplaceAll(suffix, " ", ""), "deposed")
	if isDeposed && deposed == "" {
		deposed = "?"
	}
	switch words {
	case "":
		if isDeposed {
			return Orphan, deposed
		}
		return Bare, ""
	case "destroy", "destroytainted":
		return Destroy, deposed
	case "forget":
		return Forget, deposed
	case "orphan":
		return Orphan, ""
	case "apply-before":
		return Before, ""
	case "close", "end":
		return Close, ""
	}
	return Expand, ""
}

// Block is the address that tfknot gives the node's block in the configuration's graph:
// no keys and no phase, except for the start and end of a module call.
func (n Node) Block() string {
	switch n.Kind {
	case KindResource, KindTrigger:
		return string(n.Resource.Block())
	case KindProvider:
		return n.Provider.String()
	case KindModule:
		if n.Phase == Close {
			return n.name + " (end)"
		}
		return n.name + " (start)"
	case KindValue:
		return n.name
	default:
		return n.Text
	}
}

// Module is the module that the node lies in, or that it starts or ends, with no keys.
func (n Node) Module() Module {
	return moduleOf(leadingCallsRE().FindString(strings.TrimSuffix(strings.TrimSuffix(n.Block(), " (start)"), " (end)") + "."))
}

// Hidden reports whether a reporter or a log blanked the name, or a part of it.
func (n Node) Hidden() bool { return n.Kind == KindUnknown || hiddenRE().MatchString(n.Text) }

// NeedsState reports whether the node exists only because of an object in the state.
func (n Node) NeedsState() bool {
	return n.Kind == KindResource && (n.Phase == Destroy || n.Phase == Forget || n.Phase == Orphan)
}

// Resembles reports whether a name from an error may stand for actual. Parts hidden as
// <redacted> or *** match anything, and spaces, which wrapping can drop, are ignored.
func Resembles(name, actual string) bool {
	name, actual = strings.ReplaceAll(name, " ", ""), strings.ReplaceAll(actual, " ", "")
	if !strings.ContainsAny(name, "<*") {
		return name == actual
	}
	parts := hiddenRE().Split(name, -1)
	if len(parts) == 1 {
		return name == actual
	}
	rest, ok := strings.CutPrefix(actual, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
