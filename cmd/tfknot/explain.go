package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
)

func newExplainCommand(a *app) *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "explain [DIR]",
		Short: "Explain the cycle in an engine's error, also one on replace or destroy",
		Long: `Explain reads the output of a failed plan, apply or destroy, and explains each cycle in it,
and each count or for_each that is not known until apply.
The output may be coloured, wrapped, JSON, or copied from a CI or Terragrunt log.

A cycle with "(destroy)" in it comes partly from dependencies in the state. Pass that
with --state, unless it is a local terraform.tfstate. No value in it is shown.`,
		Example: `  tofu plan 2>&1 | tfknot explain
  terraform state pull > state.json
  tfknot explain envs/prod --error ci.log --state state.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.errorFile == "" && isTerminal(os.Stdin) {
				return errors.New(`explain needs an engine's error: pipe it in, ` +
					`as in "terraform plan 2>&1 | tfknot explain", or give --error FILE (--error - to paste it)`)
			}
			opts := a.options(folder(args, 0))
			if err := useLog(&opts, cmp.Or(a.errorFile, "-")); err != nil {
				return err
			}
			return a.report(cmd, []string{folder(args, 0)}, opts, flags)
		},
	}
	cmd.Flags().StringVar(&a.errorFile, "error", "", "read the engine's output from `FILE` (default: standard input)")
	flags.add(cmd)
	return cmd
}

// useLog makes a check tell the cycles in an engine's output, if a file is named, in that engine's dialect.
func useLog(opts *check.Options, file string) (err error) {
	if file == "-" {
		opts.Log, err = engineio.ReadLog("standard input", os.Stdin)
	} else if file != "" {
		opts.Log, err = engineio.ReadLogFile(opts.Machine, file)
	}
	if opts.Log != nil && opts.Log.Tofu && opts.Engine == config.Auto {
		opts.Engine = config.Tofu
	}
	return err
}
