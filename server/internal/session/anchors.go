package session

import (
	"context"
	"maps"
	"sync"

	"go.uber.org/zap"

	"github.com/fixpack/fixpack/internal/anchorindex"
	"github.com/fixpack/fixpack/internal/app"
)

// maxFilesUnasked is the size of the largest workspace that is indexed before anyone asks for an anchor.
const maxFilesUnasked = 2000

// An anchorIndex is a root's index. It is built once in the background, and each query then updates it.
type anchorIndex struct {
	index *anchorindex.Index
	start sync.Once
	built chan struct{} // closed when the first build has ended
}

func newAnchorIndex() *anchorIndex {
	return &anchorIndex{index: anchorindex.New(nil), built: make(chan struct{})}
}

// IndexWorkspace starts to index the anchors in the workspace's folders, unless they are large.
func (s *Session) IndexWorkspace() {
	s.opts.Background.Go("anchors", func(context.Context) {
		roots := s.Snapshot().Roots
		for _, f := range roots.folders {
			if root := roots.ofFolder(f); anchorindex.CountSources(root.Project.ReadSettings()) <= maxFilesUnasked {
				// Opening a folder should not write to it.
				<-s.buildIndex(root, false)
			}
		}
	})
}

// buildIndex starts on a root's index, unless that has been done. It returns a channel that is closed at the end.
func (s *Session) buildIndex(root *Root, useCache bool) <-chan struct{} {
	x := root.anchors
	x.start.Do(func() {
		if root.Standalone {
			close(x.built)
			return
		}
		started := s.opts.Background.Go("anchors", func(ctx context.Context) {
			defer close(x.built)
			progress, end := s.opts.Client.BeginProgress(ctx, "Indexing anchors")
			defer end()
			notices, err := x.index.Update(ctx, root.Project.ReadSettings(), anchorindex.UpdateOptions{NoCache: !useCache, InBackground: true, Progress: progress})
			if ctx.Err() == nil && (err != nil || len(notices) > 0) {
				s.opts.Log.Warn("the anchor index lacks some files", zap.Strings("because", notices), zap.Error(err))
			}
		})
		if !started {
			close(x.built)
		}
	})
	return x.built
}

// SuggestAnchors ranks the anchors in a root's code, for a menu that cannot wait for a model.
// The texts in instead, by path, are searched in place of those documents.
func (s *Session) SuggestAnchors(ctx context.Context, o *Overlay, request string, limit int, instead map[string]string) (app.Ranking, error) {
	return s.rankAnchors(ctx, o, app.AnchorQuery{Request: request, Limit: limit, OnlyCode: true, NoCache: true}, instead)
}

// FindAnchors ranks all of a root's anchors for a request that the user has typed, with the policy's reranker if it has one.
func (s *Session) FindAnchors(ctx context.Context, o *Overlay, request string, limit int) (app.Ranking, error) {
	return s.rankAnchors(ctx, o, app.AnchorQuery{Request: request, Limit: limit, Rerank: app.RerankIfSet}, nil)
}

// rankAnchors answers a query about a root as the user sees it, once its index is built.
func (s *Session) rankAnchors(ctx context.Context, o *Overlay, query app.AnchorQuery, instead map[string]string) (app.Ranking, error) {
	select {
	case <-s.buildIndex(o.Root, !query.NoCache):
	case <-ctx.Done():
		return app.Ranking{}, ctx.Err()
	}
	// Only those open documents count that the command line would look at.
	buffers := o.buffers()
	maps.DeleteFunc(buffers, func(path, _ string) bool { return !o.snapshot.LocationOf(o.documents[path]).Included })
	maps.Copy(buffers, instead)
	query.Index = o.Root.anchors.index
	query.OnlyBuffers = o.Root.Standalone
	return app.New(o.Root.Project, buffers).SuggestAnchors(ctx, query)
}
