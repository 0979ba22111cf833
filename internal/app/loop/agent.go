package loop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"time"

	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/text"
)

// An Agent is a program that reads a Fix Packet on its standard input, edits files and exits.
type Agent struct {
	// Command is the program and its arguments.
	Command []string
	// Dir is the absolute folder in which it runs. It must be this process's working directory.
	Dir string
	// Timeout is how long one round may take.
	Timeout time.Duration
	// Output gets all that it prints.
	Output io.Writer
}

func (a Agent) find() error {
	if _, err := exec.LookPath(a.Command[0]); err != nil {
		return fmt.Errorf("the agent %s is not a program that can be run; install it, or give its path", text.ShowPath(a.Command[0]))
	}
	return nil
}

// run starts the agent and waits for it. failure says in a few words how it ended, unless that was
// with status 0. The error is ctx.Err(), [process.ErrTimeout], or says that the agent could not start.
func (a Agent) run(ctx context.Context, round int, p *packet.Packet) (failure string, err error) {
	out, err := process.Run(ctx, process.Command{
		Program: a.Command[0],
		Args:    a.Command[1:],
		Dir:     a.Dir,
		Env:     []string{"FIXPACK_ROUND=" + strconv.Itoa(round)},
		Stdin:   string(p.JSON()),
		Timeout: a.Timeout,
		Echo:    a.Output,
	})
	switch {
	case errors.Is(err, process.ErrNotStarted):
		return "", fmt.Errorf("the agent %w", err)
	case ctx.Err() != nil || errors.Is(err, process.ErrTimeout):
		return "", err
	case err != nil:
		return err.Error(), nil
	case out.ExitCode != 0:
		return fmt.Sprintf("exited with status %d", out.ExitCode), nil
	}
	return "", nil
}
