package providers

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
)

// column is a setting in which copies differ, with each one's masked source.
type column struct {
	setting
	values []string
	// static is true if a provider's for_each may hold the values, since they name nothing but root variables.
	static bool
}

func (w *survey) differences(group []providerCopy) []column {
	var columns []column
	var written [][]string
	for i, c := range group {
		for j, l := range leaves(nil, c.Body) {
			if i == 0 {
				columns, written = append(columns, column{setting: l.setting, static: true}), append(written, nil)
			}
			for _, reference := range l.expr.Variables() {
				columns[j].static = columns[j].static && reference.RootName() == "var" && c.Scope.Parent == nil
			}
			// Two masked secrets can look alike.
			columns[j].values, written[j] = append(columns[j].values, w.source(l.expr)), append(written[j], c.Scope.Module.Text(l.expr.Range())) // the second is unmasked, and only compared
		}
	}
	var differing []column
	for j, c := range columns {
		if len(slices.Compact(written[j])) > 1 {
			differing = append(differing, c)
		}
	}
	return differing
}

// asOneLoop shows the copies as one OpenTofu provider block with for_each.
func (w *survey) asOneLoop(group []providerCopy, table []column) (advice result.Prose, sketch string) {
	first, m := group[0], group[0].Scope.Module
	local, alias := unused(m, "local.", identifier(first.Type, "targets")), unused(m, "provider."+first.Type+".", "by_key")
	var rows, keys []string
	for i, c := range group {
		var cells []string
		for _, column := range table {
			cells = append(cells, identifier(column.names()...)+" = "+column.values[i])
		}
		rows, keys = append(rows, c.Label+" = { "+strings.Join(cells, ", ")+" }"), append(keys, hcltext.Quote(c.Label))
	}
	forEach, all, row := "local."+local, "keys(local."+local+")", "each.value."
	if slices.ContainsFunc(table, func(c column) bool { return !c.static }) {
		all = "toset([" + strings.Join(keys, ", ") + "])"
		forEach, row = all, "local."+local+"[each.key]."
	}
	var settings []assignment
	for _, column := range table {
		settings = append(settings, assignment{column.setting, row + identifier(column.names()...)})
	}
	variable, name := retiring(m)
	user, moves := looped(group, "setsubtract("+all+", "+name+")", takes(first.user, first.inner, first.Type+"."+alias+"[each.key]"))
	advice = say("Use one provider block with `for_each`, and add `for_each` to the resources and modules that use it. With a `moved` block for each copy, no changes are planned. "+
		"To drop a key later, add it to `%s` and apply before you remove it.", name)
	return advice, paragraphs(block("locals", block(local+" =", rows...)), variable,
		providerBlock(first.Type, alias, "for_each = "+forEach, assignments(settings), asBefore), user, moves)
}

// asRegionArgument shows the copies as one loop that sets the region on resources.
func (w *survey) asRegionArgument(group []providerCopy, regions column) (advice result.Prose, sketch string) {
	var rows []string
	for i, c := range group {
		rows = append(rows, c.Label+" = "+regions.values[i])
	}
	advice = say("Terraform has no `for_each` on providers, but version 6 of the AWS provider needs none for regions: most resources take a `region` of their own. " +
		"Keep one provider block, loop over the regions, and add a `moved` block for each copy.")
	first, provider := group[0], ""
	if first.user.Kind == config.Call {
		advice = say("%s Give the module a `region` variable, and set it on each of its resources.", advice)
		if first.inner != first.Type {
			provider = takes(first.user, first.inner, first.Type)
		}
	}
	user, moves := looped(group, block("", rows...), provider, "region = each.value")
	return advice, paragraphs(user, moves)
}

// looped writes one resource or call with for_each in place of those that the copies serve, and the moves into it.
func looped(group []providerCopy, forEach string, lines ...string) (user, moves string) {
	first := group[0]
	if first.user == group[1].user {
		return "", "" // one call takes them all, and can be passed an instance for each
	}
	label := strings.Trim(strings.ReplaceAll(first.user.Label, first.Label, ""), "_-")
	if label == "" || strings.Trim(label[:1], "0123456789") == "" {
		label = "each"
	}
	prefix := strings.TrimSuffix(first.user.Name, first.user.Label)
	label = unused(first.Scope.Module, prefix, label)
	var blocks []string
	for _, c := range group[:minCopies] {
		if c.user.Repeat() == nil {
			blocks = append(blocks, block("moved", "from = "+c.user.Name, "to = "+prefix+label+"["+hcltext.Quote(c.Label)+"]"))
		}
	}
	if len(blocks) < len(group) {
		blocks = append(blocks, "# and a moved block for each other instance")
	}
	return block(headAs(first.user, label), slices.Concat([]string{"for_each = " + forEach}, lines, []string{asBefore})...), paragraphs(blocks...)
}
