package server

import (
	"context"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/session"
)

type skipArguments struct {
	URI  uri.URI `json:"uri"`
	Pack string  `json:"pack"`
}

func (s *server) skipPack(ctx context.Context, snap *session.Snapshot, args *skipArguments) (commandResult, error) {
	if !app.LooksLikeID(args.Pack) {
		return commandResult{}, invalidParams(`%q is no pack's ID, which is 12 hex digits, as fixpack.list gives it`, args.Pack)
	}
	v, err := s.session.View(ctx, snap, args.URI)
	if err != nil {
		return commandResult{}, err
	}
	overlay := snap.Overlay(snap.RootFor(args.URI))
	added, err := action.Skip(ctx, s.session, overlay, v, args.Pack)
	return s.showSkipped(overlay, added, err), nil
}

type skipRowsArguments struct {
	Packs   []rowRef `json:"packs"`
	NewOnly *bool    `json:"newOnly"`
}

// skipPacks skips rows of the project's list.
func (s *server) skipPacks(ctx context.Context, snap *session.Snapshot, args *skipRowsArguments) (commandResult, error) {
	return forEachRoot(snap, args.Packs, args.NewOnly, func(rows action.Rows) commandResult {
		added, err := rows.Skip(ctx)
		return s.showSkipped(rows.Overlay, added, err)
	})
}

// showSkipped tells the user what has been added to the skiplist, or why nothing was.
func (s *server) showSkipped(overlay *session.Overlay, added []app.Skipped, err error) commandResult {
	if err != nil {
		return s.client.showFailure(err)
	}
	s.session.Poll(false) // the skiplist has changed
	sentence := fmt.Sprintf("Skipped %d packs and fixes.", len(added))
	switch len(added) {
	case 0:
		sentence = "That is on the skiplist already."
	case 1:
		sentence = fmt.Sprintf("Skipped %s in %s.", added[0].Recipe, added[0].Context)
	}
	m := newMessage(protocol.MessageTypeInfo, sentence)
	undo := unskipArguments{URI: overlay.RootURI()}
	for _, skipped := range added {
		undo.IDs = append(undo.IDs, skipped.ID)
	}
	if len(added) > 0 {
		m.Actions = []protocol.Command{newCommand("Unskip", commandUnskip, undo)}
	}
	s.client.send(m)
	return success(sentence)
}

type unskipArguments struct {
	URI uri.URI  `json:"uri"`
	IDs []string `json:"ids"`
}

func (s *server) unskip(ctx context.Context, snap *session.Snapshot, args *unskipArguments) (commandResult, error) {
	if len(args.IDs) == 0 {
		return commandResult{}, invalidParams(`fixpack.unskip takes {"ids": [ID], "uri": URI}, of which "uri" may be left out`)
	}
	if err := snap.Overlay(snap.WorkspaceRootFor(args.URI)).App().Unskip(ctx, args.IDs...); err != nil {
		return s.client.showFailure(err), nil
	}
	s.session.Poll(false) // the skiplist has changed
	sentence := fmt.Sprintf("Took %s off the skiplist.", text.Count(len(args.IDs), "pack"))
	s.client.Inform("%s", sentence)
	return success(sentence), nil
}
