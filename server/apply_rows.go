package server

import (
	"context"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/overview"
	"github.com/fixpack/fixpack/server/internal/session"
)

// A rowRef names a row of the project's list.
type rowRef struct {
	URI uri.URI `json:"uri"`
	ID  string  `json:"id"`
}

type applyRowsArguments struct {
	Plans   []rowRef   `json:"plans"`
	NewOnly *bool      `json:"newOnly"`
	Checks  bool       `json:"checks"`
	Review  reviewMode `json:"review"`
}

// applyPlans applies rows of the project's list, as one edit for each root.
func (s *server) applyPlans(ctx context.Context, snap *session.Snapshot, args *applyRowsArguments) (commandResult, error) {
	return forEachRoot(snap, args.Plans, args.NewOnly, func(rows action.Rows) commandResult {
		if args.Checks {
			return s.runChecks(ctx, action.CheckedRequest{Overlay: rows.Overlay, Rows: &rows}, args.Review).commandResult
		}
		build := func(snap *session.Snapshot) (*session.Proposal, error) {
			rows.Overlay = snap.Overlay(rows.Overlay.Root)
			return rows.Build(ctx)
		}
		p, err := s.makeEdit(ctx, s.session.Snapshot(), editRequest{build: build, review: args.Review, click: rows.IDs})
		if err != nil {
			return s.client.showFailure(err)
		}
		return success(p.Summary)
	})
}

// forEachRoot calls do with the rows of each root in turn, until it fails. The result has a line for each.
func forEachRoot(snap *session.Snapshot, refs []rowRef, newOnly *bool, do func(action.Rows) commandResult) (result commandResult, _ error) {
	if len(refs) == 0 {
		return result, invalidParams(`name at least one row, as {"uri": URI, "id": ID}`)
	}
	var roots []*session.Root
	byRoot := map[*session.Root]action.Rows{}
	for _, ref := range refs {
		if !ref.URI.IsFile() {
			return result, invalidParams("%q is not the URI of a file", ref.URI)
		}
		root := snap.RootFor(ref.URI)
		rows, isKnown := byRoot[root]
		if !isKnown {
			roots = append(roots, root)
			rows = action.Rows{Overlay: snap.Overlay(root), Scope: overview.Scope(newOnlyIn(snap, newOnly)(root))}
		}
		rows.Paths = append(rows.Paths, workspace.RealPath(ref.URI.FsPath()))
		rows.IDs = append(rows.IDs, ref.ID)
		byRoot[root] = rows
	}
	var done []string
	for _, root := range roots {
		result = do(byRoot[root])
		if len(roots) > 1 {
			result.Message = filepath.Base(root.Dir()) + ": " + result.Message
		}
		done = append(done, result.Message)
		if !result.Success {
			break
		}
	}
	result.Message = strings.Join(done, "\n")
	return result, nil
}
