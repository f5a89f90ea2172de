package graph

// Edges that a state and a plan add. UsesProvider, Inside and Contains serve their nodes too.
const (
	// InstanceOf runs from an instance to its block, which says what instances there are.
	InstanceOf EdgeKind = "instance_of"
	// Replaces runs from a new object to the destroy of the old one.
	Replaces EdgeKind = "replaces"
	// DependencyDestroyed runs from a change to the destroy of something that the object depends on.
	DependencyDestroyed EdgeKind = "dependency_destroyed"
	// DestroyOrder runs from a destroy to the destroy of an object that depends on it.
	DestroyOrder EdgeKind = "destroy_order"
	// DependentDestroyed runs from a change to the destroy of an object that depends on it.
	DependentDestroyed EdgeKind = "dependent_destroyed"
	// CreateBeforeDestroy is Replaces, DependencyDestroyed or DependentDestroyed, turned round by that setting.
	CreateBeforeDestroy EdgeKind = "create_before_destroy"
	// BeforeAction runs from a change to an action that must run first.
	BeforeAction EdgeKind = "before_action"
	// Unproven is not one edge but a gap in a loop: an engine's error puts both ends in one cycle,
	// and what was read does not show by which way.
	Unproven EdgeKind = "unproven"
)
