package main

import (
	"testing"

	"github.com/tfknot/tfknot/internal/git/gittest"
)

// At a repository's top, the folder of a root is also a name in the graph between roots.
func TestWhyReadsAPlanForARootNamedFromTheTop(t *testing.T) {
	p := &pipeline{t: t, repo: gittest.New(t)}
	p.repo.Write(map[string]string{
		"a/main.tf": straight, "b/main.tf": straight,
		"plan.json": `{"format_version": "1.2", "planned_values": {}, "resource_changes": []}`,
	})
	p.expect(p.run(0, "tfknot", "why", "terraform_data.a", "a", "--plan", "plan.json"), "terraform_data.a")
}
