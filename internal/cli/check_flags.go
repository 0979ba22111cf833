package cli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/workspace"
)

// checkFlags are the options by which a command is asked to run checks.
type checkFlags struct {
	verify  bool
	lines   []string
	seconds float64
}

// addTo adds the options. purpose ends the help of --verify.
func (f *checkFlags) addTo(cmd *cobra.Command, purpose string) {
	cmd.Flags().BoolVar(&f.verify, "verify", false, "run the policy's checks, and "+purpose)
	cmd.Flags().StringArrayVar(&f.lines, "check", nil, "verify with this shell `COMMAND`; may be repeated")
	cmd.Flags().Float64Var(&f.seconds, "check-timeout", policy.DefaultCheckTimeout.Seconds(), "the `SECONDS` that one run of a --check may take")
}

// options returns the checks that are asked for. One that was typed runs in the working
// directory, as it would in the user's shell, or in the root if that lies elsewhere.
func (f *checkFlags) options(root *workspace.Root) (app.CheckOptions, error) {
	opts := app.CheckOptions{Configured: f.verify}
	if isInRange := f.seconds >= 0.001 && f.seconds <= 86400; !isInRange {
		return opts, errors.New("--check-timeout must be a number of seconds from 0.001 to 86400")
	}
	workDir, err := workingDirectory()
	if err != nil {
		return opts, err
	}
	dir, err := root.Resolve(workDir)
	if err != nil {
		dir = "."
	}
	for _, line := range f.lines {
		// A script's empty variable must not become a check that always passes.
		if strings.TrimSpace(line) == "" {
			return opts, errors.New("--check needs a command, as in --check 'pytest -q'")
		}
		opts.Typed = append(opts.Typed, &policy.Check{Name: line, Shell: line, Dir: dir, Timeout: time.Duration(f.seconds * float64(time.Second))})
	}
	return opts, nil
}

// runChecks runs the checks that are asked for on the files as they are, with progress.
func (c *cli) runChecks(ctx context.Context, t *target, flags *checkFlags) ([]check.Result, error) {
	opts, err := flags.options(t.root())
	if err != nil {
		return nil, err
	}
	ctx, release := holdSignals(ctx)
	defer release()
	update, erase := c.status()
	defer erase()
	opts.Progress = update
	return t.app.RunChecks(ctx, t.paths, opts)
}
