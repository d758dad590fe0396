package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/internal/base/sizes"
)

// value is a flag that a function reads.
type value struct {
	kind, initial string
	set           func(string) error
}

func (v value) String() string        { return v.initial }
func (v value) Type() string          { return v.kind }
func (v value) Set(text string) error { return v.set(text) }

func complete(cmd *cobra.Command, name string, words []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func oneOf(text string, choices []string) (string, error) {
	if text = strings.ToLower(strings.TrimSpace(text)); !slices.Contains(choices, text) {
		return "", errors.New("it must be one of " + strings.Join(choices, ", "))
	}
	return text, nil
}

// choiceFlag takes one of some words.
func choiceFlag(cmd *cobra.Command, target *string, name, usage string, choices ...string) {
	cmd.Flags().Var(value{"word", *target, func(text string) (err error) {
		*target, err = oneOf(text, choices)
		return err
	}}, name, usage+": "+strings.Join(choices, ", "))
	complete(cmd, name, choices)
}

// countFlag takes a whole number of at least least.
func countFlag(cmd *cobra.Command, target *int, name string, least int, usage string) {
	cmd.Flags().Var(value{"int", "", func(text string) (err error) {
		if *target, err = strconv.Atoi(text); err != nil || *target < least {
			return fmt.Errorf("it must be a whole number of %d or more", least)
		}
		return nil
	}}, name, usage)
}

func sizesFlag(cmd *cobra.Command, target *map[string]float64) {
	*target = map[string]float64{}
	cmd.Flags().Var(value{"NAME=VALUE", "", func(text string) error {
		set, err := sizes.Parse(text)
		maps.Copy(*target, set)
		return err
	}}, "set", "give a size (repeatable)")
}

// part is the Ith of N. The zero value is the whole.
type part struct{ index, count int }

func partFlag(cmd *cobra.Command, target *part, name, usage string) {
	cmd.Flags().Var(value{"I/N", "", func(text string) error {
		first, second, _ := strings.Cut(text, "/")
		index, indexErr := strconv.Atoi(first)
		count, err := strconv.Atoi(second)
		if indexErr != nil || err != nil || count < 1 || index < 0 || index > count {
			return errors.New("it must be I/N, with I from 1 to N")
		}
		// 0 is the same part as N, so that counting from either 0 or 1 covers them all.
		*target = part{index % count, count}
		return nil
	}}, name, usage)
}
