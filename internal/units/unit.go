package units

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
)

// Unit is a folder that Terragrunt runs an engine for. It is safe for concurrent use.
type Unit struct {
	Dir string

	links  []*link
	source string
	// maybeCode are the folders that a source which is not known may name.
	maybeCode []string
	engine    config.Engine
	// unsure is true if some of the unit's dependencies are not known.
	unsure bool
	// assumed names the defaults that decide what it depends on.
	assumed []string

	// mu guards what is evaluated after the unit was read.
	mu   sync.Mutex
	own  *scope
	gaps []Gap
	// originals are the files of which generated ones are plain copies, where their lines are shown.
	originals []*config.File
	generated func() []config.Generated
	consulted func() []string
}

// Gap is a part of a unit that could not be worked out.
type Gap struct {
	// Part is such as dependency.vpc, and Cause such as run_cmd. Cause is empty where an error tells it.
	Part, Cause string
	// Flag is the flag of tfknot's that closes the gap, if a guarded run has made it.
	Flag string
	// Remedy is a sentence, where the cause does not imply one.
	Remedy string
	// code is true if the part may hold some of the unit's code.
	code bool
}

// Unit returns the unit in a folder, or nil.
func (r *Reader) Unit(dir string) *Unit {
	return r.units.Get(dir, func() *Unit {
		file, copiedBy := r.unitFile(dir)
		if file == "" {
			return nil
		}
		u := &Unit{Dir: dir, own: r.unitScope(dir, r.document(r.files.Real(file)), copiedBy)}
		u.generated, u.consulted = sync.OnceValue(u.generate), sync.OnceValue(u.consult)
		u.read()
		return u
	})
}

// unitScope starts the evaluation of a unit, and opens its includes.
func (r *Reader) unitScope(dir string, doc *document, copiedBy *copied) *scope {
	s := (&session{Reader: r, origin: dir, copiedBy: copiedBy, reading: []string{doc.Path}}).scopeOf(doc, dir, dir)
	s.loadValues(dir)
	s.open()
	return s
}

// unitFile returns the file of the unit in a folder, if there is one, and the copy that a stack makes there, if any does.
func (r *Reader) unitFile(dir string) (string, *copied) {
	for _, c := range r.copiesAbove(dir) {
		if c.at == dir && !c.isStack {
			return filepath.Join(c.from, unitFile), c
		}
	}
	for _, name := range []string{unitFile, unitFile + ".json"} {
		if r.has(dir, name) {
			return filepath.Join(dir, name), nil
		}
	}
	return "", nil
}

func (u *Unit) read() {
	s := u.own
	u.admit(s, unitSyntax)
	if s.auto != nil {
		u.admit(s.auto, autoincludeSyntax)
	}
	if s.has(u.Dir, stackFile) {
		s.diagnostics = append(s.diagnostics, problem(hcl.Range{Filename: s.Path}, "This folder is both a unit and a stack", "Terragrunt refuses "+stackFile+" beside "+unitFile+"."))
	}
	for _, in := range s.includes {
		if in.scope == nil {
			u.mayHideLinks(named("include", in.block), rangeOf(argument(in.block, "path"), in.block), in.doubt, true)
			continue
		}
		u.admit(in.scope, unitSyntax)
		if in.scope.home != u.Dir && in.scope.beside(autoFile) != nil { // which Terragrunt merges into the included file
			u.mayHideLinks(named("include", in.block)+"."+autoFile, in.block.DefRange(), notUnderstood, true)
		}
		if nested := in.scope.blocks("include"); len(nested) > 0 {
			s.diagnostics = append(s.diagnostics, problem(nested[0].DefRange(), "An included file cannot include another",
				"Terragrunt allows one level. Include both in the unit, or use read_terragrunt_config."))
		}
		in.scope.settle()
	}
	s.settle()
	u.unsure = u.unsure || s.diagnostics.HasErrors()
	u.readSource()
	u.readLinks()
}

