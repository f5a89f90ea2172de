package view_test

import (
	"slices"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/view"
)

func TestAFocusOnAFolderOfRoots(t *testing.T) {
	files := map[string]string{}
	for _, unit := range []string{"prod/eu/a", "prod/eu/b", "prod/dns", "test/eu/a", "test/eu/b", "test/dns", "shared/keys"} {
		files["live/"+unit+"/terragrunt.hcl"], files["live/"+unit+"/main.tf"] = "", `resource "terraform_data" "x" {}`
	}
	files["live/prod/dns/terragrunt.hcl"] = `dependency "keys" { config_path = "../../shared/keys" }`
	t.Chdir(testkit.Write(t, t.TempDir(), files))
	estate := checktest.Analyze(check.OneGraph, ".", check.Options{}).Subject().Part
	prod := []string{"live/prod/dns", "live/prod/eu", "live/shared/keys"}
	for focus, want := range map[string][]string{
		"live/prod": prod, "./live/prod/": prod, "prod/": prod,
		"test/eu":     {"live/test/eu/a", "live/test/eu/b"},
		"live/shared": {"live/prod/dns", "live/shared/keys"},
		"eu":          nil, "live/pro": nil,
	} {
		var got []string
		if sketch, err := view.NewSketch(estate, view.SketchOptions{Focus: focus}); err == nil {
			for _, b := range sketch.Boxes {
				got = append(got, b.Address())
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("--focus %s draws %v, want %v", focus, got, want)
		}
	}
}
