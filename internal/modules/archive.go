package modules

import (
	"crypto/md5" // a source may give such a checksum
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	getter "github.com/hashicorp/go-getter/v2"

	"github.com/tfknot/tfknot/internal/workspace"
)

var (
	formats = []string{"zip", "tar.gz", "tgz", "tar.bz2", "tbz2", "tar.xz", "txz", "tar.zst", "tzst", "tar"}
	// hashes are by the length of their sums in hex.
	hashes = map[int]func() hash.Hash{32: md5.New, 40: sha1.New, 64: sha256.New, 128: sha512.New}
)

// anyFormat is that of an archive whose first bytes must tell.
const anyFormat = "any"

// sniff returns the kind of archive in a file. A plain tar has no mark at its start.
func sniff(file string) string {
	start := make([]byte, 8)
	if f, err := os.Open(file); err == nil { // if it cannot be read, unpacking says so
		_, _ = io.ReadFull(f, start)
		_ = f.Close()
	}
	for mark, format := range map[string]string{"PK": "zip", "\x1f\x8b": "tar.gz", "BZh": "tar.bz2", "\xfd7zXZ": "tar.xz", "\x28\xb5\x2f\xfd": "tar.zst"} {
		if strings.HasPrefix(string(start), mark) {
			return format
		}
	}
	return "tar"
}

// formatOf returns the kind of archive that a path's extension names, if any.
func formatOf(path string) string {
	for _, format := range formats {
		if strings.HasSuffix(path, "."+format) {
			return format
		}
	}
	return ""
}

// download puts an archive's configuration files in the cache.
func (s *Store) download(src source, by *registry) (e entry, err error) {
	if !slices.Contains(formats, src.format) && src.format != anyFormat {
		return e, fmt.Errorf("%q is not a kind of archive", src.format)
	}
	err = s.cache.work(func(scratch string) error {
		packed := filepath.Join(scratch, "archive")
		if e.Package, err = s.save(src, by, packed); err != nil {
			return err
		}
		if src.format == anyFormat {
			src.format = sniff(packed)
		}
		e.Final = src.checksum != ""
		return s.cache.add(e, scratch, func(put func(string, io.Reader) error) error { return s.unpack(src, packed, put) })
	})
	return e, err
}

// save writes an archive to a file, and returns its hash.
func (s *Store) save(src source, by *registry, file string) (string, error) {
	wanted := src.checksum[strings.LastIndex(src.checksum, ":")+1:]
	own, checked := sha256.New(), sha256.New()
	if src.checksum != "" {
		if hashes[len(wanted)] == nil {
			return "", errors.New("its checksum is not an MD5 or SHA sum")
		}
		checked = hashes[len(wanted)]()
	}
	response, err := guard{s, by}.get(src.url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body := &io.LimitedReader{R: response.Body, N: s.network.size + 1}
	if response.ContentLength > s.network.size {
		body.N = 0
	}
	switch err := create(file, io.TeeReader(body, io.MultiWriter(own, checked))); {
	case err != nil:
		return "", err
	case body.N == 0:
		return "", s.network.tooLarge(src.url.Host)
	case src.checksum != "" && !strings.EqualFold(wanted, hex.EncodeToString(checked.Sum(nil))):
		return "", fmt.Errorf("the archive from %s does not have the checksum that its source gives", src.url.Host)
	}
	return hex.EncodeToString(own.Sum(nil)[:20]), nil
}

// unpack uses the engines' own library, which refuses a name with .. in it, and makes no links.
func (s *Store) unpack(src source, packed string, put func(string, io.Reader) error) error {
	dir := packed + ".d"
	if err := getter.LimitedDecompressors(s.network.files, s.network.size)[src.format].Decompress(dir, packed, true, 0o077); err != nil {
		cause := strings.NewReplacer(dir, "", packed, "it").Replace(err.Error())
		if strings.Contains(cause, "larger than limit") || strings.Contains(cause, "too many files") {
			return s.network.tooLarge(src.url.Host)
		}
		return fmt.Errorf("the archive from %s is damaged or cut off: %s", src.url.Host, cause)
	}
	return walk(dir, func(path string) error {
		if !workspace.IsConfigFile(filepath.Base(path)) {
			return nil
		}
		_ = os.Chmod(path, 0o600) // if it cannot be read, opening says so
		f, err := os.Open(path)
		if err != nil {
			return unwritable(err)
		}
		defer f.Close()
		return put(path[len(dir)+1:], f)
	})
}
