package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/eval"
)

// Var is one --var flag, or with File set one --var-file flag.
type Var struct {
	Name, Value string
	File        string
}

// inputs holds the values that are given for the root's variables from outside.
type inputs struct {
	root   *Module
	values map[string]cty.Value
	// unreadFile is true when a variable file could not be read, so that any value it may set is not known.
	unreadFile  bool
	diagnostics hcl.Diagnostics
}

// readInputs applies the sources of values in the engines' order. Later wins.
func readInputs(root *Module, opts Options) *inputs {
	in := &inputs{root: root, values: map[string]cty.Value{}}
	for _, pair := range opts.Environ {
		if setting, found := strings.CutPrefix(pair, "TF_VAR_"); found {
			name, text, _ := strings.Cut(setting, "=")
			in.setText(name, text)
		}
	}
	for _, path := range automaticVarFiles(root.Dir) {
		// These are often encrypted or absent in CI, and no cycle depends on them.
		in.readFile(path, hcl.DiagWarning)
	}
	for _, v := range opts.Vars {
		if v.File != "" {
			path, _ := filepath.Abs(v.File) // fails only without a working folder, and reading then says so
			in.readFile(path, hcl.DiagError)
		} else if !in.setText(v.Name, v.Value) && !opts.VarsShared && !root.Broken() {
			in.diagnostics = append(in.diagnostics, &hcl.Diagnostic{
				Severity: hcl.DiagError, Summary: fmt.Sprintf("--var sets %q, but the root declares no such variable", v.Name),
			})
		}
	}
	return in
}

func automaticVarFiles(dir string) []string {
	var first, rest []string
	entries, _ := os.ReadDir(dir) // loading the module reports a folder that cannot be listed
	for _, e := range entries {
		switch name := strings.TrimSuffix(e.Name(), ".json"); {
		case name == "terraform.tfvars":
			first = append(first, filepath.Join(dir, e.Name()))
		case strings.HasSuffix(name, ".auto.tfvars"):
			rest = append(rest, filepath.Join(dir, e.Name()))
		}
	}
	return append(first, rest...)
}

// setText takes a value from a flag or the environment, and reports whether the variable is declared.
// The text is a plain string unless the variable's type is written and is not primitive.
func (in *inputs) setText(name, text string) bool {
	variable := in.root.Block("var." + name)
	if variable == nil {
		return false
	}
	in.values[name] = cty.StringVal(text)
	if wanted, _ := variable.variableType(); variable.Arg("type") != nil && !wanted.IsPrimitiveType() {
		in.values[name] = cty.DynamicVal
		if measure([]byte(text), frame{region: '('}) == nil {
			if expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diags.HasErrors() {
				in.values[name] = eval.Constant(expr)
			}
		}
	}
	return true
}

func (in *inputs) readFile(path string, severity hcl.DiagnosticSeverity) {
	text, err := readFile(path, maxFileSize)
	f := &File{Path: path, Text: text, JSON: strings.HasSuffix(path, ".json")}
	var body *hclsyntax.Body
	switch {
	case err != nil:
		f = unreadable(path, err)
	case f.JSON:
		body = f.parseJSON(valuesShape)
	default:
		body = f.parseNative()
	}
	if f.diagnostics.HasErrors() {
		// hcl's detail can quote a value, and these files hold secrets.
		first := f.diagnostics[0]
		in.diagnostics = append(in.diagnostics, &hcl.Diagnostic{
			Severity: severity, Summary: first.Summary, Subject: first.Subject,
			Detail: "The values in this variable file are not known to tfknot.",
		})
		in.unreadFile = true
		clear(in.values)
		return
	}
	for name, arg := range body.Attributes {
		in.values[name] = eval.Constant(arg.Expr)
	}
}
