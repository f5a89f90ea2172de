package story

import (
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfknot/tfknot/internal/result"
)

// Write is the flag by which a fix command applies its edit.
const Write = "--write"

// Command spells a command line of tfknot's for a shell.
func Command(words ...string) string {
	return shellescape.QuoteCommand(append([]string{"tfknot"}, words...))
}

// folderWords returns the arguments that name some folders. The working folder alone needs none.
func folderWords(dirs ...string) (words []string) {
	if slices.Equal(dirs, []string{"."}) {
		return nil
	}
	for _, dir := range dirs {
		if strings.HasPrefix(dir, "-") {
			dir = "./" + dir // or it would be taken for a flag
		}
		words = append(words, dir)
	}
	return words
}

// CommandIn spells a command, given with its flags, for some folders.
func CommandIn(dirs []string, words ...string) string {
	return Command(slices.Concat(words, folderWords(dirs...))...)
}

// OpenCommand returns the command that opens a cycle's root in the terminal UI, which shortens nothing.
func (p Problem) OpenCommand() string {
	words := slices.Concat(folderWords(p.Part.Dir), p.Part.Flags)
	if p.Cycle.Stage == result.Apply {
		words = append(words, p.Part.stateFlags...)
	}
	return Command(words...)
}

// FixCommand returns the shortest command that prints one of a problem's fixes, with more flags at its end.
func (p Problem) FixCommand(index int, more ...string) string {
	words := slices.Concat([]string{"fix"}, folderWords(p.Part.Dir), p.Part.Flags)
	if p.Finding != nil {
		words = append(words, p.Fixes[index].Flags...)
		return Command(slices.Concat(words, []string{"--finding", p.Finding.ID}, more)...)
	}
	fix, needsState := p.Fixes[index], p.Cycle.Stage == result.Apply
	if needsState {
		words = append(words, p.Part.stateFlags...)
	}
	words = append(words, fix.Flags...)
	if p.Part.needsID || p.Guess {
		words = append(words, "--cycle", p.Cycle.ID)
	}
	if index > 0 || !fix.Safe || needsState {
		words = append(words, "--option", strconv.Itoa(index+1))
	}
	return Command(append(words, more...)...)
}
