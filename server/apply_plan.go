package server

import (
	"context"
	"fmt"

	"go.lsp.dev/uri"
)

// A target is what a lens stands over: a plan, or else a patch in the document.
type target struct {
	URI uri.URI `json:"uri"`
	// Plan is the ID of a plan, pack or finding.
	Plan string `json:"plan,omitzero"`
	// Everywhere widens a finding to all of its rule's in the project.
	Everywhere bool `json:"everywhere,omitzero"`

	// Line, from 1, picks one of several patches, unless ID does. With neither, they are all one.
	Line int    `json:"line,omitzero"`
	ID   string `json:"id,omitzero"`
}

func (s *server) applyPlan(ctx context.Context, snap *snapshot, at *target) (outcome, error) {
	if at.Plan == "" {
		return s.shown(summary(s.runPatch(ctx, snap, false, func(snap *snapshot) (*desk, string, string, error) {
			v, err := s.openView(ctx, snap, at.URI)
			if err != nil {
				return nil, "", "", err
			}
			src, err := v.patchAt(at)
			return v.patchDesk(), src, "", err
		})))
	}
	in := &intent{Do: doFix, URI: at.URI, ID: at.Plan}
	if at.Everywhere {
		in.Do = doFixEverywhere
	}
	return s.applyIntent(ctx, snap, in, fmt.Sprintf("Applied %s.", at.Plan))
}
