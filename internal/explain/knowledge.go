package explain

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
)

// The tables here and in attachments.go are all that tfknot knows about particular resource types.
// Their names follow the schemas of aws 6.46, azurerm 4.74, google 7.33, kubernetes 3.1 and vault 5.9,
// and a test holds them to the names that scripts/schema-names records.

// repeats lists the computed attributes that have the value of an argument, by resource type.
// An attribute with an argument's own name needs no entry.
var repeats = map[string]map[string]string{
	"aws_cloudwatch_log_group":                          {"id": "name"},
	"aws_dynamodb_table":                                {"id": "name"},
	"aws_ecr_repository":                                {"id": "name"},
	"aws_eks_cluster":                                   {"id": "name"},
	"aws_iam_group":                                     {"id": "name"},
	"aws_iam_instance_profile":                          {"id": "name"},
	"aws_iam_role":                                      {"id": "name"},
	"aws_iam_user":                                      {"id": "name"},
	"aws_kms_key_policy":                                {"id": "key_id"},
	"aws_lambda_function":                               {"id": "function_name"},
	"aws_s3_bucket":                                     {"id": "bucket"},
	"aws_s3_bucket_ownership_controls":                  {"id": "bucket"},
	"aws_s3_bucket_policy":                              {"id": "bucket"},
	"aws_s3_bucket_public_access_block":                 {"id": "bucket"},
	"aws_secretsmanager_secret_policy":                  {"id": "secret_arn"},
	"aws_sns_topic_policy":                              {"id": "arn"},
	"aws_sqs_queue_policy":                              {"id": "queue_url"},
	"aws_ssm_parameter":                                 {"id": "name"},
	"azurerm_storage_account_customer_managed_key":      {"id": "storage_account_id"},
	"azurerm_storage_account_network_rules":             {"id": "storage_account_id"},
	"azurerm_subnet_nat_gateway_association":            {"id": "subnet_id"},
	"azurerm_subnet_network_security_group_association": {"id": "subnet_id"},
	"azurerm_subnet_route_table_association":            {"id": "subnet_id"},
	"google_storage_bucket":                             {"id": "name"},
	"terraform_data":                                    {"output": "input"},
	"vault_policy":                                      {"id": "name"},
}

// repeatedArgument returns the argument of b whose value the steps after a reference's target only read back,
// and how many of the steps that takes.
func repeatedArgument(b *config.Block, steps hcl.Traversal) (*hclsyntax.Attribute, int) {
	if len(steps) == 0 {
		return nil, 0
	}
	attribute, _ := keyOf(steps[0])
	if argument, known := repeats[b.Type][attribute]; known {
		attribute = argument
	}
	if arg := b.Arg(attribute); arg != nil && attribute != "provider" && !config.IsCallSetting(attribute) {
		return arg, 1
	}
	// The one block of its type is read as a list: metadata[0].name.
	if nested := config.Nested(b.Body, attribute); len(nested) == 1 && len(steps) > 2 {
		inner, _ := keyOf(steps[2])
		return nested[0].Body.Attributes[inner], 3
	}
	return nil, 0
}

// predictable is a computed attribute that can be written out in advance. NAME in format stands for the argument.
type predictable struct{ argument, format string }

// predictables are by resource type and attribute.
var predictables = map[string]map[string]predictable{
	"aws_cloudwatch_log_group":   {"arn": {"name", "arn:aws:logs:REGION:ACCOUNT_ID:log-group:NAME"}},
	"aws_dynamodb_table":         {"arn": {"name", "arn:aws:dynamodb:REGION:ACCOUNT_ID:table/NAME"}},
	"aws_iam_policy":             {"arn": {"name", "arn:aws:iam::ACCOUNT_ID:policy/NAME"}},
	"aws_iam_role":               {"arn": {"name", "arn:aws:iam::ACCOUNT_ID:role/NAME"}},
	"aws_iam_user":               {"arn": {"name", "arn:aws:iam::ACCOUNT_ID:user/NAME"}},
	"aws_lambda_function":        {"arn": {"function_name", "arn:aws:lambda:REGION:ACCOUNT_ID:function:NAME"}},
	"aws_opensearch_domain":      {"arn": {"domain_name", "arn:aws:es:REGION:ACCOUNT_ID:domain/NAME"}},
	"aws_s3_bucket":              {"arn": {"bucket", "arn:aws:s3:::NAME"}},
	"aws_sfn_state_machine":      {"arn": {"name", "arn:aws:states:REGION:ACCOUNT_ID:stateMachine:NAME"}},
	"aws_sns_topic":              {"arn": {"name", "arn:aws:sns:REGION:ACCOUNT_ID:NAME"}},
	"aws_sqs_queue":              {"arn": {"name", "arn:aws:sqs:REGION:ACCOUNT_ID:NAME"}, "url": {"name", "https://sqs.REGION.amazonaws.com/ACCOUNT_ID/NAME"}},
	"azurerm_key_vault":          {"vault_uri": {"name", "https://NAME.vault.azure.net/"}},
	"azurerm_linux_function_app": {"default_hostname": {"name", "NAME.azurewebsites.net"}},
	"azurerm_linux_web_app":      {"default_hostname": {"name", "NAME.azurewebsites.net"}},
	"azurerm_windows_web_app":    {"default_hostname": {"name", "NAME.azurewebsites.net"}},
	"google_service_account":     {"email": {"account_id", "NAME@PROJECT.iam.gserviceaccount.com"}},
}
