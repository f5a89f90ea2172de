package catalog

import "slices"

// settingless are the providers that work the same wherever they run, or nearly always go without settings.
var settingless = []string{
	"archive", "assert", "cloudinit", "external", "http", "local", "null", "random", "template", "terraform", "time", "tls",
}

// HasSettings reports whether a provider, given by the last part of its source, has settings that say where it works.
func HasSettings(provider string) bool { return !slices.Contains(settingless, provider) }

var clusters = []string{
	"aws_eks_cluster", "azurerm_kubernetes_cluster", "digitalocean_kubernetes_cluster", "google_container_cluster",
	"kind_cluster", "linode_lke_cluster", "oci_containerengine_cluster",
}

// IsCluster reports whether a resource type is a Kubernetes cluster.
func IsCluster(resourceType string) bool { return slices.Contains(clusters, resourceType) }
