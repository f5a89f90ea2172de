package check

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

// FuzzCheck mutates whole configurations, each as one txtar archive. Nothing may panic, and every edit has to hold.
func FuzzCheck(f *testing.F) {
	for _, c := range testkit.Cases(f, "cases/field", "cases/rules", "variants") {
		var archive txtar.Archive
		testkit.Must(f, fs.WalkDir(os.DirFS(c.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (strings.Contains(path, ".tf") || strings.Contains(path, ".tofu")) {
				archive.Files = append(archive.Files, txtar.File{Name: path, Data: []byte(testkit.Read(f, c.Dir, path))})
			}
			return err
		}))
		f.Add(txtar.Format(&archive), len(archive.Files)%2 == 0)
	}
	f.Fuzz(func(t *testing.T, text []byte, tofu bool) {
		if strings.Contains(string(text), "../../..") {
			return // a source must not lead out of the folder, where edits are written
		}
		dir := t.TempDir()
		for _, file := range txtar.Parse(text).Files {
			path := filepath.Join(dir, "a", "b", file.Name)
			if !filepath.IsLocal(file.Name) || os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, file.Data, 0o644) != nil {
				return
			}
		}
		dir, engine := filepath.Join(dir, "a", "b"), map[bool]string{true: "tofu", false: "terraform"}[tofu]
		if root := checkAs(t, dir, engine); root.Verdict != result.Failed {
			root.Wiring()
			editsHold(t, dir, engine)
		}
	})
}
