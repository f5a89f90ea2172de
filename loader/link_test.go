package loader

import (
	"fmt"
	"testing"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestLinkAroundStopsAtSettledNodes(t *testing.T) {
	tree, err := config.Load(testkit.Folder(t, "locals {\n a = local.b\n b = [local.a, local.c]\n c = local.d\n d = 1\n}\n"), config.Options{})
	testkit.Must(t, err)
	from := []config.Decl{{Scope: tree.Root, Block: tree.Root.Module.Block("local.a")}}
	g, _ := LinkAround(tree, from, func(n *graph.Node) bool { return n.Address != "local.b" })
	if len(g.Cycles()) != 1 || g.Lookup("local.c") == nil || g.Lookup("local.d") != nil {
		t.Errorf("%d nodes and %d cycles", len(g.All()), len(g.Cycles()))
	}
}

// The verdicts are those of an apply with OpenTofu 1.11.
func TestWhatIsNotEnabledClosesNoCycleWithACheck(t *testing.T) {
	const probe = `check "present" {
  data "local_file" "this" { filename = "main.tf" }
  assert {
    condition     = data.local_file.this.content != ""
    error_message = "It is empty."
  }
}`
	const root = `module "probe" {
  source = "./probe"
  lifecycle { enabled = %t }
}
resource "terraform_data" "after" {
  depends_on = [module.probe]
  lifecycle { enabled = %t }
}`
	for _, c := range []struct {
		call, resource bool
		cycles         int
	}{{true, true, 1}, {false, true, 0}, {true, false, 0}} {
		files := map[string]string{"main.tf": fmt.Sprintf(root, c.call, c.resource), "probe/main.tf": probe}
		tree, err := config.Load(testkit.Write(t, t.TempDir(), files), config.Options{Engine: config.Tofu})
		testkit.Must(t, err)
		if g, _ := Link(tree); len(g.Cycles()) != c.cycles {
			t.Errorf("%+v: found %d cycles", c, len(g.Cycles()))
		}
	}
}
