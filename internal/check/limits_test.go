package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

func TestFilesThatMultiplyEndAtALimit(t *testing.T) {
	thirty := func(format string) string {
		var text strings.Builder
		for i := range 30 {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	const unit = "-- main.tf --\n-- terragrunt.hcl --\nlocals { t = templatefile(\"t0\", {}) }\n"
	for name, c := range map[string]struct{ archive, want string }{
		"a template that calls itself": {
			unit + "-- t0 --\n${templatefile(\"t0\", {})}${templatefile(\"t0\", {})}\n", "read one another more than 1000 times",
		},
		"templates that each call the next twice": {
			unit + thirty("-- t%d --\n${templatefile(\"t%[2]d\", {})}${templatefile(\"t%[2]d\", {})}\n") + "-- t30 --\n",
			"read one another more than 1000 times",
		},
		"stacks that each copy the next twice": {
			thirty("-- s%d/terragrunt.stack.hcl --\nlocals { next = \"${get_repo_root()}/s%d\" }\n"+
				"stack \"a\" {\n source = local.next\n path = \"a\"\n}\nstack \"b\" {\n source = local.next\n path = \"b\"\n}\n") +
				"-- s30/terragrunt.stack.hcl --\n-- .git/HEAD --\n",
			"a stack generates more than 20000 units",
		},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := reported(t.Context(), Selection{Dirs: []string{testkit.Folder(t, c.archive)}, Recursive: true}, Options{})
			testkit.Must(t, err)
			var said []string
			for _, root := range report.Roots {
				for _, d := range root.Diagnostics {
					said = append(said, fmt.Sprint(d.Summary))
				}
			}
			if len(said) != 1 || !strings.Contains(said[0], c.want) {
				t.Errorf("got %q, want one message with %q", said, c.want)
			}
		})
	}
}
