// Command tfknot finds dependency cycles in Terraform and OpenTofu configurations, explains them,
// and offers restructurings that it has checked.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/result"
)

func main() { os.Exit(run()) }

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

var subcommands []func(*app) *cobra.Command

func run() int {
	a := &app{}
	root := newOpenCommand(a)
	root.SilenceUsage, root.SilenceErrors = true, true
	a.addFlags(root)
	for _, newCommand := range subcommands {
		root.AddCommand(newCommand(a))
	}
	err := root.ExecuteContext(context.Background())
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tfknot:", result.CleanLines(err.Error()))
		return result.ExitTrouble
	}
	return result.ExitClean
}
