//go:build linux

package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/loader"
)

// A subject is a folder in a Git repository, and what the commands ask about there.
type subject struct {
	folder string
	// check is the plain command: for a repository, it has --recursive.
	check string
	// late and early are two roots or resources, from either end of the folder.
	late, early string
}

// commands returns each command and format, with the plain check first.
func (s subject) commands() []string {
	return []string{
		s.check, s.check + " --format json", s.check + " --format sarif", s.check + " --format markdown", s.check + " --format github",
		s.check + " --first-apply", s.check + " --base HEAD", strings.Replace(s.check, "check", "comment", 1) + " --dry-run --base HEAD",
		"fix", "providers", "providers --format json",
		"why " + s.late + " " + s.early, "impact " + s.early, "impact --base HEAD", "roots", "roots --base HEAD",
		"--dot", "--dot --view all", "--dot --focus " + s.late, "--mermaid",
	}
}

// subjectIn asks about resources if the folder is a root that has some, and otherwise about the roots below it.
func subjectIn(folder, tfknot string) (subject, error) {
	s := subject{folder: folder, check: "check"}
	var names []string
	if loaded, err := loader.Load(folder, loader.Options{}); err == nil {
		for _, node := range loaded.Graph.All() {
			if node.Kind == graph.Resource {
				names = append(names, node.Address)
			}
		}
	}
	if len(names) == 0 {
		list := exec.Command(tfknot, "roots", "--format", "list")
		list.Dir = folder
		out, _ := list.Output() // it lists the roots even if they have a cycle
		s.check, names = "check --recursive", strings.Fields(string(out))
	}
	if len(names) == 0 {
		return s, fmt.Errorf("%s has neither resources nor roots", folder)
	}
	s.late, s.early = names[len(names)-1], names[0]
	return s, nil
}

// addCommands measures each command in a folder, and notes the one that costs most against the plain check.
func (t *table) addCommands(folder, tfknot string) {
	s, err := subjectIn(folder, tfknot)
	if t.err = errors.Join(t.err, err); err != nil {
		return
	}
	fmt.Printf("\n%s\n", folder)
	var plain cost
	for i, command := range s.commands() {
		c := t.median(folder, anyAnswer, append([]string{tfknot}, strings.Fields(command)...)...)
		if i == 0 {
			plain = c
		}
		fmt.Printf("%-48.48s %s %5.1f times\n", command, c, c.cpu/plain.cpu)
		t.worstCommand = max(t.worstCommand, c.cpu/plain.cpu)
	}
}
