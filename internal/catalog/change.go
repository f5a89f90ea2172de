package catalog

import "slices"

// The schemas do not say which arguments replace an object, so these rows do.
var (
	replacing = map[string][]string{
		"null_resource":  {"triggers"},
		"random_*":       {"keepers"},
		"terraform_data": {"triggers_replace"},
		"time_*":         {"triggers"},
	}
	updating = map[string][]string{
		"aws_iam_policy":      {"policy", "tags"},
		"aws_iam_role":        {"assume_role_policy", "inline_policy", "managed_policy_arns", "description", "tags"},
		"aws_iam_role_policy": {"policy"},
		"aws_kms_key":         {"policy", "description", "tags"},
		"aws_lambda_function": {"environment", "role", "description", "tags"},
		"aws_security_group":  {"ingress", "egress", "tags"},
		"aws_sns_topic":       {"policy", "tags"},
		"aws_sqs_queue":       {"policy", "redrive_policy", "redrive_allow_policy", "tags"},
		"terraform_data":      {"input"},
		"time_sleep":          {"create_duration", "destroy_duration"},
	}
)

// Replacing returns the arguments of a type that are known to replace an object when they change. There may be more.
func Replacing(resourceType string) (arguments []string) {
	for types, names := range replacing {
		if matches(types, resourceType) {
			arguments = append(arguments, names...)
		}
	}
	slices.Sort(arguments)
	return arguments
}

// UpdatesInPlace reports whether an argument is known to change without replacing its object.
func UpdatesInPlace(resourceType, argument string) bool {
	return slices.Contains(updating[resourceType], argument)
}
