package server

import (
	"maps"

	"go.lsp.dev/uri"
)

// A snapshot is the editor's state between two notifications. It never changes.
type snapshot struct {
	settings  settings
	roots     *roots
	documents map[uri.URI]*document // by key
}

// snapshot returns the latest state.
func (s *server) snapshot() *snapshot { return s.current.Load() }

// update makes the next snapshot. Its maps are still shared with the last one.
func (s *server) update(change func(*snapshot)) {
	s.updating.Lock()
	defer s.updating.Unlock()
	next := *s.snapshot()
	change(&next)
	s.current.Store(&next)
}

// store makes doc the text of key; nil closes it.
func (s *server) store(key uri.URI, doc *document) {
	s.update(func(snap *snapshot) {
		documents := make(map[uri.URI]*document, len(snap.documents)+1)
		maps.Copy(documents, snap.documents)
		if documents[key] = doc; doc == nil {
			delete(documents, key)
		}
		snap.documents = documents
	})
	s.publish(key)
}
