package modules

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	getter "github.com/hashicorp/go-getter/v2"
	"golang.org/x/net/html"
)

// followPage asks an HTTP address which source it stands for, and finds that.
func (s *Store) followPage(src source, hops int) (entry, error) {
	u := *src.url
	u.RawQuery = strings.TrimPrefix(u.RawQuery+"&terraform-get=1", "&")
	p, err := guard{Store: s}.read(&u, src.name())
	if err != nil {
		return entry{}, err
	}
	e, err := s.follow(src, p, cmp.Or(p.header.Get("X-Terraform-Get"), metaSource(p.body)), nil, hops)
	e.Final = false
	return e, err
}

// metaSource returns the content of a page's <meta name="terraform-get">.
func metaSource(body []byte) string {
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		tag := tokens.Token()
		content := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "content" })
		if tag.Data == "meta" && content >= 0 && slices.Contains(tag.Attr, html.Attribute{Key: "name", Val: "terraform-get"}) {
			return tag.Attr[content].Val
		}
	}
	return ""
}

// follow finds the source that a server has named, which may be relative to the page that names it.
func (s *Store) follow(asked source, p page, location string, by *registry, hops int) (entry, error) {
	const maxHops = 5
	if location == "" {
		return entry{}, errors.New(p.at.Host + " answered with neither an archive nor a module's address")
	}
	if hops == maxHops {
		return entry{}, fmt.Errorf("%s points to yet another source, and %d in a row are too many", p.at.Host, maxHops+1)
	}
	if u, err := url.Parse(location); err == nil && p.namesPackage && u.Scheme == "" && !strings.HasPrefix(location, "/") {
		location = "./" + location
	}
	subdir := ""
	if strings.HasPrefix(location, "/") || strings.HasPrefix(location, "./") || strings.HasPrefix(location, "../") {
		if !strings.HasPrefix(location, "//") {
			location, subdir = getter.SourceDirSubdir(location)
		}
		if relative, err := url.Parse(location); err == nil {
			address, query, _ := strings.Cut(p.at.ResolveReference(relative).String(), "?")
			location = address + "//" + subdir + "?" + query
		}
	}
	src, err := parseDirect(location)
	switch {
	case errors.Is(err, ErrUnsupported):
		return entry{}, fmt.Errorf("%s names a kind of source that only an engine can get; %s", p.at.Host, err.Error())
	case err != nil:
		return entry{}, fmt.Errorf("%s names another source, but %w", p.at.Host, err)
	case src.url.Scheme == "file":
		return entry{}, errors.New(p.at.Host + " names a repository on this machine")
	}
	if src.from = asked.from; p.namesPackage && src.kind == fromPage {
		src.kind, src.format = fromArchive, anyFormat
	}
	e, err := s.direct(src, by, hops+1)
	e.Subdir = path.Join(e.Subdir, src.subdir)
	return e, err
}
