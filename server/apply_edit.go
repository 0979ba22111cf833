package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/server/internal/session"
)

const (
	// answerPatience is how long the saves count as the editor's own while it has not answered.
	answerPatience = 10 * time.Minute
	// savePatience is how long after an edit of several files their saves are taken for the editor's own.
	savePatience = 5 * time.Second
)

// applyEdit has the client make a proposal's changes, and ends its flight. What the editor
// cannot do is written to disk instead, provided that none of the files is open.
func (s *server) applyEdit(ctx context.Context, p *session.Proposal, flight *session.Flight) error {
	if len(p.Edit.Changes) == 0 {
		return s.writeToDisk(ctx, p, flight)
	}
	edit, err := s.client.workspaceEdit(p)
	if err == nil && !s.client.can.applyEdit {
		err = fmt.Errorf("%w: it takes no workspace/applyEdit", errEditorCannot)
	}
	// The disk is better for closed files: all are written or none, and no formatter runs on their saves.
	prefersDisk := s.client.can.review || p.Edit.Reverts() != "" || errors.Is(err, errEditorCannot)
	switch {
	case prefersDisk && !p.TouchesOpenDocument() && p.Overlay.Root.Dir() != "":
		return s.writeToDisk(ctx, p, flight)
	case err != nil:
		flight.Release()
		return withRemedy(err, p)
	}
	return s.sendEdit(ctx, p, edit, flight)
}

// withRemedy adds to an error of the editor's which file keeps the server from writing the disk instead.
func withRemedy(err error, p *session.Proposal) error {
	for _, change := range p.Edit.Changes {
		if errors.Is(err, errEditorCannot) && p.DocumentOf(change) != nil {
			return fmt.Errorf("%w; close %s, so that fixpack can write the files itself", err, session.OldPath(change))
		}
	}
	return err
}

func (s *server) sendEdit(ctx context.Context, p *session.Proposal, edit *protocol.WorkspaceEdit, flight *session.Flight) error {
	// Calling it a refactoring makes VS Code save the files together, also those with unsaved typing. Our plugins choose better.
	isRefactoring := len(p.Edit.Changes) > 1 && !s.client.can.review
	params := &protocol.ApplyWorkspaceEditParams{Label: &p.Title, Edit: *edit, Metadata: &protocol.WorkspaceEditMetadata{IsRefactoring: &isRefactoring}}
	var result protocol.ApplyWorkspaceEditResult
	s.session.ExpectSaves(p, answerPatience)
	err := s.client.call(ctx, protocol.MethodWorkspaceApplyEdit, params, &result)
	if err == nil && !result.Applied {
		flight.Release()
		s.session.ExpectNoSaves(p)
		return fmt.Errorf("the editor did not apply the edit: %s", cmp.Or(orZero(result.FailureReason), "a file may have changed meanwhile"))
	}
	// A request that was cancelled may still be carried out.
	flight.Answered()
	s.expectLateSaves(p)
	if err != nil {
		return fmt.Errorf("the editor did not apply the edit: %w", err)
	}
	s.session.ObserveDisk()
	return nil
}

// expectLateSaves says which saves the client may still make by itself, now that it has an edit.
func (s *server) expectLateSaves(p *session.Proposal) {
	// Our plugins have done their saving by the time that they answer.
	if len(p.Edit.Changes) > 1 && !s.client.can.review {
		s.session.ExpectSaves(p, savePatience)
	} else {
		s.session.ExpectNoSaves(p)
	}
}

// writeToDisk writes and journals a proposal's files, none of which is open.
func (s *server) writeToDisk(ctx context.Context, p *session.Proposal, flight *session.Flight) error {
	flight.Hold()
	defer flight.Release()
	if err := p.Overlay.App().Write(ctx, p.Edit); err != nil {
		return err
	}
	s.announce(p, p.Edit.Journal)
	return nil
}
