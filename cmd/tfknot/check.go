package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
)

func init() { subcommands = append(subcommands, newCheckCommand) }

// reportFlags are the flags of the commands that end in a report.
type reportFlags struct {
	format report.Format
	failOn result.Threshold
	strict bool
}

// defaultReport is what those flags come to when none is given.
var defaultReport = reportFlags{format: report.Text, failOn: result.OnError}

func (f *reportFlags) add(cmd *cobra.Command) {
	addChoice(cmd, cmd.Flags(), &f.format, "format", "kind of report", report.Formats...)
	addChoice(cmd, cmd.Flags(), &f.failOn, "fail-on", "the least that gives exit code 1", result.OnError, result.OnWarning, result.Never)
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit with 2 when a module is unread or a cycle is possible")
}

func newCheckCommand(a *app) *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "check [DIR...]",
		Short: "Report every cycle, why it is there and how to fix it",
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				dirs = []string{"."}
			}
			return a.report(cmd, dirs, a.options(), flags)
		},
	}
	flags.add(cmd)
	return cmd
}

// report checks some roots, writes the report to stdout, and returns its exit code.
func (a *app) report(cmd *cobra.Command, dirs []string, opts check.Options, flags reportFlags) error {
	done := showProgress(&opts)
	var found result.Report
	for _, dir := range dirs {
		found.Roots = append(found.Roots, check.Root(cmd.Context(), dir, opts))
	}
	done()
	if err := report.Write(os.Stdout, flags.format, &found, report.Options{Terminal: a.terminal(os.Stdout)}); err != nil {
		return err
	}
	return exitCode(found.ExitCode(flags.failOn, flags.strict))
}
