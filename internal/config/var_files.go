package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// VarFiles returns the resolved paths of the variable files that were read for the root.
func (t *Tree) VarFiles() []string {
	if t.inputs == nil {
		return nil
	}
	return t.inputs.files
}

// IsVarFile reports whether a name is that of a variable file.
func IsVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// ParseVarFile returns the arguments of a variable file, and whether it could be parsed.
func ParseVarFile(path string, text []byte) (hclsyntax.Attributes, bool) {
	body, diags := parseAs(path, text, valuesShape)
	if diags.HasErrors() {
		return nil, false
	}
	return body.Attributes, true
}
