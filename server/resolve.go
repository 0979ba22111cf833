package server

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/session"
)

// codeRequestFailed is LSP's code for a request that was understood and could not be met.
const codeRequestFailed jsonrpc2.Code = -32803

// resolve gives the action that the user has picked its edit.
func (s *server) resolve(ctx context.Context, snap *session.Snapshot, picked *protocol.CodeAction) (*protocol.CodeAction, error) {
	if len(picked.Data) == 0 || string(picked.Data) == "null" {
		return picked, nil // a command, or an edit that was built at once
	}
	data, err := decode[actionData](protocol.MethodCodeActionResolve, picked.Data)
	if err != nil {
		return nil, err
	}
	err = s.resolveEdit(ctx, snap, picked, data)
	if err == nil || errors.Is(err, context.Canceled) {
		return picked, err
	}
	// Some clients hide this request's errors, so the reason is shown as well.
	s.client.showFailure(err)
	return nil, jsonrpc2.NewError(codeRequestFailed, err.Error())
}

func (s *server) resolveEdit(ctx context.Context, snap *session.Snapshot, picked *protocol.CodeAction, data *actionData) error {
	p, flight, err := s.reserveEdit(ctx, snap, editRequest{build: s.actionBuilder(ctx, data)})
	if err != nil {
		return err
	}
	picked.Edit, err = s.client.workspaceEdit(p)
	if err != nil {
		flight.Release()
		return err
	}
	flight.Handed()
	s.expectLateSaves(p)
	return nil
}

// actionBuilder returns what builds an action's edit on the text that its document has in a snapshot.
func (s *server) actionBuilder(ctx context.Context, data *actionData) func(*session.Snapshot) (*session.Proposal, error) {
	return func(snap *session.Snapshot) (*session.Proposal, error) {
		view := s.session.RequireView
		if data.OnSave {
			view = s.session.RequireViewForSave
		}
		v, err := view(ctx, snap, data.URI)
		if err != nil {
			return nil, err
		}
		p, err := action.Build(ctx, s.session, v, data.Request)
		foundNothing := errors.Is(err, action.ErrStale) || err == nil && len(p.Edit.Changes) == 0
		if foundNothing && len(v.StillRunning) > 0 {
			message := strings.Join(v.StillRunning, " and ") + " has not finished with the text yet, so nothing was edited; try again in a moment"
			return nil, &patch.Error{Code: app.CodeLinter, Message: message}
		}
		if err == nil {
			p.Title = cmp.Or(p.Title, data.Title, "Change "+p.Edit.Where())
		}
		return p, err
	}
}
