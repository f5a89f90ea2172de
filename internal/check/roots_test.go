package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/result"
)

// waits declares resources, one a line: "a>b" waits for b, and "a" for nothing.
func waits(specs ...string) string {
	var text strings.Builder
	for _, spec := range specs {
		name, others, _ := strings.Cut(spec, ">")
		var refs []string
		for other := range strings.FieldsFuncSeq(others, func(r rune) bool { return r == ',' }) {
			refs = append(refs, "terraform_data."+other+".id")
		}
		fmt.Fprintf(&text, "resource \"terraform_data\" %q { input = [%s] }\n", name, strings.Join(refs, ", "))
	}
	return text.String()
}

func calling(name, source string) string {
	return fmt.Sprintf("module %q { source = %q }\n", name, source)
}

// outline gives each root in one line.
func outline(report *result.Report) (lines []string) {
	for _, root := range report.Roots {
		line := fmt.Sprintf("%s %s", root.Dir, root.Verdict)
		for _, c := range root.Cycles {
			words := []string{"cycle", string(c.Status)}
			if c.ClosedBy != nil {
				words = append(words, "at", c.ClosedBy.String())
			}
			if c.ToldIn != "" {
				words = append(words, "told in", c.ToldIn)
			} else if c.AlsoIn != nil {
				words = append(words, "also in", strings.Join(c.AlsoIn, " "))
			}
			line += ", " + strings.Join(strings.Fields(strings.Join(words, " ")), " ")
		}
		lines = append(lines, line+strings.Repeat(", fixed", len(root.Fixed)))
	}
	return lines
}

func TestRoots(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(map[string]string{
		"envs/dev/main.tf":             calling("net", "../../modules/net"),
		"envs/prod/main.tf":            calling("one", "../../modules/net") + calling("two", "../../modules/net") + waits("x>y", "y>x"),
		"envs/broken/main.tf":          "resource {",
		"envs/dev/.terraform/m/x.tf":   waits("a>b", "b>a"),
		"modules/net/main.tf":          waits("a>b", "b>a"),
		"modules/net/examples/main.tf": waits("a"),
		"live/eu/app/terragrunt.hcl":   "",
		"live/us/app/terragrunt.hcl":   "",
	})
	t.Chdir(repo.Dir)
	dev, prod := "envs/dev cyclic, cycle also in envs/prod", "envs/prod cyclic, cycle told in envs/dev, cycle, cycle told in envs/dev"
	for name, c := range map[string]struct {
		sel  Selection
		want []string
	}{
		"everything":       {Selection{Dirs: []string{"."}, Recursive: true}, []string{"envs/broken error", dev, prod, "live/eu/app acyclic", "live/us/app acyclic", "modules/net/examples acyclic"}},
		"by name and path": {Selection{Dirs: []string{"."}, Recursive: true, Exclude: []string{"examples", "./live/", "envs/b*"}}, []string{dev, prod}},
		"from either top":  {Selection{Dirs: []string{"envs"}, Recursive: true, Exclude: []string{"envs/broken/**", "./prod"}}, []string{"envs/dev cyclic, cycle"}},
		"named twice":      {Selection{Dirs: []string{"envs/dev", "envs/prod", "./envs/dev/", "missing"}}, []string{dev, prod, "missing error"}},
		"named, excluded":  {Selection{Dirs: []string{"envs/dev", "envs/broken"}, Exclude: []string{"broken"}}, []string{"envs/dev cyclic, cycle"}},
		"terragrunt alone": {Selection{Dirs: []string{"live"}, Recursive: true}, []string{"live/eu/app acyclic", "live/us/app acyclic"}},
	} {
		report, err := reported(t.Context(), c.sel, Options{})
		if err != nil {
			t.Fatal(name, err)
		}
		if diff := cmp.Diff(c.want, outline(report)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}

	for want, c := range map[string]struct {
		sel  Selection
		opts Options
	}{
		"not a valid glob":    {sel: Selection{Dirs: []string{"."}, Exclude: []string{"[a"}}},
		"no root is left":     {sel: Selection{Dirs: []string{"."}, Recursive: true, Exclude: []string{"*"}}},
		"belongs to one root": {Selection{Dirs: []string{"envs"}, Recursive: true}, Options{Stateful: Stateful{Plan: "plan.json"}}},
	} {
		if _, err := reported(t.Context(), c.sel, c.opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
