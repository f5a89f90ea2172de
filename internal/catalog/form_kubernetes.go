package catalog

import "strings"

// kubernetesKind is named by its resource type, less the kubernetes_ and _v1. A kind that has no namespace is marked with a star.
type kubernetesKind struct{ name, apiVersion, kind string }

func (k kubernetesKind) clusterWide() bool { return strings.HasPrefix(k.kind, "*") }

func (k kubernetesKind) types() []string {
	versioned := "kubernetes_" + k.name + "_v1"
	switch k.name {
	case "ingress", "cron_job":
		return []string{versioned} // the unsuffixed type is another API version
	case "daemon_set":
		return []string{versioned, "kubernetes_daemonset"}
	default:
		return []string{versioned, "kubernetes_" + k.name}
	}
}

var kubernetesKinds = []kubernetesKind{
	{"cluster_role", "rbac.authorization.k8s.io/v1", "*ClusterRole"},
	{"cluster_role_binding", "rbac.authorization.k8s.io/v1", "*ClusterRoleBinding"},
	{"config_map", "v1", "ConfigMap"},
	{"cron_job", "batch/v1", "CronJob"},
	{"daemon_set", "apps/v1", "DaemonSet"},
	{"deployment", "apps/v1", "Deployment"},
	{"ingress", "networking.k8s.io/v1", "Ingress"},
	{"ingress_class", "networking.k8s.io/v1", "*IngressClass"},
	{"job", "batch/v1", "Job"},
	{"limit_range", "v1", "LimitRange"},
	{"namespace", "v1", "*Namespace"},
	{"network_policy", "networking.k8s.io/v1", "NetworkPolicy"},
	{"persistent_volume", "v1", "*PersistentVolume"},
	{"persistent_volume_claim", "v1", "PersistentVolumeClaim"},
	{"pod", "v1", "Pod"},
	{"priority_class", "scheduling.k8s.io/v1", "*PriorityClass"},
	{"resource_quota", "v1", "ResourceQuota"},
	{"role", "rbac.authorization.k8s.io/v1", "Role"},
	{"role_binding", "rbac.authorization.k8s.io/v1", "RoleBinding"},
	{"secret", "v1", "Secret"},
	{"service", "v1", "Service"},
	{"service_account", "v1", "ServiceAccount"},
	{"stateful_set", "apps/v1", "StatefulSet"},
	{"storage_class", "storage.k8s.io/v1", "*StorageClass"},
}

var kubernetesForms = func() (forms []Form) {
	immutable := Trap{"immutable", "true", "an immutable object takes no data after it is created"}
	for _, k := range kubernetesKinds {
		kind := strings.TrimPrefix(k.kind, "*")
		link := to("metadata.name", "metadata[0].name")
		if !k.clusterWide() {
			link = append(link, Field{"metadata.namespace", "metadata[0].namespace"})
		}
		// Two resources with one field manager erase each other's writes, and without force they refuse an existing object.
		owned := func(setting string) []Field {
			return []Field{{"field_manager", `"terraform-` + setting + `"`}, {"force", "true"}}
		}
		for _, parent := range k.types() {
			for _, setting := range []string{"annotations", "labels"} {
				form := Form{
					Standalone: "kubernetes_" + setting, Parent: parent, Inline: "metadata." + setting, Shape: Keys, Link: link, Into: setting, Partial: true, Ignored: true, Since: "2.15.0",
					Fixed:  append([]Field{{"api_version", `"` + k.apiVersion + `"`}, {"kind", `"` + kind + `"`}}, owned(setting)...),
					Caveat: "a new object is created without these " + setting + ", and controllers may act on it before they are added", Last: true,
				}
				if k.name == "secret" && setting == "annotations" {
					form.Traps = []Trap{{"type", "kubernetes.io/service-account-token", "a token secret is refused without its annotation"}}
				}
				forms = append(forms, form)
			}
			data := Form{
				Standalone: "kubernetes_" + k.name + "_v1_data", Parent: parent, Inline: "data", Link: link, Into: "data", Fixed: owned("data"), Ignored: true, Gates: true,
				Caveat: "a new object is empty until its data is added", Traps: []Trap{immutable}, Since: "2.15.0",
			}
			switch k.name {
			case "secret":
				data.Since, data.Traps = "2.34.0", append(data.Traps, Trap{"type", "kubernetes.io/", "a secret of this type is refused without its data"})
				fallthrough
			case "config_map":
				forms = append(forms, data)
			}
		}
	}
	return forms
}()
