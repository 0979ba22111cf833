package server

import (
	"context"
	"time"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// saveBudget is well inside the second that Neovim waits. VS Code stops asking after four late answers.
const saveBudget = 700 * time.Millisecond

// willSaveWaitUntil never fails: an error would only get in the way of the save.
func (s *server) willSaveWaitUntil(ctx context.Context, snap *snapshot, params *protocol.WillSaveTextDocumentParams) ([]protocol.TextEdit, error) {
	none, doc := []protocol.TextEdit{}, snap.documents[params.TextDocument.URI]
	if doc == nil || !snap.settings.FixOnSave || params.Reason != protocol.TextDocumentSaveReasonManual {
		return none, nil
	}
	ctx, cancel := context.WithTimeout(ctx, saveBudget)
	defer cancel()
	// A parse cannot be interrupted, so the work is left behind if it is late.
	built := make(chan *proposal, 1)
	go func() {
		defer close(built)
		s.guard("fix on save", func() { built <- s.fixOnSave(ctx, snap, doc) })
	}()
	select {
	case p := <-built:
		// These edits carry no version, so they must be for the very text that is being saved.
		if p == nil || len(p.run.Changes) == 0 || p.outdated(s.snapshot()) {
			return none, nil
		}
		s.expect(p)
		return s.client.textEdits(doc.Mapper, p.run.Changes[0].After), nil
	case <-ctx.Done():
		if ctx.Err() == context.DeadlineExceeded {
			s.warnOnce(doc.name() + " took too long to fix, and was saved as it is. The action \"Fix all\" has no time limit.")
		}
		return none, nil
	}
}

func (s *server) fixOnSave(ctx context.Context, snap *snapshot, doc *document) *proposal {
	var p *proposal
	v, err := s.freshView(ctx, snap, doc.key)
	if v != nil && err == nil {
		p, err = s.fixAll(ctx, v)
	}
	if err != nil {
		s.log.Warn("fixed nothing on save", zap.String("file", doc.name()), zap.Error(err))
	}
	return p
}
