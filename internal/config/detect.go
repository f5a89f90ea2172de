package config

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfknot/tfknot/internal/workspace"
)

// This file works out which engine a root is meant for, and which release of it.

// pins holds what the version files in one folder say for each engine that they name. It may be any text, such as latest.
type pins map[Engine]string

var toolEntry = regexp.MustCompile(`(?m)^[ \t]*(opentofu|terraform)[ \t=](?:[ \t=\["'{]|version)*([^\s"',#]*)`)

func pinsIn(files *workspace.Snapshot, dir string) pins {
	found, engines := pins{}, map[string]Engine{"opentofu": Tofu, "terraform": Terraform}
	for _, name := range []string{".tool-versions", "mise.toml", ".mise.toml"} {
		text, _ := files.Read(filepath.Join(dir, name)) // absent more often than not
		for _, entry := range toolEntry.FindAllSubmatch(text, -1) {
			found[engines[string(entry[1])]] = string(entry[2])
		}
	}
	for tool, engine := range engines {
		if text, err := files.Read(filepath.Join(dir, "."+tool+"-version")); err == nil {
			found[engine] = strings.TrimSpace(string(text))
		}
	}
	return found
}

// pinsAbove returns the pins of a folder and of each above it, up to the top of the repository.
func (c *Cache) pinsAbove(dir string) []pins {
	return c.pins.Get(dir, func() (all []pins) {
		if found := pinsIn(c.files, dir); len(found) > 0 {
			all = append(all, found)
		}
		if c.files.Top(dir) == dir || dir == filepath.Dir(dir) {
			return all
		}
		return append(all, c.pinsAbove(filepath.Dir(dir))...)
	})
}

// pinnedEngine returns the engine that the root's lock file names, or else the nearest version files that name just one,
// or else OpenTofu if that installed the modules. It returns Auto when nothing tells.
func pinnedEngine(cache *Cache, dir string, installed *manifest) Engine {
	lock, _ := cache.files.Read(filepath.Join(dir, lockFile)) // absent more often than not
	for _, engine := range []Engine{Tofu, Terraform} {
		if bytes.Contains(lock, []byte(`provider "`+dialects[engine].host+"/")) {
			return engine
		}
	}
	for _, found := range cache.pinsAbove(dir) {
		for engine := range found {
			if len(found) == 1 {
				return engine
			}
		}
	}
	// Terraform's host proves nothing, since users of OpenTofu spell it out for a module that only it has.
	records, _ := installed.records() // a broken list is reported when a call needs it
	for _, record := range records {
		if strings.HasPrefix(record.Source, dialects[Tofu].host+"/") {
			return Tofu
		}
	}
	return Auto
}

// tofuOnly describes the first sign that the configuration is written for OpenTofu.
func (t *Tree) tofuOnly() string {
	for _, m := range t.Modules() {
		if t.needsTofuFile(m) {
			return "a .tofu file"
		}
		if sign, found := m.only[Tofu]; found {
			return sign.what
		}
	}
	for _, s := range t.Scopes[1:] {
		if s.Parent.readsPlainVariable(s.Call.Arg("source")) {
			return "a variable in a module's source"
		}
	}
	return ""
}

// needsTofuFile reports whether a module's .tofu files do more than give OpenTofu its own settings.
// A versions.tofu beside a versions.tf is how a module serves both engines.
func (t *Tree) needsTofuFile(m *Module) bool {
	entries := list(t.files, m.Dir).entries
	return slices.ContainsFunc(entries, func(e entry) bool {
		return e.isTofu() && (!slices.ContainsFunc(entries, func(other entry) bool { return other.name == e.hides() }) ||
			slices.ContainsFunc(t.opts.Cache.file(e).Blocks, func(b *Block) bool { return b.Kind != Settings }))
	})
}

// releases says on which sides of its revision the engine in use can lie.
type releases struct{ earlier, revised bool }

var releaseNumber = regexp.MustCompile(`\d+\.\d+(\.\d+)?`)

// IsRelease reports whether a text is a release's number, such as 1.16 or v1.16.0-rc1.
func IsRelease(text string) bool {
	_, err := version.NewVersion(text)
	return err == nil && releaseNumber.MatchString(text)
}

// findReleases goes by the option, or else by the nearest version file, or else by every module's required_version.
func (t *Tree) findReleases() releases {
	pinned := t.opts.EngineVersion
	for _, found := range t.opts.Cache.pinsAbove(t.ownDir()) {
		pinned = cmp.Or(pinned, found[t.Engine])
	}
	if IsRelease(pinned) {
		return t.Engine.admits([]string{releaseNumber.FindString(pinned)})
	}
	var constraints []string
	if releaseNumber.MatchString(pinned) { // some version managers take a constraint
		constraints = append(constraints, pinned)
	}
	for _, m := range t.Modules() {
		constraints = append(constraints, m.RequiredVersions...)
	}
	return t.Engine.admits(constraints)
}

// admits tries constraints on each release that they name and those next to it, which is where their answer can change.
func (e Engine) admits(texts []string) (admitted releases) {
	if len(texts) == 0 {
		return releases{earlier: true, revised: true}
	}
	var constraints version.Constraints
	since := version.Must(version.NewVersion(revisions[e].Since))
	tried := []string{"0.0.0", since.String()}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		parsed, _ := version.NewConstraint(text) // one that the engine would refuse says nothing
		constraints = append(constraints, parsed...)
		for _, number := range releaseNumber.FindAllString(text, -1) {
			tried = append(tried, number, number+".1")
		}
	}
	for _, number := range tried {
		if release, err := version.NewVersion(number); err == nil && constraints.Check(release) {
			admitted.earlier = admitted.earlier || release.LessThan(since)
			admitted.revised = admitted.revised || !release.LessThan(since)
		}
	}
	return admitted
}