// admit records what is wrong with one of the unit's files, and what is not understood in it.
func (u *Unit) admit(file *scope, allowed *schema) {
	file.diagnostics = append(file.diagnostics, file.problems...)
	if file.withheld {
		u.mayHideLinks(filepath.Base(file.Path), hcl.Range{}, withheldFile("the target of a link"), true)
	}
	for _, part := range allowed.strangers(file.body) {
		u.mayHideLinks(part, hcl.Range{}, notUnderstood, strings.HasPrefix(part, "generate") || strings.HasPrefix(part, "include"))
	}
}

// missing records a part that is not known: as an error where Terragrunt would fail on it, and otherwise as a gap.
func (u *Unit) missing(part string, at hcl.Range, why doubt, code bool) {
	gap := Gap{Part: part}
	switch s := u.own; {
	case s.problems.HasErrors(): // which is the likelier cause, and has been reported
	case why.fault != "":
		s.diagnostics = append(s.diagnostics, why.failure(part, at))
	default:
		gap = why.gap(part)
	}
	gap.code = code
	u.gaps = append(u.gaps, gap)
}

// mayHideLinks records a missing part that may hold a dependency, so that the unit is unsure.
func (u *Unit) mayHideLinks(part string, at hcl.Range, why doubt, code bool) {
	u.unsure = true
	u.missing(part, at, why, code)
}

func (why doubt) gap(part string) Gap {
	return Gap{Part: part, Cause: cmp.Or(why.cause, "a value that is not known"), Flag: why.flag, Remedy: why.remedy}
}

func (why doubt) failure(part string, at hcl.Range) *hcl.Diagnostic {
	return config.OfKind("not worked out", problem(at, "Cannot work out "+part, why.fault+"."))
}

func named(kind string, b *hclsyntax.Block) string { return strings.TrimSuffix(kind+"."+label(b), ".") }

// rangeOf returns the range of an expression, or if that is nil the head of its block.
func rangeOf(expr hclsyntax.Expression, b *hclsyntax.Block) hcl.Range {
	if expr == nil {
		return b.TypeRange
	}
	return expr.Range()
}

func (u *Unit) readSource() {
	layers := u.own.layers()
	for _, layer := range slices.Backward(layers) {
		if arg := layer.body.Attributes["terraform_binary"]; arg != nil {
			binary, _ := textOf(layer.remembered(arg).Value)
			u.engine = map[string]config.Engine{"terraform": config.Terraform, "tofu": config.Tofu}[strings.TrimSuffix(filepath.Base(binary), ".exe")]
		}
	}
	for _, layer := range layers {
		expr := argument(layer.block("terraform", ""), "source")
		value := layer.evaluate(expr)
		if value.IsNull() {
			continue
		}
		source, known := textOf(value.Value)
		if !known {
			u.missing("terraform.source", expr.Range(), value.doubt, true)
			for _, choice := range layer.choices(expr) {
				if dir := u.folderOf(withoutQuery(choice)); dir != "" {
					u.maybeCode = append(u.maybeCode, dir)
				}
			}
		}
		source = withoutQuery(source)
		if u.source = source; layer.copiedBy != nil && source != "" {
			start := layer.sourcesStart(layer.block("terraform", ""))
			if at := absolute(start, source); layer.onDisk(at) != at || (start != layer.dir && isPath(source)) {
				u.source = layer.onDisk(at)
			}
		}
		u.readVersion(layers)
		return
	}
}

// readVersion adds the terraform block's version to a registry source that names none.
func (u *Unit) readVersion(layers []*scope) {
	if !strings.HasPrefix(u.source, "tfr://") || strings.Contains(u.source, "?") {
		return
	}
	for _, layer := range layers {
		expr := argument(layer.block("terraform", ""), "version")
		value := layer.evaluate(expr)
		if value.IsNull() {
			continue
		}
		if constraint, known := textOf(value.Value); known {
			u.source += "?version=" + url.QueryEscape(constraint)
		} else {
			u.source = ""
			u.missing("terraform.source", expr.Range(), value.doubt, true)
		}
		return
	}
}

