// Package catalog is all that tfknot knows about providers, as data. Nothing about a resource type stands elsewhere.
//
// The schemas are recorded by scripts/record-schemas from aws 6.46, azurerm 4.74, google 7.33, kubernetes 3.1, vault 5.9,
// azuread 3.8, github 5.45, oci 8.3, helm, cloudinit, local, null, random, time and tls. The other tables are written, and
// tests hold their names to those schemas.
//
// A row starts with the resource type whose page bears it out, and for a form that is the standalone type. The page of
// PROVIDER_NAME is website/docs/r/NAME.* in the provider's repository, or docs/resources/NAME.md for kubernetes and azuread.
// A row that starts with a pattern rests on the pages of the types that match, and a version on the provider's releases.
// A table says where it rests on anything else.
package catalog

import (
	"bytes"
	"compress/gzip"
	"embed"
	"io"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

//go:embed schemas
var recorded embed.FS

// Attribute is an argument, nested block or computed value of a resource type.
type Attribute struct {
	Required, Optional, Computed, Sensitive bool
	// Type has cty.DynamicPseudoType where a block or object stands.
	Type cty.Type
	// Block is true for nested blocks, and for the lists of objects that may be written as such.
	Block bool
}

// Settable reports whether a configuration may give the attribute a value.
func (a Attribute) Settable() bool { return a.Required || a.Optional }

// Schema holds the attributes of a type by path, such as name or metadata.name. It is nil for a type that is not known.
type Schema map[string]Attribute

var providers, schemas sync.Map

// SchemaOf returns the schema of a resource type. A provider's record is unpacked when it is first needed.
func SchemaOf(resourceType string) Schema {
	if known, found := schemas.Load(resourceType); found {
		return known.(Schema)
	}
	name := provider(resourceType)
	lines, _ := providers.LoadOrStore(name, sync.OnceValue(func() map[string]string { return unpack(name) }))
	var schema Schema
	if line, found := lines.(func() map[string]string)()[resourceType]; found {
		schema = Schema{}
		for field := range strings.FieldsSeq(line) {
			parts := strings.Split(field, ":")
			has := func(flag string) bool { return strings.Contains(parts[1], flag) }
			schema[parts[0]] = Attribute{has("r"), has("o"), has("c"), has("s"), typeOf(parts[2]), strings.HasSuffix(parts[2], "k")}
		}
	}
	schemas.Store(resourceType, schema)
	return schema
}

func provider(resourceType string) string {
	name, _, _ := strings.Cut(resourceType, "_")
	return name
}

// unpack returns a provider's lines by type. One that is not recorded has none.
func unpack(provider string) map[string]string {
	packed, _ := recorded.ReadFile("schemas/" + provider + ".txt.gz")
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	var text strings.Builder
	_, _ = io.Copy(&text, reader) // it is embedded, and tested
	lines := map[string]string{}
	for line := range strings.Lines(text.String()) {
		name, rest, _ := strings.Cut(line, " ")
		lines[name] = rest
	}
	return lines
}

func typeOf(code string) cty.Type {
	switch code[0] {
	case 's':
		return cty.String
	case 'n':
		return cty.Number
	case 'b':
		return cty.Bool
	case 'l':
		return cty.List(typeOf(code[1:]))
	case 'e':
		return cty.Set(typeOf(code[1:]))
	case 'm':
		return cty.Map(typeOf(code[1:]))
	default:
		return cty.DynamicPseudoType
	}
}
