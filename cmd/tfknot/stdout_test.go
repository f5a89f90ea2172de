//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// brokenPipe is a pipe whose reader has left, as head does.
func brokenPipe(t *testing.T) *os.File {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	t.Cleanup(func() { writer.Close() })
	return writer
}

func TestStdoutThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	// It refuses every write, as a full disk does.
	readOnly, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer readOnly.Close()
	for _, call := range []string{
		"check", "check --format=json", "check --format=markdown", "check --format=sarif", "check --format=github",
		"--dot", "fix", "providers", "why module.app module.network", "comment --dry-run", "completion bash",
	} {
		run := func(stdout *os.File) (code int, stderr string) {
			var said strings.Builder
			cmd := exec.Command("tfknot", strings.Fields(call)...)
			cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = "../../examples/shop", []string{"GOCOVERDIR=" + t.TempDir()}, stdout, &said
			_ = cmd.Run() // the exit code tells
			return cmd.ProcessState.ExitCode(), said.String()
		}
		if code, stderr := run(brokenPipe(t)); code != -1 || stderr != "" {
			t.Errorf("%s into a broken pipe: exit code %d, and %q", call, code, stderr)
		}
		if code, stderr := run(readOnly); code != 2 || !strings.HasPrefix(stderr, "tfknot: write ") || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s into a full disk: exit code %d, and %q", call, code, stderr)
		}
	}
}

func TestCommentIsPostedWhenTheLogIsGone(t *testing.T) {
	inBothPipelines(t, func(t *testing.T, p *pipeline) {
		p.stdout = brokenPipe(t)
		p.expect(p.comment(1), "missing from the log", "commented on")
		p.posted()
	})
}
