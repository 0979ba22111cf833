package scan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/text"
)

// An UntrustedError says that a policy names programs that the user has not agreed to run.
type UntrustedError struct {
	// Programs were not run.
	Programs []project.Program
	// Restricted says that the editor does not trust the folder, so that the user's own trust makes no difference.
	Restricted bool
}

func (e *UntrustedError) Error() string {
	if e.Restricted {
		return "the policy's linters, formatters and checks do not run while the editor does not trust this folder"
	}
	message := "the policy's commands are new or have changed, so they were not run; if you trust this project, run `fixpack trust`, or give --trust for one run"
	for _, program := range e.Programs {
		message += "\n  " + DescribeProgram(program)
	}
	return message
}

// checkTrust returns an [*UntrustedError] unless the user has agreed to run a program.
func (f *File) checkTrust(program project.Program) error {
	if f.Settings.Trusts(program) {
		return nil
	}
	return &UntrustedError{Programs: []project.Program{program}, Restricted: f.Settings.Project().Config().Restricted}
}

// Untrusted returns nil if all of the file's linters and formatters are trusted. Otherwise it
// returns every program of its policy that is not, so that the user can be asked about all at once.
func (f *File) Untrusted() []project.Program {
	untrusted := slices.DeleteFunc(project.ProgramsOf(f.Policy), f.Settings.Trusts)
	isNeeded := func(p project.Program) bool {
		return slices.Contains(f.Linters, p.Linter) || slices.Contains(f.formatters(), p.Formatter)
	}
	if !slices.ContainsFunc(untrusted, isNeeded) {
		return nil
	}
	return untrusted
}

// plainWord matches an argument that can be shown without quotes.
var plainWord = lazy.Regexp(`^[\w@%+=:,./{}-]+$`)

// DescribeProgram returns one line with a program's name and its whole command. An argument
// is quoted unless it is plain, so none can hide a part of the command or pass for two.
func DescribeProgram(program project.Program) string {
	c := program.Command()
	name, words := c.Kind, c.Program
	if program.Linter != nil {
		name, words = c.Name, linter.CommandLine(program.Linter)
	}
	if c.Shell != "" {
		words = process.ShellWords(c.Shell)
	}
	if c.Dir != "." {
		name += " in " + text.ShowPath(c.Dir)
	}
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = word
		if !plainWord().MatchString(word) {
			shown[i] = strconv.Quote(word)
		}
	}
	return fmt.Sprintf("%s: %s", name, strings.Join(shown, " "))
}
