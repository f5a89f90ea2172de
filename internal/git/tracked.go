package git

import "strings"

// Tracked lists the files in the index of the repository at top and of its submodules. If Git cannot tell, it lists none.
func Tracked(top string) []string {
	listed, _ := Repo{Top: top}.output("ls-files", "-z", "--recurse-submodules")
	return strings.Split(listed, "\x00")
}
