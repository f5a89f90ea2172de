package check

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

// FuzzCheck mutates whole configurations. Nothing may panic, and every edit has to hold.
// In the input, a form feed starts each file, whose first line is its path.
func FuzzCheck(f *testing.F) {
	for i, c := range testkit.Cases(f, "cases/field", "cases/rules", "variants") {
		files := ""
		testkit.Must(f, fs.WalkDir(os.DirFS(c.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (strings.Contains(path, ".tf") || strings.Contains(path, ".tofu")) {
				files += "\f" + path + "\n" + testkit.Read(f, c.Dir, path)
			}
			return err
		}))
		f.Add(files[1:], i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, files string, tofu bool) {
		if strings.Contains(files, "../../..") {
			return // a source must not lead out of the folder, where edits are written
		}
		dir := filepath.Join(t.TempDir(), "a", "b")
		for file := range strings.SplitSeq(files, "\f") {
			name, text, _ := strings.Cut(file, "\n")
			path := filepath.Join(dir, name)
			if !filepath.IsLocal(name) || os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
				return
			}
		}
		engine := map[bool]string{true: "tofu", false: "terraform"}[tofu]
		if root := checkAs(t, dir, engine); root.Verdict != result.Failed {
			open(dir, Options{}).Wiring()
			editsHold(t, dir, engine)
		}
	})
}
