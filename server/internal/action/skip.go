package action

import (
	"context"
	"errors"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/server/internal/session"
)

// Skip puts the pack, or the fix of the finding, that has an ID on the skiplist of the overlay's
// root. It returns nothing if that was there already. It looks in the document of v first,
// which may be nil, and then in the whole project.
func Skip(ctx context.Context, s *session.Session, overlay *session.Overlay, v *session.View, id string) ([]app.Skipped, error) {
	report := &scan.Report{}
	if v != nil && v.File != nil {
		report = scan.ReportOf(v.File)
	}
	added, err := overlay.App().Skip(ctx, report, id)
	if errors.Is(err, app.ErrUnknownID) && !overlay.Root.Standalone {
		report, err = scanProject(ctx, s, overlay, id)
		if err != nil {
			return nil, err
		}
		added, err = overlay.App().Skip(ctx, report, id)
	}
	return added, err
}
