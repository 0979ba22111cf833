package linter

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
)

// maxQuotedLines is how much of a tool's output an error repeats.
const maxQuotedLines = 12

// An Error says that a linter or formatter did not do its job.
type Error struct {
	// Linter is the linter's name, or a formatter's program.
	Linter string
	// Problem goes on from that name, as in "exited with status 2".
	Problem string
	// Output is the start of what the tool said, fit to print. It may be empty.
	Output string
	// Remedy says what to do, as in "install it".
	Remedy string
}

// Error gives the problem and the remedy on one line, and then the tool's own words, indented.
func (e *Error) Error() string {
	message := e.Linter + " " + e.Problem
	if e.Remedy != "" {
		message += "; " + e.Remedy
	}
	for line := range strings.Lines(e.Output) {
		message += strings.TrimRight("\n  "+line, "\n ")
	}
	return message
}

// terminalColour matches the escape sequences with which a tool colours its output.
var terminalColour = lazy.Regexp("\x1b\\[[0-9;]*m")

// plain returns a tool's output without colours, control characters or surrounding space.
func plain(output string) string {
	return strings.TrimSpace(text.Printable(terminalColour().ReplaceAllString(output, "")))
}

// quote returns the start of what a tool said: its standard error or, if that is empty, its standard output.
func quote(out process.Output) string {
	const enough = 64 << 10
	words := plain(string(out.Stderr))
	if words == "" {
		words = plain(string(out.Stdout[:min(len(out.Stdout), enough)]))
	}
	return strings.TrimSpace(text.Excerpt(words, maxQuotedLines))
}

// missingProgram returns the error for a linter whose program is nowhere to be found.
func missingProgram(l *policy.Linter, a *adapter) *Error {
	remedy := "install it"
	if a.install != "" && len(l.Command) == 0 {
		remedy += " (" + a.install + ")"
	}
	return &Error{
		Linter:  l.Name,
		Problem: fmt.Sprintf("needs the program %q, which is neither in the project nor on PATH", a.command(l)[0]),
		Remedy:  remedy + ", or set command in " + tableOf(l),
	}
}

// unfinished returns the error for a program that [process.Run] could not run to its end.
// table is the part of the policy that declares it.
func unfinished(name, table string, timeout time.Duration, out process.Output, err error) *Error {
	failure := &Error{Linter: name, Problem: err.Error(), Output: quote(out), Remedy: "check that it runs by itself"}
	if errors.Is(err, process.ErrTimeout) {
		failure.Problem = fmt.Sprintf("did not finish within %v", timeout)
		failure.Remedy = "raise timeout in " + table
	}
	return failure
}

// temporaryFilesFailed returns the error for a linter that could not be shown unsaved texts.
func temporaryFilesFailed(l *policy.Linter, cause error) *Error {
	return &Error{
		Linter:  l.Name,
		Problem: fmt.Sprintf("needs temporary files, which could not be made (%v)", cause),
		Remedy:  "set TMPDIR to a folder that can be written",
	}
}
