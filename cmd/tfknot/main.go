// Command tfknot finds dependency cycles in Terraform and OpenTofu configurations, explains them,
// and offers restructurings that it has checked.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

func main() {
	prepareHeap()
	log.SetOutput(io.Discard) // the library that discovers registries logs each step
	os.Exit(run())
}

// version is set by the linker in a release archive.
var version string

// buildVersion is otherwise what the go command recorded: a tag, or the commit's time and hash.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func run() int {
	err := newRootCommand().ExecuteContext(context.Background())
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tfknot:", result.CleanLines(err.Error()))
		return result.ExitTrouble
	}
	return result.ExitClean
}
