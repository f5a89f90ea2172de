package units

import (
	"cmp"
	"slices"
	"strings"
)

// Many roots do not name their state: tags choose a workspace, or a flag of init gives the key.
// Such a state is nearly always named after one of those tags or after the root's folder, which are its labels.

// separators stand between the words of a name.
const separators = "-_./ "

// stem returns the words that tell a state from others in its store: the last telling part of a path,
// less whatever is not known. It is empty if those words do not stand together.
func (l location) stem() string {
	const hole = "\x00"
	parts := strings.Split(strings.Join(l.name(), hole), "/")
	for _, part := range slices.Backward(parts) {
		part = strings.Trim(strings.TrimSuffix(part, ".tfstate"), separators+hole)
		if strings.Contains(part, hole) {
			return ""
		}
		if !slices.Contains([]string{"", "terraform", "default", "state", "tfstate"}, part) {
			return strings.ToLower(part)
		}
	}
	return ""
}

// labelFit returns the length of the longest label that a wanted state is named after, or 0.
// A name that is known in full may have one more word, such as its environment.
func (l location) labelFit(kept location) (longest int) {
	if l.backend != kept.backend || !slices.EqualFunc(l.parts, kept.parts, partial.overlaps) {
		return 0
	}
	stem := l.stem()
	names := []string{stem}
	if first := strings.IndexAny(stem, separators); first >= 0 && l.name().known() {
		names = append(names, stem[first+1:], stem[:strings.LastIndexAny(stem, separators)])
	}
	for _, label := range kept.labels {
		if slices.Contains(names, strings.ToLower(label)) {
			longest = max(longest, len(label))
		}
	}
	return longest
}

// single returns the one root with the highest score, and that score. It returns nil if all score zero, or the best are tied.
func single[Score cmp.Ordered](keepers []keeper, score func(location) Score) (owner *member, best Score) {
	for _, k := range keepers {
		if s := score(k.location); s > best {
			owner, best = k.member, s
		} else if s == best {
			owner = nil
		}
	}
	return owner, best
}
