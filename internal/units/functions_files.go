package units

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/workspace"
)

// This file has the functions that read files.

const (
	// maxReads is the most files that are followed through read_terragrunt_config, one from the other.
	maxReads = 100
	// maxNested is the most times that the files and templates which one unit reads may themselves have another evaluated.
	// Thirty that each read the next twice would make a billion.
	maxNested = 1_000
)

// callOnFile gives the result of a function whose first argument is a path that starts at a folder.
func (s *scope) callOnFile(function, from, name string, second cty.Value) (cty.Value, error) {
	if why, withheld := s.withholds(absolute(from, name)); withheld {
		return s.doubted(why), nil
	}
	if s.awaitsFolder(filepath.Dir(absolute(from, name))) {
		return s.doubted(notGenerated), nil
	}
	switch function {
	case "read_terragrunt_config":
		return s.readConfig(name, second)
	case "read_tfvars_file":
		doc := s.Reader.document(s.file(from, name))
		if !s.files.Exists(doc.Path) {
			return cty.NilVal, notThere{name: filepath.Base(name)}
		}
		if doc.problems.HasErrors() {
			return cty.NilVal, errors.New(name + " cannot be read")
		}
		values := &hclsyntax.LiteralValueExpr{Val: constants(doc)}
		return s.evaluate(&hclsyntax.FunctionCallExpr{Name: "jsonencode", Args: []hclsyntax.Expression{values}}).Value, nil
	case "fileexists":
		s.file(from, name) // records it as an input
		return cty.BoolVal(s.exists(absolute(from, name))), nil
	case "templatefile":
		return s.fill(name, second)
	}
	text, err := s.text(from, name)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(string(text)), nil
}

// withholds reports whether a guarded run keeps a file from the functions and includes that name it, and says so.
func (s *session) withholds(path string) (why doubt, withheld bool) {
	switch err := s.files.AdmitNamed(s.onDisk(path)); {
	case err == nil:
		return doubt{}, false
	case errors.Is(err, workspace.ErrWithheld):
		return withheldFile(filepath.Base(path)), true
	default:
		return doubt{fault: err.Error()}, true
	}
}

func withheldFile(name string) doubt {
	return doubt{cause: name + ", which a guarded run does not read", flag: "--allow-path"}
}

// text returns what a file holds that the configuration names.
func (s *session) text(from, name string) ([]byte, error) {
	text, err := []byte(nil), workspace.ErrWithheld
	if _, withheld := s.withholds(absolute(from, name)); !withheld {
		text, err = s.files.Read(s.file(from, name))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notThere{name: filepath.Base(name)}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s", filepath.Base(name), workspace.Cause(err))
	}
	return text, nil
}

// file returns where a file that is about to be read lies on disk.
func (s *session) file(from, path string) string {
	path = s.files.Real(s.onDisk(absolute(from, path)))
	s.consulted = append(s.consulted, path)
	return path
}

func (s *scope) findAbove(name string, fallback cty.Value) (cty.Value, error) {
	if name == "" {
		name = unitFile
	}
	if path := s.above(s.dir, name); path != "" {
		if !s.IsFolder(s.onDisk(path)) {
			s.mention(s.dir, path)
		}
		return cty.StringVal(filepath.ToSlash(path)), nil
	}
	// A guarded run does not look above the repository. It assumes that a file which has a fallback is not there.
	switch _, outsideUnseen := s.withholds(filepath.Join(filepath.VolumeName(s.dir), "/", name)); {
	case fallback != cty.NilVal && outsideUnseen:
		return fallback.Mark(assumption("find_in_parent_folders(" + strconv.Quote(name) + ")")), nil
	case fallback != cty.NilVal:
		return fallback, nil
	case outsideUnseen:
		return cty.NilVal, notInside{name}
	}
	return cty.NilVal, notThere{name: filepath.ToSlash(filepath.Clean(name)), above: true}
}

// notThere is how a function fails for want of a file.
type notThere struct {
	name string
	// above is true if it was looked for in every folder above.
	above bool
}

func (e notThere) Error() string {
	if e.above {
		return "no folder above holds " + e.name
	}
	return "there is no " + e.name
}

// notInside is how find_in_parent_folders fails in a guarded run. try takes it for an error, and all else for a gap.
type notInside struct{ name string }

func (e notInside) Error() string { return "no folder that may be read holds " + e.name }

// above returns the nearest path with a name in a folder above dir, or the empty string.
func (s *session) above(dir, name string) string {
	parent := filepath.Dir(dir)
	search := func() string {
		if path := filepath.Join(parent, name); s.exists(path) {
			return path
		}
		return s.above(parent, name)
	}
	switch {
	case parent == dir:
		return ""
	case s.copiedBy != nil: // it sees files that a stack has yet to copy
		return search()
	}
	return s.nearest.Get([2]string{parent, name}, search)
}

// fill is templatefile.
func (s *scope) fill(name string, variables cty.Value) (cty.Value, error) {
	template, names, err := s.template(name, variables)
	if err != nil {
		return cty.NilVal, err
	}
	if s.templates > 0 && !s.mayNest(template.Range()) {
		return cty.DynamicVal, nil
	}
	s.templates++
	defer func() { s.templates-- }()
	return s.take(s.evaluateWith(template, names)), nil
}

