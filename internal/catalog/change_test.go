package catalog

import (
	"strings"
	"testing"
)

func TestRowsOnChangesNameArguments(t *testing.T) {
	examples := strings.NewReplacer("random_*", "random_id", "time_*", "time_sleep")
	for _, table := range []map[string][]string{replacing, updating} {
		for types, arguments := range table {
			for _, argument := range arguments {
				if attribute := SchemaOf(examples.Replace(types))[argument]; !attribute.Settable() && !attribute.Block {
					t.Errorf("%s has no argument %s", types, argument)
				}
			}
		}
	}
}
