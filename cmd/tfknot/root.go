package main

import "github.com/spf13/cobra"

// newRootCommand returns tfknot with all its commands.
func newRootCommand() *cobra.Command {
	a := &app{}
	root := newOpenCommand(a)
	root.SilenceUsage, root.SilenceErrors = true, true
	root.Version = buildVersion()
	root.SetVersionTemplate("tfknot {{.Version}}\n")
	root.Flags().Bool("version", false, "print tfknot's version") // cobra's own would take -v too
	root.PersistentPreRun = a.tellHalfWrites
	a.addFlags(root)
	root.AddCommand(
		newCheckCommand(a),
		newFixCommand(a),
		newExplainCommand(a),
		newWhyCommand(a),
		newImpactCommand(a),
		newRootsCommand(a),
		newProvidersCommand(a),
		newCommentCommand(a),
	)
	guide(root)
	return root
}
