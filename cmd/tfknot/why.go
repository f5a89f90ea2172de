package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/report"
)

func newWhyCommand(a *app) *cobra.Command {
	var format report.Format
	cmd := &cobra.Command{
		Use:   "why FROM TO [DIR]",
		Short: "Show why one thing waits for another, or why a plan replaces it",
		Long: `Show a shortest chain by which FROM waits for TO, with the line behind each step.

FROM and TO are addresses as you write them or as an engine prints them. A module
stands for its call and everything in it. In a folder that only holds roots,
they are the folders of two of those.

"why ADDRESS [DIR] --plan FILE" shows why something is replaced or known after
apply, back to the change that began it. ADDRESS is an object, one of its
attributes, a module, a local or an output. A second argument is DIR if it is
a folder, unless both arguments name something in the working folder.`,
		Example: `  tfknot why aws_instance.web module.network
  tfknot why 'module.app (expand)' aws_vpc.main envs/prod --format json
  tfknot why module.db.aws_db_instance.this --plan plan.json`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && a.plan != "" {
				return nil
			}
			return cobra.RangeArgs(2, 3)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.asksOfPlan(cmd.Context(), args) {
				return a.whyPlanned(cmd.Context(), format, args[0], folder(args, 1))
			}
			dir := folder(args, 2)
			analysis, err := a.load(cmd.Context(), a.about(check.OneGraph, dir, a.options(dir)))
			if err != nil {
				return err
			}
			root := analysis.Subject()
			answer, err := query.Waits(*root, args[0], args[1])
			if err != nil {
				return err
			}
			return report.Why(os.Stdout, format, root.Common, answer, a.terminal(os.Stdout))
		},
	}
	addChoice(cmd, cmd.Flags(), &format, "format", "output format", report.Text, report.JSON)
	a.addRecursive(cmd)
	return cmd
}

// asksOfPlan tells ADDRESS [DIR] from FROM TO [DIR]. Whatever can be read as the latter is.
func (a *app) asksOfPlan(ctx context.Context, args []string) bool {
	if a.plan == "" || len(args) != 2 {
		return len(args) == 1
	}
	if info, err := os.Stat(args[1]); err != nil || !info.IsDir() {
		return false
	}
	here, err := check.Analyze(ctx, a.about(check.OneGraph, ".", a.options(".")))
	if err != nil || here.Subject().Graph == nil {
		return true
	}
	g := here.Subject().Graph
	return address.Find(g, args[0]) == nil || address.Find(g, args[1]) == nil
}

func (a *app) whyPlanned(ctx context.Context, format report.Format, text, dir string) error {
	analysis, err := a.load(ctx, a.about(check.OneGraph, dir, a.options(dir)))
	if err != nil {
		return err
	}
	plan := analysis.Plan()
	if plan == nil {
		return errors.New("--plan goes with one root: give its folder as DIR")
	}
	answer, err := query.WhyPlanned(plan, text)
	if err != nil {
		return err
	}
	return report.WhyPlanned(os.Stdout, format, analysis.Subject().Common, answer, a.terminal(os.Stdout))
}
