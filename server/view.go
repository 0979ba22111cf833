package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/text"
)

// A view is a document with all that is known about it. Each feature is a function of one.
type view struct {
	*document
	*place
	snap *snapshot
	// file is nil where no rule runs.
	file *pipeline.File
}

// A memo is what is kept about a document from one version to the next.
type memo struct {
	place atomic.Pointer[place]
	// diagnosed is the text that diagnostics were last asked for.
	diagnosed atomic.Pointer[text.Mapper]
	// targets are the files that the document's patches name.
	targets atomic.Pointer[targets]

	mu sync.Mutex
	// file is the latest analysis, from which the next one starts, and root is where it was made.
	file *pipeline.File
	root *root
	// excused says that the user has been told why there is no analysis.
	excused bool
}

// view returns the view of a document, or nil if it is not open or is left
// alone. After the first time it reads no disk.
func (s *server) view(ctx context.Context, snap *snapshot, key uri.URI) (*view, error) {
	doc := snap.documents[key]
	if doc == nil || doc.lost {
		return nil, nil
	}
	v := &view{document: doc, place: snap.placeOf(doc), snap: snap}
	if v.root == nil || s.previews.holds(v.abs) {
		return nil, nil
	}
	if v.language == "" || !snap.settings.enables(v.language) {
		return v, nil
	}
	return v, s.analyze(ctx, v)
}

// freshView is like view, but first looks on disk for a new policy, skiplist or exclusion.
func (s *server) freshView(ctx context.Context, snap *snapshot, key uri.URI) (*view, error) {
	if doc := snap.documents[key]; doc != nil {
		s.recheck(snap, doc)
	}
	return s.view(ctx, snap, key)
}

func (s *server) analyze(ctx context.Context, v *view) error {
	m := &v.memo
	m.mu.Lock()
	defer m.mu.Unlock()
	// A request that was cancelled while it waited its turn costs nothing more.
	if err := ctx.Err(); err != nil {
		return err
	}
	var err error
	switch last := m.file; {
	case last == nil || last.Stale() || m.root != v.root || last.Path != v.path || last.Language != v.language:
		s.welcome(v.root)
		v.file, err = v.root.Analyze(v.path, v.language, v.Text())
		s.reportPolicies(v.snap, v.root)
	case last.Text == v.Text():
		v.file = last
		return nil
	default:
		v.file, err = last.Update(v.Text())
	}
	if err != nil && !m.excused && !errors.Is(err, analysis.ErrUnsupported) {
		s.warn("%s is not checked: %v.", v.name(), err)
	}
	if m.file, m.root, m.excused = v.file, v.root, err != nil; v.file != nil {
		for _, warning := range v.file.Warnings {
			s.warnOnce(warning)
		}
	}
	return nil
}

// openView is like freshView for a request that cannot do without the document.
func (s *server) openView(ctx context.Context, snap *snapshot, key uri.URI) (*view, error) {
	v, err := s.freshView(ctx, snap, key)
	if v == nil && err == nil {
		err = fmt.Errorf("%s is not open, or is not a document that fixpack edits", key)
	}
	return v, err
}
