package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/workspace"
)

// tellHalfWrites runs before every command, and names the half-done writes that concern its folders.
func (a *app) tellHalfWrites(cmd *cobra.Command, args []string) {
	dirs := foldersOf(cmd, args)
	if len(dirs) == 0 || cmd.Flags().Changed("finish") || cmd.Flags().Changed("undo") {
		return
	}
	for _, warning := range a.halfWrites(cmd.Context(), dirs...) {
		say(warning)
	}
}

// foldersOf returns the folders that a command is run on. Help and shell completion have none.
func foldersOf(cmd *cobra.Command, args []string) []string {
	at := slices.IndexFunc(strings.Fields(cmd.Use)[1:], func(word string) bool { return strings.HasPrefix(word, "[DIR") })
	switch {
	case at < 0:
		return nil
	case cmd.Flags().Changed("base"): // which takes the place of impact's ADDRESS
		at = 0
	}
	if len(args) <= at {
		return []string{"."}
	}
	return args[at:]
}

// halfWrites returns a warning for each half-done write that concerns some folders.
func (a *app) halfWrites(ctx context.Context, dirs ...string) (warnings []string) {
	for _, w := range a.findHalfWrites(ctx, dirs) {
		paths := w.Paths()
		dir := []string{nearby(workspace.Common(filepath.Dir(paths[0]), paths...))}
		warnings = append(warnings, result.Clean(fmt.Sprintf("A write was left half done. Run `%s` or `%s`. Its files are %s.",
			story.CommandIn(dir, "fix", "--finish"), story.CommandIn(dir, "fix", "--undo"), listFiles(paths))))
	}
	return warnings
}

// findHalfWrites returns the half-done writes with a file below one of some folders, or in a module that they call.
func (a *app) findHalfWrites(ctx context.Context, dirs []string) []workspace.HalfWrite {
	all := workspace.HalfWrites()
	if len(all) == 0 {
		return nil
	}
	var tops, read []string
	for _, dir := range dirs {
		if top, err := config.Resolve(dir); err == nil { // else the command says what is wrong with it
			opts := a.options(dir)
			opts.Modules, opts.Stateful = nil, check.Stateful{}
			tops = append(tops, top)
			if analysis, err := check.Analyze(ctx, a.about(check.OneGraph, dir, opts)); err == nil {
				read = append(read, analysis.Subject().Folders...)
			}
		}
	}
	concerns := func(path string) bool {
		isBelow := slices.ContainsFunc(tops, func(top string) bool { return workspace.Within(top, path) })
		return isBelow || slices.Contains(read, filepath.Dir(path))
	}
	return slices.DeleteFunc(all, func(w workspace.HalfWrite) bool { return !slices.ContainsFunc(w.Paths(), concerns) })
}

// settle finishes or undoes the half-done writes that concern a folder.
func (a *app) settle(ctx context.Context, dir string, undo bool) error {
	if _, err := config.Resolve(dir); err != nil {
		return err
	}
	do, verb := workspace.HalfWrite.Finish, "Wrote"
	if undo {
		do, verb = workspace.HalfWrite.Undo, "Put back"
	}
	found := a.findHalfWrites(ctx, []string{dir})
	if len(found) == 0 {
		say("No write was left half done here.")
	}
	ctx, stop := holdSignals(ctx)
	defer stop()
	for _, w := range found {
		written, err := do(w, ctx)
		if err != nil {
			return err
		}
		if len(written) > 0 {
			say(verb + " " + listFiles(written) + ".")
		}
	}
	return nil
}

func listFiles(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = nearby(path)
	}
	return strings.Join(names, ", ")
}

// nearby returns a path as it is typed in the working folder.
func nearby(path string) string {
	here, _ := config.Resolve(".") // without one, the path stays whole
	if relative, err := filepath.Rel(here, path); err == nil {
		return relative
	}
	return path
}
