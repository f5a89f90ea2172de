package engineio

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Path leads to a part of an object. Its first step is an attribute's name. Any other may be a key of a map, which is a
// value of the plan and must not be shown.
type Path []string

// Overlaps reports whether one of two paths lies within the other.
func (p Path) Overlaps(other Path) bool {
	shared := min(len(p), len(other))
	return slices.Equal(p[:shared], other[:shared])
}

// Difference says which parts of an object a plan changes, and not to what.
type Difference struct {
	// Forcing are the parts whose change replaces the object.
	Forcing []Path
	// Unknown are the parts that are known only after apply, and Changed those of an existing object that get another known value.
	Unknown, Changed []Path
}

// plannedChange is the "change" of an entry in resource_changes.
type plannedChange struct {
	Actions []string        `json:"actions"`
	Before  json.RawMessage `json:"before"`
	After   json.RawMessage `json:"after"`
	Unknown json.RawMessage `json:"after_unknown"`
	Forcing json.RawMessage `json:"replace_paths"`
}

func (c plannedChange) difference(op Op) (d Difference) {
	if op == NoOp || op == Delete || op == ForgetOnly {
		return d
	}
	unknown := decode(c.Unknown)
	d.Unknown = unknownParts(nil, unknown)
	if op != Create && op != Read {
		d.Changed = changedParts(nil, decode(c.Before), decode(c.After), unknown)
	}
	forcing, _ := decode(c.Forcing).([]any)
	for _, steps := range forcing {
		if list, _ := steps.([]any); len(list) > 0 {
			path := make(Path, len(list))
			for i, step := range list {
				path[i] = fmt.Sprint(step)
			}
			d.Forcing = append(d.Forcing, path)
		}
	}
	return d
}

// decode returns nil for what is absent. Numbers keep their digits.
func decode(text json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// partsOf returns the elements of an object or a list by their steps, or nil for any other value.
func partsOf(value any) map[string]any {
	parts, _ := value.(map[string]any)
	if list, isList := value.([]any); isList {
		parts = make(map[string]any, len(list))
		for i, element := range list {
			parts[strconv.Itoa(i)] = element
		}
	}
	return parts
}

func unknownParts(at Path, unknown any) (found []Path) {
	if unknown == true && len(at) > 0 {
		return []Path{slices.Clone(at)}
	}
	parts := partsOf(unknown)
	for _, step := range slices.Sorted(maps.Keys(parts)) {
		found = append(found, unknownParts(append(at, step), parts[step])...)
	}
	return found
}

func changedParts(at Path, before, after, unknown any) (found []Path) {
	was, is, lacks := partsOf(before), partsOf(after), partsOf(unknown)
	switch {
	case unknown == true:
		return nil
	case was == nil || is == nil:
		// Providers store a setting that is left out as null, or as the zero of its type.
		if len(at) == 0 || (was == nil && is == nil && before == after) || (before == nil && isZero(after)) || (after == nil && isZero(before)) {
			return nil
		}
		return []Path{slices.Clone(at)}
	case isReordered(before, after, lacks):
		return nil
	}
	steps := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(steps)
	for _, step := range slices.Compact(steps) {
		found = append(found, changedParts(append(at, step), was[step], is[step], lacks[step])...)
	}
	return found
}

// isReordered reports whether a list with unknown parts may still hold what it did. A set is written as a list, and its
// unknown elements sort last.
func isReordered(before, after any, lacks map[string]any) bool {
	const longest = 200 // each element is compared with all
	was, _ := before.([]any)
	is, _ := after.([]any)
	if len(is) < 2 || len(is) != len(was) || len(is) > longest || unknownParts(nil, lacks) == nil {
		return false
	}
	for i, element := range is {
		if !slices.ContainsFunc(was, func(old any) bool { return changedParts(Path{""}, old, element, lacks[strconv.Itoa(i)]) == nil }) {
			return false
		}
	}
	return true
}

func isZero(value any) bool {
	if parts := partsOf(value); parts != nil {
		return len(parts) == 0
	}
	return value == nil || value == "" || value == false || value == json.Number("0")
}

// WasGiven reports whether the plan was made with a certain value for a root variable.
func (p *Plan) WasGiven(variable string, value cty.Value) bool {
	given, recorded := p.variables[variable]
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return recorded && err == nil && changedParts(Path{variable}, decode(given.Value), decode(text), nil) == nil
}

type givenVariable struct {
	Value json.RawMessage `json:"value"`
}
