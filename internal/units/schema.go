package units

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
)

// schema is what a file or block of Terragrunt's is known to hold. Anything else may make an edge, and so is a gap.
type schema struct {
	arguments []string
	// blocks has nil for those whose contents make no edge and no code.
	blocks map[string]*schema
}

func arguments(names string) *schema { return &schema{arguments: strings.Fields(names)} }

func (s *schema) with(kind string, block *schema) *schema {
	blocks := map[string]*schema{kind: block}
	maps.Copy(blocks, s.blocks)
	return &schema{s.arguments, blocks}
}

var (
	autoincludeSyntax = &schema{
		arguments: strings.Fields(`inputs generate remote_state download_dir prevent_destroy
			terraform_binary terraform_version_constraint terragrunt_version_constraint
			iam_role iam_assume_role_duration iam_assume_role_session_name iam_web_identity_token
			skip retryable_errors retry_max_attempts retry_sleep_interval_sec`), // the last line's are from before 1.0
		blocks: map[string]*schema{
			"dependency": arguments(`config_path enabled skip_outputs mock_outputs mock_outputs_allowed_terraform_commands
				mock_outputs_merge_with_state mock_outputs_merge_strategy_with_state`),
			"dependencies": arguments("paths"),
			"generate":     arguments("path contents if_exists if_disabled disable disable_signature comment_prefix hcl_fmt mutable"),
			"locals":       nil, "terraform": nil, "remote_state": nil, "feature": nil, "exclude": nil, "errors": nil, "catalog": nil, "engine": nil,
		},
	}
	unitSyntax = autoincludeSyntax.with("include", arguments("path expose merge_strategy"))

	// An autoinclude block is checked by the unit or stack that gets it.
	componentSyntax   = arguments("source path values no_dot_terragrunt_stack no_validation update_source_with_cas mutable").with("autoinclude", nil)
	partOfStackSyntax = arguments("").with("unit", componentSyntax).with("stack", componentSyntax)
	stackSyntax       = partOfStackSyntax.with("locals", nil).with("include", arguments("path"))
)

// notUnderstood is the doubt about a block, argument or function that is in no schema.
var notUnderstood = doubt{cause: "a feature that tfknot does not know", remedy: "tfknot follows Terragrunt 1.1. Check the spelling, or upgrade tfknot."}

// strangers names the arguments and blocks of a body that the schema does not have.
func (s *schema) strangers(body *hclsyntax.Body) (parts []string) {
	for _, arg := range config.Args(body) {
		if !slices.Contains(s.arguments, arg.Name) {
			parts = append(parts, arg.Name)
		}
	}
	for _, block := range body.Blocks {
		switch inner, known := s.blocks[block.Type]; {
		case !known:
			parts = append(parts, named(block.Type, block))
		case inner != nil && block.Body != nil:
			for _, part := range inner.strangers(block.Body) {
				parts = append(parts, named(block.Type, block)+"."+part)
			}
		}
	}
	return parts
}
