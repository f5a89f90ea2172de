package units

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// filters are the lines of .terragrunt-filters and .terragrunt-excludes, which Terragrunt reads where it is run.
type filters []filter

// filter is one line. What a negated term matches is removed, whatever other lines select.
type filter struct {
	wanted, negated []string
	// narrows is true if the line drops every unit that no line selects. Versions of Terragrunt differ on a line
	// such as "!a | b", so that one does not narrow: it checks too much rather than too little.
	narrows bool
}

func parseFilter(line string) filter {
	f := filter{narrows: !strings.HasPrefix(line, "!")}
	for term := range strings.SplitSeq(line, "|") {
		if term, negated := strings.CutPrefix(strings.TrimSpace(term), "!"); negated {
			f.negated = append(f.negated, strings.TrimSpace(term))
		} else {
			f.wanted = append(f.wanted, term)
		}
	}
	return f
}

func (f filter) aboutStacks() bool {
	return slices.Contains(f.wanted, "type=stack") || slices.Contains(f.negated, "type=unit")
}

func (r *Reader) filters(top string) (all filters) {
	lines := func(name string) (kept []string) {
		text, _ := r.files.Read(filepath.Join(top, name)) // absent more often than not
		for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
				kept = append(kept, line)
			}
		}
		return kept
	}
	for _, line := range lines(".terragrunt-excludes") {
		all = append(all, filter{negated: []string{"{" + line + "}"}})
	}
	for _, line := range lines(".terragrunt-filters") {
		all = append(all, parseFilter(line))
	}
	return all
}

// admits reports whether a unit or stack is discovered. A filter that goes by Git, the graph or what a unit reads
// is taken to admit it, so that too much is checked rather than too little.
func (all filters) admits(dir, kind string) bool {
	if kind == "stack" && !slices.ContainsFunc(all, filter.aboutStacks) {
		return true // stacks are generated whatever is filtered, unless a line says that it is about them
	}
	matches := func(term string) bool {
		holds, understood := match(term, dir, kind)
		return understood && holds
	}
	fails := func(term string) bool {
		holds, understood := match(term, dir, kind)
		return understood && !holds
	}
	narrowed, selected := false, false
	for _, f := range all {
		if slices.ContainsFunc(f.negated, matches) {
			return false
		}
		narrowed = narrowed || f.narrows
		selected = selected || (len(f.wanted) > 0 && !slices.ContainsFunc(f.wanted, fails))
	}
	return selected || !narrowed
}

func match(term, dir, kind string) (holds, understood bool) {
	key, value, keyed := strings.Cut(term, "=")
	switch {
	case strings.Contains(term, "...") || strings.HasPrefix(term, "["):
		return false, false
	case strings.HasPrefix(term, "{") || strings.HasPrefix(term, "."):
		if braced, is := strings.CutPrefix(term, "{"); is {
			term = strings.TrimSuffix(braced, "}")
		}
		return matchGlob(path.Clean(term), dir)
	case !keyed && strings.Contains(term, "/"):
		return matchGlob(path.Clean(term), dir)
	case !keyed:
		return matchGlob(term, path.Base(dir))
	case key == "name":
		return matchGlob(value, path.Base(dir))
	}
	return value == kind, key == "type"
}

// matchGlob uses Terragrunt's library, in which a/** does not match a, and ** within a name crosses folders.
func matchGlob(pattern, name string) (holds, understood bool) {
	defer func() { _ = recover() }() // it compiles an empty choice such as a{}, and then panics on it
	compiled, err := glob.Compile(pattern, '/')
	return err == nil && compiled.Match(name), err == nil
}
