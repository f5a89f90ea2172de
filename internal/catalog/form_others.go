package catalog

const armorCaveat = "a new policy is in force without this rule at first, allows everything if it has no inline rule left, and ignores later changes to its remaining inline rules"

var googleForms = []Form{
	{
		Standalone: "google_compute_attached_disk", Parent: "google_compute_instance", Inline: "attached_disk", Shape: Blocks,
		Link: []Field{{"project", "project"}, {"zone", "zone"}, {"instance", "id"}}, Renamed: map[string]string{"source": "disk"}, Ignored: true,
		Lacks:  []string{"disk_encryption_key_raw", "disk_encryption_key_rsa", "disk_encryption_key_sha256", "disk_encryption_service_account", "force_attach", "kms_key_self_link"},
		Caveat: "a new instance boots without the disk, and a disk that is attached already must be imported as PROJECT/ZONE/INSTANCE/DISK",
	},
	{
		Standalone: "google_compute_instance_group_membership", Parent: "google_compute_instance_group", Inline: "instances", Shape: Elements,
		Link: []Field{{"project", "project"}, {"zone", "zone"}, {"instance_group", "name"}}, Into: "instance", Ignored: true, Since: "5.16.0",
		Caveat: "an instance that is a member already must be imported as PROJECT/ZONE/GROUP/INSTANCE",
	},
	{
		Standalone: "google_bigquery_dataset_access", Parent: "google_bigquery_dataset", Inline: "access", Shape: Blocks,
		Link: []Field{{"project", "project"}, {"dataset_id", "dataset_id"}}, Partial: true, Ignored: true,
		Caveat: "a new dataset with no inline entry left is opened to its project's readers, writers and owners, and later changes to its remaining inline entries are ignored",
	},
	{
		Standalone: "google_compute_security_policy_rule", Parent: "google_compute_security_policy", Inline: "rule", Shape: Blocks,
		Link: []Field{{"project", "project"}, {"security_policy", "name"}}, Partial: true, Ignored: true, Since: "5.27.0",
		Import: "{^id}/priority/{priority}", Identity: []string{"priority"},
		Caveat: armorCaveat,
	},
	{
		Standalone: "google_compute_region_security_policy_rule", Parent: "google_compute_region_security_policy", Inline: "rules", Shape: Blocks,
		Link: []Field{{"project", "project"}, {"region", "region"}, {"security_policy", "name"}}, Partial: true, Ignored: true, Since: "6.33.0",
		Import: "{^id}/priority/{priority}", Identity: []string{"priority"},
		Caveat: armorCaveat,
	},
	{
		Standalone: "google_container_node_pool", Parent: "google_container_cluster", Inline: "node_pool", Shape: Blocks,
		Link: []Field{{"project", "project"}, {"location", "location"}, {"cluster", "name"}}, Partial: true, Ignored: true, Gates: true,
		Import: "{^project}/{^location}/{^name}/{name}", Identity: byName,
		Caveat: "a new cluster with no inline pool left needs an `initial_node_count` and gets a default pool, and later changes to its remaining inline pools are ignored",
	},
	{
		Standalone: "google_access_context_manager_service_perimeter_resource", Parent: "google_access_context_manager_service_perimeter", Inline: "status.resources", Shape: Elements,
		Link: to("perimeter_name", "name"), Into: "resource", Ignored: true, Import: "{^name}/{resource}",
	},
	{
		Standalone: "google_access_context_manager_service_perimeter_dry_run_resource", Parent: "google_access_context_manager_service_perimeter", Inline: "spec.resources", Shape: Elements,
		Link: to("perimeter_name", "name"), Into: "resource", Ignored: true, Import: "{^name}/{resource}", Since: "5.22.0",
	},
}

var vaultForms = []Form{
	{Standalone: "vault_identity_group_member_entity_ids", Parent: "vault_identity_group", Inline: "member_entity_ids", Link: to("group_id", "id"), Into: "member_entity_ids", Flag: "external_member_entity_ids"},
	{Standalone: "vault_identity_group_member_group_ids", Parent: "vault_identity_group", Inline: "member_group_ids", Link: to("group_id", "id"), Into: "member_group_ids", Flag: "external_member_group_ids", Since: "3.10.0"},
	{Standalone: "vault_identity_group_policies", Parent: "vault_identity_group", Inline: "policies", Link: to("group_id", "id"), Into: "policies", Flag: "external_policies"},
	{Standalone: "vault_identity_entity_policies", Parent: "vault_identity_entity", Inline: "policies", Link: to("entity_id", "id"), Into: "policies", Flag: "external_policies"},
	{
		Standalone: "vault_identity_oidc_key_allowed_client_id", Parent: "vault_identity_oidc_key", Inline: "allowed_client_ids", Shape: Elements,
		Link: to("key_name", "name"), Into: "allowed_client_id",
	},
}

// An application's owners, known clients and redirect URIs are left out, since the pages of their resources call them
// incompatible with azuread_application. So are its roles and scopes, which others read from the application itself.
var azureADForms = []Form{
	{
		Standalone: "azuread_application_identifier_uri", Parent: "azuread_application", Inline: "identifier_uris", Shape: Elements,
		Link: to("application_id", "id"), Into: "identifier_uri", Ignored: true, Since: "2.44.0",
		Caveat: "a URI that the application has already must be imported as /applications/OBJECT_ID/identifierUris/URI, with the URI in base64",
	},
	{
		Standalone: "azuread_group_member", Parent: "azuread_group", Inline: "members", Shape: Elements,
		Link: to("group_object_id", "object_id"), Into: "member_object_id", Import: "{^object_id}/member/{member_object_id}", Gates: true,
	},
	{
		Standalone: "azuread_administrative_unit_member", Parent: "azuread_administrative_unit", Inline: "members", Shape: Elements,
		Link: to("administrative_unit_object_id", "object_id"), Into: "member_object_id", Gates: true, Since: "2.11.0",
		Caveat: "a member that the unit has already must be imported, and a group among them needs `administrative_unit_ids` in its `ignore_changes`",
	},
}

func secretRepositories(secret string) Form {
	return Form{
		Standalone: secret + "_repositories", Parent: secret, Inline: "selected_repository_ids",
		Link: to("secret_name", "secret_name"), Into: "selected_repository_ids", Ignored: true,
		Caveat: "a secret that is replaced, as for a new value, is open to no repository until the next apply",
	}
}

var githubForms = []Form{
	{Standalone: "github_branch_default", Parent: "github_repository", Inline: "default_branch", Link: to("repository", "name"), Into: "branch"},
	{Standalone: "github_repository_topics", Parent: "github_repository", Inline: "topics", Link: to("repository", "name"), Into: "topics"},
	secretRepositories("github_actions_organization_secret"),
	secretRepositories("github_dependabot_organization_secret"),
}

var ociForms = []Form{
	{
		Standalone: "oci_core_route_table_attachment", Parent: "oci_core_subnet", Inline: "route_table_id",
		Link: to("subnet_id", "id"), Into: "route_table_id", Gates: true,
		Caveat: "a new subnet uses the default route table of its VCN until the attachment is made",
	},
}
