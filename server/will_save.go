package server

import (
	"context"
	"errors"
	"time"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/session"
)

// saveBudget is well inside the second that Neovim waits. VS Code stops asking after four late answers.
const saveBudget = 700 * time.Millisecond

// willSaveWaitUntil never fails: an error would only get in the way of the save.
func (s *server) willSaveWaitUntil(ctx context.Context, snap *session.Snapshot, params *protocol.WillSaveTextDocumentParams) ([]protocol.TextEdit, error) {
	none := []protocol.TextEdit{}
	doc := snap.Documents[params.TextDocument.URI]
	isUsersSave := params.Reason == protocol.TextDocumentSaveReasonManual && !s.session.IsSavingEdit(snap, doc)
	if doc == nil || !snap.Settings.FixOnSave || !isUsersSave {
		return none, nil
	}
	ctx, cancel := context.WithTimeout(ctx, saveBudget)
	defer cancel()
	// A parse cannot be interrupted, so the work is left behind if it is late.
	built := make(chan *session.Proposal, 1)
	go func() {
		defer close(built)
		s.background.Guard("fix on save", func() { built <- s.fixOnSave(ctx, snap, doc) })
	}()
	select {
	case p := <-built:
		if p == nil || len(p.Edit.Changes) == 0 {
			return none, nil
		}
		// These edits carry no version, so they must be for the very text that is being saved.
		flight, err := s.session.Reserve(ctx, p)
		if err != nil {
			return none, nil
		}
		flight.Handed()
		return s.client.textEdits(doc.Lines, p.Edit.Changes[0].After), nil
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			s.client.WarnOnce(doc.Name() + " took too long to fix, and was saved as it is; Fix All has no time limit.")
		}
		return none, nil
	}
}

// fixOnSave returns the proposal to fix what is decided AUTO, or nil.
func (s *server) fixOnSave(ctx context.Context, snap *session.Snapshot, doc *session.Document) *session.Proposal {
	var p *session.Proposal
	v, err := s.session.ViewForSave(ctx, snap, doc.Key)
	if v != nil && err == nil {
		p, err = action.Build(ctx, s.session, v, action.Request{Do: action.DoFixAll, OnSave: true})
	}
	if err != nil {
		s.log.Warn("fixed nothing on save", zap.String("file", doc.Name()), zap.Error(err))
	}
	return p
}
