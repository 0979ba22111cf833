package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/app/loop"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
)

type runOptions struct {
	maxRounds, limit int
	seconds          float64
	checks           checkFlags
	noVerify         bool
}

func (c *cli) runCommand() *cobra.Command {
	var opts runOptions
	cmd := &cobra.Command{
		Use:   "run [PATH...] -- AGENT [ARGUMENT...]",
		Short: "Have a coding agent work until the Fix Packet is empty",
		Long: `Each round makes the fixes that are decided AUTO, starts AGENT with a fresh Fix Packet
on its standard input, and judges what it has changed. A round that breaks a constraint
or a check, or that silences findings without a reason, is rolled back.`,
		Example: "  fixpack run --max-rounds 5 -- ./my-agent.sh",
		RunE: func(cmd *cobra.Command, args []string) error {
			dash := cmd.ArgsLenAtDash()
			switch {
			case dash < 0 || dash == len(args):
				return usageError(cmd, "give the agent's command after --, as in: fixpack run -- ./my-agent.sh")
			case opts.maxRounds < 1 || opts.limit < 0 || !(opts.seconds > 0 && opts.seconds <= 86400):
				return usageError(cmd, "--max-rounds must be 1 or more, --limit 0 or more, and --timeout above 0 and at most 86400")
			case opts.noVerify && opts.checks.verify:
				return usageError(cmd, "give --verify or --no-verify, not both")
			}
			return c.run(cmd.Context(), args[:dash], args[dash:], opts)
		},
	}
	cmd.Flags().IntVar(&opts.maxRounds, "max-rounds", 10, "start the agent at most `N` times")
	cmd.Flags().IntVar(&opts.limit, "limit", 25, "list at most `N` violations in a packet; 0 lists all")
	cmd.Flags().Float64Var(&opts.seconds, "timeout", 1800, "the `SECONDS` that the agent may take in one round")
	opts.checks.addTo(cmd, "have the agent mend any that fails already")
	cmd.Flags().BoolVar(&opts.noVerify, "no-verify", false, "do not judge rounds by the policy's checks")
	c.linterFlags.addLiveTo(cmd)
	c.scopeFlags.addTo(cmd)
	return cmd
}

func (c *cli) run(ctx context.Context, paths, agent []string, opts runOptions) error {
	t, err := c.writableTarget(paths, project.Config{})
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		t.paths = nil
	}
	checks, err := opts.checksOf(t)
	if err != nil {
		return err
	}
	ctx, release := holdSignals(ctx)
	defer release()
	result, err := loop.Run(ctx, t.app, loop.Options{
		Paths:          t.paths,
		Agent:          loop.Agent{Command: agent, Dir: t.workDir, Timeout: time.Duration(opts.seconds * float64(time.Second)), Output: c.stderr},
		MaxRounds:      opts.maxRounds,
		Limit:          opts.limit,
		Checks:         checks,
		ChecksMustPass: opts.checks.verify || len(opts.checks.lines) > 0,
		Logs:           regularFiles(c.stdout, c.stderr),
		Say:            func(message string) { fmt.Fprintln(c.stdout, logText(message)) },
		Warn:           func(message string) { c.warn("%s", message) },
	})
	if result != nil {
		c.printSuppressions(t, result)
	}
	if err != nil {
		return err
	}
	return c.printEndOfRun(t, result)
}

// regularFiles returns the files that some streams are written to.
func regularFiles(streams ...io.Writer) (files []fs.FileInfo) {
	for _, stream := range streams {
		if file, ok := stream.(*os.File); ok {
			if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
				files = append(files, info)
			}
		}
	}
	return files
}

// checksOf returns the checks that judge the rounds. An agent works unwatched, so the policy's are among them unasked.
func (o runOptions) checksOf(t *target) ([]*policy.Check, error) {
	asked, err := o.checks.options(t.root())
	if err != nil {
		return nil, err
	}
	asked.Configured = !o.noVerify
	checks, err := t.app.Checks(t.paths, asked)
	if errors.Is(err, app.ErrNoChecks) && !o.checks.verify {
		return nil, nil
	}
	return checks, err
}

func (c *cli) printSuppressions(t *target, result *loop.Result) {
	if len(result.Suppressions) > 0 {
		fmt.Fprintln(c.stdout, "The agent has silenced findings with these reasons, which you should read:")
	}
	for _, s := range result.Suppressions {
		fmt.Fprintln(c.stdout, logText(fmt.Sprintf("  %s:%d: %s", t.show(s.File), s.Line, text.OneLine(s.Comment))))
	}
}

func (c *cli) printEndOfRun(t *target, result *loop.Result) error {
	rounds := text.Count(result.Rounds, "round")
	left := text.Count(len(result.Left.Violations)+result.Left.Omitted, "violation")
	switch result.End {
	case loop.Clean:
		fmt.Fprintf(c.stdout, "The packet is empty after %s.\n", rounds)
		return nil
	case loop.NoProgress:
		fmt.Fprintf(c.stdout, "Stopped after %s, as the agent makes no progress. %s left.\n", rounds, left)
	default:
		fmt.Fprintf(c.stdout, "Stopped after %s, which is the limit of --max-rounds. %s left.\n", rounds, left)
	}
	fmt.Fprintf(c.stdout, "To see them: %s\n", t.commandLine("packet --output -"))
	return errReported
}