// mayNest counts one more evaluation of a file from within another, and reports the limit once that is passed.
func (s *session) mayNest(at hcl.Range) bool {
	if s.nested++; s.nested == maxNested+1 {
		s.diagnostics = append(s.diagnostics, problem(hcl.Range{Filename: at.Filename},
			fmt.Sprintf("Past a limit: templates and files read one another more than %d times for one unit", maxNested),
			"A template that calls itself does that."))
	}
	return s.nested <= maxNested
}

// template parses a file for templatefile, and returns it with its variables.
func (s *scope) template(name string, variables cty.Value) (hclsyntax.Expression, eval.Names, error) {
	text, err := s.text(s.home, name)
	if err != nil {
		return nil, nil, err
	}
	path := s.file(s.home, name)
	template := s.parsedTemplates.Get(path, func() hclsyntax.Expression {
		if parsed, problems := config.ParseTemplate(path, text); !problems.HasErrors() {
			return parsed
		}
		return nil
	})
	if template == nil || variables == cty.NilVal {
		return nil, nil, fmt.Errorf("%s is not a valid template, or is given no variables", filepath.Base(name))
	}
	return template, func(reference hcl.Traversal) (cty.Value, hcl.Traversal) {
		return field(variables, reference.RootName()), reference[1:]
	}, nil
}

// constants returns the arguments of a file that holds only values.
func constants(doc *document) cty.Value {
	if doc.withheld {
		return cty.DynamicVal
	}
	values := map[string]cty.Value{}
	for name, arg := range doc.body.Attributes {
		values[name] = eval.Constant(arg.Expr)
	}
	return cty.ObjectVal(values)
}

// readConfig is what read_terragrunt_config made of a file.
type readConfig struct {
	outcome
	consulted    []string
	unitSpecific bool
}

func (s *scope) readConfig(name string, fallback cty.Value) (cty.Value, error) {
	at := absolute(s.dir, name)
	if values, written := s.writtenValues(at); written {
		return values, nil
	}
	if !s.files.Exists(s.onDisk(at)) {
		s.mention(s.dir, at)
		if fallback == cty.NilVal {
			return cty.NilVal, notThere{name: filepath.Base(name)}
		}
		return fallback, nil
	}
	if s.has(s.files.Real(s.onDisk(at)), unitFile) {
		at = filepath.Join(at, unitFile)
		if why, withheld := s.withholds(at); withheld {
			return s.doubted(why), nil
		}
	}
	read := s.finished[at]
	if shared, found := s.configs.Load(at); found {
		read, _ = shared.(*readConfig)
	}
	if read == nil {
		read = s.read(at)
	}
	s.consulted, s.unitSpecific = append(s.consulted, read.consulted...), s.unitSpecific || read.unitSpecific
	return s.take(read.outcome), nil
}

// read evaluates a file in its own folder, and remembers the outcome.
func (s *scope) read(at string) *readConfig {
	doc := s.Reader.document(s.files.Real(s.onDisk(at)))
	if again := slices.Index(s.reading, doc.Path); again >= 0 || len(s.reading) > maxReads {
		if s.mayNest(hcl.Range{Filename: doc.Path}) {
			s.diagnostics = append(s.diagnostics, s.endless(doc.Path, again))
		}
		return &readConfig{outcome: outcome{Value: cty.DynamicVal}, unitSpecific: true}
	}
	if len(s.reading) > 1 && !s.mayNest(hcl.Range{Filename: doc.Path}) {
		return &readConfig{outcome: outcome{Value: cty.DynamicVal}, unitSpecific: true}
	}
	outer := *s.session
	s.reading, s.consulted, s.unitSpecific, s.doubt, s.evaluator = append(s.reading, doc.Path), nil, false, doubt{}, eval.Evaluator{}
	file := s.scopeOf(doc, filepath.Dir(at), filepath.Dir(at))
	file.loadValues(file.dir)
	file.open()
	value := file.whole()
	if doc.withheld {
		value = s.doubted(withheldFile("the target of a link"))
	}
	if doc.problems.HasErrors() {
		value, s.diagnostics = cty.DynamicVal, append(s.diagnostics, doc.problems...)
	}
	read := &readConfig{outcome{value, s.doubt}, sortedSet(s.consulted), s.unitSpecific || s.copiedBy != nil || len(s.diagnostics) > len(outer.diagnostics)}
	s.reading, s.consulted, s.unitSpecific, s.doubt, s.evaluator = outer.reading, outer.consulted, outer.unitSpecific, outer.doubt, outer.evaluator
	if !read.unitSpecific {
		s.configs.Store(at, read)
	} else if s.finished == nil {
		s.finished = map[string]*readConfig{at: read}
	} else {
		s.finished[at] = read
	}
	return read
}

// endless refuses a file that is already being read, at a place in s.reading, or else one that is too far down.
func (s *scope) endless(path string, again int) *hcl.Diagnostic {
	at := hcl.Range{Filename: s.Path}
	for _, call := range syntax.Nodes[*hclsyntax.FunctionCallExpr](s.body) {
		if call.Name == "read_terragrunt_config" {
			at = call.Range()
			break
		}
	}
	if again < 0 {
		return problem(at, fmt.Sprintf("Past a limit: more than %d files read one another in a row", maxReads), "")
	}
	var names []string
	for _, file := range append(slices.Clone(s.reading[again:]), path) {
		names = append(names, relative(s.origin, file))
	}
	return problem(at, "These files read each other with read_terragrunt_config",
		strings.Join(names, " reads ")+". Terragrunt would never finish. Move what they share to a file that reads neither.")
}
