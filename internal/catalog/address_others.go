package catalog

func google(resourceType, rest string) Address { return id(resourceType, "projects/{@project}/"+rest) }

// selfLink is the id as a URL. The id repeats the arguments, and the link comes from the API.
func selfLink(resourceType string) Address {
	return address(resourceType, "self_link", "https://www.googleapis.com/compute/v1/{id}").
		doubted("it holds the project's id even where its number is given, and the host differs in Google's sovereign clouds")
}

var googleAddresses = []Address{
	google("google_alloydb_cluster", "locations/{location}/clusters/{cluster_id}"),
	google("google_artifact_registry_repository", "locations/{location}/repositories/{repository_id}"),
	google("google_bigquery_dataset", "datasets/{dataset_id}"),
	google("google_bigquery_routine", "datasets/{dataset_id}/routines/{routine_id}"),
	google("google_bigquery_table", "datasets/{dataset_id}/tables/{table_id}"),
	google("google_bigtable_instance", "instances/{name}"),
	google("google_certificate_manager_certificate_map", "locations/global/certificateMaps/{name}"),
	google("google_cloud_run_v2_job", "locations/{location}/jobs/{name}"),
	google("google_cloud_run_v2_service", "locations/{location}/services/{name}"),
	google("google_cloud_scheduler_job", "locations/{region}/jobs/{name}"),
	google("google_cloud_tasks_queue", "locations/{location}/queues/{name}"),
	google("google_cloudbuildv2_connection", "locations/{location}/connections/{name}"),
	google("google_cloudfunctions2_function", "locations/{location}/functions/{name}"),
	google("google_composer_environment", "locations/{region}/environments/{name}"),
	google("google_compute_address", "regions/{region}/addresses/{name}"),
	google("google_compute_backend_bucket", "global/backendBuckets/{name}"),
	google("google_compute_backend_service", "global/backendServices/{name}"),
	google("google_compute_disk", "zones/{zone}/disks/{name}"),
	google("google_compute_firewall", "global/firewalls/{name}"),
	google("google_compute_forwarding_rule", "regions/{region}/forwardingRules/{name}"),
	google("google_compute_global_address", "global/addresses/{name}"),
	google("google_compute_global_forwarding_rule", "global/forwardingRules/{name}"),
	google("google_compute_ha_vpn_gateway", "regions/{region}/vpnGateways/{name}"),
	google("google_compute_health_check", "global/healthChecks/{name}"),
	google("google_compute_instance", "zones/{zone}/instances/{name}"),
	google("google_compute_instance_group", "zones/{zone}/instanceGroups/{name}"),
	google("google_compute_instance_group_manager", "zones/{zone}/instanceGroupManagers/{name}"),
	google("google_compute_managed_ssl_certificate", "global/sslCertificates/{name}"),
	google("google_compute_network", "global/networks/{name}"),
	google("google_compute_region_backend_service", "regions/{region}/backendServices/{name}"),
	google("google_compute_region_health_check", "regions/{region}/healthChecks/{name}"),
	google("google_compute_region_instance_group_manager", "regions/{region}/instanceGroupManagers/{name}"),
	google("google_compute_region_network_endpoint_group", "regions/{region}/networkEndpointGroups/{name}"),
	google("google_compute_region_security_policy", "regions/{region}/securityPolicies/{name}"),
	google("google_compute_region_url_map", "regions/{region}/urlMaps/{name}"),
	google("google_compute_resource_policy", "regions/{region}/resourcePolicies/{name}"),
	google("google_compute_router", "regions/{region}/routers/{name}"),
	google("google_compute_security_policy", "global/securityPolicies/{name}"),
	google("google_compute_service_attachment", "regions/{region}/serviceAttachments/{name}"),
	google("google_compute_ssl_policy", "global/sslPolicies/{name}"),
	google("google_compute_subnetwork", "regions/{region}/subnetworks/{name}"),
	google("google_compute_target_http_proxy", "global/targetHttpProxies/{name}"),
	google("google_compute_target_https_proxy", "global/targetHttpsProxies/{name}"),
	google("google_compute_target_pool", "regions/{region}/targetPools/{name}"),
	google("google_compute_url_map", "global/urlMaps/{name}"),
	google("google_compute_vpn_tunnel", "regions/{region}/vpnTunnels/{name}"),
	google("google_container_cluster", "locations/{location}/clusters/{name}"),
	google("google_dns_managed_zone", "managedZones/{name}"),
	google("google_dns_policy", "policies/{name}"),
	google("google_eventarc_trigger", "locations/{location}/triggers/{name}"),
	google("google_filestore_instance", "locations/{location}/instances/{name}"),
	google("google_firestore_database", "databases/{name}"),
	google("google_iam_workload_identity_pool", "locations/global/workloadIdentityPools/{workload_identity_pool_id}"),
	google("google_iam_workload_identity_pool_provider", "locations/global/workloadIdentityPools/{workload_identity_pool_id}/providers/{workload_identity_pool_provider_id}"),
	google("google_kms_key_ring", "locations/{location}/keyRings/{name}"),
	google("google_logging_project_sink", "sinks/{name}"),
	google("google_privateca_ca_pool", "locations/{location}/caPools/{name}"),
	google("google_project_iam_custom_role", "roles/{role_id}"),
	google("google_pubsub_schema", "schemas/{name}"),
	google("google_pubsub_subscription", "subscriptions/{name}"),
	google("google_pubsub_topic", "topics/{name}"),
	google("google_redis_instance", "locations/{region}/instances/{name}"),
	google("google_secret_manager_regional_secret", "locations/{location}/secrets/{secret_id}"),
	google("google_secret_manager_secret", "secrets/{secret_id}"),
	google("google_service_account", "serviceAccounts/{email}"),
	google("google_sql_database", "instances/{instance}/databases/{name}"),
	google("google_vpc_access_connector", "locations/{region}/connectors/{name}"),
	google("google_workflows_workflow", "locations/{region}/workflows/{name}"),

	selfLink("google_compute_backend_bucket"),
	selfLink("google_compute_backend_service"),
	selfLink("google_compute_disk"),
	selfLink("google_compute_health_check"),
	selfLink("google_compute_instance"),
	selfLink("google_compute_instance_group"),
	selfLink("google_compute_network"),
	selfLink("google_compute_region_backend_service"),
	selfLink("google_compute_router"),
	selfLink("google_compute_subnetwork"),
	selfLink("google_compute_url_map"),

	id("google_cloud_run_service", "locations/{location}/namespaces/{@project}/services/{name}"),
	id("google_kms_crypto_key", "{key_ring}/cryptoKeys/{name}"),
	id("google_project", "projects/{project_id}"),
	id("google_storage_bucket", "{name}"),
	address("google_project_iam_custom_role", "name", "{id}"),
	address("google_service_account", "email", "{account_id}@{@project}.iam.gserviceaccount.com"),
	address("google_service_account", "member", "serviceAccount:{email}"),
	address("google_service_account", "name", "{id}"),
	address("google_sql_database_instance", "connection_name", "{@project}:{region}:{name}"),
	address("google_storage_bucket", "url", "gs://{name}"),
}

var kubernetesAddresses = func() (all []Address) {
	for _, k := range kubernetesKinds {
		format := "{metadata.namespace}/{metadata.name}"
		if k.clusterWide() {
			format = "{metadata.name}"
		}
		for _, resourceType := range k.types() {
			all = append(all, id(resourceType, format))
		}
	}
	return all
}()

var otherAddresses = []Address{
	address("terraform_data", "output", "{input}"),
	id("vault_policy", "{name}"),
}
