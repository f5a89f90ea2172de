package catalog

// arnPatterns are for the ARNs that hold an id of the service's choosing. They are formats, with IAM's wildcards for that id.
var arnPatterns = []Address{
	globalARN("aws_cloudfront_distribution", "cloudfront", "distribution/*"),
	arn("aws_acm_certificate", "acm", "certificate/*"),
	arn("aws_cognito_user_pool", "cognito-idp", "userpool/*"),
	arn("aws_efs_file_system", "elasticfilesystem", "file-system/*"),
	arn("aws_instance", "ec2", "instance/*"),
	arn("aws_kms_key", "kms", "key/*"),
	arn("aws_msk_cluster", "kafka", "cluster/{cluster_name}/*"),
	arn("aws_secretsmanager_secret", "secretsmanager", "secret:{name}-??????"),
	address("aws_api_gateway_rest_api", "execution_arn", "arn:{@partition}:execute-api:{@region}:{@account}:*"),
	address("aws_apigatewayv2_api", "execution_arn", "arn:{@partition}:execute-api:{@region}:{@account}:*"),
}

// Pattern returns the format of the narrowest pattern that matches an attribute before its object exists, or nothing.
func Pattern(resourceType, attribute string) string {
	for _, a := range arnPatterns {
		if a.Type == resourceType && a.Attribute == attribute {
			return a.Format
		}
	}
	return ""
}

// MatchingTest returns the condition operator that allows what another does, but heeds wildcards. It is empty if there is none.
func MatchingTest(test string) string {
	return map[string]string{"StringEquals": "StringLike", "StringLike": "StringLike", "ArnEquals": "ArnLike", "ArnLike": "ArnLike"}[test]
}
