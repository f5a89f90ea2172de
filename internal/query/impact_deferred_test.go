package query_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestADeferredReadIsAUse(t *testing.T) {
	root := checktest.Open(testkit.Write(t, t.TempDir(), files{
		"main.tf": `
resource "x_net" "main" {}
resource "x_group" "main" { depends_on = [x_net.main] }
module "db" {
  source     = "./db"
  depends_on = [x_group.main]
}
data "x_image" "own" { depends_on = [x_group.main] }
resource "x_server" "own" { image = data.x_image.own.id }
`,
		"db/main.tf": `
data "x_zone" "z" {}
resource "x_server" "s" { zone = data.x_zone.z.name }
resource "x_key" "k" {}
`,
	}), check.Options{})
	for _, c := range []struct {
		address  string
		upstream bool
		want     map[string]string
	}{
		{"x_group.main", false, map[string]string{"module.db.x_server.s": "zone", "module.db.x_key.k": "only waits", "x_server.own": "image"}},
		{"x_net.main", false, map[string]string{
			"x_group.main": "only waits", "module.db.x_server.s": "zone", "module.db.x_key.k": "only waits", "x_server.own": "only waits",
		}},
		{"module.db.x_server.s", true, map[string]string{"x_group.main": "defers a read", "x_net.main": "defers a read"}},
		{"x_server.own", true, map[string]string{"x_group.main": "defers a read", "x_net.main": "only waited for"}},
	} {
		impact, err := query.Reach(*root, c.address, c.upstream)
		testkit.Must(t, err)
		if diff := cmp.Diff(c.want, resources(impact)); diff != "" {
			t.Errorf("%s: %s", c.address, diff)
		}
	}
}
