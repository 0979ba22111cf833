package server

import (
	"context"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A publisher pushes diagnostics to a client that cannot pull them. One
// goroutine sends them all, each from the latest snapshot, so an old answer
// can neither overtake a new one nor follow the closing of its document.
type publisher struct {
	mu      sync.Mutex
	queue   []uri.URI
	running bool
	// shown holds the client's spelling of each document that it has been told about.
	shown map[uri.URI]uri.URI
}

// publish has the diagnostics of a document sent again, if the client is one to push to.
func (s *server) publish(key uri.URI) {
	if s.client.pulls {
		return
	}
	p := &s.publisher
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.queue, key) {
		p.queue = append(p.queue, key)
	}
	if !p.running {
		p.running = true
		s.spawn("publisher", func(ctx context.Context) {
			for key, ok := p.next(); ok; key, ok = p.next() {
				s.guard("diagnostics", func() { s.push(ctx, key) })
			}
		})
	}
}

func (p *publisher) next() (key uri.URI, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running = len(p.queue) > 0; p.running {
		key, p.queue = p.queue[0], p.queue[1:]
	}
	return key, p.running
}

func (s *server) push(ctx context.Context, key uri.URI) {
	snap, p := s.snapshot(), &s.publisher
	items, err := s.diagnose(ctx, snap, key)
	doc := snap.documents[key]
	if err != nil || doc != s.snapshot().documents[key] {
		return // the change has put it in the queue again
	}
	spelled, known := p.shown[key]
	params := &protocol.PublishDiagnosticsParams{URI: spelled, Diagnostics: items}
	switch {
	case doc != nil:
		params.URI, params.Version = doc.uri, protocol.NewOptional(doc.version)
	case !known && len(items) == 0:
		return
	case !known:
		params.URI = key
	}
	if p.shown == nil {
		p.shown = map[uri.URI]uri.URI{}
	}
	if p.shown[key] = params.URI; doc == nil && len(items) == 0 {
		delete(p.shown, key)
	}
	s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}

// refreshClient has the client show everything anew, after a change that is in no document's text.
func (s *server) refreshClient() {
	for key := range s.snapshot().documents {
		s.publish(key)
	}
	if s.client.pulls && s.client.refreshesDiagnostics {
		s.ask(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
	if s.client.refreshesLens {
		s.ask(protocol.MethodWorkspaceCodeLensRefresh, nil)
	}
}
