package check

import (
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

func TestABlockThatNamesItselfIsToldByWhatItReads(t *testing.T) {
	block := func(body string) string { return "resource \"terraform_data\" \"a\" {\n" + body + "\n}\n" }
	importing := func(body string) string { return "import {\n" + body + "\n}\n" }
	const set, own, siblings = "for_each = toset([\"x\", \"y\"])\n", "terraform_data.a reads its own instance", "the instances of terraform_data.a read each other"
	const loops, each = "the import of terraform_data.a loops over that resource itself", "\nto = terraform_data.a[each.key]\nid = each.key"
	for _, c := range []struct{ text, pattern, title string }{
		{block("count = 2\ninput = terraform_data.a[count.index].id"), "own-instance", own},
		{block(set + "input = terraform_data.a[each.key].id"), "own-instance", own},
		{block(set + "input = terraform_data.a[each.value].id"), "own-instance", own},
		{block("count = 1\ninput = terraform_data.a[0].id"), "own-instance", own},
		{block("count = var.on ? 1 : 0\ninput = local.id") + "locals { id = one(terraform_data.a[*].id) }\nvariable \"on\" {}", "own-instance", own},
		{block("count = 2\ninput = terraform_data.a[0].id"), "sibling-instances", siblings},
		{block("count = 2\ninput = terraform_data.a[count.index - 1].id"), "sibling-instances", siblings},
		{block("count = 2\ninput = [terraform_data.a[count.index].id, terraform_data.a[0].id]"), "sibling-instances", siblings},
		{block("for_each = { x = \"y\", y = \"x\" }\ninput = terraform_data.a[each.value].id"), "sibling-instances", siblings},
		{block(set) + importing("for_each = terraform_data.a"+each), "import-reads-target", loops},
		{block(set) + importing("for_each = local.all"+each) + "locals { all = terraform_data.a }", "import-reads-target", loops},
		{block("") + importing("to = terraform_data.a\nid = terraform_data.a.id"), "import-reads-target", "the import of terraform_data.a reads that resource itself"},
	} {
		root := checkAs(t, testkit.Folder(t, "-- main.tf --\n"+c.text), "terraform")
		if len(root.Cycles) != 1 {
			t.Fatalf("%s\nhas %d cycles: %v", c.text, len(root.Cycles), root.Diagnostics)
		}
		isTold(t, root.Cycles[0])
		if got := root.Cycles[0]; got.Pattern != c.pattern || got.Title.Plain() != c.title {
			t.Errorf("%s\nis %s: %s", c.text, got.Pattern, got.Title.Plain())
		}
	}
}
