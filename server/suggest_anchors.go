package server

import (
	"context"
	"errors"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/server/internal/session"
)

const defaultSuggestions = 10

type suggestArguments struct {
	Request string  `json:"request"`
	URI     uri.URI `json:"uri"`
	Limit   int     `json:"limit"`
}

type locatedSuggestion struct {
	anchors.Suggestion
	URI uri.URI `json:"uri"`
}

type suggestResult struct {
	Suggestions []locatedSuggestion      `json:"suggestions"`
	Files       []anchors.FileSuggestion `json:"files"`
	Reranked    bool                     `json:"reranked,omitempty"`
	Notices     []string                 `json:"notices,omitempty"`
}

func (s *server) suggestAnchors(ctx context.Context, snap *session.Snapshot, args *suggestArguments) (*suggestResult, error) {
	limit := args.Limit
	if limit <= 0 {
		limit = defaultSuggestions
	}
	overlay := snap.Overlay(snap.WorkspaceRootFor(args.URI))
	ranked, err := s.session.FindAnchors(ctx, overlay, args.Request, limit)
	if errors.Is(err, app.ErrEmptyRequest) {
		return nil, invalidParams("%v", err)
	}
	if err != nil {
		return nil, err
	}
	result := &suggestResult{Suggestions: []locatedSuggestion{}, Files: ranked.Files, Reranked: ranked.Reranked, Notices: ranked.Notices}
	for _, found := range ranked.Suggestions {
		result.Suggestions = append(result.Suggestions, locatedSuggestion{Suggestion: found, URI: overlay.URIOf(found.File)})
	}
	return result, nil
}
