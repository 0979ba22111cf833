package app

import (
	"context"
	"errors"
	"slices"

	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
)

// ErrNoChecks is the error for a request to run the policy's checks, where it has none.
var ErrNoChecks = errors.New(`there is no check to run; add one to the policy, as in [[checks]] command = ["pytest", "-q"]`)

var errInsideCheck = errors.New("a check cannot run the project's checks, as that would never end")

// CheckOptions say which checks to run. The zero value asks for none.
type CheckOptions struct {
	// Configured asks for the [[checks]] of the root's policy, and of the policies of the files concerned.
	Configured bool
	// Typed holds checks that the user has typed, and so has agreed to run. Only the command line may set it.
	Typed []*policy.Check
	// Progress, if not nil, is told in a few words of each check that starts.
	Progress func(status string)
}

// Wanted reports whether any check is asked for.
func (o CheckOptions) Wanted() bool { return o.Configured || len(o.Typed) > 0 }

func (o CheckOptions) report(status string) {
	if o.Progress != nil {
		o.Progress(status)
	}
}

// RunChecks runs each check on the files as they are on disk, and returns the results. paths
// are as for [App.Programs]. A check that fails is no error, but one that cannot run is.
func (a *App) RunChecks(ctx context.Context, paths []string, opts CheckOptions) ([]check.Result, error) {
	if !opts.Wanted() {
		return nil, nil
	}
	checks, err := a.Checks(paths, opts)
	if err != nil {
		return nil, err
	}
	if err := a.project.Store().CheckNoTrial(ctx); err != nil {
		return nil, err
	}
	results := make([]check.Result, len(checks))
	for i, c := range checks {
		opts.report("Running " + c.Name)
		results[i], err = check.Run(ctx, a.Root().Dir(), c)
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Checks returns the checks that [App.RunChecks] would run.
func (a *App) Checks(paths []string, opts CheckOptions) ([]*policy.Check, error) {
	if !opts.Configured {
		return a.checksFor(nil, opts)
	}
	listing, err := a.settings.Walk(paths, nil)
	if err != nil {
		return nil, err
	}
	return a.checksFor(listing.Files, opts)
}

// checksFor returns the checks to run for some files, or an error unless there is one and all may run.
func (a *App) checksFor(files []string, opts CheckOptions) ([]*policy.Check, error) {
	if a.Root() == nil {
		return nil, project.ErrNoRoot
	}
	if check.IsInside(a.Root().Dir()) {
		return nil, errInsideCheck
	}
	if !opts.Configured {
		return opts.Typed, nil
	}
	programs, err := a.programsOf(files)
	if err != nil {
		return nil, err
	}
	programs = slices.DeleteFunc(programs, func(p project.Program) bool { return p.Check == nil })
	if untrusted := slices.DeleteFunc(slices.Clone(programs), a.settings.Trusts); len(untrusted) > 0 {
		return nil, &scan.UntrustedError{Programs: untrusted, Restricted: a.project.Config().Restricted}
	}
	var checks []*policy.Check
	for _, program := range programs {
		checks = append(checks, program.Check)
	}
	checks = append(checks, opts.Typed...)
	if len(checks) == 0 {
		return nil, ErrNoChecks
	}
	return checks, nil
}
