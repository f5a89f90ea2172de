package tui

import (
	"context"
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/testkit"
)

// repository has two accounts, a root that is not read in full, and a cycle inside one root.
func repository(t *testing.T) string {
	root := func(name, provider, rest string) string {
		return fmt.Sprintf("terraform {\n  backend \"s3\" {\n    bucket = \"state\"\n    key = %q\n  }\n}\nprovider \"aws\" {\n%s\n}\n%s\n", name, provider, rest)
	}
	const (
		prod    = "region = \"eu-west-1\"\nassume_role {\nrole_arn = \"arn:aws:iam::111111111111:role/deploy\"\n}"
		audit   = "region = \"us-east-1\"\nallowed_account_ids = [\"222222222222\"]\nsecret_key = \"hunter2\""
		network = "data \"terraform_remote_state\" \"network\" {\n  backend = \"s3\"\n  config = { bucket = \"state\", key = \"network\" }\n}\n"
	)
	return testkit.Write(t, t.TempDir(), map[string]string{
		"shop/deployments/network/main.tf": root("network", prod, "resource \"aws_vpc\" \"main\" {}\nresource \"aws_s3_bucket\" \"logs\" {}\nresource \"random_id\" \"suffix\" {}"),
		"shop/deployments/audit/main.tf":   root("audit", audit, "resource \"aws_s3_bucket\" \"logs\" {}\nresource \"github_team\" \"auditors\" {}"),
		"shop/deployments/search/main.tf":  root("search", "region = var.region", network+"variable \"region\" {}\nmodule \"index\" {\n  source = \"acme/index/aws\"\n}"),
		"shop/deployments/web/main.tf": root("web", prod, network+
			"resource \"aws_instance\" \"web\" {\n  depends_on = [aws_eip.web]\n}\nresource \"aws_eip\" \"web\" {\n  instance = aws_instance.web.id\n}"),
	}) + "/shop"
}

func driveRoots(t *testing.T, w, h int, profile termenv.Profile) driver {
	d := driver{newModel(context.Background(), Session{Dir: ".", Load: loadRoots}, profile)}
	d.send(tea.WindowSizeMsg{Width: w, Height: h})
	d.reload(loadRoots(t.Context(), query.Request{Dir: "."}))
	return d
}

func TestGoldenScreensOfARepository(t *testing.T) {
	var bare, coloured strings.Builder
	t.Run("draw", func(t *testing.T) {
		t.Chdir(repository(t))
		for _, keys := range []string{"", "3", "/ logs"} {
			for _, size := range [][2]int{{80, 24}, {160, 50}, {50, 14}} {
				bare.WriteString(driveRoots(t, size[0], size[1], termenv.Ascii).snapshot(keys))
			}
			coloured.WriteString(strings.ReplaceAll(driveRoots(t, 80, 24, termenv.ANSI256).keys(keys).View(), "\x1b", "␛") + "\n")
		}
	})
	testkit.Golden(t, "testdata/repository.golden", bare.String())
	testkit.Golden(t, "testdata/repository-colour.golden", coloured.String())
}

func TestTasksAtTheTopOfARepository(t *testing.T) {
	t.Chdir(repository(t))
	open := func() driver { return driveRoots(t, 80, 24, termenv.ANSI256) }

	d := open().keys("3")
	d.shows(t, "111111111111  eu-west-1", "222222222222  us-east-1", "1 root was not read in full")
	open().keys("3 down down").shows(t, "The files do not give the account")
	if strings.Contains(d.screen(), "hunter2") || strings.Contains(d.screen(), "random") {
		t.Errorf("a secret, or a provider without settings:\n%s", d.screen())
	}
	d.keys("down enter enter").shows(t, "tfknot audit", "provider.aws", "aws_s3_bucket.logs")

	d = open().keys("/")
	d.send(keyMsg("logs netw"))
	d.keys("enter").shows(t, "tfknot network", "aws_s3_bucket.logs")
	open().keys("/ deployments/audit enter enter").shows(t, "tfknot audit")

	d = open()
	d.shows(t, "1 cycle, 1 incomplete", "4 roots in deployments")
	d.keys("enter a y").shows(t, "The cycle is gone.")
	if d.keys("0").shows(t, "shop · 1 incomplete"); strings.Contains(d.screen(), "no cycles") {
		t.Errorf("a root is not read in full:\n%s", d.screen())
	}
	d.keys("u").shows(t, "1 cycle, 1 incomplete")
}

func TestEnterOnARootLeadsToItsCycleWithOthers(t *testing.T) {
	t.Chdir("../examples/estate")
	d := driveRoots(t, 80, 24, termenv.ANSI256)
	d.keys("enter").shows(t, "[1 Cycles]", "Cycle ")
	d.keys("0 right").shows(t, "[2 Graph]", "0 to roots")
	drive(loadRoots(t.Context(), query.Request{Dir: "."}), 80, 24, Session{Diagnosing: true}).shows(t, "Cycle 1 of 2")
}

func TestARepositorySaysWhatItHasNotRead(t *testing.T) {
	dir := repository(t)
	testkit.Write(t, dir, map[string]string{"deployments/audit/outputs.tf": `output "logs" { value = aws_s3_bucket.logs.id }`})
	t.Chdir(dir)
	find := func(text string) driver {
		d := driveRoots(t, 80, 24, termenv.ANSI256).keys("/")
		d.send(keyMsg(text))
		return d
	}
	find("zzzz").shows(t, "Nothing matches, but not all was read.")
	find("deployments/search").keys("enter").shows(t, "Not read (not installed): module.index")
	find("deployments/web").keys("enter i").shows(t, "There may be more")
	find("output.logs").keys("enter i").shows(t, "Other roots may read it")
}
