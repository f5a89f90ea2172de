package explain

// attachment is an argument or nested block of one resource type that also exists as a resource of its own.
type attachment struct {
	// parent is the resource type, and inline the argument or block in it. A dot leads into a nested block.
	parent, inline string
	standalone     string
	form           attachmentForm
	// link gives the standalone resource's arguments that point at the parent, and the parent's attribute for each.
	link []field
	// into is the standalone resource's argument for a value or an element.
	into string
	// renamed gives the arguments of a block that have another name in the standalone resource,
	// and lacks those that have no place there.
	renamed map[string]string
	lacks   []string
	// fixed holds arguments that the standalone resource always gets.
	fixed []field
	// ignored: the parent then needs ignore_changes for the argument. flag names an argument that it then needs set to true.
	ignored bool
	flag    string
	// gates: readers of the parent may need the attachment in place before they can be created.
	gates bool
	// overwrites: creating the standalone resource only writes the same setting again, so nothing needs an import.
	overwrites bool
	// last: where the other side of the loop can move too, that is the better one.
	last bool
}

// field is an argument's name and its value.
type field struct{ name, value string }

// attachmentForm says how the inline form maps to standalone resources.
type attachmentForm int

const (
	// byHand has no mechanical mapping.
	byHand attachmentForm = iota
	// oneValue is an argument that moves whole.
	oneValue
	// perElement is a list with a resource for each element.
	perElement
	// perBlock has a resource for each nested block.
	perBlock
	// perSource is perBlock with a resource for each address range or group in a block.
	perSource
	// onObject is a map that moves whole to a resource that finds its Kubernetes object by metadata.
	onObject
)

func to(name, attribute string) []field { return []field{{name, attribute}} }

func policyOf(parent, argument string, link []field) attachment {
	return attachment{parent: parent, inline: argument, standalone: parent + "_policy", form: oneValue, link: link, into: argument, overwrites: true}
}

func gating(a attachment) attachment {
	a.gates = true
	return a
}

func inGroup(name string) []field {
	return []field{{"resource_group_name", "resource_group_name"}, {name, "name"}}
}

var aclRenames = map[string]string{"rule_no": "rule_number", "action": "rule_action"}

// anyKubernetesObject stands for every resource type of that provider.
const anyKubernetesObject = "kubernetes_*"

