package engineio

import (
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// values is the undecoded attributes of one current object.
type values struct {
	Key        jsonKey         `json:"index_key"`
	Deposed    string          `json:"deposed"`
	Attributes json.RawMessage `json:"attributes"`
}

// readValues goes through a state a second time. It has been found valid.
func readValues(data []byte) map[Address]json.RawMessage {
	var file struct {
		Resources []struct {
			Module    Module   `json:"module"`
			Mode      Mode     `json:"mode"`
			Type      string   `json:"type"`
			Name      string   `json:"name"`
			Instances []values `json:"instances"`
		} `json:"resources"`
	}
	_ = json.Unmarshal(data, &file)
	all := map[Address]json.RawMessage{}
	for _, r := range file.Resources {
		for _, in := range r.Instances {
			if in.Deposed == "" {
				all[Address{Module: r.Module, Mode: r.Mode, Type: r.Type, Name: r.Name, Key: Key(in.Key)}] = in.Attributes
			}
		}
	}
	return all
}

// Instances lists the current objects of a resource, in every instance of its module, in the file's order.
func (s *State) Instances(resource Block) []Address {
	var instances []Address
	for _, o := range s.Objects {
		if o.Deposed == "" && o.Address.Block() == resource {
			instances = append(instances, o.Address)
		}
	}
	return slices.Clip(instances)
}

// Attribute returns what the state has for one attribute of an instance. It may be a secret, so it must never be shown.
// With no schema at hand, lists and sets are tuples, and maps are objects. The state inside a plan has no values.
func (s *State) Attribute(instance Address, name string) (cty.Value, bool) {
	var attributes map[string]json.RawMessage
	if s.values == nil || json.Unmarshal(s.values()[instance], &attributes) != nil {
		return cty.NilVal, false
	}
	var value ctyjson.SimpleJSONValue
	err := value.UnmarshalJSON(attributes[name])
	return value.Value, err == nil
}

// Attributes returns all that the state has on an instance, in the types that typeOf gives where the values fit those.
// An attribute of any type comes in the one that was stored with it. As with Attribute, nothing of it may be shown.
func (s *State) Attributes(instance Address, typeOf func(name string) cty.Type) map[string]cty.Value {
	var attributes map[string]json.RawMessage
	if s.values == nil || json.Unmarshal(s.values()[instance], &attributes) != nil {
		return nil
	}
	decoded := make(map[string]cty.Value, len(attributes))
	for name, raw := range attributes {
		var untyped ctyjson.SimpleJSONValue
		if value, fits := typed(raw, typeOf(name)); fits {
			decoded[name] = value
		} else if untyped.UnmarshalJSON(raw) == nil {
			decoded[name] = untyped.Value
		}
	}
	return decoded
}

func typed(raw json.RawMessage, wanted cty.Type) (value cty.Value, fits bool) {
	// cty panics where the elements of a collection of any type turn out to differ.
	defer func() { fits = recover() == nil && fits }()
	value, err := ctyjson.Unmarshal(raw, wanted)
	return value, err == nil
}
