package check

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"os/exec"

	"github.com/tfknot/tfknot/internal/testkit"
)

var (
	needsProvider = regexp.MustCompile(`(resource|data) "(aws|null)_`)
	loss          = regexp.MustCompile(`# (\S+) (?:will be destroyed|must be replaced)`)
)

// Each safe edit is given to OpenTofu, on what is deployed: a case's state, or what its folder "before" applies.
// INTENDED lists what the user's own change replaces.
func TestSafeEditsKeepWhatIsDeployed(t *testing.T) {
	if _, err := exec.LookPath("tofu"); err != nil {
		t.Skip("tofu is not on the PATH")
	}
	tried := 0
	for _, c := range testkit.Cases(t, "cases/deployed") {
		if needsProvider.MatchString(c.Note("main.tf")) {
			continue
		}
		for i, fix := range fixesOf(t, c, testkit.Copy(t, c.Dir)) {
			if fix.Safe {
				tried++
				t.Run(fmt.Sprint(c.Name, " fix ", i+1), func(t *testing.T) { keepsDeployed(t, c, i) })
			}
		}
	}
	if tried < 10 {
		t.Errorf("only %d safe edits", tried)
	}
}

func keepsDeployed(t *testing.T, c testkit.Case, option int) {
	dir := testkit.Copy(t, c.Dir)
	if c.Note("before/main.tf") != "" {
		before := testkit.Copy(t, filepath.Join(c.Dir, "before"))
		tofu(t, before, "init")
		tofu(t, before, "apply", "-auto-approve")
		testkit.Write(t, dir, map[string]string{"terraform.tfstate": testkit.Read(t, before, "terraform.tfstate")})
	}
	testkit.Must(t, fixesOf(t, c, dir)[option].Patch.Changes().Write(t.Context()))
	for _, root := range rootsOf(dir) {
		tofu(t, filepath.Join(dir, root), "init")
		for _, lost := range loss.FindAllStringSubmatch(tofu(t, filepath.Join(dir, root), "apply", "-auto-approve"), -1) {
			if !slices.Contains(strings.Split(c.Note("INTENDED"), "\n"), root+" "+lost[1]) {
				t.Errorf("in %s: %s", root, lost[0])
			}
		}
		tofu(t, filepath.Join(dir, root), "test")
	}
}

func tofu(t *testing.T, dir string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "tofu", append(args, "-no-color")...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("tofu %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}
