package workspace

import (
	"reflect"
	"testing"
)

func TestPatchGivesTheChangesBack(t *testing.T) {
	texts := [][]byte{nil, {}, []byte("a\n"), []byte("a\nb\nc\n"), []byte("a\nb\nb\nc\n"), []byte("a\nc"), []byte("x\nb\nc\n")}
	for _, before := range texts {
		for _, after := range texts {
			changes := Changes{{Path: "main.tf", Before: before, After: after}}
			if got := changes.Patch().Changes(); !reflect.DeepEqual(got, changes) {
				t.Errorf("%#v became %#v", changes, got)
			}
		}
	}
}
