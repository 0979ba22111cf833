//go:build unix

package process

import (
	"context"
	"os/exec"
	"syscall"
)

// killGroupOnCancel puts the program in a process group of its own, so that cancelling it also
// ends its children. Wrappers such as npx do their work in a child.
func killGroupOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// shellNotFound is the exit status by which the shell says that there is no such program.
const shellNotFound = 127

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}
