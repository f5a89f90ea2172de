package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
)

// colorMode is a value of --color.
type colorMode string

const (
	colorAuto   colorMode = "auto"
	colorAlways colorMode = "always"
	colorNever  colorMode = "never"
)

// app holds the flags that every command takes.
type app struct {
	engine      config.Engine
	release     string
	vars        []config.Var
	state, plan string
	// errorFile is the value of --error, in the commands that have it.
	errorFile  string
	fetch      bool
	fetchHosts []string
	color      colorMode
	recursive  bool
	ascii      bool
	firstApply bool
	// variables and paths are what --env and --allow-path let a guarded run read.
	variables, paths []string
	// comments is true for the command that posts its report.
	comments bool
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	addChoice(root, flags, &a.engine, "engine", "read the files as this engine does", config.Auto, config.Tofu, config.Terraform)
	flags.Var(checkedFlag{"VERSION", a.setRelease}, "engine-version", "the engine's version, such as 1.16 (default: from version files or required_version)")
	flags.Var(checkedFlag{"NAME=VALUE", a.addVar}, "var", "set a root variable; may be repeated")
	flags.Var(checkedFlag{"FILE", a.addVarFile}, "var-file", "read root variables from a file; may be repeated")
	flags.BoolVar(&a.fetch, "fetch", false, "fetch the modules that are not installed into tfknot's cache")
	flags.Var(checkedFlag{"HOST", a.allowHost}, "fetch-host", "fetch only from this host; may be repeated")
	flags.Var(checkedFlag{"NAME", a.allowVariable}, "env", "let the configuration read this environment variable in a guarded run, as in CI; takes a glob, and may be repeated")
	flags.Var(checkedFlag{"PATH", a.allowPath}, "allow-path", "let the configuration read this file or folder in a guarded run, as in CI; may be repeated")
	flags.StringVar(&a.state, "state", "", "raw state `FILE`, as from \"state pull\" (default: a local terraform.tfstate)")
	flags.StringVar(&a.plan, "plan", "", "plan `FILE`, as from \"show -json\", to find destroy-time cycles and deferred reads in")
	addChoice(root, flags, &a.color, "color", "when to use colour", colorAuto, colorAlways, colorNever)
	flags.BoolVar(&a.ascii, "ascii", false, "draw with ASCII characters only")
}

// addVar and addVarFile add to one list, since the order of both flags together decides which value wins.
func (a *app) addVar(text string) error {
	name, value, paired := strings.Cut(text, "=")
	if !paired {
		return errors.New("it takes NAME=VALUE")
	}
	a.vars = append(a.vars, config.Var{Name: name, Value: value})
	return nil
}

func (a *app) addVarFile(path string) error {
	if path == "" {
		return errors.New("it takes FILE")
	}
	a.vars = append(a.vars, config.Var{File: path})
	return nil
}

func (a *app) setRelease(text string) error {
	if !config.IsRelease(text) {
		return errors.New("it takes a number such as 1.16 or 1.12.3")
	}
	a.release = text
	return nil
}

func (a *app) allowHost(host string) error {
	if u, err := url.Parse("//" + host); err != nil || host == "" || u.Host != host || strings.ContainsAny(host, ",*") {
		return errors.New("it takes one host's name, such as github.com")
	}
	a.fetchHosts = append(a.fetchHosts, host)
	return nil
}

// addRecursive adds the flag by which a command that takes one folder is about the graph between roots.
func (a *app) addRecursive(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.recursive, "recursive", false, "use the dependencies between the roots at or below DIR, even if DIR is a root itself")
}

// addFirstApply adds the flag that asks whether a root can be built from nothing.
func (a *app) addFirstApply(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.firstApply, "first-apply", false, "also report each count and for_each that a plan from an empty state cannot know")
}

// options returns what the flags ask of a check of some folders. It has no cache, so each check reads the files afresh.
func (a *app) options(dirs ...string) check.Options {
	opts := check.Options{
		Options:    config.Options{Engine: a.engine, EngineVersion: a.release, Vars: a.vars},
		Stateful:   check.Stateful{State: a.state, Plan: a.plan},
		FirstApply: a.firstApply,
	}
	return a.access(dirs, a.fetch).applyTo(opts)
}

// terminal says what text for stdout or stderr may use.
func (a *app) terminal(f *os.File) report.Terminal {
	width, _, _ := term.GetSize(int(f.Fd())) // 0 for anything but a terminal
	wanted := isTerminal(f) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return report.Terminal{Width: width, ASCII: a.ascii, Color: a.color == colorAlways || (a.color == colorAuto && wanted)}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// about returns the request for an analysis of one folder.
func (a *app) about(want check.Want, dir string, opts check.Options) check.Request {
	return check.Request{Selection: check.Selection{Dirs: []string{dir}, Recursive: a.recursive}, Options: opts, Want: want}
}

// load analyzes one folder for a command whose answer is not a report.
// Diagnostics go to stderr, and a root that could not be read ends the command.
func (a *app) load(ctx context.Context, request check.Request) (*check.Analysis, error) {
	done := showProgress(&request.Options)
	analysis, err := check.Analyze(ctx, request)
	if done(); err != nil {
		return nil, err
	}
	return analysis, a.diagnose(analysis.Subject().Part)
}

// diagnose writes a root's diagnostics to stderr, and returns an error if it could not be read.
func (a *app) diagnose(root result.Part) error {
	if err := report.Diagnostics(os.Stderr, root, a.terminal(os.Stderr)); err != nil {
		return err
	}
	if root.Shared().Verdict == result.Failed {
		return exitCode(result.ExitTrouble)
	}
	return nil
}

// folder returns the DIR among a command's arguments, which comes after some others and may be left out.
func folder(args []string, after int) string {
	if len(args) > after {
		return args[after]
	}
	return "."
}

// say writes one line of status to stderr.
func say(status string) { fmt.Fprintln(os.Stderr, "tfknot:", result.Clean(status)) }
