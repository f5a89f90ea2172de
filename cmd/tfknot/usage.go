package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// slip is how many wrong letters a mistyped command or flag may have.
const slip = 2

// guide makes every command answer a wrong call with the right one, and complete its DIR with folders.
func guide(root *cobra.Command) {
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if meant := flagMeant(cmd, err); meant != "" {
			return fmt.Errorf("%w\nDid you mean: %s", err, meant)
		}
		return fmt.Errorf("%w\nSee: %s --help", err, cmd.CommandPath())
	})
	root.SuggestionsMinimumDistance = slip
	for _, cmd := range slices.Concat(root.Commands(), []*cobra.Command{root}) {
		cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		count := cmd.Args
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if meant := commandMeant(cmd, args); meant != "" {
				return fmt.Errorf("%q is not a command or a folder\nDid you mean: tfknot %s", args[0], meant)
			}
			if count != nil && count(cmd, args) != nil {
				return fmt.Errorf("wrong number of arguments\nUsage: %s", cmd.UseLine())
			}
			return nil
		}
	}
	// Folders alone would hide the commands.
	root.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
}

// commandMeant returns the command or flag that a DIR which does not exist was probably meant as, or nothing.
func commandMeant(cmd *cobra.Command, args []string) string {
	if cmd.HasParent() || len(args) == 0 || args[0] == "" {
		return ""
	}
	if _, err := os.Stat(args[0]); err == nil {
		return ""
	}
	if cmd.Flags().Lookup(args[0]) != nil {
		return "--" + args[0]
	}
	return cmp.Or(cmd.SuggestionsFor(args[0])...)
}

// flagMeant returns the flag that an unknown one is nearest to, or nothing. The engines' own flags take one dash.
func flagMeant(cmd *cobra.Command, err error) (meant string) {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return ""
	}
	given, _, _ := strings.Cut(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), "=")
	for _, sub := range cmd.Commands() {
		if sub.Flags().Lookup(given) != nil {
			return sub.CommandPath() + " --" + given
		}
	}
	nearest := min(slip, len(given)/2) + 1
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if distance := levenshtein.Distance(given, f.Name, nil); distance < nearest {
			meant, nearest = "--"+f.Name, distance
		}
	})
	return meant
}
