package modules

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	getter "github.com/hashicorp/go-getter/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/tfknot/tfknot/internal/lazy"
)

type kind int

const (
	fromRegistry kind = iota
	fromGit
	fromArchive
	// fromPage is an HTTP address that answers with another source.
	fromPage
)

// source is a package's address, and a folder in the package.
type source struct {
	kind   kind
	subdir string
	// module is set for a registry. written is its address as the call has it.
	module  tfaddr.ModulePackage
	written string
	// url is set for the other kinds. It lacks the arguments that are not meant for the server, which are below.
	url *url.URL
	// ref is a tag, branch or commit, or the version in an address of Terragrunt's.
	ref                      string
	format, checksum, sshKey string
	// alias is an address of the form host:path. Git is given it as it is, since the user's settings may know it by that spelling.
	alias string
	// terragrunt is true for a registry address in Terragrunt's spelling.
	terragrunt bool
	// from is as in a Request.
	from string
}

var (
	forcedKind = lazy.Regexp(`^([A-Za-z0-9]+)::(.*)$`)
	// scpForm is user@host:path.
	scpForm = lazy.Regexp(`^([^@/:]+)@([^@/:]+):/?(.+)$`)
	// aliasForm is host:path. One letter would be a drive.
	aliasForm = lazy.Regexp(`^([A-Za-z][\w.-]+):(/?[\w~.][^:]*)$`)
	bucket    = lazy.Regexp(`^[^/]*\.(amazonaws|googleapis)\.com/`)

	// errAddress does not quote the address, which may hold a password.
	errAddress = errors.New("its source is not a valid address")
)

// parseSource reads a source as the engines do. registry is the host of a registry address that names none.
func parseSource(text, registry string) (source, error) {
	if rest, found := strings.CutPrefix(text, terragruntScheme); found {
		address, query, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "?")
		arguments, _ := url.ParseQuery(query) // what cannot be read names no version
		src, ok := parseRegistry(address, registry)
		if !ok {
			return source{}, errAddress
		}
		src.ref, src.terragrunt = arguments.Get("version"), true
		return src, nil
	}
	if src, ok := parseRegistry(text, registry); ok {
		return src, nil
	}
	return parseDirect(text)
}

func parseRegistry(text, registry string) (source, bool) {
	module, err := tfaddr.ParseModuleSource(text)
	if err != nil {
		return source{}, false
	}
	written, _ := getter.SourceDirSubdir(text)
	if strings.Count(written, "/") == 2 {
		module.Package.Host = svchost.Hostname(registry)
	}
	return source{kind: fromRegistry, module: module.Package, written: written, subdir: module.Subdir}, true
}

func parseDirect(text string) (source, error) {
	forced := ""
	if m := forcedKind().FindStringSubmatch(text); m != nil {
		forced, text = m[1], m[2]
	}
	if !slices.Contains([]string{"", "git", "http", "https"}, forced) || (forced == "" && bucket().MatchString(text)) {
		return source{}, ErrUnsupported
	}
	text, subdir := getter.SourceDirSubdir(text)
	address, query, _ := strings.Cut(text, "?")
	if long, found := expandShorthand(address); found {
		var inner string
		address, inner = getter.SourceDirSubdir(long)
		forced, subdir = "git", path.Join(inner, subdir)
	}
	alias := ""
	if m := aliasForm().FindStringSubmatch(address); m != nil && forced == "git" && m[1] != "file" && defaultPorts[m[1]] == "" {
		alias, address = address, sshAddress(nil, m[1], m[2])
	}
	u, err := url.Parse(address)
	if err != nil || strings.HasPrefix(u.Host, "-") || strings.HasPrefix(u.User.Username(), "-") {
		return source{}, errAddress
	}
	src := source{url: u, alias: alias, subdir: path.Clean("./" + subdir)}
	if !filepath.IsLocal(src.subdir) {
		return source{}, errors.New("the folder after // lies outside the package")
	}
	switch web := isWeb(u); {
	case u.Scheme == "git" || (forced == "git" && (web || u.Scheme == "ssh" || u.Scheme == "file")):
		src.kind, src.ref, src.sshKey = fromGit, take(&query, "ref"), take(&query, "sshkey")
		take(&query, "depth")
	case web:
		src.kind, src.format, src.checksum = fromArchive, take(&query, "archive"), take(&query, "checksum")
		if src.format == "" {
			src.format = formatOf(u.Path)
		}
		if src.format == "" || src.format == "false" {
			src.kind = fromPage
		}
	default:
		return source{}, ErrUnsupported
	}
	if u.RawQuery = query; !isPlain(u) {
		return source{}, errAddress
	}
	if u.Scheme == "file" {
		src.url = fileURL(localPath(u))
	}
	return src, nil
}

