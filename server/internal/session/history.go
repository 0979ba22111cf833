package session

import (
	"context"
	"fmt"

	"github.com/fixpack/fixpack/internal/scan"
)

// withHistory returns a document's analysis with the means to tell old findings from new ones, if its policy asks for that.
// It serves all later requests too, so it is not cancelled with the one that needs it first.
func (s *Session) withHistory(v *View, file *scan.File) *scan.File {
	if file.Policy.NewSince == "" {
		return file
	}
	ctx := s.opts.Background.Context()
	file, err := file.WithHistory(ctx, v.Overlay().Source())
	if err != nil && ctx.Err() == nil {
		s.opts.Client.WarnOnce(fmt.Sprintf("%v. Until then, all findings are shown, and none is fixed on save.", err))
	}
	return file
}

// renewHistory looks again for code that has come into a document from other files. That is too slow for a keystroke.
func (s *Session) renewHistory(ctx context.Context, snap *Snapshot, doc *Document) {
	v, err := s.unlintedView(ctx, snap, doc.Key)
	if err != nil || v == nil || v.File == nil {
		return
	}
	renewed := s.withHistory(v, v.File)
	if renewed.HasSameHistory(v.File) {
		return
	}
	doc.cache.mu.Lock()
	if canStartFrom(renewed, snap.LocationOf(doc)) {
		doc.cache.file = renewed // if the user has typed since, the next analysis starts from this text
	}
	doc.cache.mu.Unlock()
	doc.cache.linting.cancelRuns(nil)
	s.opts.OnLinted(doc.Key)
}
