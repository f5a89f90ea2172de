package git

import (
	"fmt"
	"strings"
)

// Tracked lists the files in the index of the repository at top and of its submodules.
func Tracked(top string) ([]string, error) {
	listed, err := Repo{Top: top}.output("ls-files", "-z", "--recurse-submodules")
	if err != nil {
		return nil, fmt.Errorf("in CI, tfknot has to ask Git which files are tracked: %w", err)
	}
	return strings.Split(listed, "\x00"), nil
}