func isWeb(u *url.URL) bool { return u.Scheme == "https" || u.Scheme == "http" }

// isPlain reports whether Git finds the same host and path in an address as package url, by which it is judged.
// But for HTTP, Git knows no query, undoes escapes first, and takes a host from behind any "@[".
func isPlain(u *url.URL) bool {
	if isWeb(u) {
		return u.Hostname() != ""
	}
	if u.RawQuery != "" || u.Fragment != "" || u.Opaque != "" {
		return false
	}
	if u.Scheme == "file" {
		return u.Host == "" || u.Host == "localhost" || filepath.VolumeName(u.Host) != ""
	}
	password, _ := u.User.Password()
	hidesHost := strings.ContainsAny(u.User.Username()+password, "/[") || strings.Contains(u.Path, "@[")
	return u.Hostname() != "" && !hidesHost
}

// expandShorthand returns the URL of a repository that is written as github.com/OWNER/REPO, the like for Bitbucket, or user@host:path.
func expandShorthand(address string) (string, bool) {
	if m := scpForm().FindStringSubmatch(address); m != nil {
		return sshAddress(url.User(m[1]), m[2], m[3]), true
	}
	if strings.HasPrefix(address, "bitbucket.org/") {
		return "https://" + strings.TrimSuffix(address, ".git") + ".git", true
	}
	long, found, _ := new(getter.GitHubDetector).Detect(address, "") // with no repository in it, it is no shorthand
	return strings.TrimPrefix(long, "git::"), found
}

// sshAddress escapes the path, so that the server gets it as it was written.
func sshAddress(user *url.Userinfo, host, path string) string {
	return (&url.URL{Scheme: "ssh", User: user, Host: host, Path: "/" + strings.TrimPrefix(path, "/")}).String()
}

// take removes an argument from a query, and returns its value. The rest stays as it is, since it may be signed.
func take(query *string, name string) (value string) {
	*query = strings.Join(slices.DeleteFunc(strings.Split(*query, "&"), func(pair string) bool {
		escaped, found := strings.CutPrefix(pair, name+"=")
		if found {
			value, _ = url.QueryUnescape(escaped) // a bad escape leaves it empty, as in the engines
		}
		return found
	}), "&")
	return value
}

// address is the URL with nothing that could be a credential.
func (src source) address() string {
	return strings.TrimSuffix(src.url.Host+src.url.Path, ".git")
}

// name is how reports call the package.
func (src source) name() string {
	if src.kind == fromRegistry {
		return src.written
	}
	return strings.TrimSpace(src.address() + " " + src.ref)
}

// key is the same for sources of the same package. It leaves out who asks, so that a new password keeps the cache.
func (src source) key() string {
	return fmt.Sprintf("%d %q", src.kind, []string{src.address(), src.url.RawQuery, src.ref, src.format, src.checksum})
}

var (
	userInfo = lazy.Regexp(`://([^/?\s]*|[^/:@\s]*:[^@\s]*)@`)
	argument = lazy.Regexp(`[?&][^=&\s]+=[^&\s'"]*`)
)

// Mask hides what could be a credential in a source, or in any text that quotes one.
func Mask(text string) string {
	if !strings.ContainsAny(text, "@?") {
		return text
	}
	text = userInfo().ReplaceAllStringFunc(text, func(found string) string {
		if found == "://git@" {
			return found
		}
		return "://***@"
	})
	return argument().ReplaceAllStringFunc(text, func(found string) string {
		name, _, _ := strings.Cut(found, "=")
		if slices.Contains([]string{"ref", "depth", "archive", "checksum", "version"}, name[1:]) {
			return found
		}
		return name + "=***"
	})
}
