//go:build unix

package process

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shellNotFound is the exit status by which the shell says that there is no such program.
const shellNotFound = 127

// ShellWords returns the command by which the system's shell runs a line, for a person to read.
func ShellWords(line string) []string { return []string{"sh", "-c", line} }

// newCmd returns the command that starts c's program or shell line.
func newCmd(ctx context.Context, c Command) (*exec.Cmd, error) {
	if c.Shell != "" {
		return exec.CommandContext(ctx, "/bin/sh", "-c", c.Shell), nil
	}
	return exec.CommandContext(ctx, c.Program, c.Args...), nil
}

// runTree runs cmd in a process group of its own, so that cancelling it also ends its children.
// Wrappers such as npx do their work in a child. With endsAll, no child outlives it in any case.
func runTree(cmd *exec.Cmd, endsAll bool) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err := cmd.Run()
	if endsAll && cmd.Process != nil {
		_ = cmd.Cancel() // it fails if nothing is left
	}
	return err
}

// hasExited reports whether a program ended by itself, and not by a signal.
func hasExited(state *os.ProcessState) bool { return state.Exited() }
