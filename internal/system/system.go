// Package system hides where Windows differs from Linux and macOS: in the types of files, in
// files that another program holds open, in processes and in consoles.
package system

import (
	"os"

	"github.com/fixpack/fixpack/internal/text"
)

// ShellWord returns s as one word of a command line, for the shell in which the user would type it.
func ShellWord(s string) string { return UserShell().Word(s) }

// UserShell returns the kind of shell from which this process was most likely started.
func UserShell() text.Shell {
	if !IsWindows {
		return text.POSIX
	}
	return text.ShellOnWindows(os.Getenv)
}
