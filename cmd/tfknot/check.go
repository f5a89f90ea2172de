package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/forge"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
)

// reportFlags are the flags of the commands that end in a report.
type reportFlags struct {
	format report.Format
	failOn result.Threshold
	strict bool

	recursive bool
	exclude   []string
	base      string
}

// defaultReport is what those flags come to when none is given.
var defaultReport = reportFlags{format: report.Text, failOn: result.OnError}

func (f *reportFlags) add(cmd *cobra.Command) {
	addChoice(cmd, cmd.Flags(), &f.format, "format", "output format", report.Formats...)
	f.addFailure(cmd)
}

func (f *reportFlags) addFailure(cmd *cobra.Command) {
	addChoice(cmd, cmd.Flags(), &f.failOn, "fail-on", "lowest severity that gives exit code 1", result.OnError, result.OnWarning, result.Never)
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit with 2 when a module could not be read or a cycle cannot be ruled out")
}

func (f *reportFlags) addSelection(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.recursive, "recursive", false, "check every root at or below each DIR")
	cmd.Flags().StringArrayVar(&f.exclude, "exclude", nil, "skip the folders that match `GLOB`; may be repeated")
	cmd.Flags().StringVar(&f.base, "base", "", "compare with the Git commit `REF`, and fail only on what is new")
}

func newCheckCommand(a *app) *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "check [DIR...]",
		Short: "Report every cycle, why it is there and how to fix it",
		Long: `Check reads each DIR, by default the working folder, and prints one report of its
cycles and of provider wiring that will break.

The exit code is 0 when nothing is at or above --fail-on, 1 when something is,
and 2 when tfknot could not do its job.`,
		Example: `  tfknot check envs/prod
  tfknot check --recursive --exclude examples
  tfknot check --recursive --base origin/main --format markdown
  tfknot check --plan plan.json --state state.json`,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			return a.report(cmd, dirs, a.options(dirs...), flags)
		},
	}
	flags.add(cmd)
	flags.addSelection(cmd)
	a.addFirstApply(cmd)
	return cmd
}

// report checks some roots, writes the report to stdout, and returns its exit code.
func (a *app) report(cmd *cobra.Command, dirs []string, opts check.Options, flags reportFlags) error {
	opts.Published = opts.Published || flags.format.Hosted()
	found, sel, err := checkRoots(cmd, dirs, opts, flags)
	if err != nil {
		return err
	}
	if err := report.Write(os.Stdout, flags.format, found, a.drawing(cmd, flags.format, sel)); err != nil {
		return err
	}
	return exitCode(found.ExitCode(flags.failOn, flags.strict))
}

// drawing says how to write a format to stdout.
func (a *app) drawing(cmd *cobra.Command, format report.Format, sel check.Selection) report.Options {
	opts := report.Options{Terminal: a.terminal(os.Stdout)}
	if format.Hosted() {
		// A CI environment that makes no sense only costs the links.
		target, _ := forge.Locate(forge.Target{}, os.Getenv)
		opts.Host = a.host(cmd, sel, target)
	}
	return opts
}

func checkRoots(cmd *cobra.Command, dirs []string, opts check.Options, flags reportFlags) (found *result.Report, sel check.Selection, err error) {
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	sel = check.Selection{Dirs: dirs, Recursive: flags.recursive, Exclude: flags.exclude}
	if flags.base != "" {
		if sel.Base, err = check.FindBase(dirs[0], flags.base); err != nil {
			return nil, sel, err
		}
	}
	defer showProgress(&opts)()
	analysis, err := check.Analyze(cmd.Context(), check.Request{Selection: sel, Options: opts})
	if err != nil {
		return nil, sel, err
	}
	return analysis.Report(cmd.Context(), flags.format.Shows), sel, analysis.Close()
}
