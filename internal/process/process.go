// Package process finds and runs one outside program, within a time limit and with a bound on what
// it may print. No shell is involved unless a command asks for one.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/fixpack/fixpack/internal/system"
)

// DefaultMaxOutput is the bound on standard output of a [Command] that sets none.
const DefaultMaxOutput = 512 << 20

// maxStderr is how much of standard error is kept.
const maxStderr = 1 << 20

// pipeDelay is how long Run waits for the output to end once the program has. A daemon that the
// program started may hold the pipes open for ever.
const pipeDelay = 2 * time.Second

// The reasons for which [Run] stops a program.
var (
	ErrTimeout       = errors.New("ran out of time")
	ErrTooMuchOutput = errors.New("printed too much")
)

// ErrNotStarted is wrapped by the error for a program that could not be started.
var ErrNotStarted = errors.New("could not start")

// A Command says what to run.
type Command struct {
	// Program is a path, or a name to look for on PATH.
	Program string
	// Args follow the program's name.
	Args []string
	// Shell, if not empty, is a line for the system's shell, which runs in place of Program.
	Shell string
	// Dir is the folder in which it runs.
	Dir string
	// Env holds NAME=VALUE entries that are added to this process's environment.
	Env []string
	// Unset names the variables that the program does not inherit.
	Unset []string
	// Stdin is all of its input.
	Stdin string
	// Timeout is how long it may take. Zero means no limit.
	Timeout time.Duration
	// MaxOutput is the most bytes that it may print to standard output. Zero means [DefaultMaxOutput].
	MaxOutput int
	// Tail, if not zero, lets it print any amount. Both of its streams then go to
	// [Output.Stdout], which keeps the last Tail bytes.
	Tail int
	// Echo, if not nil, gets both of its streams as they come, and [Output] neither. Whatever it has left running when it exits is killed.
	Echo io.Writer
}

// Output is what a program left behind.
type Output struct {
	// Stdout is its standard output.
	Stdout []byte
	// Stderr is its standard error, up to a megabyte.
	Stderr []byte
	// ExitCode is its exit status, or -1 if it did not exit by itself.
	ExitCode int
}

// Run runs a program to its end. An exit status other than zero is no error, since its meaning is the
// program's own; a failure to start and death by a signal are.
//
// When ctx is cancelled or a limit is passed, Run kills the program and all that it started, and returns
// ctx.Err(), [ErrTimeout] or [ErrTooMuchOutput], along with the output so far.
func Run(ctx context.Context, c Command) (Output, error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if c.Timeout > 0 {
		timer := time.AfterFunc(c.Timeout, func() { stop(ErrTimeout) })
		defer timer.Stop()
	}
	stdout := boundedBuffer{limit: DefaultMaxOutput, onOverflow: func() { stop(ErrTooMuchOutput) }}
	if c.MaxOutput > 0 {
		stdout.limit = c.MaxOutput
	}
	stderr := boundedBuffer{limit: maxStderr, onOverflow: func() {}}

	cmd, err := newCmd(running, c)
	if err != nil {
		return Output{ExitCode: -1}, fmt.Errorf("%w: %w", ErrNotStarted, err)
	}
	cmd.Dir = c.Dir
	cmd.Env = append(without(cmd.Environ(), c.Unset), c.Env...)
	if c.Stdin != "" {
		cmd.Stdin = strings.NewReader(c.Stdin)
	}
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	tail := tailBuffer{limit: c.Tail}
	if c.Tail > 0 {
		cmd.Stdout = &tail
		cmd.Stderr = &tail
	}
	if c.Echo != nil {
		// Through a pipe, since a program in a group of its own may be stopped for writing to the terminal.
		cmd.Stdout = io.MultiWriter(c.Echo)
		cmd.Stderr = cmd.Stdout
	}
	cmd.WaitDelay = pipeDelay
	err = runTree(cmd, c.Echo != nil)

	output := Output{Stdout: stdout.buffer.Bytes(), Stderr: stderr.buffer.Bytes(), ExitCode: cmd.ProcessState.ExitCode()}
	if c.Tail > 0 {
		output.Stdout = tail.data
	}
	switch {
	case ctx.Err() != nil:
		return output, ctx.Err()
	case running.Err() != nil:
		return output, context.Cause(running)
	case cmd.ProcessState == nil:
		return output, fmt.Errorf("%w: %w", ErrNotStarted, err)
	case c.Shell != "" && output.ExitCode == shellNotFound:
		return output, fmt.Errorf("%w, as the shell found no such program", ErrNotStarted)
	case !hasExited(cmd.ProcessState):
		return output, fmt.Errorf("was stopped (%s)", cmd.ProcessState)
	}
	return output, nil
}

// without returns the NAME=VALUE entries of env, less those with one of names.
func without(env, names []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(names, func(unset string) bool {
			return name == unset || system.IsWindows && strings.EqualFold(name, unset)
		})
	})
}