var attachments = []attachment{
	{parent: "aws_security_group", inline: "ingress", standalone: "aws_vpc_security_group_ingress_rule", form: perSource, link: to("security_group_id", "id"), renamed: map[string]string{"protocol": "ip_protocol"}},
	{parent: "aws_security_group", inline: "egress", standalone: "aws_vpc_security_group_egress_rule", form: perSource, link: to("security_group_id", "id"), renamed: map[string]string{"protocol": "ip_protocol"}, last: true},
	{parent: "aws_route_table", inline: "route", standalone: "aws_route", form: perBlock, link: to("route_table_id", "id"), renamed: map[string]string{"cidr_block": "destination_cidr_block", "ipv6_cidr_block": "destination_ipv6_cidr_block"}},
	{parent: "aws_network_acl", inline: "ingress", standalone: "aws_network_acl_rule", form: perBlock, link: to("network_acl_id", "id"), renamed: aclRenames, fixed: []field{{"egress", "false"}}},
	{parent: "aws_network_acl", inline: "egress", standalone: "aws_network_acl_rule", form: perBlock, link: to("network_acl_id", "id"), renamed: aclRenames, fixed: []field{{"egress", "true"}}},
	{parent: "aws_eip", inline: "instance", standalone: "aws_eip_association", form: oneValue, link: to("allocation_id", "id"), into: "instance_id"},
	{parent: "aws_network_interface", inline: "attachment", standalone: "aws_network_interface_attachment", form: perBlock, link: to("network_interface_id", "id"), renamed: map[string]string{"instance": "instance_id"}},
	{parent: "aws_autoscaling_group", inline: "target_group_arns", standalone: "aws_autoscaling_attachment", form: perElement, link: to("autoscaling_group_name", "name"), into: "lb_target_group_arn", overwrites: true},

	gating(policyOf("aws_kms_key", "policy", to("key_id", "id"))),
	policyOf("aws_s3_bucket", "policy", to("bucket", "id")),
	gating(policyOf("aws_sqs_queue", "policy", to("queue_url", "id"))),
	gating(policyOf("aws_sns_topic", "policy", to("arn", "arn"))),
	policyOf("aws_secretsmanager_secret", "policy", to("secret_arn", "arn")),
	policyOf("aws_vpc_endpoint", "policy", to("vpc_endpoint_id", "id")),
	policyOf("aws_api_gateway_rest_api", "policy", to("rest_api_id", "id")),
	policyOf("aws_opensearch_domain", "access_policies", to("domain_name", "domain_name")),
	{parent: "aws_iam_role", inline: "inline_policy", standalone: "aws_iam_role_policy", form: perBlock, link: to("role", "id"), gates: true, overwrites: true},
	{parent: "aws_iam_role", inline: "managed_policy_arns", standalone: "aws_iam_role_policy_attachment", form: perElement, link: to("role", "name"), into: "policy_arn", gates: true, overwrites: true},

	{parent: "aws_sqs_queue", inline: "redrive_policy", standalone: "aws_sqs_queue_redrive_policy", form: oneValue, link: to("queue_url", "id"), into: "redrive_policy", overwrites: true, last: true},
	{parent: "aws_sqs_queue", inline: "redrive_allow_policy", standalone: "aws_sqs_queue_redrive_allow_policy", form: oneValue, link: to("queue_url", "id"), into: "redrive_allow_policy", overwrites: true},
	{parent: "aws_s3_bucket", inline: "cors_rule", standalone: "aws_s3_bucket_cors_configuration", link: to("bucket", "id"), overwrites: true},
	{parent: "aws_s3_bucket", inline: "logging", standalone: "aws_s3_bucket_logging", link: to("bucket", "id"), overwrites: true},
	{parent: "aws_s3_bucket", inline: "replication_configuration", standalone: "aws_s3_bucket_replication_configuration", link: to("bucket", "id"), overwrites: true},
	{parent: "aws_s3_bucket", inline: "server_side_encryption_configuration", standalone: "aws_s3_bucket_server_side_encryption_configuration", link: to("bucket", "id"), overwrites: true},

	{parent: "azurerm_network_security_group", inline: "security_rule", standalone: "azurerm_network_security_rule", form: perBlock, link: inGroup("network_security_group_name")},
	{parent: "azurerm_route_table", inline: "route", standalone: "azurerm_route", form: perBlock, link: inGroup("route_table_name")},
	{parent: "azurerm_virtual_network", inline: "subnet", standalone: "azurerm_subnet", link: inGroup("virtual_network_name")},
	{parent: "azurerm_virtual_network", inline: "dns_servers", standalone: "azurerm_virtual_network_dns_servers", form: oneValue, link: to("virtual_network_id", "id"), into: "dns_servers", overwrites: true},
	{parent: "azurerm_storage_account", inline: "network_rules", standalone: "azurerm_storage_account_network_rules", form: perBlock, link: to("storage_account_id", "id")},
	{parent: "azurerm_key_vault", inline: "access_policy", standalone: "azurerm_key_vault_access_policy", form: perBlock, link: to("key_vault_id", "id"), gates: true},
	{parent: "azurerm_storage_account", inline: "customer_managed_key", standalone: "azurerm_storage_account_customer_managed_key", form: perBlock, link: to("storage_account_id", "id"), ignored: true},
	{parent: "azurerm_cognitive_account", inline: "customer_managed_key", standalone: "azurerm_cognitive_account_customer_managed_key", form: perBlock, link: to("cognitive_account_id", "id"), ignored: true},
	{parent: "azurerm_mssql_server", inline: "transparent_data_encryption_key_vault_key_id", standalone: "azurerm_mssql_server_transparent_data_encryption", form: oneValue, link: to("server_id", "id"), into: "key_vault_key_id", ignored: true, overwrites: true},

	{parent: "google_compute_instance", inline: "attached_disk", standalone: "google_compute_attached_disk", form: perBlock, link: to("instance", "id"), renamed: map[string]string{"source": "disk"}, ignored: true,
		lacks: []string{"disk_encryption_key_raw", "disk_encryption_key_rsa", "disk_encryption_key_sha256", "disk_encryption_service_account", "force_attach", "kms_key_self_link"}},
	{parent: "google_compute_instance_group", inline: "instances", standalone: "google_compute_instance_group_membership", form: perElement, link: []field{{"project", "project"}, {"zone", "zone"}, {"instance_group", "name"}}, into: "instance"},
	{parent: "google_bigquery_dataset", inline: "access", standalone: "google_bigquery_dataset_access", form: perBlock, link: []field{{"project", "project"}, {"dataset_id", "dataset_id"}}},
	{parent: "google_compute_security_policy", inline: "rule", standalone: "google_compute_security_policy_rule", link: to("security_policy", "name")},
	{parent: "google_container_cluster", inline: "node_pool", standalone: "google_container_node_pool", link: to("cluster", "id")},
	{parent: "google_access_context_manager_service_perimeter", inline: "status.resources", standalone: "google_access_context_manager_service_perimeter_resource", form: perElement, link: to("perimeter_name", "name"), into: "resource", ignored: true},

	{parent: "kubernetes_config_map_v1", inline: "data", standalone: "kubernetes_config_map_v1_data", form: onObject, into: "data", ignored: true, gates: true, overwrites: true},
	{parent: "kubernetes_secret_v1", inline: "data", standalone: "kubernetes_secret_v1_data", form: onObject, into: "data", ignored: true, gates: true, overwrites: true},
	{parent: anyKubernetesObject, inline: "metadata.annotations", standalone: "kubernetes_annotations", form: onObject, into: "annotations", ignored: true, overwrites: true},
	{parent: anyKubernetesObject, inline: "metadata.labels", standalone: "kubernetes_labels", form: onObject, into: "labels", ignored: true, overwrites: true},

	{parent: "vault_identity_group", inline: "member_entity_ids", standalone: "vault_identity_group_member_entity_ids", form: oneValue, link: to("group_id", "id"), into: "member_entity_ids", flag: "external_member_entity_ids", overwrites: true},
	{parent: "vault_identity_group", inline: "member_group_ids", standalone: "vault_identity_group_member_group_ids", form: oneValue, link: to("group_id", "id"), into: "member_group_ids", flag: "external_member_group_ids", overwrites: true},
	{parent: "vault_identity_group", inline: "policies", standalone: "vault_identity_group_policies", form: oneValue, link: to("group_id", "id"), into: "policies", flag: "external_policies", overwrites: true},
	{parent: "vault_identity_entity", inline: "policies", standalone: "vault_identity_entity_policies", form: oneValue, link: to("entity_id", "id"), into: "policies", flag: "external_policies", overwrites: true},
	{parent: "vault_identity_oidc_key", inline: "allowed_client_ids", standalone: "vault_identity_oidc_key_allowed_client_id", form: perElement, link: to("key_name", "name"), into: "allowed_client_id", overwrites: true},
}

