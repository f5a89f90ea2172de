package units

import (
	"slices"
	"strings"
)

// Foreign is a file of another tool that orders roots or assembles them. tfknot reads none.
type Foreign struct{ Tool, Path string }

// toolOf returns the tool that a file belongs to, or the empty string.
func toolOf(name string) string {
	hasSuffix := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	switch {
	case hasSuffix(".tfcomponent.hcl", ".tfdeploy.hcl", ".tfstack.hcl", ".tfcomponent.json", ".tfdeploy.json", ".tfstack.json"):
		return "Terraform Stacks"
	case hasSuffix(".tm.hcl", ".tmgen") || name == "terramate.tm" || name == "stack.tm":
		return "Terramate"
	case name == "atmos.yaml" || name == "atmos.yml" || name == ".atmos.yaml":
		return "Atmos"
	}
	return ""
}
