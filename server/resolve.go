package server

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// codeRequestFailed is LSP's code for a request that was understood and could not be met.
const codeRequestFailed jsonrpc2.Code = -32803

// An intent is what an action is to do. It travels in the action's data, and
// names its target in terms that survive edits elsewhere, never by an offset.
type intent struct {
	// Do is a case of [server.build].
	Do string `json:"do"`
	// URI and Version are the document's when the action was offered.
	URI     uri.URI `json:"uri"`
	Version int32   `json:"version"`

	// ID names the plan, finding or hunk. A note's is its text.
	ID       string   `json:"id,omitzero"`
	Findings []string `json:"findings,omitzero"`
	// Line counts from 1, and holds only at Version.
	Line    int      `json:"line,omitzero"`
	Markers []string `json:"markers,omitzero"`
	Aim     *aim     `json:"aim,omitzero"`
}

var errStale = errors.New("the code that this action was for has changed or is gone, so nothing was edited; ask for the action again")

// build works out an intent on the document as it is now.
func (s *server) build(ctx context.Context, v *view, in *intent) (*proposal, error) {
	switch in.Do {
	case doFix:
		return fix(v, in)
	case doIgnore:
		return ignore(v, in)
	case doFixEverywhere:
		return s.fixEverywhere(ctx, v, in.ID)
	case doFixAll:
		return s.fixAll(ctx, v)
	case doFixSafe:
		return s.fixSafe(ctx, v)
	case doOrganizeImports:
		return s.organizeImports(ctx, v)
	case doPin:
		return pin(ctx, v, in)
	case doMark, doMarkAll:
		return mark(v, in)
	case doMoveNote:
		return moveNote(v, in)
	case doDraftPatch:
		return s.draftPatch(ctx, v, in)
	}
	return nil, fmt.Errorf("fixpack offers no action %q", in.Do)
}

// buildLatest is like build, for the latest text of the intent's document.
func (s *server) buildLatest(ctx context.Context, snap *snapshot, in *intent) (*proposal, error) {
	return s.upToDate(snap, func(snap *snapshot) (*proposal, error) {
		v, err := s.openView(ctx, snap, in.URI)
		if err != nil {
			return nil, err
		}
		return s.build(ctx, v, in)
	})
}

func (s *server) resolve(ctx context.Context, snap *snapshot, action *protocol.CodeAction) (*protocol.CodeAction, error) {
	if len(action.Data) == 0 || string(action.Data) == "null" {
		return action, nil // a command, or an edit that was built at once
	}
	in, err := decode[intent](protocol.MethodCodeActionResolve, action.Data)
	if err != nil {
		return nil, err
	}
	p, err := s.buildLatest(ctx, snap, in)
	if err == nil {
		action.Edit, err = s.workspaceEdit(p)
	}
	if err != nil {
		return nil, s.refuse(err)
	}
	s.expect(p)
	return action, nil
}

// refuse shows why something that the user asked for was not done, since clients
// hide the errors of some requests, and returns the error to answer with.
func (s *server) refuse(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	s.warn("%v", err)
	return jsonrpc2.NewError(codeRequestFailed, err.Error())
}
