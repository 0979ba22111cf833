package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// HasChecks reports whether the plans of a document can be applied with checks.
func HasChecks(v *session.View) bool {
	if v.File == nil || v.Location.Abs == "" || v.Location.Root.Standalone {
		return false
	}
	root, err := v.File.Settings.Policy(".")
	return len(v.File.Policy.Checks) > 0 || err == nil && len(root.Checks) > 0
}

// A CheckedRequest asks for plans to be applied if they pass the project's checks.
type CheckedRequest struct {
	// Overlay is the project, with its open documents.
	Overlay *session.Overlay
	// Path is the file whose plans are meant, or "" for the whole project.
	Path string
	// Plan is the ID of one plan, pack or finding. If it is empty, all that are proposed are meant.
	Plan string
	// Rows, if not nil, takes the place of Path and Plan.
	Rows *Rows
	// Review is shown all the fixes before the checks run, and may refuse them.
	Review func(*session.Proposal) error
	// Progress is told in a few words what is being done.
	Progress func(status string)
}

// ApplyWithChecks writes to disk the plans that pass the checks. Those read the disk, so it refuses
// while a document of the project is unsaved. It asks the user about commands that are not trusted yet.
func ApplyWithChecks(ctx context.Context, s *session.Session, req CheckedRequest) (verified *app.VerifiedFixes, err error) {
	root := req.Overlay.Root
	if root.Dir() == "" || root.Standalone {
		return nil, errors.New("checks need a project; open its folder first")
	}
	if err := requireSaved(req.Overlay); err != nil {
		return nil, err
	}
	// If the editor quits, the server must stay until the trial's files are put back.
	s.Finishing(func() {
		verified, err = req.apply(ctx, s)
		// The linters may need trust first, and then the checks.
		for untrusted := untrustedIn(err); untrusted != nil; untrusted = untrustedIn(err) {
			if err = s.RequireTrust(ctx, root, untrusted.Programs); err != nil {
				return
			}
			verified, err = req.apply(ctx, s)
		}
	})
	if verified == nil && err == nil {
		return nil, context.Canceled
	}
	return verified, err
}

func requireSaved(overlay *session.Overlay) error {
	const shown = 3
	unsaved := overlay.Unsaved()
	if len(unsaved) == 0 {
		return nil
	}
	message := fmt.Sprintf("nothing was applied, as the checks read the files on disk; first save or close %s", text.FirstFew(unsaved, shown))
	return &patch.Error{Code: patch.Dirty, File: unsaved[0], Message: message}
}

// untrustedIn returns the part of err that the user can lift by agreeing to some commands, or nil.
func untrustedIn(err error) *scan.UntrustedError {
	if untrusted, ok := errors.AsType[*scan.UntrustedError](err); ok && !untrusted.Restricted {
		return untrusted
	}
	return nil
}

func (req CheckedRequest) apply(ctx context.Context, s *session.Session) (*app.VerifiedFixes, error) {
	a := app.New(req.Overlay.Root.Project, nil)
	fixes, flight, err := req.reserve(ctx, s, a)
	if err != nil {
		return nil, err
	}
	defer flight.Release()
	verified, err := a.VerifyFixes(ctx, fixes, app.CheckOptions{Configured: true, Progress: req.Progress})
	if err != nil {
		return nil, err
	}
	verified.Edit.Command = JournalCommand
	if err := a.Write(ctx, verified.Edit); err != nil {
		return verified, err
	}
	s.ExpectReload(s.Snapshot().Overlay(req.Overlay.Root), verified.Edit.Changes)
	return verified, nil
}

// reserve works out the fixes, has them reviewed, and keeps other edits out of their files while the checks run.
func (req CheckedRequest) reserve(ctx context.Context, s *session.Session, a *app.App) (*fix.Result, *session.Flight, error) {
	const attempts = 4
	latest := func() *session.Overlay { return s.Snapshot().Overlay(req.Overlay.Root) }
	for range attempts {
		req.Progress("Working out the fixes")
		fixes, err := req.fixes(ctx, s, a)
		if err != nil {
			return nil, nil, err
		}
		p, err := proposeFixes(latest(), fixes)
		if err != nil {
			return nil, nil, err
		}
		if err := req.Review(p); err != nil {
			return nil, nil, err
		}
		flight, err := s.Reserve(ctx, p)
		isOutdated := errors.Is(err, session.ErrOutdated)
		if err != nil && !isOutdated {
			return nil, nil, err
		}
		// The user may have typed during the review, or an edit that was in flight may have landed.
		if err := requireSaved(latest()); err != nil {
			if !isOutdated {
				flight.Release()
			}
			return nil, nil, err
		}
		if !isOutdated {
			flight.Hold()
			return fixes, flight, nil
		}
	}
	return nil, nil, session.ErrKeptChanging
}

func (req CheckedRequest) fixes(ctx context.Context, s *session.Session, a *app.App) (*fix.Result, error) {
	if req.Rows != nil {
		return req.Rows.fixes(ctx, a)
	}
	// A plan that the user has picked is made even if its findings are old.
	opts := scan.Options{Paths: []string{cmp.Or(req.Path, ".")}, Scope: scan.Scope{AllFindings: req.Plan != ""}}
	report, err := a.Scan(ctx, opts)
	if err != nil {
		return nil, err
	}
	// Elsewhere an editor goes on without a linter. Here the user would take its plans for checked and made.
	if err := errors.Join(report.Failures...); err != nil {
		return nil, err
	}
	if err := errors.Join(report.OverLimit...); err != nil {
		s.Client().Warn("%v", err)
	}
	if req.Plan == "" {
		return fix.All(ctx, report, packs.Suggest, fix.Options{})
	}
	fixes, err := app.FixByID(ctx, report, fix.Options{}, req.Plan)
	if errors.Is(err, app.ErrUnknownID) {
		return nil, ErrStale
	}
	return fixes, err
}
