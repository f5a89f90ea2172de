package git

import (
	"bytes"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// lineEnds knows which of a commit's files a checkout writes with CRLF. Git would also run the files' filters
// if it were asked for the converted text, and those are programs.
type lineEnds struct {
	// autocrlf converts files that have no attributes, and crlf is the ending of text that names none.
	autocrlf, crlf bool
	// text and eol are the attributes of those names, by path.
	text, eol map[string]string
}

func (r Repo) lineEnds(commit string, entries []entry) lineEnds {
	// Each of these fails where nothing is set.
	autocrlf, _ := r.output("config", "--type=bool-or-str", "core.autocrlf")
	eol, _ := r.output("config", "core.eol")
	native := runtime.GOOS == "windows" && eol != "lf"
	l := lineEnds{autocrlf: autocrlf == "true", text: map[string]string{}, eol: map[string]string{}}
	l.crlf = l.autocrlf || (autocrlf != "input" && (eol == "crlf" || native))
	if !slices.ContainsFunc(entries, func(e entry) bool { return path.Base(e.path) == ".gitattributes" }) {
		return l
	}
	for found := range slices.Chunk(r.attributes(commit, entries, "text", "eol"), 3) {
		switch {
		case len(found) < 3 || found[2] == "unspecified":
		case found[1] == "text":
			l.text[found[0]] = found[2]
		default:
			l.eol[found[0]] = found[2]
		}
	}
	return l
}

// attributes lists a path, a name and a value for each of a commit's files and each name. Git reads a commit's own
// attributes only from an index, so this makes one aside. On failure it lists nothing, and files stay as they are stored.
func (r Repo) attributes(commit string, entries []entry, names ...string) []string {
	dir, err := os.MkdirTemp("", "tfknot-index-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(dir)
	aside := func(args ...string) *exec.Cmd {
		settings := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}
		cmd := r.offline(append(settings, args...)...)
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
		return cmd
	}
	if _, err := run(aside("read-tree", "--no-recurse-submodules", commit)); err != nil {
		return nil
	}
	var paths bytes.Buffer
	for _, e := range entries {
		paths.WriteString(e.path + "\x00")
	}
	cmd := aside(append([]string{"check-attr", "--cached", "--stdin", "-z"}, names...)...)
	cmd.Stdin = &paths
	listed, _ := run(cmd)
	return strings.Split(listed, "\x00")
}

// apply returns a stored text as a checkout writes it.
func (l lineEnds) apply(path string, stored []byte) []byte {
	text, eol := l.text[path], l.eol[path]
	converts := eol == "crlf" || (eol != "lf" && (l.autocrlf || (text != "" && l.crlf)))
	guessed := text == "auto" || text+eol == ""
	if !converts || text == "unset" || (guessed && bytes.ContainsAny(stored, "\r\x00")) {
		return stored
	}
	return bytes.ReplaceAll(withLF(stored), []byte("\n"), []byte("\r\n"))
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
