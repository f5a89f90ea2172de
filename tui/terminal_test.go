//go:build unix

package tui

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/vt"

	"github.com/tfknot/tfknot/tui/internal/termtest"
)

var binaryDir string

func TestMain(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "tfknot-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

var build = sync.OnceValue(func() error {
	if out, err := exec.Command("go", "build", "-o", binaryDir, "../cmd/tfknot").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
})

// A user runs the real binary in a pseudo-terminal, on a copy of a configuration.
type user struct {
	*termtest.Terminal
	t   *testing.T
	cmd *exec.Cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start leaves PATH empty, so that no clipboard program of the machine's is found.
func start(t *testing.T, source string, env []string, args ...string) user {
	must(t, build())
	cmd := exec.Command(filepath.Join(binaryDir, "tfknot"), args...)
	cmd.Dir, cmd.Env = t.TempDir(), append([]string{"TERM=xterm-256color"}, env...)
	must(t, os.CopyFS(cmd.Dir, os.DirFS(source)))
	terminal, err := termtest.Start(cmd, 80, 24)
	must(t, err)
	t.Cleanup(terminal.Close)
	return user{terminal, t, cmd}
}

// press types keys, and waits until the screen shows all the texts.
func (u user) press(keys string, texts ...string) {
	u.t.Helper()
	must(u.t, u.Type(keys))
	for _, text := range texts {
		if err := u.Await(func(screen string) bool { return strings.Contains(screen, text) }); err != nil {
			u.t.Fatalf("no %q after %q: %v", text, keys, err)
		}
	}
}

func (u user) read() string {
	text, err := os.ReadFile(filepath.Join(u.cmd.Dir, "main.tf"))
	must(u.t, err)
	return string(text)
}

// save replaces main.tf as editors do, by a rename.
func (u user) save(text string) {
	file := filepath.Join(u.cmd.Dir, "main.tf")
	must(u.t, os.WriteFile(file+"~", []byte(text), 0o600))
	must(u.t, os.Rename(file+"~", file))
}

// ends checks the exit code, and that the terminal is as it was.
func (u user) ends(want int) {
	u.t.Helper()
	code, err := u.Wait()
	must(u.t, err)
	u.Inspect(func(e *vt.Emulator) {
		if code != want || e.IsAltScreen() || e.CursorHidden() {
			u.t.Errorf("exit code %d, alternate screen %v, cursor hidden %v", code, e.IsAltScreen(), e.CursorHidden())
		}
	})
	if out := u.Output(); strings.LastIndex(out, "\x1b[?1002h") > strings.LastIndex(out, "\x1b[?1002l") {
		u.t.Error("the mouse is still captured")
	}
}

func TestAWholeSession(t *testing.T) {
	u := start(t, shop, nil)
	original := u.read()
	u.press("", "1 cycle", "closes the loop", "▸19    depends_on = [module.network]")
	u.press("j", "network/main.tf:1 ─")
	u.press("/", "Search")
	u.press("netw\r", "[2 Graph]", "▸① module.network")
	u.press("\r", "root › module.network", "aws_subnet")
	u.press("/", "Search")
	u.press("web\r", "root › module.app")
	u.press("w", "Why does module.app.aws_instance.web wait for")
	u.press("vpc\r", "waits for module.network.aws_vpc.main")
	u.press("1kx", "Without that step, the cycle is gone")
	u.press("f", "Fix 1 (checked, needs care)", "-  depends_on = [module.network]")
	u.press("a", "Apply this fix?")
	if u.press("n", "a apply"); u.read() != original {
		t.Fatal("the file changed before the fix was confirmed")
	}
	u.press("ay", "The cycle is gone", "no cycles")
	if strings.Contains(u.read(), "[module.network]") {
		t.Fatalf("the fix left:\n%s", u.read())
	}
	if u.press("u", "The cycle is back", "1 cycle", "closes the loop"); u.read() != original {
		t.Fatalf("undo left:\n%s", u.read())
	}

	u.save(original + "resource \"half\" {\n")
	u.press("", "main.tf:25", "good view", "closes the loop")
	u.save(strings.Replace(original, "  depends_on = [module.network]\n", "", 1))
	u.press("", "The cycle is gone", "no cycles")
	for _, size := range [][2]uint16{{1, 1}, {3, 2}, {160, 50}} {
		must(t, u.Resize(size[0], size[1]))
	}
	u.press("2", "Waits for")
	u.press("q")
	u.ends(0)
}

func TestAFixIsRefusedWhenItsFileHasChanged(t *testing.T) {
	u := start(t, shop, nil)
	u.press("", "1 cycle")
	broken := u.read() + "resource \"half\" {\n"
	u.save(broken)
	u.press("", "good view")
	if u.press("fay", "Not applied"); u.read() != broken {
		t.Fatalf("the file became:\n%s", u.read())
	}
}

func TestEditAndCopy(t *testing.T) {
	editor := filepath.Join(t.TempDir(), "my editor")
	script := "#!/bin/sh\n[ \"$1\" = +19 ] && echo 'locals {}' > \"$2\"\n"
	must(t, os.WriteFile(editor, []byte(script), 0o700))
	u := start(t, shop, []string{"VISUAL=" + editor, "SSH_TTY=yes"})
	u.press("", "1 cycle")
	u.press("y", "Copied")
	must(t, u.Await(func(string) bool { return strings.Contains(u.Output(), "\x1b]52;c;") }))
	_, copied, _ := strings.Cut(u.Output(), "\x1b]52;c;")
	copied, _, _ = strings.Cut(copied, "\a")
	if text, err := base64.StdEncoding.DecodeString(copied); err != nil || !strings.Contains(string(text), "main.tf:19") {
		t.Errorf("copied %q, %v", text, err)
	}
	u.press("e", "The cycle is gone")
	u.press("\x03")
	u.ends(0)
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		u := start(t, shop, nil)
		u.press("", "1 cycle")
		must(t, u.cmd.Process.Signal(signal))
		u.ends(0)
	}
}

func TestNoColor(t *testing.T) {
	u := start(t, shop, []string{"NO_COLOR=1"})
	u.press("", "closes the loop")
	if out := u.Output(); strings.Contains(out, "38;5;") || !strings.Contains(out, "7m") {
		t.Errorf("want reversed text and no colour, got %q", out)
	}
}

func TestAFolderWithNoConfigurationEndsWithAMessage(t *testing.T) {
	u := start(t, t.TempDir(), nil)
	if u.ends(2); !strings.Contains(u.Screen(), "no .tf") {
		t.Errorf("the screen is:\n%s", u.Screen())
	}
}

func TestOpensOnAnEnginesError(t *testing.T) {
	u := start(t, cases+"/apply/reversed-dependency-cycle", nil, "--error", "terraform.error.txt")
	u.press("", "1 cycle", "(destroy)")
}

// Some terminals never answer a query, and the wait for one would hold up every command.
func TestTheTerminalIsAskedNothing(t *testing.T) {
	u := start(t, shop, nil, "--help")
	if u.ends(0); strings.Contains(u.Output(), "\x1b") {
		t.Errorf("wrote %q", u.Output())
	}
}
