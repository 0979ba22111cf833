package app

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/patch"
)

// A CheckError says that nothing was written because a check failed.
type CheckError struct {
	// When says in a few words with which changes it failed, as in "with this edit".
	When string
	// Results are those of the checks that ran. The last is the failure.
	Results []check.Result
}

// Summary returns the first line of the error. The others are the check's output.
func (e *CheckError) Summary() string { return check.Failure(e.Results).Summary() + " " + e.When }

func (e *CheckError) Error() string {
	if output := check.Failure(e.Results).Output; output != "" {
		return e.Summary() + "\n" + output
	}
	return e.Summary()
}

// Verify runs the checks on the files as an edit would leave them, and then puts the files back.
// It returns a [*CheckError] unless all pass. It does nothing if no check is asked for.
//
// The checks need not pass without the edit, which may be the very one that mends them.
func (a *App) Verify(ctx context.Context, edit *Edit, opts CheckOptions) error {
	if !opts.Wanted() {
		return nil
	}
	checks, err := a.checksFor(pathsOf(edit.Changes), opts)
	if err != nil || edit.isEmpty() {
		return err
	}
	v, err := a.newVerifier(ctx, checks, opts)
	if err != nil {
		return err
	}
	defer v.close()
	results, err := v.try(ctx, edit.Changes, "the edit")
	if err != nil {
		return err
	}
	if check.Failure(results) != nil {
		return &CheckError{When: "with this edit", Results: results}
	}
	edit.Checks = results
	return nil
}

func pathsOf(changes []patch.Change) (paths []string) {
	for _, c := range changes {
		paths = append(paths, c.Path)
		if c.MovedFrom != "" {
			paths = append(paths, c.MovedFrom)
		}
	}
	return paths
}

// A verifier runs the same checks on one set of changes after another.
type verifier struct {
	app    *App
	checks []*policy.Check
	opts   CheckOptions
	trials *state.Trials
	runs   int
	// havePassed says that each check has passed once, and so that its program is installed.
	havePassed bool
}

// newVerifier returns a verifier, which keeps other writes out until it is closed.
func (a *App) newVerifier(ctx context.Context, checks []*policy.Check, opts CheckOptions) (*verifier, error) {
	trials, err := a.project.Store().BeginTrials(ctx)
	if err != nil {
		return nil, err
	}
	return &verifier{app: a, checks: checks, opts: opts, trials: trials}, nil
}

func (v *verifier) close() { v.trials.Close() }

// try runs the checks with some changes on disk, up to the first that fails. what names the changes for the user.
func (v *verifier) try(ctx context.Context, changes []patch.Change, what string) (results []check.Result, err error) {
	v.runs++
	err = v.trials.Try(ctx, v.app.changesByPath(changes), func() error {
		for _, c := range v.checks {
			v.opts.report(fmt.Sprintf("Run %d, with %s: %s", v.runs, what, c.Name))
			result, err := check.Run(ctx, v.app.Root().Dir(), c)
			// If it could start before, then it is the changes that have broken it.
			if notStarted, ok := errors.AsType[*check.Error](err); ok && v.havePassed {
				result = check.Failed(c, "could not run", notStarted.Cause)
			} else if err != nil {
				return err
			}
			results = append(results, result)
			if !result.Passed {
				return nil
			}
		}
		v.havePassed = true
		return nil
	})
	return results, err
}

// describePassed returns a sentence that names some checks, all of which passed.
func describePassed(results []check.Result) string {
	names := make([]string, len(results))
	for i, result := range results {
		names[i] = strconv.Quote(result.Name)
	}
	return "Passed: " + strings.Join(names, ", ") + "."
}
