package catalog

import (
	"strings"
	"testing"
)

func TestPatternsFitTheSchemasAndStayInTheAccount(t *testing.T) {
	for _, a := range arnPatterns {
		lookUp(t, a.Type, a.Attribute)
		for _, name := range placeholders(a.Format) {
			if !strings.HasPrefix(name, "@") {
				wantSettable(t, a.Type, name)
			}
		}
		if format, _ := Format(a.Type, a.Attribute); format != "" || !strings.Contains(a.Format, "{@account}") {
			t.Errorf("%s.%s can be built exactly, or matches other accounts", a.Type, a.Attribute)
		}
	}
}

func TestNewerFormsNameWhatExists(t *testing.T) {
	eachForm(t, func(t *testing.T, older *Form) {
		f := older.Newer
		if f == nil {
			return
		}
		checkLink(t, f, f.Parent)
		for _, field := range f.Apart {
			lookUp(t, f.Parent, f.Inline+"."+field.Name)
			wantSettable(t, f.Standalone, field.Value)
		}
		for _, name := range f.Renamed {
			wantSettable(t, f.Standalone, name)
		}
		if len(f.Together()) != len(older.Together()) {
			t.Errorf("%s moves with other settings than %s", f.Standalone, older.Standalone)
		}
	})
}
