// Package check runs a project's checks, such as its tests, and searches for the plans that pass them.
package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/system"
)

// maxOutput is how many bytes of a check's output are kept. Test runners sum up their failures at the end.
const maxOutput = 8 << 10

// rootVariable tells a fixpack that a check has started which project is being checked.
const rootVariable = "FIXPACK_CHECKING"

// A Result is what one run of a check showed.
type Result struct {
	// Name is the check's name.
	Name string `json:"name"`
	// Command is its command, as a line for a shell.
	Command string `json:"command"`
	// Dir is the folder in which it ran, from the root.
	Dir string `json:"dir"`
	// Passed says that it exited with status 0, in time.
	Passed bool `json:"passed"`
	// TimedOut says that it was killed at its time limit.
	TimedOut bool `json:"timed_out,omitempty"`
	// Problem says how it failed, as in "exited with status 1". It is empty if it passed.
	Problem string `json:"problem,omitempty"`
	// Output is the end of what it printed, on both streams. It is empty if it passed.
	Output string `json:"output,omitempty"`
}

// Failed returns the result of a check that has not passed.
func Failed(c *policy.Check, problem, output string) Result {
	result := resultFor(c)
	result.Problem = problem
	result.Output = output
	return result
}

// resultFor returns a result that only names its check.
func resultFor(c *policy.Check) Result {
	words := make([]string, len(c.Command))
	for i, word := range c.Command {
		words[i] = system.ShellWord(word)
	}
	return Result{Name: c.Name, Command: c.Shell + strings.Join(words, " "), Dir: c.Dir}
}

// Summary says in one line how a check that did not pass ended.
func (r Result) Summary() string { return fmt.Sprintf("the check %q %s", r.Name, r.Problem) }

// Failure returns the first of some results that is not a pass, or nil.
func Failure(results []Result) *Result {
	for i := range results {
		if !results[i].Passed {
			return &results[i]
		}
	}
	return nil
}

// An Error says that a check could not be started.
type Error struct {
	// Name is the check's name.
	Name string
	// Cause says why.
	Cause string
}

func (e *Error) Error() string {
	return fmt.Sprintf("the check %q could not run; install its program, or change its command: %s", e.Name, e.Cause)
}

// IsInside reports whether this process was started by a check of the project at root.
func IsInside(root string) bool { return os.Getenv(rootVariable) == root }

// Run runs a check on the files under root, which is absolute. The error is ctx.Err() if the run
// was cancelled, and otherwise an [*Error].
func Run(ctx context.Context, root string, c *policy.Check) (Result, error) {
	command, err := commandOf(root, c)
	if err != nil {
		return Result{}, err
	}
	out, err := process.Run(ctx, command)
	result := resultFor(c)
	result.Output = readable(string(out.Stdout))
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case errors.Is(err, process.ErrNotStarted):
		return Result{}, &Error{Name: c.Name, Cause: strings.TrimSpace(err.Error() + "\n" + result.Output)}
	case errors.Is(err, process.ErrTimeout):
		result.TimedOut = true
		result.Problem = fmt.Sprintf("timed out after %v", c.Timeout)
	case err != nil:
		result.Problem = err.Error()
	case out.ExitCode != 0:
		result.Problem = fmt.Sprintf("exited with status %d", out.ExitCode)
	default:
		result.Passed = true
		result.Output = ""
	}
	return result, nil
}

func commandOf(root string, c *policy.Check) (process.Command, error) {
	command, err := process.InProject(root, c.Dir, c.Command, c.Shell)
	if err != nil {
		return command, &Error{Name: c.Name, Cause: err.Error()}
	}
	command.Env = append(command.Env, rootVariable+"="+root)
	command.Timeout = c.Timeout
	command.Tail = maxOutput
	return command, nil
}

// colour matches the sequences by which a program colours its output.
var colour = lazy.Regexp(`\x1b\[[0-9;]*m`)

// readable returns the end of a check's output as plain text that begins with a whole line.
func readable(tail string) string {
	if len(tail) == maxOutput {
		if _, rest, _ := strings.Cut(tail, "\n"); strings.TrimSpace(rest) != "" {
			tail = rest
		}
		tail = "[earlier output is left out]\n" + tail
	}
	tail = strings.ReplaceAll(colour().ReplaceAllString(tail, ""), "\r\n", "\n")
	return strings.TrimRight(strings.ToValidUTF8(tail, "\uFFFD"), " \r\n")
}
