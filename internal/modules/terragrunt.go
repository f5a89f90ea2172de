package modules

import (
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	getter "github.com/hashicorp/go-getter/v2"

	"github.com/tfknot/tfknot/internal/lazy"
)

const (
	terragruntScheme = "tfr://"
	terragruntHost   = "TG_TF_DEFAULT_REGISTRY_HOST"
)

// forgeAddress is a repository, and perhaps a folder in it, on a host that Terragrunt knows to serve Git.
var forgeAddress = lazy.Regexp(`^(?:https?://)?((?:github\.com|gitlab\.com|bitbucket\.org)/[^/]+/[^/]+)(/.*)?$`)

// FromTerragrunt turns the source of the unit in a folder into one that the engines would take. A tfr:// address stays.
func FromTerragrunt(source, dir string) string {
	if strings.HasPrefix(source, terragruntScheme) {
		return source
	}
	source, subdir := getter.SourceDirSubdir(source)
	address, query, _ := strings.Cut(source, "?")
	arguments, _ := url.ParseQuery(query) // what cannot be read names no ref
	if ref, after, found := strings.Cut(arguments.Get("ref"), "//"); found && subdir == "" {
		arguments.Set("ref", ref)
		query, subdir = arguments.Encode(), after
	}
	path, isGit := strings.CutPrefix(address, "git::")
	switch m := forgeAddress().FindStringSubmatch(address); {
	case m != nil && formatOf(address) == "" && !arguments.Has("archive"):
		address, subdir = "git::https://"+strings.TrimSuffix(m[1], ".git")+".git", strings.Trim(m[2]+"/"+subdir, "/")
	case isGit && filepath.IsAbs(path):
		address = "git::" + fileURL(path).String()
	case isGit && strings.HasPrefix(path, "."):
		address = "git::" + fileURL(filepath.Join(dir, path)).String()
	}
	if subdir != "" {
		address += "//" + subdir
	}
	return strings.TrimSuffix(address+"?"+query, "?")
}

// terragruntToken returns the token that Terragrunt gives to any registry that has none of its own.
// Since it names no host, a run on a stranger's files gives it only to those that the user has named.
func (s *Store) terragruntToken(registry *url.URL) (string, error) {
	token := strings.TrimSpace(getenv(s.opts.Environ, "TG_TF_REGISTRY_TOKEN"))
	named := s.network.isNamed(endpoint(registry)) || strings.EqualFold(getenv(s.opts.Environ, terragruntHost), registry.Host)
	if token != "" && !named && !s.opts.Attended {
		return "", errors.New("in CI, TG_TF_REGISTRY_TOKEN goes only to a host that --fetch-host or " + terragruntHost + " names")
	}
	return token, nil
}
