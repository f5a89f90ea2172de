package engineio

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestMoveCycles(t *testing.T) {
	const printed = `Error: Cyclic dependency in move statements

The following chained move statements form a cycle, and so there is no final
location to move objects to:
  - my modules/net/moved.tf:1,1: module.net[*].aws_vpc.a["eu, west"] → module.net[*].aws_vpc.a[0]
  - C:\infra\main.tf:5,1: module.net[*].aws_vpc.a[0] → module.net[*].aws_vpc.a["eu, west"]

A chain of move statements must end with an address that doesn't appear in
`
	quoted, _ := json.Marshal(printed)
	for name, text := range map[string]string{
		"plain": printed, "twice": printed + printed, "quoted": string(quoted),
		"prefixed":  strings.ReplaceAll(printed, "\n", "\n10:00:01 - plan - \x1b[31m│\x1b[0m "),
		"wrapped":   strings.ReplaceAll(printed, ",1: ", ",1:\n│ "),
		"code page": strings.ReplaceAll(printed, "→", "ÔåÆ"),
	} {
		log, err := ReadLog(name, strings.NewReader(text))
		if err != nil || len(log.Moves) != 1 || len(log.Moves[0]) != 2 {
			t.Fatalf("%s: got %+v, %v", name, log, err)
		}
		want := []PrintedMove{{"my modules/net/moved.tf:1", `module.net[*].aws_vpc.a["eu, west"]`}}
		if got := log.Moves[0]; !slices.Equal(got[:1], want) || !got.HasStart("module.net[*].aws_vpc.a[0]") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
