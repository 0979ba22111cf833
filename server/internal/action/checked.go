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
	if unsaved := req.Overlay.Unsaved(); len(unsaved) > 0 {
		const shown = 3
		message := fmt.Sprintf("nothing was applied, as the checks read the files on disk; first save or close %s", text.FirstFew(unsaved, shown))
		return nil, &patch.Error{Code: patch.Dirty, File: unsaved[0], Message: message}
	}
	// If the editor quits, the server must stay until the trial's files are put back.
	s.Finishing(func() {
		verified, err = req.apply(ctx)
		// The linters may need trust first, and then the checks.
		for untrusted := untrustedIn(err); untrusted != nil; untrusted = untrustedIn(err) {
			if err = s.RequireTrust(ctx, root, untrusted.Programs); err != nil {
				return
			}
			verified, err = req.apply(ctx)
		}
	})
	if verified == nil && err == nil {
		return nil, context.Canceled
	}
	return verified, err
}

// untrustedIn returns the part of err that the user can lift by agreeing to some commands, or nil.
func untrustedIn(err error) *scan.UntrustedError {
	if untrusted, ok := errors.AsType[*scan.UntrustedError](err); ok && !untrusted.Restricted {
		return untrusted
	}
	return nil
}

func (req CheckedRequest) apply(ctx context.Context) (*app.VerifiedFixes, error) {
	a := app.New(req.Overlay.Root.Project, nil)
	req.Progress("Working out the fixes")
	fixes, err := req.fixes(ctx, a)
	if err != nil {
		return nil, err
	}
	verified, err := a.VerifyFixes(ctx, fixes, app.CheckOptions{Configured: true, Progress: req.Progress})
	if err != nil {
		return nil, err
	}
	verified.Edit.Command = JournalCommand
	return verified, a.Write(ctx, verified.Edit)
}

func (req CheckedRequest) fixes(ctx context.Context, a *app.App) (*fix.Result, error) {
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
	if req.Plan == "" {
		return fix.All(ctx, report, packs.Suggest, fix.Options{})
	}
	fixes, err := app.FixByID(ctx, report, fix.Options{}, req.Plan)
	if errors.Is(err, app.ErrUnknownID) {
		return nil, ErrStale
	}
	return fixes, err
}