// ruleSources gives the lists of an inline security group rule, and the argument for one of their elements.
var ruleSources = []field{
	{"cidr_blocks", "cidr_ipv4"}, {"ipv6_cidr_blocks", "cidr_ipv6"},
	{"prefix_list_ids", "prefix_list_id"}, {"security_groups", "referenced_security_group_id"},
}

// placement lists, by provider, the parent's arguments that say where it lives. A standalone resource needs them too.
var placement = map[string]string{"aws": "region", "vault": "namespace"}

// kubernetesKind is how the API names an object.
type kubernetesKind struct {
	apiVersion, kind string
	clusterWide      bool
}

// kubernetesKinds are by resource type, less its kubernetes_ and any _v1.
var kubernetesKinds = map[string]kubernetesKind{
	"cluster_role":            {"rbac.authorization.k8s.io/v1", "ClusterRole", true},
	"cluster_role_binding":    {"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", true},
	"config_map":              {"v1", "ConfigMap", false},
	"cron_job":                {"batch/v1", "CronJob", false},
	"daemon_set":              {"apps/v1", "DaemonSet", false},
	"deployment":              {"apps/v1", "Deployment", false},
	"ingress":                 {"networking.k8s.io/v1", "Ingress", false},
	"job":                     {"batch/v1", "Job", false},
	"namespace":               {"v1", "Namespace", true},
	"network_policy":          {"networking.k8s.io/v1", "NetworkPolicy", false},
	"persistent_volume":       {"v1", "PersistentVolume", true},
	"persistent_volume_claim": {"v1", "PersistentVolumeClaim", false},
	"pod":                     {"v1", "Pod", false},
	"role":                    {"rbac.authorization.k8s.io/v1", "Role", false},
	"role_binding":            {"rbac.authorization.k8s.io/v1", "RoleBinding", false},
	"secret":                  {"v1", "Secret", false},
	"service":                 {"v1", "Service", false},
	"service_account":         {"v1", "ServiceAccount", false},
	"stateful_set":            {"apps/v1", "StatefulSet", false},
	"storage_class":           {"storage.k8s.io/v1", "StorageClass", true},
}
