package providers

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/engineio"
)

// home is where a stranded object may live on. Only names are compared, so it is never more than a suggestion.
type home struct {
	// options are the vacancies that are most like the object.
	options []engineio.Address
	// sole is true if there is one option, and no other object is as like it.
	sole bool
}

// likenesses are what an object and a vacancy can have in common, the most telling first.
var likenesses = []func(engineio.Address) string{
	func(at engineio.Address) string { return at.Local() + keysIn(at) },
	engineio.Address.Local,
	func(at engineio.Address) string { return at.Type + keysIn(at) },
	func(at engineio.Address) string { return at.Type },
}

// keysIn returns the keys of an address, from the outermost call's to the resource's own.
func keysIn(at engineio.Address) string {
	var keys strings.Builder
	for _, call := range at.Module.Calls() {
		keys.WriteString(string(call.Key))
	}
	return keys.String() + string(at.Key)
}

// homesOf matches stranded objects with vacancies. A vacancy that is like one object is not offered to a less like one.
func (a aftermath) homesOf(strays []engineio.Address) map[engineio.Address]home {
	if len(strays) == 0 {
		return nil
	}
	types := map[string]bool{}
	for _, at := range strays {
		types[at.Type] = true
	}
	vacant := a.vacancies(types)
	homes, offered := map[engineio.Address]home{}, map[engineio.Address]bool{}
	for _, likeness := range likenesses {
		options := groupBy(likeness, vacant, func(at engineio.Address) bool { return !offered[at] })
		homeless := groupBy(likeness, strays, func(at engineio.Address) bool { return homes[at].options == nil })
		for shared, rivals := range homeless {
			for _, at := range options[shared] {
				offered[at] = true
			}
			together := oneResource(rivals)
			for _, at := range rivals {
				homes[at] = homeAmong(options[shared], at, len(rivals) == 1, together)
			}
		}
	}
	return homes
}

func groupBy(
	likeness func(engineio.Address) string, all []engineio.Address, wanted func(engineio.Address) bool,
) map[string][]engineio.Address {
	groups := map[string][]engineio.Address{}
	for _, at := range all {
		if wanted(at) {
			groups[likeness(at)] = append(groups[likeness(at)], at)
		}
	}
	return groups
}

// homeAmong gives one of some objects its home among the vacancies that all of them are equally like.
// alone is true if it is the only such object, and together if all are instances of one resource.
func homeAmong(options []engineio.Address, stray engineio.Address, alone, together bool) home {
	if len(options) != 1 {
		return home{options: options}
	}
	to := options[0]
	// The instances of one resource can all keep their keys in a block whose own are unknown.
	if together && standsFor(to.Key, stray.Key) {
		to.Key = stray.Key
		return home{options: []engineio.Address{to}, sole: !hasUnknownKey(to)}
	}
	return home{options: options, sole: alone && !hasUnknownKey(to)}
}

// standsFor reports whether a key is the placeholder for unknown keys of the same kind as another.
func standsFor(placeholder, key engineio.Key) bool {
	if strings.HasPrefix(string(key), `["`) {
		return placeholder == someKey
	}
	return key != "" && placeholder == someIndex
}

func oneResource(instances []engineio.Address) bool {
	isOther := func(at engineio.Address) bool { return unkeyed(at) != unkeyed(instances[0]) }
	return !slices.ContainsFunc(instances, isOther)
}

func unkeyed(at engineio.Address) engineio.Address {
	at.Key = ""
	return at
}
