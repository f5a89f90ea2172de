// Package engineio reads what an engine writes: raw state, plans as JSON, and
// error output, with the addresses and node names in them.
//
// State and plans hold secrets. The readers decode addresses, actions,
// dependencies and flags, and a value only on request. Their errors never quote one.
package engineio

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unique"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfknot/tfknot/internal/workspace"
)

// maxInput is the size in bytes past which an input is refused.
const maxInput = 512 << 20

func readFile(machine *workspace.Machine, path string) ([]byte, error) {
	f, err := machine.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, unreadable(path, err)
	}
	return readAll(path, f, info.Size())
}

// readAll returns the input as UTF-8. size is what to expect, or 0 for a stream.
func readAll(name string, r io.Reader, size int64) ([]byte, error) {
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MB", name, maxInput>>20)
	if size > maxInput {
		return nil, tooLarge
	}
	limited := &io.LimitedReader{R: r, N: maxInput + 1}
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := text.ReadFrom(transform.NewReader(limited, unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, unreadable(name, err)
	}
	if limited.N == 0 {
		return nil, tooLarge
	}
	return text.Bytes(), nil
}

func unreadable(name string, err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

// badJSON words a decoding error without the decoder's own text, which can quote the input.
func badJSON(name string, data []byte, err error) error {
	line := func(offset int64) int {
		return 1 + bytes.Count(data[:max(0, min(int(offset)-1, len(data)))], []byte("\n"))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if int(syntax.Offset) >= len(data) {
			return fmt.Errorf("%s:%d: the JSON ends too early, so the file was cut short", name, line(syntax.Offset))
		}
		return fmt.Errorf("%s:%d: this is not valid JSON", name, line(syntax.Offset))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%s:%d: %s has the wrong type", name, line(wrong.Offset), wrong.Field)
	}
	return fmt.Errorf("%s: this is not JSON that an engine wrote", name)
}

// isBinaryPlan reports whether data is a zip archive, as `plan -out` writes.
func isBinaryPlan(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// present records that a field exists, and keeps nothing of its value.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// Block is the address of a whole resource with no instance keys, such as
// module.net.aws_subnet.private. Dependencies are stored in this form.
type Block string

// UnmarshalText shares one copy of each address: in a large state, the lists
// of dependencies repeat the same few names millions of times.
func (b *Block) UnmarshalText(text []byte) error {
	*b = Block(unique.Make(string(text)).Value())
	return nil
}
