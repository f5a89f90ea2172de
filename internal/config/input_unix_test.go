//go:build unix

package config

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

func TestNamedPipeIsNotOpened(t *testing.T) {
	dir := testkit.Folder(t, "locals {}\n")
	testkit.Must(t, syscall.Mkfifo(filepath.Join(dir, "x.tf"), 0o600))
	if got := firstProblem(t, dir); !strings.HasPrefix(got, "x.tf:0: Cannot read this file: it is not a regular file") {
		t.Error(got)
	}
}
