package server

import (
	"context"
	"strings"
	"sync"

	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/pipeline"
)

const (
	defaultSuggestions = 10
	// A workspace with more files is indexed only for someone who asks for an anchor.
	mostFilesUnasked = 2000
)

// An anchorIndex is a root's index, which is built once in the background and then kept up by each query.
type anchorIndex struct {
	*pipeline.AnchorIndex
	start sync.Once
	built chan struct{}
}

// indexWorkspace indexes the workspace's folders before anyone has asked, unless they are large.
func (s *server) indexWorkspace() {
	s.spawn("anchors", func(context.Context) {
		roots := s.snapshot().roots
		for _, f := range roots.folders {
			if r := roots.ofFolder(f); r.anchors.Size() <= mostFilesUnasked {
				<-s.buildIndex(r)
			}
		}
	})
}

// buildIndex starts on a root's index, unless that has been done, and returns a channel that is closed at the end.
func (s *server) buildIndex(r *root) <-chan struct{} {
	index := r.anchors
	index.start.Do(func() {
		// The folder of a stray file may be the home folder, so only open documents count there.
		if r.loose {
			close(index.built)
			return
		}
		started := s.spawn("anchors", func(ctx context.Context) {
			defer close(index.built)
			progress := s.beginProgress(ctx, "Indexing anchors")
			defer progress.end()
			if notices, err := index.Build(ctx, progress.report); ctx.Err() == nil && (err != nil || len(notices) > 0) {
				s.log.Warn("the anchor index lacks some files", zap.Strings("because", notices), zap.Error(err))
			}
		})
		if !started {
			close(index.built)
		}
	})
	return index.built
}

// awaitIndex returns a desk's index once it is in step with the disk.
func (s *server) awaitIndex(ctx context.Context, d *desk) (*pipeline.AnchorIndex, error) {
	select {
	case <-s.buildIndex(d.root):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if d.loose {
		return d.anchors.AnchorIndex, nil
	}
	_, err := d.anchors.Update(ctx, nil)
	return d.anchors.AnchorIndex, err
}

// sources returns the texts of those open documents that the command line would look at.
func (d *desk) sources() pipeline.Overlay {
	overlay := d.overlay()
	for path, doc := range d.buffers {
		if !d.snap.placeOf(doc).included {
			delete(overlay, path)
		}
	}
	return overlay
}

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
}

func (s *server) suggestAnchors(ctx context.Context, snap *snapshot, args *suggestArguments) (*suggestResult, error) {
	if strings.TrimSpace(args.Request) == "" {
		return nil, invalid("%v", pipeline.ErrEmptyRequest)
	}
	d, limit := snap.desk(snap.rootFor(args.URI)), args.Limit
	if limit <= 0 {
		limit = defaultSuggestions
	}
	index, err := s.awaitIndex(ctx, d)
	if err != nil {
		return nil, err
	}
	ranked := index.Suggest(args.Request, d.sources(), limit)
	result := &suggestResult{[]locatedSuggestion{}, ranked.Files}
	for _, found := range ranked.Suggestions {
		result.Suggestions = append(result.Suggestions, locatedSuggestion{found, d.uriOf(found.File)})
	}
	return result, nil
}
