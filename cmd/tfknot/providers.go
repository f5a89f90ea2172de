package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
)

func newProvidersCommand(a *app) *cobra.Command {
	var format report.Format
	cmd := &cobra.Command{
		Use:   "providers [DIR]",
		Short: "Show which provider configuration each resource gets",
		Long: `Show each provider configuration with the settings that are safe to show, and the
resources that get it, through each call's providers map or by inheritance.

Values come from the files, --var, --var-file and TF_VAR_ variables. One that cannot
be known is null in JSON, and is never guessed.`,
		Example: `  tfknot providers envs/prod --var-file prod.tfvars
  tfknot providers --format json | jq '.resources[] | select(.region != "eu-west-1")'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := folder(args, 0)
			analysis, err := a.load(cmd.Context(), a.about(check.AsRoot, dir, a.options(dir)))
			if err != nil {
				return err
			}
			root := analysis.Subject()
			return report.Providers(os.Stdout, format, root.Part.(*result.Root), root.Wiring(), a.terminal(os.Stdout))
		},
	}
	addChoice(cmd, cmd.Flags(), &format, "format", "output format", report.Text, report.JSON)
	return cmd
}
