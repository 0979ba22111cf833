package app

import (
	"context"
	"fmt"

	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
)

// A Scope says which findings a request is about. In the zero value, the policy decides.
type Scope struct {
	// NewSince is a git revision. Only the findings that its merge base did not have count.
	NewSince string
	// AllFindings overrides NewSince and the policy's new_since.
	AllFindings bool
	// Select, if not empty, names the only rules that count.
	Select []string
	// Ignore names rules that do not count.
	Ignore []string
	// Exclude holds patterns of files to pass over. They start at the folder that the project was opened in.
	Exclude []string
}

// Narrow limits the App's later scans to a scope.
func (a *App) Narrow(scope Scope) error {
	exclude, err := policy.NewPatterns(a.project.WorkDir(), scope.Exclude)
	if err != nil {
		return fmt.Errorf("a pattern to exclude is not valid: %w", err)
	}
	a.scope = scan.Scope{
		NewSince: scope.NewSince, AllFindings: scope.AllFindings,
		Select: packet.RuleNames(scope.Select), Ignore: packet.RuleNames(scope.Ignore), Exclude: exclude,
	}
	return nil
}

// ScanFor is like [App.Scan] for a request that names plans, packs or findings. Who names one wants it even if it
// is old. So if the new findings lack one of the IDs, and only the policy asked for new ones, it scans for all.
func (a *App) ScanFor(ctx context.Context, opts scan.Options, ids []string) (*scan.Report, error) {
	report, err := a.Scan(ctx, opts)
	if err != nil || len(report.Bases) == 0 || a.scope.NewSince != "" || HasAll(report, ids) {
		return report, err
	}
	opts.Scope.AllFindings = true
	return a.Scan(ctx, opts)
}
