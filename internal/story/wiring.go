package story

import "github.com/tfknot/tfknot/internal/result"

// Undeclared says where a provider configuration that has no block gets its settings.
func Undeclared(wiring *result.Wiring) string {
	if wiring.Partial {
		return "No block that was read declares it."
	}
	return "No block declares it, so the environment configures it."
}

// NoProviders stands in place of an empty list of provider configurations.
const NoProviders = "No provider in what was read."

// Unbound counts the resources that are in no configuration's list. It is empty if there are none.
func Unbound(root *result.Root, wiring *result.Wiring) result.Prose {
	unbound := root.Resources - len(wiring.Resources)
	switch {
	case unbound <= 0:
		return ""
	case wiring.Partial:
		return result.Say("%s none that was read.", result.Plural(unbound, "resource gets", "resources get"))
	}
	return result.Say("%s none.", result.Plural(unbound, "resource gets", "resources get"))
}