// isPath reports whether a source is surely on this machine.
func isPath(source string) bool {
	return strings.HasPrefix(source, ".") || filepath.IsAbs(source) || strings.HasPrefix(source, "file://")
}

// withoutQuery drops the ?ref= of a local source, which Terragrunt ignores (tg-local-source-ref).
func withoutQuery(source string) string {
	if isPath(source) {
		source, _, _ = strings.Cut(source, "?")
	}
	return source
}

// code returns the folder that the unit's source names, or the empty string if that is not on disk.
func (u *Unit) code() string { return u.folderOf(u.source) }

func (u *Unit) folderOf(source string) string {
	if source == "" || strings.Contains(source, "::") || strings.Contains(source, "?") {
		return ""
	}
	dir, err := u.own.files.Resolve(u.own.onDisk(absolute(u.Dir, strings.TrimPrefix(source, "file://"))))
	if err != nil {
		return ""
	}
	return dir
}

// ownDir returns the folder in which the unit's own files lie on disk.
func (u *Unit) ownDir() string {
	if u.own.copiedBy != nil {
		return u.own.copiedBy.from
	}
	return u.Dir
}

// Options returns opts as they are for loading the unit.
func (u *Unit) Options(opts config.Options) config.Options {
	plan := &config.Unit{Source: u.source, Inputs: u.inputs, Files: u.quoted()}
	if u.own.copiedBy != nil {
		plan.Own = u.ownDir()
	}
	unread := func() (parts []string) {
		for _, gap := range u.Gaps() {
			if gap.code {
				parts = append(parts, gap.Part)
			}
		}
		return parts
	}
	plan.Unread = unread()
	plan.Generated = sync.OnceValue(func() []config.Generated {
		files := u.generated()
		plan.Unread, plan.Files = unread(), append(plan.Files, u.originals...)
		return files
	})
	if opts.Unit = plan; opts.Engine == "" || opts.Engine == config.Auto {
		opts.Engine = u.engine
	}
	return opts
}

// quoted returns the files that reports may quote, the unit's own first.
func (u *Unit) quoted() []*config.File {
	files := []*config.File{u.own.File}
	for _, in := range u.own.includes {
		if in.scope != nil {
			files = append(files, in.scope.File)
		}
	}
	if u.own.auto != nil && u.own.auto.stack == nil {
		files = append(files, u.own.auto.File)
	}
	for c := u.own.copiedBy; c != nil; c = c.within {
		files = append(files, c.declaredIn.File)
	}
	return files
}

func (u *Unit) inputs() map[string]cty.Value {
	u.mu.Lock()
	defer u.mu.Unlock()
	merged := u.own.inputs()
	values := fields(merged)
	if !merged.IsKnown() {
		values = u.namedInputs()
	}
	for name, value := range values {
		if values[name], _ = unmarked(value); value.IsNull() {
			delete(values, name) // Terragrunt sets no variable for it
		}
	}
	return values
}

// namedInputs stands in for inputs of which not even the names are known: any variable of the unit's code may be among them.
func (u *Unit) namedInputs() map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, dir := range []string{u.code(), u.ownDir()} {
		if dir != "" {
			for _, b := range u.own.opts.Cache.Module(dir).Blocks {
				if name, is := strings.CutPrefix(b.Name, "var."); is {
					values[name] = cty.DynamicVal
				}
			}
		}
	}
	return values
}

// Gaps returns the parts that could not be worked out. Those in generated files are known once the unit has been loaded.
func (u *Unit) Gaps() []Gap {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Clone(u.gaps)
}

// Diagnostics returns what is wrong with the unit's own files.
func (u *Unit) Diagnostics() hcl.Diagnostics {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Clone(u.own.diagnostics)
}

// excluded reports whether an exclude block may keep the unit out of a run.
func (u *Unit) excluded() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, layer := range u.own.layers() {
		if b := layer.block("exclude", ""); b != nil {
			return eval.IsTrue(layer.evaluate(argument(b, "if")).Value)
		}
	}
	return false
}
