package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/loader"
)

func TestTablesFollowTheProvidersSchemas(t *testing.T) {
	schemas := map[string][]string{"terraform_data": {"input", "output"}}
	for line := range strings.Lines(testkit.Read(t, "testdata/schema-names.txt")) {
		words := strings.Fields(line)
		schemas[words[0]] = words[1:]
	}
	has := func(resourceType string, names ...string) {
		t.Helper()
		for _, name := range names {
			if name != "" && !slices.Contains(schemas[resourceType], name) {
				t.Errorf("%s has no %s", resourceType, name)
			}
		}
	}
	for _, a := range attachments {
		parent := strings.Replace(a.parent, anyKubernetesObject, "kubernetes_secret_v1", 1)
		has(parent, a.inline, a.flag)
		has(a.standalone, a.into)
		for _, f := range a.link {
			has(a.standalone, f.name)
			has(parent, f.value)
		}
		for _, f := range a.fixed {
			has(a.standalone, f.name)
		}
		// Whatever an inline block can hold has a place in the standalone resource.
		for _, name := range schemas[parent] {
			inner, inside := strings.CutPrefix(name, a.inline+".")
			if source := slices.IndexFunc(ruleSources, func(f field) bool { return f.name == inner }); a.form == perSource && source >= 0 {
				inner = ruleSources[source].value
			}
			if inside && (a.form == perBlock || a.form == perSource) && inner != "self" && !slices.Contains(a.lacks, inner) {
				has(a.standalone, cmp.Or(a.renamed[inner], inner))
			}
		}
	}
	for resourceType, attributes := range repeats {
		for attribute, argument := range attributes {
			has(resourceType, attribute, argument)
		}
	}
	for resourceType, attributes := range predictables {
		for attribute, p := range attributes {
			has(resourceType, attribute, p.argument)
		}
	}
}

func TestEveryAttachmentIsRecognised(t *testing.T) {
	for _, a := range attachments {
		parent := strings.Replace(a.parent, anyKubernetesObject, "kubernetes_service_v1", 1)
		inline := a.inline + " = [terraform_data.peer.id]"
		if outer, inner, nested := strings.Cut(a.inline, "."); nested {
			inline = fmt.Sprintf("%s {\n%s = [terraform_data.peer.id]\n}", outer, inner)
		} else if a.form == perBlock || a.form == perSource || a.form == byHand {
			inline = a.inline + " {\nsecurity_groups = [terraform_data.peer.id]\n}"
		}
		tree, err := config.Load(testkit.Folder(t, fmt.Sprintf(
			"resource %[1]q \"it\" {\n%[2]s\n}\nresource \"terraform_data\" \"peer\" {\ninput = %[1]s.it.created\n}\n", parent, inline)), config.Options{})
		testkit.Must(t, err)
		g, _ := loader.Link(tree)
		account := Config{tree, result.NewSources(tree.Dir, tree.Modules())}.Cycle(g.Cycles()[0])
		first := account.Proposals(0)[0]
		text := first.Sketch
		for _, change := range first.Changes {
			text += string(change.After)
		}
		if account.Knots[0].Pattern != "inline-attachment" || !strings.Contains(text, `resource "`+a.standalone+`"`) || (first.Changes == nil) != (a.form == byHand) {
			t.Errorf("%s.%s is told as %s, with the fix %q:\n%s", parent, a.inline, account.Knots[0].Pattern, first.Title.Plain(), text)
		}
	}
}
