package catalog

func inGroup(name string) []Field {
	return []Field{{"resource_group_name", "resource_group_name"}, {name, "name"}}
}

func integration(site string) Form {
	return Form{
		Standalone: "azurerm_app_service_virtual_network_swift_connection", Parent: site, Inline: "virtual_network_subnet_id",
		Link: to("app_service_id", "id"), Into: "subnet_id", Ignored: true, Import: "{^id}/config/virtualNetwork", Gates: true, Last: true,
		Caveat: "a new app starts outside the network, and cannot reach services that allow only that network",
	}
}

var byName = []string{"name"}

var azureForms = []Form{
	{
		Standalone: "azurerm_network_security_rule", Parent: "azurerm_network_security_group", Inline: "security_rule", Shape: Blocks,
		Link: inGroup("network_security_group_name"), Import: "{^id}/securityRules/{name}", Identity: byName,
	},
	{Standalone: "azurerm_route", Parent: "azurerm_route_table", Inline: "route", Shape: Blocks, Link: inGroup("route_table_name"), Import: "{^id}/routes/{name}", Identity: byName},
	{
		Standalone: "azurerm_subnet", Parent: "azurerm_virtual_network", Inline: "subnet", Shape: Blocks, Link: inGroup("virtual_network_name"),
		Import: "{^id}/subnets/{name}", Identity: byName, Gates: true, Last: true, Lacks: []string{"address_prefix"},
		Spinoffs: []Form{
			{Standalone: "azurerm_subnet_network_security_group_association", Inline: "security_group", Link: to("subnet_id", "id"), Into: "network_security_group_id"},
			{Standalone: "azurerm_subnet_route_table_association", Inline: "route_table_id", Link: to("subnet_id", "id"), Into: "route_table_id"},
		},
		Caveat: "a new subnet is created without its security group and route table, which a policy may deny, and an association that exists is imported by its subnet's id",
	},
	{Standalone: "azurerm_virtual_network_dns_servers", Parent: "azurerm_virtual_network", Inline: "dns_servers", Link: to("virtual_network_id", "id"), Into: "dns_servers", Gates: true, Since: "2.69.0"},
	{
		Standalone: "azurerm_virtual_hub_route_table_route", Parent: "azurerm_virtual_hub_route_table", Inline: "route", Shape: Blocks,
		Link: to("route_table_id", "id"), Import: "{^id}/routes/{name}", Identity: byName, Since: "2.82.0",
	},
	{
		Standalone: "azurerm_ip_group_cidr", Parent: "azurerm_ip_group", Inline: "cidrs", Shape: Elements, Link: to("ip_group_id", "id"), Into: "cidr", Ignored: true, Gates: true, Since: "3.42.0",
		Caveat: "a range that is in the group already must be imported as GROUP/cidrs/RANGE, with _ for the slash in the range",
	},
	integration("azurerm_linux_function_app"), integration("azurerm_linux_web_app"), integration("azurerm_windows_function_app"), integration("azurerm_windows_web_app"),
	{
		Standalone: "azurerm_api_management_custom_domain", Parent: "azurerm_api_management", Inline: "hostname_configuration", Shape: Blocks,
		Link: to("api_management_id", "id"), Renamed: map[string]string{"proxy": "gateway"}, Import: "{^id}/customDomains/default", Since: "3.0.0",
		Caveat: "the service's identity must be able to read the certificates before this is applied",
	},
	{
		Standalone: "azurerm_iothub_route", Parent: "azurerm_iothub", Inline: "route", Shape: Blocks, Link: inGroup("iothub_name"),
		Import: "{^id}/routes/{name}", Identity: byName, Gates: true,
	},
	{
		Standalone: "azurerm_iothub_enrichment", Parent: "azurerm_iothub", Inline: "enrichment", Shape: Blocks, Link: inGroup("iothub_name"),
		Import: "{^id}/enrichments/{key}", Identity: []string{"key"}, Gates: true,
	},
	{
		Standalone: "azurerm_storage_account_queue_properties", Parent: "azurerm_storage_account", Inline: "queue_properties", Shape: Blocks,
		Link: to("storage_account_id", "id"), Since: "4.9.0", Last: true,
		Lacks: []string{"hour_metrics", "minute_metrics"}, // they require an "enabled" that the standalone ones refuse
	},
	{
		Standalone: "azurerm_storage_account_network_rules", Parent: "azurerm_storage_account", Inline: "network_rules", Shape: Blocks, Link: to("storage_account_id", "id"),
		Import: "{^id}", Identity: []string{"default_action"}, Caveat: "a new account is open to every network until its rules are added",
	},
	{
		Standalone: "azurerm_key_vault_access_policy", Parent: "azurerm_key_vault", Inline: "access_policy", Shape: Blocks, Link: to("key_vault_id", "id"),
		Import: "{^id}/objectId/{object_id}", Identity: []string{"object_id"}, Gates: true,
		Lacks: []string{"application_id"}, // the id of such a policy has another form
	},
	{
		Standalone: "azurerm_storage_account_customer_managed_key", Parent: "azurerm_storage_account", Inline: "customer_managed_key", Shape: Blocks,
		Link: to("storage_account_id", "id"), Ignored: true, Import: "{^id}", Since: "4.58.0",
	},
	{
		Standalone: "azurerm_cognitive_account_customer_managed_key", Parent: "azurerm_cognitive_account", Inline: "customer_managed_key", Shape: Blocks,
		Link: to("cognitive_account_id", "id"), Ignored: true, Import: "{^id}", Since: "2.75.0",
	},
	{
		Standalone: "azurerm_data_factory_customer_managed_key", Parent: "azurerm_data_factory", Inline: "customer_managed_key_id",
		Link: to("data_factory_id", "id"), Into: "customer_managed_key_id", Ignored: true, Import: "{^id}", Gates: true, Since: "4.40.0",
		Caveat: "the factory's identity must be able to use the key before this is applied",
		Traps:  []Trap{{"customer_managed_key_identity_id", "", "the identity that accesses the key would not move with it"}},
	},
	{
		Standalone: "azurerm_mssql_server_transparent_data_encryption", Parent: "azurerm_mssql_server", Inline: "transparent_data_encryption_key_vault_key_id",
		Link: to("server_id", "id"), Into: "key_vault_key_id", Ignored: true, Caveat: "the server's identity must be able to use the key before this is applied",
	},
}
