package units

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/workspace"
)

// maxListed is the most names that one glob looks at.
const maxListed = 100_000

// fileset gives the files below a folder that match a glob, as paths from that folder.
func (s *scope) fileset(dir, glob string) (cty.Value, error) {
	files, why, err := s.glob(dir, glob)
	switch {
	case err != nil:
		return cty.NilVal, err
	case why != doubt{}:
		return s.doubted(why), nil
	case len(files) == 0:
		return cty.SetValEmpty(cty.String), nil
	}
	names := make([]cty.Value, len(files))
	for i, file := range files {
		names[i] = cty.StringVal(relative(dir, file))
	}
	return cty.SetVal(names), nil
}

// glob returns the files that match a glob which starts at a folder, or why they are not known. It records each folder that it lists.
func (s *scope) glob(from, glob string) (files []string, why doubt, err error) {
	if !doublestar.ValidatePattern(glob) {
		return nil, doubt{}, errors.New("its pattern is not valid")
	}
	// The name of a withheld file is withheld too, so the message gives only the pattern.
	unlisted := withheldFile("a file that matches " + relative(s.dir, absolute(from, glob)))
	start, glob := doublestar.SplitPattern(path.Clean(glob))
	top, listed := absolute(from, start), 0
	for queue := []string{top}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		if s.outside(s.onDisk(dir)) {
			return nil, unlisted, nil
		}
		if s.awaitsCopies(dir, mayMatchIn(glob, path.Join(relative(top, dir), "*"))) {
			return nil, notGenerated, nil
		}
		entries, _ := s.files.List(s.file(dir, ".")) // as in Terragrunt, a folder that is not there has no files
		if listed += len(entries); listed > maxListed {
			return nil, doubt{cause: "a listing of more than 100,000 files", remedy: "Narrow the pattern."}, nil
		}
		for _, e := range entries {
			switch at := filepath.Join(dir, e.Name); {
			case e.IsDir || (e.At != e.Path && s.IsFolder(e.Path)):
				if e.Name != ".git" && mayMatchIn(glob, relative(top, at)) {
					queue = append(queue, at)
				}
			case doublestar.MatchUnvalidated(glob, relative(top, at)):
				if why, withheld := s.withholds(at); why.fault != "" {
					return nil, why, nil
				} else if withheld {
					return nil, unlisted, nil
				}
				files = append(files, at)
			}
		}
	}
	slices.Sort(files)
	return files, doubt{}, nil
}

// widened returns a glob for all that one of mark_glob_as_read may match. There, ** crosses folders even within a name.
func widened(glob string) string {
	before, _, deep := strings.Cut(glob, "**")
	if !deep {
		return glob
	}
	start, _ := doublestar.SplitPattern(before + "*")
	return path.Join(start, "**")
}

// awaitsCopies reports whether a stack has yet to fill a folder, or if deeper is set, one in it.
func (s *scope) awaitsCopies(dir string, deeper bool) bool {
	if s.copiedBy != nil && dir != s.copiedBy.at && workspace.Within(dir, s.copiedBy.at) && deeper {
		return true
	}
	if !deeper || !s.has(dir, stackFile) {
		return false
	}
	s.unitSpecific = true
	return dir != s.origin // a stack is read before it generates anything
}

// mayMatchIn reports whether a glob may match a file in or below a folder. The folder * stands for any.
func mayMatchIn(glob, folder string) bool {
	if strings.Contains(glob, "{") { // whose choices may hold slashes
		return strings.Contains(glob, "**") || strings.Count(folder, "/") < strings.Count(glob, "/")
	}
	steps := strings.Split(glob, "/")
	for i, name := range strings.Split(folder, "/") {
		if steps[i] == "**" {
			return true
		}
		if i == len(steps)-1 || (name != "*" && !doublestar.MatchUnvalidated(steps[i], name)) {
			return false
		}
	}
	return true
}
