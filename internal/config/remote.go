package config

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/modules"
)

// Origin says where a scope's code was found.
type Origin string

// The origins. A call with a local source has that of its caller.
const (
	FromLocal     Origin = "local"
	FromInstalled Origin = "installed"
	FromCache     Origin = "cache"
	FromNowhere   Origin = "unread"
)

// Origin says where the code of s was found.
func (s *Scope) Origin() Origin {
	switch {
	case s.Unread != "":
		return FromNowhere
	case s.Package != nil:
		return FromCache
	case s.Installed:
		return FromInstalled
	default:
		return FromLocal
	}
}

// seek starts to look in the cache for a source that the engine has not installed, and to fetch it if that is allowed.
// The function that it returns waits, and gives the folder or else the empty string.
func (t *Tree) seek(s *Scope) func() string {
	asker := cmp.Or(s.holder, s)
	request := modules.Request{
		Source: asker.Source, Folder: s.folder, Registry: t.Engine.Dialect().host, Fetched: s.Parent != nil && s.Parent.Installed, From: t.Dir,
		Call: s.Call != nil,
	}
	if s.Call == nil {
		request.Source = modules.FromTerragrunt(s.Source, t.Dir)
	} else if strings.HasPrefix(strings.ToLower(request.Source), "localterraform.com/") {
		request.RemoteHost, request.Remote = t.Root.Module.remoteHost()
	}
	if s.Call != nil && asker.Call.Arg("version") != nil {
		value := asker.Parent.Value(asker.Call.Arg("version").Expr)
		var known bool
		if request.Version, known = eval.String(value); !known && !value.IsNull() {
			s.Unread = UnknownSource
			return func() string { return "" }
		}
	}
	wait := t.opts.Modules.Find(request)
	return func() string {
		found, err := wait()
		switch {
		case errors.Is(err, modules.ErrNotCached):
		case errors.Is(err, modules.ErrUnsupported):
			s.Unread = EngineOnly
		case err != nil:
			s.Unread, s.Failure = NotFetched, err
		default:
			return t.enter(s, found)
		}
		return ""
	}
}

// remoteHost reports whether m has a cloud or remote backend, and returns the hostname that is written there.
func (m *Module) remoteHost() (host string, found bool) {
	for _, settings := range m.OfKind(Settings) {
		for _, b := range settings.Body.Blocks {
			if b.Type != "cloud" && (b.Type != "backend" || len(b.Labels) != 1 || b.Labels[0] != "remote") {
				continue
			}
			if host, found = "", true; b.Body != nil && b.Body.Attributes["hostname"] != nil {
				host, _ = eval.String(eval.Constant(b.Body.Attributes["hostname"].Expr))
			}
		}
	}
	return host, found
}

func (t *Tree) enter(s *Scope, found modules.Package) string {
	t.files.Arrived(found.Root)
	t.files.Arrived(t.files.Real(found.Root))
	found.Root, found.Dir = t.files.Real(found.Root), t.files.Real(found.Dir)
	if list(t.files, found.Dir).empty() && !t.onlyHolds(s) {
		s.Unread, s.Failure = NotFetched, fmt.Errorf("that folder of %s holds no configuration file", found.Name)
		return ""
	}
	s.Unread, s.Installed, s.Package, s.Version = "", true, &found, found.Version
	return found.Dir
}
