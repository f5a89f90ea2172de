package units

import (
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/eval"
)

// call is the scope's eval.Calls: Terragrunt's own functions, and those that read files.
func (s *scope) call(name string, args []cty.Value) (cty.Value, error) {
	first, last, second := "", "", cty.NilVal
	if len(args) > 0 {
		first, _ = eval.Text(args[0])
		last, _ = eval.Text(args[len(args)-1])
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
	case "abspath":
		if path := filepath.FromSlash(first); filepath.IsAbs(path) {
			return cty.StringVal(filepath.ToSlash(filepath.Clean(path))), nil
		}
		return s.doubted(doubt{cause: "the folder in which Terragrunt is run", remedy: "Start the path in abspath at get_terragrunt_dir()."}), nil
	case "get_env":
		return s.variable(first, second), nil
	case "fileset":
		return s.fileset(absolute(s.home, first), last)
	case "mark_glob_as_read":
		_, _, err := s.glob(s.dir, widened(last))
		return s.unknown(name), err
	case "mark_as_read":
		s.mention(s.dir, first)
		return cty.StringVal(first), nil
	case "read_terragrunt_config", "read_tfvars_file":
		return s.callOnFile(name, s.dir, first, second)
	case "file", "fileexists", "templatefile": // which start at the included file, unlike the others (data-file-cycle)
		return s.callOnFile(name, s.home, first, second)
	case "sops_decrypt_file":
		s.mention(s.dir, first)
	case "run_cmd":
		s.mentionAmong(textsOf(args))
	case "filebase64", "filebase64sha256", "filebase64sha512", "filemd5", "filesha1", "filesha256", "filesha512":
		s.mention(s.home, first)
	}
	if name == "run_cmd" || name == "sops_decrypt_file" || strings.HasPrefix(name, "get_aws_") {
		return s.unknown(name), nil
	}
	return s.doubted(doubt{cause: name, remedy: "tfknot cannot evaluate that function."}), nil
}

// variable is get_env. One that is set and withheld is unknown, never the default.
func (s *scope) variable(name string, fallback cty.Value) cty.Value {
	switch variable := s.opts.Machine.Variable(name); {
	case variable.Withheld:
		return s.doubted(doubt{cause: "$" + name, flag: "--env " + name})
	case variable.IsSet: // even to nothing (tg-get-env-empty)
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
		if s.stack != nil {
			return s.dir, true
		}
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
