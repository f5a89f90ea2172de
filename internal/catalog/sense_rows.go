package catalog

import "strings"

// These rows rest on the languages of the engines and of Terragrunt. They are by the type of the top-level block.
var (
	structuralArguments = map[string]string{
		"module":       "source version for_each depends_on providers.*",
		"provider":     "alias version for_each",
		"output":       "depends_on",
		"import":       "to provider",
		"moved":        "from to",
		"removed":      "from",
		"terraform":    "source required_version required_providers.* required_providers.*.source required_providers.*.version",
		"include":      "path merge_strategy",
		"dependency":   "config_path",
		"dependencies": "paths",
		"unit":         "source path",
		"stack":        "source path",
	}
	plainArguments = map[string]string{
		"dependency":   "mock_outputs_allowed_terraform_commands mock_outputs_merge_strategy_with_state",
		"generate":     "path if_exists",
		"remote_state": stateArguments,
	}
)

const (
	metaArguments = "for_each provider depends_on lifecycle.ignore_changes lifecycle.replace_triggered_by"
	// stateArguments say where a state is kept.
	stateArguments = "backend config.bucket config.prefix config.path config.region config.container_name " +
		"config.storage_account_name config.organization config.workspaces.name"

	// The value of a condition may be an external id or a shared secret, unless it is compared as an ARN.
	policyKeys = "Version Statement.Sid Statement.Effect Statement.Action Statement.NotAction Statement.Resource " +
		"Statement.NotResource Statement.Principal Statement.Principal.* Statement.NotPrincipal.* " +
		"Statement.Condition.ArnEquals.* Statement.Condition.ArnLike.*"
	policyDocumentArguments = "version statement.sid statement.effect statement.actions statement.not_actions " +
		"statement.resources statement.not_resources statement.principals.* statement.not_principals.* " +
		"statement.condition.test statement.condition.variable binding.role binding.members rule.path rule.capabilities"
)

// plainEndings end the names of the arguments that hold a name, an address or a choice.
// URLs and hosts are left out, since they can hold a password or a token.
var plainEndings = strings.Fields(`
	name names name_prefix identifier bucket namespace project domain role roles member members principal branch
	id ids arn arns ami region location zone zones cidr cidrs cidr_block cidr_blocks cidr_range
	address_prefix address_prefixes address_space
	type types mode method protocol protocols action actions permissions effect direction access behavior strategy
	tier sku size class runtime handler engine version algorithm status`)

// secretEndings end the names of the ids that let whoever knows them in.
var secretEndings = []string{"external_id", "role_id", "secret_id", "access_key_id", "session_id", "token_id"}

var (
	namingArguments = map[string]int{
		"lookup": 1, "file": 0, "filebase64": 0, "fileexists": 0, "templatefile": 0,
		"find_in_parent_folders": 0, "read_terragrunt_config": 0, "read_tfvars_file": 0, "get_env": 0,
	}
	passingFunctions = []string{"jsonencode", "toset", "tolist", "concat", "flatten", "distinct", "compact", "merge"}
)
