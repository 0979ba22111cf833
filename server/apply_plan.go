package server

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/patchdoc"
	"github.com/fixpack/fixpack/server/internal/session"
)

// planArguments name what a lens stands over: a plan, or else a patch in the document.
type planArguments struct {
	URI uri.URI `json:"uri"`
	// Plan is the ID of a plan, pack or finding.
	Plan string `json:"plan,omitzero"`
	// Everywhere widens a finding to all of its rule's findings in the project.
	Everywhere bool `json:"everywhere,omitzero"`

	// ID picks one of several patches, or else Line does, which counts from 1. With neither, all are taken as one.
	Line int    `json:"line,omitzero"`
	ID   string `json:"id,omitzero"`

	Review reviewMode `json:"review,omitzero"`
}

func (s *server) applyPlan(ctx context.Context, snap *session.Snapshot, args *planArguments) (commandResult, error) {
	if args.Plan == "" {
		return s.applyDocumentPatch(ctx, snap, args), nil
	}
	data := &actionData{Request: action.Request{Do: action.DoFix, ID: args.Plan}, URI: args.URI, Review: args.Review}
	if args.Everywhere {
		data.Do = action.DoFixEverywhere
	}
	return s.buildAndApply(ctx, snap, data, fmt.Sprintf("Applied %s.", args.Plan)), nil
}

// applyAction makes the edit of a code action, for a client that takes only commands.
func (s *server) applyAction(ctx context.Context, snap *session.Snapshot, data *actionData) (commandResult, error) {
	return s.buildAndApply(ctx, snap, data, "Applied the action."), nil
}

// buildAndApply builds an action's edit and has the client make it. A success has the given message.
func (s *server) buildAndApply(ctx context.Context, snap *session.Snapshot, data *actionData, message string) commandResult {
	_, err := s.makeEdit(ctx, snap, editRequest{build: s.actionBuilder(ctx, data), review: data.Review, click: data})
	if err != nil {
		return s.client.showFailure(err)
	}
	return success(message)
}

// applyDocumentPatch applies a patch that stands in an open document.
func (s *server) applyDocumentPatch(ctx context.Context, snap *session.Snapshot, args *planArguments) commandResult {
	build := func(snap *session.Snapshot) (*session.Proposal, error) {
		v, err := s.session.RequireView(ctx, snap, args.URI)
		if err != nil {
			return nil, err
		}
		src, err := patchdoc.Select(v, args.ID, args.Line)
		if err != nil {
			return nil, err
		}
		return s.proposePatch(ctx, patchdoc.Target(v), src, "")
	}
	p, err := s.makeEdit(ctx, snap, editRequest{build: build, review: args.Review, click: args})
	if err != nil {
		return s.client.showFailure(err)
	}
	return success(strings.Join(append([]string{p.Summary}, p.Notices...), "\n"))
}
