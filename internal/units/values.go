package units

import (
	"path/filepath"

	"github.com/zclconf/go-cty/cty"
)

// This file finds the values of a folder: those that a stack is to write there, or else those of the file that lies there.

// writtenValues returns what a stack is to write to a path, if that is the values file of the session's unit or of a stack around it.
func (s *session) writtenValues(path string) (values cty.Value, written bool) {
	for c := s.copiedBy; c != nil; c = c.within {
		if !c.values.IsNull() && path == filepath.Join(c.at, valuesFile) {
			return c.values, true
		}
	}
	return cty.NilVal, false
}

// exists reports whether there is a file or folder at a path once the stacks around the session's unit are generated.
func (s *session) exists(path string) bool {
	_, written := s.writtenValues(path)
	return written || s.files.Exists(s.onDisk(path))
}

// loadValues sets what the name values stands for in the files of a folder.
// Only the unit's or stack's own folder is read unasked: a file chooses any other, so the guard applies.
func (s *scope) loadValues(dir string) {
	path := filepath.Join(dir, valuesFile)
	if values, written := s.writtenValues(path); written {
		s.values = values
		return
	}
	if s.exists(path) {
		why, withheld := s.withholds(path)
		s.unitSpecific = s.unitSpecific || withheld // what one unit may read must not be kept for another
		if withheld && dir != s.origin {
			s.values, s.valuesWithheld = cty.DynamicVal, why
			return
		}
	}
	s.values = cty.EmptyObjectVal
	if doc := s.documentIn(dir, valuesFile); doc != nil {
		s.values, s.consulted = constants(doc), append(s.consulted, doc.Path)
	}
}
