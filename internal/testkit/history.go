package testkit

import (
	"os"
	"path/filepath"
	"runtime"
)

// The project's own history must not decide which line of a case is the newest, so Git is kept from finding it.
func init() {
	_, file, _, _ := runtime.Caller(0)
	_ = os.Setenv("GIT_CEILING_DIRECTORIES", filepath.Join(file, "..", "..", ".."))
}
