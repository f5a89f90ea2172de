package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	getter "github.com/hashicorp/go-getter/v2"
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Reason says why a module was not read.
type Reason string

// The reasons. All but Unusable leave the verdict incomplete; that one comes with an error.
const (
	NotInstalled  Reason = "not installed"
	Outdated      Reason = "installed from another source or version"
	NotFetched    Reason = "the fetch failed"
	EngineOnly    Reason = "only an engine can fetch it"
	Empty         Reason = "empty"
	Absent        Reason = "folder not there"
	UnknownSource Reason = "source not known"
	Withheld      Reason = "outside what a guarded run reads"
	Unusable      Reason = "unusable"
)

// location is where a call's constant, local source leads from a folder.
type location struct{ from, source, dir string }

// locate finds the folder of a call. If there is none, it records why and returns the empty string.
func (t *Tree) locate(s *Scope) string {
	arg := s.Call.Arg("source")
	if arg == nil {
		return t.refuse(s, s.Call.Name+" has no source", "")
	}
	if found, seen := t.located[s.Call]; seen && found.from == s.Parent.Module.Dir {
		s.Source = found.source
		return found.dir
	}
	source, known := s.Parent.text(arg.Expr)
	s.Source = source
	if !isLocal(source) {
		return t.installed(s, known)
	}
	dir := localDir(s.Parent.Module, source)
	if folder, is := t.overlaid(dir); is && len(folder.generated) > 0 {
		return dir // which may be empty or missing until then
	}
	resolved, err := t.files.Resolve(dir)
	withheld := errors.Is(err, workspace.ErrWithheld)
	if err != nil && !withheld && s.Parent == t.Root && t.Unit != nil { // a unit's own folders are copied too
		if resolved, err = t.files.Resolve(filepath.Join(t.ownDir(), nativePath(source))); err == nil {
			s.Installed, s.Package = false, nil
		}
		withheld = errors.Is(err, workspace.ErrWithheld)
	}
	switch {
	case s.Package != nil && !workspace.Within(s.Package.Root, dir):
		return t.refuse(s, s.Call.Name+" points outside its package", fmt.Sprintf("%s lies outside %s.", source, s.Package.Name))
	case s.Package != nil && (err != nil || list(t.files, resolved).empty()):
		s.Unread = EngineOnly // it may be a Git submodule, or a link to a folder
		return ""
	case withheld:
		s.Unread = Withheld
		return ""
	case err == nil && list(t.files, resolved).empty():
		s.Unread = Empty // as a Git submodule is until it is checked out
		return ""
	case errors.Is(err, fs.ErrNotExist):
		s.Unread = t.absent(s, dir)
		return ""
	case err == nil:
		s.Installed = s.Installed || workspace.Within(t.installFolder(), dir)
		if t.edits == nil && len(arg.Expr.Variables()) == 0 && s.Installed == s.Parent.Installed {
			t.located[s.Call] = location{s.Parent.Module.Dir, source, resolved}
		}
		return resolved
	default:
		return t.refuse(s, "Cannot read the folder of "+s.Call.Name, fmt.Sprintf("%s: %s.", source, workspace.Cause(err)))
	}
}

func localDir(caller *Module, source string) string {
	return filepath.Join(caller.Dir, nativePath(source))
}

// nativePath takes a path with either kind of slash, as the engines do on every system.
func nativePath(path string) string { return filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")) }

// text returns the value of an expression that should be a static string.
func (s *Scope) text(expr hclsyntax.Expression) (string, bool) {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		expr = template.Parts[0]
	}
	return eval.String(s.Value(expr))
}

