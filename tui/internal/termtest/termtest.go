// Package termtest runs a program in a pseudo-terminal and reads its screen, for the tests of the terminal UI
// and for the picture of it in the README.
package termtest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// patience is long because it only bounds a failure: waits end as soon as the screen is right.
const patience = 30 * time.Second

// Terminal is a running program and its screen.
type Terminal struct {
	cmd    *exec.Cmd
	pty    *os.File
	closed chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	output   strings.Builder
}

// Start runs cmd in a terminal of the given size. The terminal answers no query.
func Start(cmd *exec.Cmd, w, h uint16) (*Terminal, error) {
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: w, Rows: h})
	if err != nil {
		return nil, err
	}
	t := &Terminal{cmd: cmd, pty: file, emulator: vt.NewEmulator(int(w), int(h)), closed: make(chan struct{})}
	go func() { _, _ = io.Copy(io.Discard, t.emulator) }()
	go func() {
		defer close(t.closed)
		buffer := make([]byte, 1<<16)
		for {
			n, err := file.Read(buffer)
			t.Inspect(func(e *vt.Emulator) {
				t.output.Write(buffer[:n])
				_, _ = e.Write(buffer[:n])
			})
			if err != nil {
				return
			}
		}
	}()
	return t, nil
}

// Inspect calls look while the screen stands still.
func (t *Terminal) Inspect(look func(*vt.Emulator)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	look(t.emulator)
}

// Screen returns the text on the screen.
func (t *Terminal) Screen() (text string) {
	t.Inspect(func(e *vt.Emulator) { text = e.String() })
	return text
}

// Output returns every byte that the program has written.
func (t *Terminal) Output() (text string) {
	t.Inspect(func(*vt.Emulator) { text = t.output.String() })
	return text
}

// Type sends keys.
func (t *Terminal) Type(keys string) error {
	_, err := t.pty.WriteString(keys)
	return err
}

// Resize changes the size of the terminal.
func (t *Terminal) Resize(w, h uint16) error {
	t.Inspect(func(e *vt.Emulator) { e.Resize(int(w), int(h)) })
	return pty.Setsize(t.pty, &pty.Winsize{Cols: w, Rows: h})
}

// Await waits until the screen satisfies ok.
func (t *Terminal) Await(ok func(screen string) bool) error {
	for deadline := time.Now().Add(patience); !ok(t.Screen()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("the screen stayed:\n%s", t.Screen())
		}
	}
	return nil
}

// Wait waits for the program to end, and returns its exit code.
func (t *Terminal) Wait() (int, error) {
	select {
	case <-t.closed:
	case <-time.After(patience):
		return 0, errors.New("the program did not end")
	}
	_ = t.cmd.Wait()
	return t.cmd.ProcessState.ExitCode(), nil
}

// Close ends the program if it still runs.
func (t *Terminal) Close() {
	_ = t.cmd.Process.Kill()
	_ = t.cmd.Wait()
	_ = t.pty.Close()
}
