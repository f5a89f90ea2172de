// Command tfknot finds dependency cycles in Terraform and OpenTofu configurations, explains them,
// and offers restructurings that it has checked.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/tfknot/tfknot/internal/result"
)

func main() { os.Exit(run()) }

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
