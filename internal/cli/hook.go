package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app/hook"
	"github.com/fixpack/fixpack/internal/project/catalog"
)

func (c *cli) hookCommand() *cobra.Command {
	handler := hook.Handler{Open: c.openAt}
	cmd := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Tell a coding agent what is wrong with its work, from its hooks",
		Long: `Answer the event that claude, cursor or gemini gives a hook on standard input. After an
edit, report what is newly wrong in that file. At a stop, send the agent back while
the new work has violations, a few times at most. "New" is against the policy's
new_since, or else HEAD. "hook aider FILE..." is the same for aider's lint command.

"fixpack init --agent AGENT" sets it up. The exit code is never 2, which an agent
would take for a block.`,
		ValidArgs: append(hook.Names(), hook.Aider),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			switch {
			case len(args) == 1 && hook.Named(args[0]) != nil:
				return c.withoutBlocking(c.answerHook(ctx, handler, hook.Named(args[0])))
			case len(args) > 1 && args[0] == hook.Aider && !handler.Verify:
				return c.withoutBlocking(c.lintForAider(ctx, handler, args[1:]))
			}
			return c.withoutBlocking(usageError(cmd, "name one agent: %s; or %s, with files and no --verify", strings.Join(hook.Names(), ", "), hook.Aider))
		},
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return c.withoutBlocking(explainFlagError(cmd, err)) })
	cmd.Flags().StringSliceVar(&handler.Config.Linters, "linter", nil, "also run the linter `NAME`: "+strings.Join(catalog.Names(), ", ")+"; may be repeated")
	cmd.Flags().BoolVar(&handler.Config.Trust, "trust", false, "run the policy's commands, even if they are not trusted")
	cmd.Flags().BoolVar(&handler.Verify, "verify", false, "at a stop, also run the policy's checks, and block while one fails")
	return cmd
}

// withoutBlocking prints an error, and gives it exit code 1. At a higher one an agent
// would be kept from stopping, or get the error in place of its tool's result.
func (c *cli) withoutBlocking(err error) error {
	if err == nil || errors.Is(err, errReported) {
		return err
	}
	c.printError(err)
	return errReported
}

func (c *cli) answerHook(ctx context.Context, handler hook.Handler, agent *hook.Agent) error {
	if isTerminal(c.stdin) {
		return fmt.Errorf("this command is for the agent to run, with an event on standard input; to set that up: fixpack init --agent %s", agent.Name)
	}
	input, err := io.ReadAll(c.stdin)
	if err != nil {
		return fmt.Errorf("reading standard input: %w", err)
	}
	event, err := agent.Parse(input)
	if err != nil {
		return err
	}
	ctx, release := holdSignals(ctx)
	defer release()
	reply := handler.Handle(ctx, agent, event)
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("the work was not checked: %w", err)
	}
	output, unshown := agent.Encode(event, reply)
	if unshown != "" {
		fmt.Fprintln(c.stderr, unshown)
	}
	_, err = c.stdout.Write(output)
	return err
}

// lintForAider prints what is newly wrong in some files. aider shows that to the model if the exit code is not 0.
func (c *cli) lintForAider(ctx context.Context, handler hook.Handler, files []string) (err error) {
	for i, name := range files {
		files[i], err = filepath.Abs(name)
		if err != nil {
			return err
		}
	}
	ctx, release := holdSignals(ctx)
	defer release()
	report, err := handler.Lint(ctx, ".", files)
	if err != nil || report == "" {
		return err
	}
	fmt.Fprintln(c.stdout, report)
	return errReported
}
