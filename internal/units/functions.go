package units

import (
	"path/filepath"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/eval"
)

// call is the scope's eval.Calls: Terragrunt's own functions, and those that read files.
func (s *scope) call(name string, args []cty.Value) (cty.Value, error) {
	first, second := "", cty.NilVal
	if len(args) > 0 {
		first, _ = eval.Text(args[0])
	}
	if len(args) > 1 {
		second = args[1]
	}
	if path, known := s.folder(name, first); known {
		return cty.StringVal(filepath.ToSlash(path)), nil
	}
	switch name {
	case "find_in_parent_folders":
		return s.findAbove(first, second)
	case "get_env":
		return s.variable(first, second), nil
	case "mark_as_read":
		return cty.StringVal(first), nil
	case "read_terragrunt_config", "read_tfvars_file":
		return s.callOnFile(name, s.dir, first, second)
	case "file", "fileexists", "templatefile": // which start at the included file, unlike the others (data-file-cycle)
		return s.callOnFile(name, s.home, first, second)
	}
	return s.unknown(name), nil
}

// variable is get_env. One that is set and withheld is unknown, never the default.
func (s *scope) variable(name string, fallback cty.Value) cty.Value {
	switch variable := s.opts.Machine.Variable(name); {
	case variable.Withheld:
		return s.doubted(doubt{cause: "$" + name, flag: "--env " + name})
	case variable.Value != "":
		return cty.StringVal(variable.Value)
	case fallback != cty.NilVal:
		return fallback.Mark(assumption("$" + name))
	}
	return s.unknown("$" + name)
}

// folder gives the result of a function that names a folder.
func (s *scope) folder(function, argument string) (path string, known bool) {
	switch function {
	case "get_terragrunt_dir":
		return s.dir, true
	case "get_original_terragrunt_dir":
		s.unitSpecific = true
		return s.origin, true
	case "get_parent_terragrunt_dir":
		return s.parent(argument)
	case "path_relative_to_include":
		parent, known := s.parent(argument)
		return relative(parent, s.dir), known
	case "path_relative_from_include":
		parent, known := s.parent(argument)
		return relative(s.dir, parent), known
	case "get_repo_root":
		return s.files.Top(s.dir), s.files.Top(s.dir) != ""
	case "get_path_to_repo_root":
		return relative(s.dir, s.files.Top(s.dir)), s.files.Top(s.dir) != ""
	case "get_path_from_repo_root":
		return relative(s.files.Top(s.dir), s.dir), s.files.Top(s.dir) != ""
	case "abspath":
		return absolute(s.dir, argument), true
	}
	return "", false
}

// parent returns the folder of the included file that the three include functions are about.
func (s *scope) parent(name string) (dir string, known bool) {
	if s.through != nil || len(s.includes) == 0 {
		return s.home, true
	}
	for _, in := range s.includes {
		if in.scope != nil && (len(s.includes) == 1 || label(in.block) == name) {
			return in.scope.home, true
		}
	}
	return "", false
}
