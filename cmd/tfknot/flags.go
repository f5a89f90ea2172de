package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addChoice adds a flag that takes one of some words, the first by default, and offers them to shell completion.
func addChoice[T ~string](cmd *cobra.Command, flags *pflag.FlagSet, value *T, name, usage string, allowed ...T) {
	*value = allowed[0]
	c := choice[T]{value: value}
	for _, word := range allowed {
		c.words = append(c.words, string(word))
	}
	flags.Var(c, name, usage)
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
}

type choice[T ~string] struct {
	value *T
	words []string
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return strings.Join(c.words, "|") }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	*c.value = T(word)
	return nil
}

// checkedFlag hands each value to a function that may refuse it.
type checkedFlag struct {
	placeholder string
	set         func(string) error
}

func (f checkedFlag) String() string        { return "" }
func (f checkedFlag) Type() string          { return f.placeholder }
func (f checkedFlag) Set(text string) error { return f.set(text) }
