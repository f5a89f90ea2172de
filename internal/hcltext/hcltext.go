// Package hcltext writes new HCL, for edits and for the sketches that go with advice.
package hcltext

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Format lays out blocks as fmt would, with an empty line between them and a line break at the end.
func Format(blocks ...string) string {
	text := strings.ReplaceAll(strings.Join(blocks, "\n\n"), "\r\n", "\n")
	return string(hclwrite.Format([]byte(text + "\n")))
}

// Block writes a block from groups of lines, with an empty line between the groups. Empty groups are left out.
func Block(head string, groups ...[]string) string {
	var body []string
	for _, group := range groups {
		if len(group) > 0 {
			body = append(body, strings.Join(group, "\n")+"\n")
		}
	}
	return head + " {\n" + strings.Join(body, "\n") + "}"
}

// Head writes the first line of a block, without its brace. Empty labels are left out.
func Head(blockType string, labels ...string) string {
	for _, label := range labels {
		if label != "" {
			blockType += " " + Quote(label)
		}
	}
	return blockType
}

// Literal writes a known value.
func Literal(value cty.Value) string { return string(hclwrite.TokensForValue(value).Bytes()) }

// Quote writes a string in which nothing is interpolated.
func Quote(text string) string { return Literal(cty.StringVal(text)) }

// List writes a list on one line if it is short, and otherwise with a line for each entry.
func List(entries []string) string {
	if line := "[" + strings.Join(entries, ", ") + "]"; len(entries) < 2 || len(line) <= 80 {
		return line
	}
	return "[\n" + strings.Join(entries, ",\n") + ",\n]"
}

// Assign writes an argument, or an item of an object.
func Assign(name, value string) string { return name + " = " + value }

// Moved writes a moved block.
func Moved(from, to string) string {
	return Block("moved", []string{Assign("from", from), Assign("to", to)})
}
