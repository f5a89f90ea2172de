package catalog

func groupRule(direction string) Form {
	return Form{
		Standalone: "aws_security_group_rule", Parent: "aws_security_group", Inline: direction, Shape: Blocks,
		Link: to("security_group_id", "id"), Fixed: to("type", `"`+direction+`"`), Last: direction == "egress",
		Sources: [][]string{{"cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"}, {"self"}}, Each: Field{"security_groups", "source_security_group_id"},
		Rivals:   []string{"aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"},
		Import:   "{^id}_{type}_{protocol}_{from_port}_{to_port}{cidr_blocks*}{ipv6_cidr_blocks*}{prefix_list_ids*}{self*}{source_security_group_id*}",
		Identity: []string{"protocol", "from_port", "to_port", "cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "self", "security_groups"},
		Newer:    vpcGroupRule(direction),
	}
}

func vpcGroupRule(direction string) *Form {
	return &Form{
		Standalone: "aws_vpc_security_group_" + direction + "_rule", Parent: "aws_security_group", Inline: direction, Shape: Blocks,
		Link: to("security_group_id", "id"), Renamed: map[string]string{"protocol": "ip_protocol"}, Last: direction == "egress",
		Apart: []Field{
			{"cidr_blocks", "cidr_ipv4"},
			{"ipv6_cidr_blocks", "cidr_ipv6"},
			{"prefix_list_ids", "prefix_list_id"},
			{"security_groups", "referenced_security_group_id"},
			{"self", "referenced_security_group_id"},
		},
		Ports: []string{"from_port", "to_port"}, Portless: Field{"protocol", "-1"},
		Rivals: []string{"aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule", "aws_security_group_rule"},
		Caveat: "a rule that is deployed already must be imported by its sgr- id, or the apply fails",
	}
}

func aclRule(direction, egress string) Form {
	return Form{
		Standalone: "aws_network_acl_rule", Parent: "aws_network_acl", Inline: direction, Shape: Blocks,
		Link: to("network_acl_id", "id"), Fixed: to("egress", egress), Renamed: map[string]string{"rule_no": "rule_number", "action": "rule_action"},
		Import: "{^id}:{rule_number}:{protocol}:{egress}", Identity: []string{"rule_no"},
	}
}

func policyOf(standalone, parent, argument string, link []Field, along ...string) Form {
	return Form{Standalone: standalone, Parent: parent, Inline: argument, Link: link, Into: argument, Along: along, Gates: true}
}

func since(version string, f Form) Form {
	f.Since = version
	return f
}

func eipTarget(inline, into string) Form {
	return Form{
		Standalone: "aws_eip_association", Parent: "aws_eip", Inline: inline, Link: to("allocation_id", "id"), Into: into, Gates: true, Import: "{^association_id}",
		Traps: []Trap{{"associate_with_private_ip", "", "`associate_with_private_ip` would not move with it, so the address would attach to the primary private IP"}},
	}
}

var onBucket = to("bucket", "id")

var awsForms = []Form{
	groupRule("ingress"), groupRule("egress"), aclRule("ingress", "false"), aclRule("egress", "true"),
	{
		Standalone: "aws_route", Parent: "aws_route_table", Inline: "route", Shape: Blocks, Link: to("route_table_id", "id"),
		Renamed: map[string]string{"cidr_block": "destination_cidr_block", "ipv6_cidr_block": "destination_ipv6_cidr_block"},
		Import:  "{^id}_{destination_cidr_block|destination_ipv6_cidr_block|destination_prefix_list_id}", Identity: []string{"cidr_block", "ipv6_cidr_block", "destination_prefix_list_id"},
	},
	eipTarget("instance", "instance_id"), eipTarget("network_interface", "network_interface_id"),
	{
		Standalone: "aws_network_acl_association", Parent: "aws_network_acl", Inline: "subnet_ids", Shape: Elements,
		Link: to("network_acl_id", "id"), Into: "subnet_id", Gates: true, Since: "4.0.0", Last: true,
	},
	{
		Standalone: "aws_vpn_gateway_route_propagation", Parent: "aws_route_table", Inline: "propagating_vgws", Shape: Elements,
		Link: to("route_table_id", "id"), Into: "vpn_gateway_id", Last: true,
		Caveat: "an existing propagation is enabled again because it cannot be imported, and one added outside this configuration is no longer removed",
	},
	{
		Standalone: "aws_ec2_managed_prefix_list_entry", Parent: "aws_ec2_managed_prefix_list", Inline: "entry", Shape: Blocks,
		Link: to("prefix_list_id", "id"), Import: "{^id},{cidr}", Identity: []string{"cidr"}, Gates: true, Since: "3.60.0",
	},
	{
		Standalone: "aws_vpc_endpoint_route_table_association", Parent: "aws_vpc_endpoint", Inline: "route_table_ids", Shape: Elements,
		Link: to("vpc_endpoint_id", "id"), Into: "route_table_id", Import: "{^id}/{route_table_id}", Gates: true, Last: true,
	},
	{
		Standalone: "aws_vpc_endpoint_subnet_association", Parent: "aws_vpc_endpoint", Inline: "subnet_ids", Shape: Elements,
		Link: to("vpc_endpoint_id", "id"), Into: "subnet_id", Import: "{^id}/{subnet_id}", Gates: true, Last: true,
		Caveat: "a new endpoint has no network interfaces at first, so whatever reads them or its DNS entries gets an incomplete list",
		Traps:  []Trap{{"subnet_configuration", "", "its `subnet_configuration` names those subnets"}},
	},
	{
		Standalone: "aws_vpc_endpoint_service_allowed_principal", Parent: "aws_vpc_endpoint_service", Inline: "allowed_principals", Shape: Elements,
		Link: to("vpc_endpoint_service_id", "id"), Into: "principal_arn", Gates: true,
		Caveat: "a principal that is allowed already must be removed from the service first, since it cannot be imported",
	},
	{Standalone: "aws_elb_attachment", Parent: "aws_elb", Inline: "instances", Shape: Elements, Link: to("elb", "id"), Into: "instance"},
	{
		Standalone: "aws_network_interface_attachment", Parent: "aws_network_interface", Inline: "attachment", Shape: Blocks, Link: to("network_interface_id", "id"),
		Renamed: map[string]string{"instance": "instance_id"}, Caveat: "an interface that is attached already must be imported, by the attachment_id in its state",
	},
	{
		Standalone: "aws_autoscaling_attachment", Parent: "aws_autoscaling_group", Inline: "target_group_arns", Shape: Elements,
		Link: to("autoscaling_group_name", "name"), Into: "lb_target_group_arn", Ignored: true, Since: "4.0.0",
		Traps: []Trap{{"wait_for_elb_capacity", "", "the group waits for healthy targets when it is created"}, {"min_elb_capacity", "", "the group waits for healthy targets when it is created"}},
	},

	since("4.59.0", policyOf("aws_kms_key_policy", "aws_kms_key", "policy", to("key_id", "id"), "bypass_policy_lockout_safety_check")),
	since("3.66.0", policyOf("aws_s3control_access_point_policy", "aws_s3_access_point", "policy", to("access_point_arn", "arn"))),
	policyOf("aws_s3_bucket_policy", "aws_s3_bucket", "policy", onBucket),
	policyOf("aws_sqs_queue_policy", "aws_sqs_queue", "policy", to("queue_url", "id")),
	policyOf("aws_sns_topic_policy", "aws_sns_topic", "policy", to("arn", "arn")),
	policyOf("aws_secretsmanager_secret_policy", "aws_secretsmanager_secret", "policy", to("secret_arn", "arn")),
	policyOf("aws_api_gateway_rest_api_policy", "aws_api_gateway_rest_api", "policy", to("rest_api_id", "id")),
	since("4.9.0", policyOf("aws_opensearch_domain_policy", "aws_opensearch_domain", "access_policies", to("domain_name", "domain_name"))),
	policyOf("aws_elasticsearch_domain_policy", "aws_elasticsearch_domain", "access_policies", to("domain_name", "domain_name")),
	{
		Standalone: "aws_vpc_endpoint_policy", Parent: "aws_vpc_endpoint", Inline: "policy", Link: to("vpc_endpoint_id", "id"), Into: "policy", Gates: true, Since: "4.3.0",
		Caveat: "a new endpoint allows full access until its policy is added",
	},
	{
		Standalone: "aws_iam_role_policy", Parent: "aws_iam_role", Inline: "inline_policy", Shape: Blocks, Link: to("role", "name"), Gates: true, Since: "5.68.0",
		Exclusive: &Form{Standalone: "aws_iam_role_policies_exclusive", Link: to("role_name", "name"), Into: "policy_names", Inline: "name"},
	},
	{
		Standalone: "aws_iam_role_policy_attachment", Parent: "aws_iam_role", Inline: "managed_policy_arns", Shape: Elements, Link: to("role", "name"), Into: "policy_arn", Gates: true, Since: "5.72.0",
		Exclusive: &Form{Standalone: "aws_iam_role_policy_attachments_exclusive", Link: to("role_name", "name"), Into: "policy_arns", Inline: "policy_arn"},
	},

	{Standalone: "aws_sqs_queue_redrive_policy", Parent: "aws_sqs_queue", Inline: "redrive_policy", Link: to("queue_url", "id"), Into: "redrive_policy", Since: "4.31.0", Last: true},
	{Standalone: "aws_sqs_queue_redrive_allow_policy", Parent: "aws_sqs_queue", Inline: "redrive_allow_policy", Link: to("queue_url", "id"), Into: "redrive_allow_policy", Since: "4.31.0"},
	{Standalone: "aws_s3_bucket_cors_configuration", Parent: "aws_s3_bucket", Inline: "cors_rule", Shape: Gathered, Link: onBucket, Into: "cors_rule", Since: "4.9.0"},
	{Standalone: "aws_s3_bucket_logging", Parent: "aws_s3_bucket", Inline: "logging", Shape: Blocks, Link: onBucket, Defaults: to("target_prefix", `""`), Ignored: true, Since: "4.9.0"},
	{
		Standalone: "aws_s3_bucket_server_side_encryption_configuration", Parent: "aws_s3_bucket", Inline: "server_side_encryption_configuration", Shape: Blocks,
		Link: onBucket, Gates: true, Since: "4.9.0",
	},
	{
		Standalone: "aws_s3_bucket_replication_configuration", Parent: "aws_s3_bucket", Inline: "replication_configuration", Shape: Blocks, Link: onBucket, Since: "4.9.0",
		Renamed: map[string]string{"rules": "rule", "account_id": "account"},
		Lacks:   []string{"delete_marker_replication_status", "replica_kms_key_id", "metrics", "replication_time", "filter", "source_selection_criteria"},
		Caveat:  "replication is refused until both buckets have versioning, so it must wait for any aws_s3_bucket_versioning",
	},
}
