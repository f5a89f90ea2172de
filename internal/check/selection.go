package check

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
)

// Selection says which roots to check, and what to compare them with.
type Selection struct {
	Dirs []string
	// Recursive takes the roots at or below each of Dirs.
	Recursive bool
	// Exclude holds globs of folders to skip, with all that is below them.
	Exclude []string
	// Base may be nil.
	Base *Base
}

// selected is what a Selection comes to.
type selected struct {
	Selection
	// dirs are the roots to check, spelled as the user would from the working folder.
	dirs []string
	// members are the same roots, in the same order. templates are the units that only serve others.
	members, templates []units.Member
	// searched are the absolute paths of the folders in which all roots were looked for.
	searched []string
	// spare are those of the roots that are code for a unit, which none uses.
	spare []string
	// stacks are the results of those that could not be followed in full.
	stacks []*result.Root
	// onlyCopied are the stacks that were read only where another copies them, spelled as dirs are.
	onlyCopied []string
	// foreign are the files of other tools, spelled as dirs are.
	foreign []units.Foreign
	// related is true if there is a graph between roots to look at.
	related bool
}

func (sel Selection) find(opts Options) (*selected, error) {
	for _, glob := range sel.Exclude {
		if !doublestar.ValidatePattern(cleanGlob(glob)) {
			return nil, fmt.Errorf("--exclude %q is not a valid glob", glob)
		}
	}
	reader, found, seen := opts.reader(), &selected{Selection: sel}, map[string]bool{}
	add := func(dir, path string, template bool) {
		m := units.Member{Dir: path, Name: displayDir(dir), Template: template}
		switch {
		case seen[path]:
		case template:
			found.templates = append(found.templates, m)
		default:
			found.dirs, found.members = append(found.dirs, dir), append(found.members, m)
		}
		seen[path] = true
	}
	for _, top := range sel.Dirs {
		abs := reader.Locate(top)
		if sel.excludes(displayDir(top)) {
			continue
		}
		survey, skipped := sel.survey(reader, top)
		for _, file := range survey.Foreign {
			found.foreign = append(found.foreign, units.Foreign{Tool: file.Tool, Path: displayDir(filepath.Join(top, file.Path))})
		}
		// A folder that is missing, unreadable or without roots is checked all the same, so that its result says so.
		if len(survey.Roots)+len(survey.Stacks) == 0 && !skipped {
			add(top, abs, false)
			found.related = found.related || (reader.Unit(abs) != nil && !reader.IsTop(abs))
			continue
		}
		found.searched, found.related = append(found.searched, abs), true
		for _, dir := range survey.Roots {
			add(filepath.Join(top, dir), filepath.Join(abs, dir), survey.Templates[dir])
		}
		for _, dir := range survey.OnlyCopied {
			found.onlyCopied = append(found.onlyCopied, displayDir(filepath.Join(top, dir)))
		}
		for _, dir := range survey.Spare {
			found.spare = append(found.spare, filepath.Join(abs, dir))
		}
		for _, stack := range survey.Stacks {
			found.stacks = append(found.stacks, stackResult(filepath.Join(top, stack.Dir), stack, opts))
		}
	}
	if len(found.dirs)+len(found.stacks) == 0 {
		return nil, errors.New("no root is left to check after --exclude")
	}
	found.related = found.related || len(found.dirs) > 1 || len(found.foreign) > 0
	return found, nil
}

// survey looks for the roots at or below a folder, if that was asked for. skipped is true if a glob has kept it out of any.
func (sel Selection) survey(reader *units.Reader, top string) (survey *units.Survey, skipped bool) {
	abs := reader.Locate(top)
	switch {
	case !sel.Recursive || !reader.IsFolder(abs):
		return &units.Survey{}, false
	case len(sel.Exclude) == 0:
		return reader.Find(abs, nil), false
	}
	survey = reader.Find(abs, func(relative string) bool {
		skip := sel.excludes(relative) || sel.excludes(path.Join(displayDir(top), relative))
		skipped = skipped || skip
		return skip
	})
	return survey, skipped
}

func cleanGlob(glob string) string { return path.Clean(filepath.ToSlash(glob)) }

// excludes reports whether a glob names a folder or one above it. As in .gitignore,
// a glob without a slash matches a name at any depth.
func (sel Selection) excludes(dir string) bool {
	return slices.ContainsFunc(sel.Exclude, func(given string) bool {
		glob := cleanGlob(given)
		if filepath.IsAbs(given) {
			glob = displayDir(given)
		} else if !strings.Contains(strings.TrimRight(filepath.ToSlash(given), "/"), "/") {
			// What lies above the working folder is not the glob's business.
			if filepath.IsAbs(dir) {
				return doublestar.MatchUnvalidated(glob, path.Base(dir))
			}
			glob = "**/" + glob
		}
		return dir != "." && (doublestar.MatchUnvalidated(glob, dir) || doublestar.MatchUnvalidated(glob+"/**", dir))
	})
}
