package check

import "context"

// Stateful names what an engine wrote. Each field may be empty.
type Stateful struct {
	// State and Plan are the paths of raw state and of a plan as JSON.
	State, Plan string
	// Error is the path of an engine's error.
	Error string
}

// addState adds the cycles that need the state.
func (r *run) addState(_ context.Context) {}
