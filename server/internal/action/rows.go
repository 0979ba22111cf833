package action

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// Rows are packs, plans or findings of one root, as the project's list names them.
type Rows struct {
	// Overlay is the root, with its open documents.
	Overlay *session.Overlay
	// Paths are the files that hold them, so that no others need be analysed.
	Paths []string
	// IDs name them.
	IDs []string
	// Scope is that of the list. A pack of new findings has another plan than one with the old ones too.
	Scope scan.Scope
}

// errStaleRow is like [ErrStale] for a row of the list.
var errStaleRow error = &patch.Error{
	Code:    patch.NotFound,
	Message: "the code has changed since it was listed, so nothing was done; try again once the list is current",
}

func (rows Rows) scan(ctx context.Context, a *app.App) (*scan.Report, error) {
	// To load the whole cache would take longer than to analyse these files.
	opts := scan.Options{Paths: rows.Paths, Scope: rows.Scope, NoCache: true}
	report, err := a.Scan(ctx, opts)
	if opts.Scope.AllFindings || err == nil && app.HasAll(report, rows.IDs) {
		return report, err
	}
	// A list of several roots may have only the new findings of one, and all of another.
	opts.Scope = scan.Scope{AllFindings: true}
	return a.Scan(ctx, opts)
}

func (rows Rows) fixes(ctx context.Context, a *app.App) (*fix.Result, error) {
	report, err := rows.scan(ctx, a)
	if err != nil {
		return nil, err
	}
	fixes, err := app.FixCompatible(ctx, report, rows.IDs...)
	if errors.Is(err, app.ErrUnknownID) {
		// A linter that has failed makes its findings look gone, and so does a file that now has too many.
		return nil, cmp.Or(errors.Join(slices.Concat(report.Failures, report.OverLimit)...), errStaleRow)
	}
	return fixes, err
}

// Build proposes to apply the rows' plans as one edit.
func (rows Rows) Build(ctx context.Context) (*session.Proposal, error) {
	fixes, err := rows.fixes(ctx, rows.Overlay.App())
	if err != nil {
		return nil, err
	}
	p, err := proposeFixes(rows.Overlay, fixes)
	if err != nil {
		return nil, err
	}
	p.Summary = summaryOf(p.Edit)
	return p, nil
}

// Skip puts the rows on the skiplist, and returns those that were not there yet.
func (rows Rows) Skip(ctx context.Context) ([]app.Skipped, error) {
	report, err := rows.scan(ctx, rows.Overlay.App())
	if err != nil {
		return nil, err
	}
	added, err := rows.Overlay.App().Skip(ctx, report, rows.IDs...)
	if errors.Is(err, app.ErrUnknownID) {
		return nil, errStaleRow
	}
	return added, err
}
