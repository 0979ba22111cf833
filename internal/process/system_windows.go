package process

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// killGroupOnCancel makes cancelling the program also end its children.
// Wrappers such as npx do their work in a child.
func killGroupOnCancel(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
}

// shellNotFound is the exit status by which the shell says that there is no such program.
const shellNotFound = 9009

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe does not follow the rules by which Go quotes arguments.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}
