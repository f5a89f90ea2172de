package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/report"
)

type impactFlags struct {
	format        report.Format
	base          string
	upstream, all bool
}

func newImpactCommand(a *app) *cobra.Command {
	var f impactFlags
	cmd := &cobra.Command{
		Use:   "impact [ADDRESS] [DIR]",
		Short: "Show what waits for a block or value, however indirectly",
		Long: `Show all that waits for ADDRESS, as a tree by module that separates what uses its
value from what only waits. A module stands for its call and everything in it.

With --base there is no ADDRESS, and the answer covers everything that changed.
In a folder that only holds roots, the addresses are their folders, or a module's.`,
		Example: `  tfknot impact var.cidr
  tfknot impact --upstream module.app envs/prod
  tfknot impact --base origin/main envs/prod --format markdown`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.base == "" && len(args) == 0:
				return errors.New("impact needs an ADDRESS, or --base REF for all that has changed")
			case f.base == "":
				return a.impact(cmd, folder(args, 1), f, func(root *check.Analysis) (*query.Impact, error) {
					return root.Reach(args[0], f.upstream)
				})
			case len(args) == 2:
				return errors.New("impact takes an ADDRESS or --base, not both")
			}
			base, err := check.FindBase(folder(args, 0), f.base)
			if err != nil {
				return err
			}
			return a.impact(cmd, folder(args, 0), f, func(root *check.Analysis) (*query.Impact, error) {
				return root.Impact(cmd.Context(), base, f.upstream)
			})
		},
	}
	flags := cmd.Flags()
	addChoice(cmd, flags, &f.format, "format", "output format", report.Text, report.Markdown, report.JSON)
	flags.StringVar(&f.base, "base", "", "answer for all that has changed since the Git commit `REF`")
	flags.BoolVar(&f.upstream, "upstream", false, "show what it waits for instead")
	flags.BoolVar(&f.all, "all", false, "list everything, and fold or shorten nothing")
	a.addRecursive(cmd)
	return cmd
}

func (a *app) impact(cmd *cobra.Command, dir string, f impactFlags, ask func(*check.Analysis) (*query.Impact, error)) error {
	opts := a.options(dir)
	opts.Published = opts.Published || f.format.Hosted()
	root, err := a.load(cmd.Context(), a.about(check.OneGraph, dir, opts))
	if err != nil {
		return err
	}
	impact, err := ask(root)
	if err != nil {
		return err
	}
	sel := check.Selection{Dirs: []string{dir}}
	drawing := report.ImpactOptions{Options: a.drawing(cmd, f.format, sel), All: f.all}
	return report.Impact(os.Stdout, f.format, root.Subject().Common, impact, drawing)
}
