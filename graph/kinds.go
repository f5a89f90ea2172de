package graph

// NodeKind says what a node stands for. Later releases may add kinds.
type NodeKind string

// The nodes of a configuration.
const (
	Resource  NodeKind = "resource"
	Data      NodeKind = "data"
	Ephemeral NodeKind = "ephemeral"
	Action    NodeKind = "action"
	Check     NodeKind = "check"
	Local     NodeKind = "local"
	Variable  NodeKind = "variable"
	Output    NodeKind = "output"
	Provider  NodeKind = "provider"
	// ModuleStart is a call's count, for_each and depends_on. Everything inside waits for it.
	ModuleStart NodeKind = "module_start"
	// ModuleEnd waits for everything inside a call.
	ModuleEnd NodeKind = "module_end"
)

// The nodes that a state and a plan add.
const (
	// Instance creates, updates or reads one instance of a resource.
	Instance NodeKind = "instance"
	Destroy  NodeKind = "destroy"
	Forget   NodeKind = "forget"
	// Orphan plans the removal of an instance that has left the configuration.
	Orphan NodeKind = "orphan"
)

// The nodes of the graph between roots.
const (
	// Unit is a Terragrunt unit, and Root any other root module.
	Unit NodeKind = "terragrunt"
	Root NodeKind = "root"
)

// Moved is a moved block. Such nodes have a graph of their own, and its edges are of the kind MovesAfter.
const Moved NodeKind = "moved"

// IsObject reports whether nodes of this kind are blocks that a provider makes or reads.
func (k NodeKind) IsObject() bool { return k == Resource || k == Data || k == Ephemeral }

// IsValue reports whether nodes of this kind only pass a value on.
func (k NodeKind) IsValue() bool { return k == Variable || k == Local || k == Output }

// EdgeKind says why an edge exists. Later releases may add kinds.
type EdgeKind string

// Edges that a reference makes, by where the reference stands.
const (
	// Reference is an ordinary argument, a local or an output's value.
	Reference EdgeKind = "reference"
	DependsOn EdgeKind = "depends_on"
	Count     EdgeKind = "count"
	ForEach   EdgeKind = "for_each"
	Enabled   EdgeKind = "enabled"
	// Provisioner is a provisioner or a connection block.
	Provisioner EdgeKind = "provisioner"
	// Condition is a precondition, a postcondition or a check's assertion.
	Condition          EdgeKind = "condition"
	ReplaceTriggeredBy EdgeKind = "replace_triggered_by"
	Validation         EdgeKind = "validation"
	// Import is an import block, whose references count for the resource it imports.
	Import EdgeKind = "import"
	// ProviderKey picks an instance of a provider that has for_each.
	ProviderKey      EdgeKind = "provider_key"
	ProviderFunction EdgeKind = "provider_function"
	// Trigger is an action_trigger block, whose references count for the action.
	Trigger EdgeKind = "trigger"
	// Invokes runs from a resource to an action in its action_trigger that it must wait for.
	Invokes        EdgeKind = "invokes"
	PreventDestroy EdgeKind = "prevent_destroy"
)

// Edges between roots.
const (
	// Dependency is a Terragrunt dependency block, and Dependencies an entry in the block of that name.
	Dependency   EdgeKind = "dependency"
	Dependencies EdgeKind = "dependencies"
	// RemoteState is a data source that reads another root's outputs.
	RemoteState EdgeKind = "remote-state"
)

// MovesAfter runs from a moved block to one that the engines carry out before it.
const MovesAfter EdgeKind = "moves_after"

// Edges that nobody wrote.
const (
	// UsesProvider runs from a resource to its provider configuration.
	UsesProvider EdgeKind = "provider"
	// Inside runs from a module's contents to the start of its call.
	Inside EdgeKind = "inside"
	// Contains runs from the end of a call to the module's contents.
	Contains EdgeKind = "contains"
	// CheckedLast runs from a check's data source to a resource, since checks run after every change.
	// A graph has it only where it closes a cycle.
	CheckedLast EdgeKind = "checked_last"
	// Unread is what a module that is not installed may hold.
	Unread EdgeKind = "unread"
)

// Written reports whether edges of this kind come from a reference that could be removed from the source.
func (k EdgeKind) Written() bool {
	switch k {
	case Reference, DependsOn, Count, ForEach, Enabled, Provisioner, Condition, ReplaceTriggeredBy,
		Validation, Import, ProviderKey, ProviderFunction, Trigger, Invokes, PreventDestroy, Dependency, Dependencies, RemoteState, MovesAfter:
		return true
	default:
		return false
	}
}
