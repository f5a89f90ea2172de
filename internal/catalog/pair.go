package catalog

// oneSided has the types whose objects are joined in pairs by the one that asks, with the arguments that only it sets.
// The first names the peer. They rest on the provider's pages for the two resources.
var oneSided = map[string][]string{
	"oci_core_local_peering_gateway":     {"peer_id"},
	"oci_core_remote_peering_connection": {"peer_id", "peer_region_name"},
}

// OneSided returns the arguments that only one of two joined objects sets, the one that names the other first.
func OneSided(resourceType string) []string { return oneSided[resourceType] }
