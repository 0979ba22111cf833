package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/system"
)

// scopeFlags are the options that say which findings a command is about.
type scopeFlags struct{ app.Scope }

func (f *scopeFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(revision{&f.Scope}, "new-since", "take only the findings that the merge base with the git revision `REV` did not have")
	cmd.Flags().BoolVar(&f.AllFindings, "all-findings", false, "take old findings too, whatever the policy's new_since says")
	cmd.Flags().StringSliceVar(&f.Select, "select", nil, "take only the findings of these `RULES`, such as PY-S101,RUFF-F")
	cmd.Flags().StringSliceVar(&f.Ignore, "ignore", nil, "leave out the findings of these `RULES`")
	cmd.Flags().StringArrayVar(&f.Exclude, "exclude", nil, "pass over the files that match `PATTERN`; may be repeated")
}

// scope returns what the options ask for.
func (f *scopeFlags) scope() app.Scope {
	scope := f.Scope
	scope.Exclude = nil
	for _, list := range f.Exclude {
		scope.Exclude = append(scope.Exclude, splitPatterns(list)...)
	}
	return scope
}

// splitPatterns splits a list at its commas, as Ruff does, except for those in braces, as in "*.{js,ts},docs".
func splitPatterns(list string) (patterns []string) {
	depth, start := 0, 0
	for i, r := range list {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && depth == 0:
			patterns = append(patterns, list[start:i])
			start = i + 1
		}
	}
	return append(patterns, list[start:])
}

// words returns the options as they were given, for a command that is suggested next.
func (f *scopeFlags) words() (words []string) {
	if f.NewSince != "" && !f.AllFindings {
		words = append(words, "--new-since", system.ShellWord(f.NewSince))
	}
	if f.AllFindings {
		words = append(words, "--all-findings")
	}
	if len(f.Select) > 0 {
		words = append(words, "--select", system.ShellWord(strings.Join(f.Select, ",")))
	}
	if len(f.Ignore) > 0 {
		words = append(words, "--ignore", system.ShellWord(strings.Join(f.Ignore, ",")))
	}
	for _, list := range f.Exclude {
		words = append(words, "--exclude", system.ShellWord(list))
	}
	return words
}

// A revision is the value of --new-since. A script's empty variable must not pass for one.
type revision struct{ scope *app.Scope }

func (r revision) String() string { return r.scope.NewSince }
func (r revision) Type() string   { return "string" }

func (r revision) Set(word string) error {
	if word == "" {
		return errors.New("name a git revision, such as origin/main or HEAD")
	}
	r.scope.NewSince = word
	// The later option wins, so that a pre-commit hook's args can override its entry.
	r.scope.AllFindings = false
	return nil
}
