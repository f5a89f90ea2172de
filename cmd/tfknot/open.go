package main

import "github.com/spf13/cobra"

// newOpenCommand returns the command that runs when none is named.
func newOpenCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "tfknot [DIR]",
		Short: "Find, explain and fix dependency cycles in Terraform and OpenTofu",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.report(cmd, []string{folder(args, 0)}, a.options(), defaultReport)
		},
	}
}
