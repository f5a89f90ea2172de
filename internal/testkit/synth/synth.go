// Package synth makes up configurations for benchmarks and property tests. They need no provider, so both engines
// load them with no network. The same arguments give the same text.
package synth

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Config is the top-level blocks of each folder, by its path from the root. The root is ".".
type Config map[string][]string

// Files spreads each folder's blocks over files of at most perFile, and returns their text by path.
func (c Config) Files(perFile int) map[string]string {
	files := map[string]string{}
	for dir, blocks := range c {
		for i, part := range slices.Collect(slices.Chunk(blocks, perFile)) {
			files[fmt.Sprintf("%s/part_%04d.tf", dir, i)] = strings.Join(part, "\n")
		}
	}
	return files
}

// Write puts the configuration in a folder, in files of an ordinary size.
func (c Config) Write(dir string) error { return WriteFiles(dir, c.Files(30)) }

// WriteFiles puts texts in a folder, by their paths.
func WriteFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// add appends a block to a folder.
func (c Config) add(dir, head string, lines ...string) {
	c[dir] = append(c[dir], block(head, lines...))
}

// block returns the text of a block. Empty lines are left out.
func block(head string, lines ...string) string {
	text := head + " {\n"
	for line := range strings.Lines(strings.Join(lines, "\n")) {
		if line != "\n" {
			text += "  " + strings.TrimSuffix(line, "\n") + "\n"
		}
	}
	return text + "}\n"
}

func (c Config) resource(dir, name string, lines ...string) (address string) {
	c.add(dir, fmt.Sprintf(`resource "terraform_data" %q`, name), lines...)
	return "terraform_data." + name
}

func (c Config) call(dir, name, source string, lines ...string) (address string) {
	c.add(dir, fmt.Sprintf("module %q", name), append([]string{fmt.Sprintf("source = %q", source)}, lines...)...)
	return "module." + name
}

func (c Config) variable(dir, name string) (address string) {
	c.add(dir, fmt.Sprintf("variable %q", name), `default = "x"`)
	return "var." + name
}

func (c Config) local(dir, name, value string) (address string) {
	c.add(dir, "locals", name+" = "+value)
	return "local." + name
}

func (c Config) output(dir, name, value string) {
	c.add(dir, fmt.Sprintf("output %q", name), "value = "+value)
}
