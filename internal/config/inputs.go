package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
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

// Flag spells v for a command that a person is to run. It leaves out the value, which may be a secret.
func (v Var) Flag() []string {
	if v.File != "" {
		return []string{"--var-file", v.File}
	}
	return []string{"--var", v.Name + "=..."}
}

// inputs holds the values that are given for the root's variables from outside.
type inputs struct {
	root *Module
	// files are the resolved paths of the variable files that were read.
	files  []string
	values map[string]cty.Value
	// unreadFile is true when a variable file could not be read, so that any value it may set is not known.
	unreadFile  bool
	diagnostics hcl.Diagnostics
	// faults holds, by variable, what is wrong with its latest value. One that a later value replaces does no harm.
	faults map[string]*hcl.Diagnostic
	// withheld has the variables whose latest value is in an environment variable that a guarded run has not read.
	withheld map[string]bool
}

// variablePrefix starts the name of an environment variable that sets a root's variable.
const variablePrefix = "TF_VAR_"

// WithheldVariables returns the environment variables that would have set a variable of the root, in order.
func (t *Tree) WithheldVariables() []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(t.inputs.withheld)) {
		names = append(names, variablePrefix+name)
	}
	return names
}

// readInputs applies the sources of values in the engines' order. Later wins.
// No message quotes a value, since any may be a secret.
func (t *Tree) readInputs(folder rootFolder) *inputs {
	root, opts := t.Root.Module, t.opts
	in := &inputs{root: root, values: map[string]cty.Value{}, faults: map[string]*hcl.Diagnostic{}, withheld: map[string]bool{}}
	if t.Unit != nil && t.Unit.Inputs != nil && t.Root.Unread == "" {
		maps.Copy(in.values, t.Unit.Inputs())
	}
	read := func(path string, severity hcl.DiagnosticSeverity) []*hclsyntax.Attribute {
		if g := folder.generated[path]; g != nil {
			return in.readFile(path, g.Text, nil, severity)
		}
		in.files = append(in.files, t.files.Real(path))
		text, err := t.files.Read(path)
		return in.readFile(path, text, err, severity)
	}
	for _, variable := range opts.Machine.Variables(variablePrefix) {
		name := strings.TrimPrefix(variable.Name, variablePrefix)
		if !variable.Withheld {
			in.setText(name, variable.Value, hcl.Diagnostic{Severity: hcl.DiagWarning, Summary: variable.Name})
		} else if root.Block("var."+name) != nil {
			in.values[name], in.withheld[name] = cty.DynamicVal, true
		}
	}
	for _, path := range automaticVarFiles(folder) {
		// These are often encrypted or absent in CI, and no cycle depends on them.
		in.noteUndeclared(read(path, hcl.DiagWarning))
	}
	for _, v := range opts.Vars {
		if v.File != "" {
			path, _ := filepath.Abs(v.File) // fails only without a working folder, and reading then says so
			if undeclared := read(path, hcl.DiagError); !opts.VarsShared {
				in.noteUndeclared(undeclared)
			}
		} else if !in.setText(v.Name, v.Value, hcl.Diagnostic{Severity: hcl.DiagError, Summary: "--var"}) && !opts.VarsShared && !root.Broken() {
			in.diagnostics = append(in.diagnostics, &hcl.Diagnostic{
				Severity: hcl.DiagError, Summary: fmt.Sprintf("--var sets %q, but the root declares no such variable", v.Name),
				Extra: diagnosticKind("no variable for --var"),
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.faults)) {
		in.diagnostics = append(in.diagnostics, in.faults[name])
	}
	return in
}

func automaticVarFiles(folder rootFolder) []string {
	var first, rest []string
	for _, e := range folder.entries {
		switch name := strings.TrimSuffix(e.Name, ".json"); {
		case name == "terraform.tfvars":
			first = append(first, e.At)
		case strings.HasSuffix(name, ".auto.tfvars"):
			rest = append(rest, e.At)
		}
	}
	return append(first, rest...)
}

// setText takes a value from a flag or the environment, and reports whether the variable is declared.
// The text is a plain string unless the variable's type is written and is not primitive.
func (in *inputs) setText(name, text string, origin hcl.Diagnostic) bool {
	variable := in.root.Block("var." + name)
	if variable == nil {
		return false
	}
	var expr hclsyntax.Expression = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)}
	if wanted, _ := variable.VariableType(); variable.Arg("type") != nil && !wanted.IsPrimitiveType() {
		expr = nil
		if measure([]byte(text), frame{region: '('}) == nil {
			if parsed, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diags.HasErrors() {
				expr = parsed
			}
		}
	}
	in.set(variable, expr, origin)
	return true
}

// set gives a variable the value of an expression, which is nil if it could not be parsed.
// The summary of origin names where that comes from, and the rest says how to report a fault.
func (in *inputs) set(variable *Block, expr hclsyntax.Expression, origin hcl.Diagnostic) {
	name := variable.Label
	delete(in.faults, name)
	delete(in.withheld, name)
	if expr == nil || !isLiteral(expr) {
		origin.Detail = "It must be written out in HCL, with strings in quotes, and with no reference or function."
	} else {
		in.values[name] = eval.Constant(expr)
		if _, fits := variable.typed(in.values[name]); fits {
			return
		}
		origin.Detail = "It does not fit the variable's type."
	}
	origin.Summary += fmt.Sprintf(" gives %q a value that the engine refuses", name)
	origin.Extra = diagnosticKind("refused value")
	in.values[name], in.faults[name] = cty.DynamicVal, &origin
}

// isLiteral reports whether an expression names nothing and calls no function.
func isLiteral(expr hclsyntax.Expression) bool {
	literal := len(expr.Variables()) == 0
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics { // it reports none
		_, isCall := node.(*hclsyntax.FunctionCallExpr)
		literal = literal && !isCall
		return nil
	})
	return literal
}

func (in *inputs) noteUndeclared(args []*hclsyntax.Attribute) {
	if len(args) == 0 || in.root.Broken() {
		return
	}
	detail := "The engine ignores it."
	if len(args) > 1 {
		detail = fmt.Sprintf("The engine ignores it, and %d more like it in this file.", len(args)-1)
	}
	in.diagnostics = append(in.diagnostics, OfKind("no such root variable",
		Warning(args[0].NameRange, fmt.Sprintf("The root declares no variable %q", args[0].Name), detail)))
}

// readFile takes the values in a variable file, given the outcome of reading it, and returns those for which there is no variable.
func (in *inputs) readFile(path string, text []byte, err error, severity hcl.DiagnosticSeverity) (undeclared []*hclsyntax.Attribute) {
	body, diags := parseAs(path, text, valuesShape)
	if err != nil {
		diags = unreadable(path, err).diagnostics
	}
	if diags.HasErrors() {
		// hcl's detail can quote a value, and these files hold secrets.
		first := diags[0]
		in.diagnostics = append(in.diagnostics, &hcl.Diagnostic{
			Severity: severity, Summary: first.Summary, Subject: first.Subject,
			Detail: "The values in this variable file are not known to tfknot.",
		})
		in.unreadFile = true
		clear(in.values)
		clear(in.faults)
		return nil
	}
	for _, arg := range Args(body) {
		if variable := in.root.Block("var." + arg.Name); variable == nil {
			undeclared = append(undeclared, arg)
		} else {
			in.set(variable, arg.Expr, hcl.Diagnostic{Severity: hcl.DiagWarning, Summary: "This file", Subject: &arg.NameRange})
		}
	}
	return undeclared
}
