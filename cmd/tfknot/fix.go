package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

func newFixCommand(a *app) *cobra.Command {
	var choice fix.Choice
	var write, finish, undo bool
	var base string
	cmd := &cobra.Command{
		Use:   "fix [DIR]",
		Short: "Print one diff with the best fix for each cycle, or apply it",
		Long: `Fix prints one diff that ends the cycles of a root, or of all roots below DIR,
after loading the edited files to check that.
The diff goes to stdout, and what it does to stderr.
It is exact, so it can show secrets that stand near a changed line.

With --write it changes all the files or none. An edit that is not proved to
be safe is written only when --cycle or --option chooses it.
Edits for findings and destroy-time cycles must be chosen too.

If a write is killed halfway, --finish writes the rest of it and --undo takes
it back. Neither writes anything if one of the files has changed since.

The exit code is 1 while a cycle is left on disk.`,
		Example: `  tfknot fix                                      # look at the diff
  tfknot fix --write                              # apply it
  tfknot fix --cycle 3f9a1c0e --option 2 --write  # one cycle's second fix`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if finish || undo {
				return a.settle(cmd.Context(), folder(args, 0), undo)
			}
			if cmd.Flags().Changed("option") && choice.Option < 1 {
				return errors.New("--option counts from 1")
			}
			choice.OnlySafe = write
			dir := folder(args, 0)
			request := a.about(check.Whole, dir, a.options(dir))
			if choice.Finding != "" {
				request.Want = check.AsRoot
			}
			if base != "" {
				var err error
				if request.Base, err = check.FindBase(dir, base); err != nil {
					return err
				}
			}
			if err := useLog(&request.Options, a.errorFile); err != nil {
				return err
			}
			return a.fix(cmd, request, choice, write)
		},
	}
	a.addFirstApply(cmd)
	cmd.Flags().BoolVar(&write, "write", false, "apply the diff")
	cmd.Flags().StringVar(&choice.Cycle, "cycle", "", "fix only the cycle with this `ID`")
	cmd.Flags().IntVar(&choice.Option, "option", 0, "take fix number `N` of the report, not the best")
	cmd.Flags().StringVar(&choice.Finding, "finding", "", "fix the finding with this `ID`, and no cycle")
	cmd.Flags().StringVar(&a.errorFile, "error", "", "take the cycles from the engine's output in `FILE`")
	cmd.Flags().StringVar(&base, "base", "", "number the fixes as check does with this Git `REF` as its --base")
	cmd.Flags().BoolVar(&finish, "finish", false, "write the rest of a write that was left half done")
	cmd.Flags().BoolVar(&undo, "undo", false, "take back a write that was left half done")
	a.addRecursive(cmd)
	cmd.MarkFlagsMutuallyExclusive("cycle", "finding")
	for _, other := range []string{"write", "cycle", "option", "finding", "error", "base"} {
		cmd.MarkFlagsMutuallyExclusive("finish", "undo", other)
	}
	return cmd
}

func findRepair(ctx context.Context, request check.Request, choice fix.Choice) (*result.Repair, error) {
	defer showProgress(&request.Options)()
	analysis, err := check.Analyze(ctx, request)
	if err != nil {
		return nil, err
	}
	repair, err := analysis.Repair(ctx, choice)
	return repair, errors.Join(err, analysis.Close())
}

func (a *app) fix(cmd *cobra.Command, request check.Request, choice fix.Choice, write bool) error {
	repair, err := findRepair(cmd.Context(), request, choice)
	if err != nil {
		return err
	}
	if err := a.diagnose(repair.Part); err != nil {
		return err
	}
	has := func(verdict result.Verdict) bool {
		return slices.ContainsFunc(repair.Parts(), func(part result.Part) bool { return part.Shared().Verdict == verdict })
	}
	cyclic := has(result.Cyclic)
	if write {
		ctx, stop := holdSignals(cmd.Context())
		err := repair.Changes.Write(ctx)
		if stop(); err != nil {
			return err
		}
		cyclic = repair.Left > 0
	}
	diff := repair.Diff
	if isTerminal(os.Stdout) {
		diff = result.CleanLines(diff)
	}
	if _, err := io.WriteString(os.Stdout, diff); err != nil {
		return err
	}
	asked := story.Asked{Write: write, Chosen: choice.Cycle != "" || choice.Finding != "" || choice.Option != 0}
	if !write {
		asked.Refusal = repair.Changes.Writable(cmd.Context())
	}
	if err := report.Repair(os.Stderr, repair, asked, a.terminal(os.Stderr)); err != nil {
		return err
	}
	switch {
	case has(result.Failed):
		return exitCode(result.ExitTrouble)
	case cyclic:
		return exitCode(result.ExitFound)
	}
	return nil
}

// holdSignals keeps an interrupt from ending the process between one file and the next.
func holdSignals(ctx context.Context) (_ context.Context, stop func()) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
