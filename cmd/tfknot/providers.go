package main

import (
	"cmp"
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
resources that get it, through each call's providers map or by inheritance. For a folder
of roots, show the configurations of each root, and how many resources get them.

Values come from the files, --var, --var-file and TF_VAR_ variables. One that cannot
be known is null in JSON, and is never guessed.`,
		Example: `  tfknot providers envs/prod --var-file prod.tfvars
  tfknot providers --format json | jq '.resources[] | select(.region != "eu-west-1")'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := folder(args, 0)
			analysis, err := a.load(cmd.Context(), a.about(check.Whole, dir, a.options(dir)))
			if err != nil {
				return err
			}
			if analysis.IsEstate() {
				return a.providersOfAll(analysis, format)
			}
			root := analysis.Subject()
			return report.Providers(os.Stdout, format, root.Part.(*result.Root), root.Wiring(), a.terminal(os.Stdout))
		},
	}
	addChoice(cmd, cmd.Flags(), &format, "format", "output format", report.Text, report.JSON)
	a.addRecursive(cmd)
	return cmd
}

// providersOfAll answers for each root of an estate. One that cannot be read is named, and fails the command.
func (a *app) providersOfAll(analysis *check.Analysis, format report.Format) error {
	var roots []report.Wired
	var trouble error
	for _, root := range analysis.Members() {
		roots = append(roots, report.Wired{Root: root.Part.(*result.Root), Wiring: root.Wiring()})
		if root.Verdict == result.Failed {
			trouble = exitCode(result.ExitTrouble)
		}
	}
	estate := analysis.Subject().Part.(*result.Estate)
	return cmp.Or(report.ProvidersOfAll(os.Stdout, format, estate, roots, a.terminal(os.Stdout)), trouble)
}
