package units

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Inputs returns the paths other than code that the unit is made from, in order: the files that it reads or hands to
// the engine or a command, which need not exist, and the folders that it lists or may take for its source.
func (u *Unit) Inputs() []string { return slices.Clone(u.consulted()) }

// consult evaluates all of the unit, and returns what that has read.
func (u *Unit) consult() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, layer := range u.own.layers() {
		layer.consultBody(layer.body)
		for _, call := range layer.fileCalls() {
			// A call is not made if another argument, or what a for goes over, is unknown.
			if name, known := textOf(layer.evaluate(call.Args[0]).Value); known && !layer.IsFolder(absolute(layer.startOf(call.Name), name)) {
				layer.mention(layer.startOf(call.Name), name)
			}
		}
	}
	u.noteAbsentFiles()
	files := slices.Concat(u.own.consulted, u.maybeCode)
	for c := u.own.copiedBy; c != nil; c = c.within {
		files = append(files, c.by.consulted...)
	}
	return sortedSet(files)
}

func (s *scope) consultBody(body *hclsyntax.Body) {
	for _, arg := range config.Args(body) {
		s.remembered(arg)
	}
	for _, block := range body.Blocks {
		if block.Body == nil {
			continue
		}
		s.consultBody(block.Body)
		switch {
		case block.Type == "extra_arguments":
			for _, name := range s.texts(block, "required_var_files", "optional_var_files") {
				s.mention(s.dir, name)
			}
			s.mentionAmong(s.texts(block, "arguments"))
		case strings.HasSuffix(block.Type, "_hook"):
			s.mentionAmong(s.texts(block, "execute"))
		}
	}
}

// texts returns what is known of the lists in some arguments of a block.
func (s *scope) texts(block *hclsyntax.Block, names ...string) (texts []string) {
	for _, name := range names {
		if arg := block.Body.Attributes[name]; arg != nil {
			texts = append(texts, textsOf(elements(s.remembered(arg).Value))...)
		}
	}
	return texts
}

func textsOf(values []cty.Value) (texts []string) {
	for _, value := range values {
		if text, known := textOf(value); known {
			texts = append(texts, text)
		}
	}
	return texts
}

// mention records a path that something other than tfknot reads.
func (s *session) mention(from, name string) {
	if !s.outside(s.onDisk(absolute(from, name))) {
		s.file(from, name)
	}
}

// mentionAmong records the files that the words of a command name, also after a flag such as -var-file=.
func (s *scope) mentionAmong(words []string) {
	for _, word := range words {
		name := word[strings.IndexByte(word, '=')+1:]
		if at := s.onDisk(absolute(s.dir, name)); s.files.Exists(at) && !s.IsFolder(at) {
			s.mention(s.dir, name)
		}
	}
}

// readsBeside reports whether a function reads a file that starts at the document's folder, and readsInUnit at the unit's.
func readsBeside(function string) bool {
	return function == "templatefile" || (strings.HasPrefix(function, "file") && function != "fileset")
}

func readsInUnit(function string) bool {
	return function == "read_terragrunt_config" || function == "read_tfvars_file" || function == "sops_decrypt_file"
}

func (s *scope) startOf(function string) string {
	if readsInUnit(function) {
		return s.dir
	}
	return s.home
}

// findFileCalls returns the calls whose first argument is a file.
func (d *document) findFileCalls() []*hclsyntax.FunctionCallExpr {
	return slices.DeleteFunc(syntax.Nodes[*hclsyntax.FunctionCallExpr](d.body), func(call *hclsyntax.FunctionCallExpr) bool {
		return len(call.Args) == 0 || (!readsBeside(call.Name) && !readsInUnit(call.Name))
	})
}

// noteAbsentFiles makes a gap of each local or inputs that reads a file of values which is not there. The caller holds u.mu.
func (u *Unit) noteAbsentFiles() {
	for _, layer := range u.own.layers() {
		for _, local := range layer.locals {
			if value := layer.remembered(local); value.doubt.absent && !value.IsKnown() {
				u.missing("local."+local.Name, local.NameRange, value.doubt, false)
			}
		}
		if arg := layer.body.Attributes["inputs"]; arg != nil {
			if value := layer.remembered(arg); value.doubt.absent && !value.IsKnown() {
				u.missing(arg.Name, arg.NameRange, value.doubt, false)
			}
		}
	}
}

// pieces returns the configuration files that the unit's generated files are made from.
func (u *Unit) pieces() []string {
	isCode := func(path string) bool { return config.IsConfigFile(filepath.Base(path)) }
	if !slices.ContainsFunc(u.consulted(), isCode) {
		return nil
	}
	// A session of its own works out only the locals that those files need.
	s := u.own.unitScope(u.Dir, u.own.document, u.own.copiedBy)
	for _, layer := range s.layers() {
		for _, block := range layer.blocks("generate") {
			layer.render(argument(block, "contents"))
		}
		if arg := layer.body.Attributes["generate"]; arg != nil {
			layer.remembered(arg)
		}
	}
	return slices.DeleteFunc(s.consulted, func(path string) bool { return !isCode(path) })
}
