package server

import (
	"context"
	"slices"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/patch"
)

type revertArguments struct {
	URI     uri.URI `json:"uri"`
	Journal string  `json:"journal"`
}

// revert undoes a run in the open documents or, if it touched none of them, on disk.
func (s *server) revert(ctx context.Context, snap *snapshot, args *revertArguments) (outcome, error) {
	var reversal *pipeline.Reversal
	p, err := s.upToDate(snap, func(snap *snapshot) (_ *proposal, err error) {
		d := snap.desk(snap.rootFor(args.URI))
		if reversal, err = d.PrepareRevert(args.Journal, d.overlay()); err != nil {
			return nil, err
		}
		// PrepareRevert has checked those constraints that hold for a reversal.
		return &proposal{desk: d, run: pipeline.Run{Changes: reversal.Changes}}, nil
	})
	if err != nil {
		return failure(err), nil
	}
	p.landed = func(ctx context.Context) error { return p.RecordEditorRevert(ctx, reversal) }
	switch {
	case len(reversal.Changes) == 0:
		err = p.landed(ctx)
	case slices.ContainsFunc(reversal.Changes, func(c patch.Change) bool { return p.buffers[c.Path] != nil }):
		err = s.apply(ctx, p, "Revert")
	default:
		_, err = p.Revert(ctx, reversal.Of.ID)
	}
	if err != nil {
		return failure(err), nil
	}
	s.poll(false)
	return outcome{Success: true, Message: reversal.Message()}, nil
}
