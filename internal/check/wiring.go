package check

// addWiring adds the provider bindings and findings.
func (r *run) addWiring() {}
