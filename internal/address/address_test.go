package address

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/graph"
)

func sample() *graph.Graph {
	var g graph.Graph
	for _, n := range []graph.Node{
		{Address: "aws_vpc.main", Kind: graph.Resource},
		{Address: `aws_instance.web["a, b"] (destroy)`, Kind: graph.Destroy},
		{Address: "action.aws_x.y", Kind: graph.Action},
		{Address: "provider.cloud", Kind: graph.Provider, Source: "hashicorp/aws"},
		{Address: "provider.cloud.west", Kind: graph.Provider, Source: "hashicorp/aws"},
		{Address: "module.net (start)", Kind: graph.ModuleStart},
		{Address: "module.net (end)", Kind: graph.ModuleEnd},
		{Address: "module.net.provider.aws", Kind: graph.Provider, Module: "module.net", Source: "hashicorp/aws"},
		{Address: "module.net.var.cidr", Kind: graph.Variable, Module: "module.net"},
		{Address: "module.net.output.id", Kind: graph.Output, Module: "module.net"},
		{Address: "module.net.aws_subnet.a", Kind: graph.Resource, Module: "module.net"},
	} {
		g.Add(n)
	}
	return &g
}

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"aws_vpc.main":            "aws_vpc.main",
		"aws_vpc.main (expand), ": "aws_vpc.main",
		"aws_vpc.main.id":         "aws_vpc.main",
		"│ Error: Cycle: aws_vpc.main (expand), module.net (close)":  "aws_vpc.main",
		`module.net["a.b"].aws_subnet.a[0]`:                          "module.net.aws_subnet.a",
		"module.net.var.cidr (expand, input)":                        "module.net.var.cidr",
		"module.net (close)":                                         "module.net (end)",
		"module.net (expand)":                                        "module.net (start)",
		"module.net":                                                 "module.net (end)|module.net (start)",
		"module.net.id":                                              "module.net.output.id",
		`provider["registry.terraform.io/hashicorp/aws"]`:            "provider.cloud",
		`provider["registry.opentofu.org/hashicorp/aws"].west`:       "provider.cloud.west",
		`module.net.provider["registry.terraform.io/hashicorp/aws"]`: "module.net.provider.aws",
		`aws_instance.web["a, b"] (destroy),`:                        `aws_instance.web["a, b"] (destroy)`,
		"action.aws_x.y triggered by aws_vpc.main (plan)":            "action.aws_x.y",
		"aws_vpc.other":                                              "",
		"":                                                           "",
	} {
		var got []string
		for _, n := range Find(sample(), text) {
			got = append(got, n.Address)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestResolveOffersNearMatches(t *testing.T) {
	for text, want := range map[string]string{
		"aws_vpc.mian": "aws_vpc.main",
		"aws_subnet.a": "module.net.aws_subnet.a",
		"module.nett":  "module.net",
	} {
		if _, err := Resolve(sample(), text); err == nil || !strings.Contains(err.Error()+"\n", "mean:\n  "+want+"\n") {
			t.Errorf("%s: got %v, want %s first", text, err, want)
		}
	}
}

func TestCalls(t *testing.T) {
	got := Calls(`module.module["x.module.y"].module.b`)
	if want := []string{`module.module["x.module.y"]`, `module.module["x.module.y"].module.b`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
