package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
)

func newRootsCommand(a *app) *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "roots [DIR...]",
		Short: "List the roots in order, or those that a change must plan",
		Long: `List the roots and Terragrunt units at or below each DIR, in an order in which they can
be applied. Those with one number can run side by side.

With --base, list only those that read a changed file, or an output that the change
reaches. A root is listed whenever tfknot cannot rule that out.`,
		Example: `  tfknot roots
  tfknot roots --base origin/main
  tfknot roots --base origin/main --format list --exclude modules`,
		RunE: func(cmd *cobra.Command, dirs []string) error { return a.roots(cmd, dirs, f) },
	}
	flags := cmd.Flags()
	addChoice(cmd, flags, &f.format, "format", "output format", report.Text, report.List, report.JSON)
	flags.StringVar(&f.base, "base", "", "list what must be planned for all that has changed since the Git commit `REF`")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "skip the folders that match `GLOB`; may be repeated")
	flags.BoolVar(&f.recursive, "recursive", true, "look for roots below each DIR; if false, each DIR is one")
	flags.BoolVar(&f.strict, "strict", false, "exit with 2 when the answer has a gap")
	return cmd
}

func (a *app) roots(cmd *cobra.Command, dirs []string, f reportFlags) (err error) {
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	sel := check.Selection{Dirs: dirs, Recursive: f.recursive, Exclude: f.exclude}
	if f.base != "" {
		if sel.Base, err = check.FindBase(dirs[0], f.base); err != nil {
			return err
		}
	}
	opts := a.options(dirs...)
	done := showProgress(&opts)
	rollout, err := check.Rollout(cmd.Context(), sel, opts)
	if done(); err != nil {
		return err
	}
	if err := report.Roots(os.Stdout, f.format, rollout, a.terminal(os.Stdout)); err != nil {
		return err
	}
	if f.format == report.List {
		err = report.RootNotes(os.Stderr, rollout, a.terminal(os.Stderr))
	}
	if err == nil && f.strict && len(rollout.Gaps) > 0 {
		return exitCode(result.ExitTrouble)
	}
	return err
}
