package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/workspace"
)

// sampleDepth is how many folders below the root are searched, as in tests/unit or env/prod.
const sampleDepth = 2

// Samples returns the values that variable files and tests beside the root give one of its variables, whether or not
// this run uses those files. They show what other runs get.
func (t *Tree) Samples(variable string) []cty.Value { return t.samples()[variable] }

type samples map[string][]cty.Value

func (t *Tree) readSamples() samples {
	found := samples{}
	found.search(t.files, t.Dir, 0)
	return found
}

func (s samples) search(files *workspace.Snapshot, dir string, depth int) {
	entries, _ := files.List(dir) // a folder that cannot be listed shows nothing
	// The variable files of a folder with a configuration are that one's own.
	isOwn := depth == 0 || !slices.ContainsFunc(entries, func(e workspace.Entry) bool { return IsConfigFile(e.Name) })
	for _, e := range entries {
		switch name := strings.TrimSuffix(e.Name, ".json"); {
		case e.IsDir && isOwn && depth < sampleDepth && !strings.HasPrefix(name, "."):
			s.search(files, e.At, depth+1)
		case isOwn && strings.HasSuffix(name, ".tfvars"):
			s.take(readValues(files, e.At))
		case strings.HasSuffix(name, ".tftest.hcl") || strings.HasSuffix(name, ".tofutest.hcl"):
			s.takeFromTest(readValues(files, e.At))
		}
	}
}

// readValues returns the body of a file, which is empty if that cannot be read.
func readValues(files *workspace.Snapshot, path string) *hclsyntax.Body {
	text, err := files.Read(path)
	if body, diags := parseAs(path, text, valuesShape); err == nil && !diags.HasErrors() {
		return body
	}
	return &hclsyntax.Body{}
}

func (s samples) take(body *hclsyntax.Body) {
	for name, arg := range body.Attributes {
		s[name] = append(s[name], eval.Constant(arg.Expr))
	}
}

func (s samples) takeFromTest(body *hclsyntax.Body) {
	for _, variables := range Nested(body, "variables") {
		s.take(variables.Body)
	}
	for _, run := range Nested(body, "run") {
		s.takeFromTest(run.Body)
	}
}
