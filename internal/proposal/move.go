package proposal

// Move is a kind of edit. Among fixes that are otherwise as good, the earlier move leads.
type Move int

// The moves.
const (
	// Correct mends a name that is wrong.
	Correct Move = iota
	// Split takes a late key apart from the rest of an object.
	Split
	// Forward reads a value where it comes from.
	Forward
	// Reword writes something in a policy in another way, and Build writes an address out from a name.
	Reword
	Build
	// Narrow waits for less of a module.
	Narrow
	// Detach moves a setting to a resource of its own.
	Detach
	// Recheck moves a validation, a condition or a provisioner.
	Recheck
	// Bootstrap adds a provider configuration.
	Bootstrap
	// Relocate gives resources other addresses.
	Relocate
	// Loosen asks for less in a depends_on.
	Loosen
	// TakeBack undoes the change that closed the loop.
	TakeBack
	// ByHand stands for advice.
	ByHand
)
