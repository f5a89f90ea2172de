package catalog

import "testing"

func TestOneSidedArgumentsAreOptional(t *testing.T) {
	for resourceType, arguments := range oneSided {
		for _, name := range arguments {
			if a := SchemaOf(resourceType)[name]; !a.Settable() || a.Required {
				t.Errorf("%s has no optional %s", resourceType, name)
			}
		}
	}
}
