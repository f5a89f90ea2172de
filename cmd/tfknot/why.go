package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/report"
)

func newWhyCommand(a *app) *cobra.Command {
	var format report.Format
	cmd := &cobra.Command{
		Use:   "why FROM TO [DIR]",
		Short: "Show the chain by which one thing waits for another",
		Long: `Show a shortest chain by which FROM waits for TO, with the line behind each step.

FROM and TO are addresses as you write them or as an engine prints them. A module
stands for its call and everything in it. In a folder that only holds roots,
they are the folders of two of those.`,
		Example: `  tfknot why aws_instance.web module.network
  tfknot why 'module.app (expand)' aws_vpc.main envs/prod --format json`,
		Args: cobra.RangeArgs(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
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