func isLocal(source string) bool {
	for _, prefix := range []string{"./", "../", `.\`, `..\`} {
		if strings.HasPrefix(source, prefix) {
			return true
		}
	}
	return false
}

// adopt gives a scope its module, unless that would never end.
func (t *Tree) adopt(s *Scope, m *Module) {
	for above := s.Parent; above != nil; above = above.Parent {
		if above.Module == m {
			t.refuse(s, s.Call.Name+" calls a module that it is part of", "A module cannot call itself, directly or through others.")
			return
		}
	}
	s.Module = m
}

func (t *Tree) refuse(s *Scope, summary, detail string) (noDir string) {
	s.Unread = Unusable
	at := Span(s.Call.Range)
	if arg := s.Call.Arg("source"); arg != nil {
		at = arg.Expr.Range()
	}
	if !s.Parent.Module.Broken() { // else a syntax error is the likelier cause, and has been reported
		t.Diagnostics = append(t.Diagnostics, OfKind(strings.ReplaceAll(summary, s.Call.Name, ""),
			problem(at, summary, detail)))
	}
	return ""
}

// installed finds a call that the engine has fetched. When its source cannot be worked out, what was fetched is trusted.
func (t *Tree) installed(s *Scope, sourceKnown bool) string {
	s.Unread = NotInstalled
	if !sourceKnown {
		s.Unread = UnknownSource
	}
	if s.Parent.Package != nil { // what the engine installed here was for another caller
		return ""
	}
	records, err := t.manifest.records()
	if err != nil {
		t.Diagnostics = append(t.Diagnostics, Warning(hcl.Range{Filename: t.manifest.path}, "Cannot read the list of installed modules: "+workspace.Cause(err),
			fmt.Sprintf("Delete it and run %s get.", t.Engine)))
	}
	record, found := records[strings.ReplaceAll(strings.TrimPrefix(s.Path, "module."), ".module.", ".")]
	if !found {
		return ""
	}
	if sourceKnown && (!sameSource(s.Source, record.Source) || !s.allows(record.Version)) {
		s.Unread = Outdated
		return ""
	}
	dir := nativePath(record.Dir)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(t.manifest.root, dir)
	}
	if dir, err = t.files.Resolve(dir); err != nil || (list(t.files, dir).empty() && !t.onlyHolds(s)) {
		return ""
	}
	s.Unread, s.Version, s.Installed = "", record.Version, s.Installed || !isLocal(record.Source)
	return dir
}

// allows reports whether the call's version constraint admits an installed version.
func (s *Scope) allows(installed string) bool {
	arg := s.Call.Arg("version")
	if arg == nil {
		return true
	}
	wanted, _ := s.Parent.text(arg.Expr)
	constraint, badConstraint := version.NewConstraint(wanted)
	have, badVersion := version.NewVersion(installed)
	return badConstraint != nil || badVersion != nil || constraint.Check(have)
}

// sourceNoise is what the engines add to a source when they record it, or spell in more than one way.
var sourceNoise = regexp.MustCompile(`^\w+::|\w+://|git@|\.git\b|[:/]+`)

// sameSource reports whether a call's source is the one that was recorded at installation.
func sameSource(written, recorded string) bool {
	if registryAddress(written) != "" {
		return registryAddress(written) == registryAddress(recorded)
	}
	if strings.Contains(written, "amazonaws.com") || strings.Contains(written, "googleapis.com") {
		return true // the engines rewrite bucket addresses beyond comparison
	}
	return plainSource(written) == plainSource(recorded)
}

// plainSource is the same for a source and the engines' record of it, in which the query is sorted and encoded anew, and the folder cleaned.
func plainSource(source string) string {
	source, subdir := getter.SourceDirSubdir(source)
	address, query, _ := strings.Cut(source, "?")
	for range 2 { // the path of user@host:path is recorded with its escapes escaped
		if plain, err := url.PathUnescape(address); err == nil {
			address = plain
		}
	}
	if arguments, err := url.ParseQuery(query); err == nil {
		query = arguments.Encode()
	}
	return sourceNoise.ReplaceAllString(address+path.Clean("/"+subdir), "") + "?" + query
}

// registryAddress returns a registry module's address without either engine's own host, which serve the same modules,
// or nothing for any other source.
func registryAddress(source string) string {
	module, err := tfaddr.ParseModuleSource(source)
	if err != nil {
		return ""
	}
	address := path.Join(module.Package.String(), module.Subdir)
	return strings.TrimPrefix(strings.TrimPrefix(address, dialects[Tofu].host+"/"), dialects[Terraform].host+"/")
}

// TargetSystem returns the provider that a registry module is written for, such as aws, if the call names one.
func (s *Scope) TargetSystem() string {
	module, err := tfaddr.ParseModuleSource(s.Source)
	if err != nil {
		return ""
	}
	return module.Package.TargetSystem
}

// manifest is the engine's list of installed modules.
type manifest struct {
	root, path string
	// records are by the names of the calls, joined with dots. The file is read when it is first needed.
	records func() (map[string]record, error)
}

type record struct{ Key, Source, Version, Dir string }

// DataDir returns the folder in which the engine keeps what it fetches for a root.
func DataDir(root, fromEnviron string) string {
	switch {
	case fromEnviron == "":
		return filepath.Join(root, ".terraform")
	case filepath.IsAbs(fromEnviron):
		return fromEnviron
	default:
		return filepath.Join(root, fromEnviron)
	}
}

func newManifest(files *workspace.Snapshot, root, dataDir string) *manifest {
	m := &manifest{root: root, path: filepath.Join(DataDir(root, dataDir), "modules", "modules.json")}
	m.records = sync.OnceValues(func() (map[string]record, error) {
		text, err := files.Read(m.path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		var file struct{ Modules []record }
		if err == nil {
			err = json.Unmarshal(text, &file)
		}
		records := map[string]record{}
		for _, r := range file.Modules {
			records[r.Key] = r
		}
		return records, err
	})
	return m
}
