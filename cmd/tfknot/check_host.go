package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/forge"
	"github.com/tfknot/tfknot/internal/git"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/story"
)

// host gathers what a report needs to be shown on a code host. Without Git, its paths start at the working folder.
func (a *app) host(cmd *cobra.Command, sel check.Selection, target forge.Target) report.Host {
	h := report.Host{
		Command: a.repeat(cmd, sel), Version: cmd.Root().Version, Commit: target.Commit,
		MaxBytes: target.BodyLimit(), OneDiagram: target.Kind == forge.GitLab,
	}
	if sel.Base != nil {
		h.Base = sel.Base.Commit
	}
	h.Top, _ = config.Resolve(".")
	committed := func(path string) bool { return filepath.IsLocal(path) && !strings.Contains(path, ".terraform/") }
	if repo, err := git.Open(sel.Dirs[0]); err == nil {
		h.Top = repo.Top
		// Only a host needs the commit. Elsewhere the files are as likely as not to differ from it.
		if target.Kind != "" {
			h.Commit, _ = repo.Resolve("HEAD") // before the first commit there is nothing to link to
			files, _ := repo.Files(h.Commit)
			committed = func(path string) bool { return files[path] }
		}
	}
	h.Link = func(path string, first, last int) string {
		if h.Commit == "" || !committed(path) {
			return ""
		}
		return target.Permalink(h.Commit, path, first, last)
	}
	return h
}

// repeat spells the command that gives the same result in a terminal. It leaves out the values of variables,
// which may be secrets.
func (a *app) repeat(cmd *cobra.Command, sel check.Selection) string {
	words := []string{"check"}
	if cmd.Name() == "explain" {
		words[0] = "explain"
	}
	cmd.Flags().Visit(func(f *pflag.Flag) {
		switch value := f.Value.String(); {
		case value == f.DefValue:
		case f.Name == "recursive" || f.Name == "strict" || f.Name == "fetch" || f.Name == "first-apply":
			words = append(words, "--"+f.Name)
		case slices.Contains([]string{"engine", "fail-on", "state", "plan", "error"}, f.Name):
			words = append(words, "--"+f.Name, value)
		}
	})
	if a.release != "" {
		words = append(words, "--engine-version", a.release)
	}
	for _, glob := range sel.Exclude {
		words = append(words, "--exclude", glob)
	}
	for _, glob := range a.variables {
		words = append(words, "--env", glob)
	}
	for _, path := range a.paths {
		words = append(words, "--allow-path", path)
	}
	if sel.Base != nil {
		words = append(words, "--base", sel.Base.Commit[:12])
	}
	for _, v := range a.vars {
		words = append(words, v.Flag()...)
	}
	command := story.CommandIn(sel.Dirs, words...)
	if cmd.Name() == "explain" && !cmd.Flags().Changed("error") {
		command += " # with the engine's error piped in"
	}
	return command
}
