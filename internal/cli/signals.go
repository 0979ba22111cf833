package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoWindow is how long after an interrupt another one counts as the same. A launcher, such as that of the npm
// package or npx, passes Ctrl-C on although the terminal has sent it to this process too.
const echoWindow = 250 * time.Millisecond

// holdSignals keeps Ctrl-C from ending the process in the middle of a write, which
// would leave files half changed until the next command. It cancels the context
// instead, and so stops a write that has not begun. A second Ctrl-C is not held.
//
// Work that may run linters needs it too. They have process groups of their own,
// which Ctrl-C does not reach, so only the cancelled context ends them.
//
// Closing the terminal counts as Ctrl-C. It may send SIGHUP twice, so a second one is held too.
// So is SIGPIPE: if nobody reads the output any more, printing fails, and the process goes on.
func holdSignals(ctx context.Context) (_ context.Context, release func()) {
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	swallowed := []os.Signal{syscall.SIGPIPE}
	// Under nohup, the command is meant to outlive its terminal.
	if !signal.Ignored(syscall.SIGHUP) {
		interrupts = append(interrupts, syscall.SIGHUP)
		swallowed = append(swallowed, syscall.SIGHUP)
	}
	unread := make(chan os.Signal, 1)
	signal.Notify(unread, swallowed...)
	ctx, stop := signal.NotifyContext(ctx, interrupts...)
	context.AfterFunc(ctx, func() { time.AfterFunc(echoWindow, stop) })
	return ctx, func() {
		stop()
		signal.Stop(unread)
	}
}
