package server

import (
	"context"
	"crypto/rand"

	"go.lsp.dev/protocol"
)

// A progress is a long task on show in the editor. Where the client shows
// none, its methods do nothing.
type progress struct {
	server  *server
	token   protocol.ProgressToken
	percent uint32
}

// beginProgress waits for the client, so it must not be called in wire order.
func (s *server) beginProgress(ctx context.Context, title string) *progress {
	p := &progress{server: s}
	if !s.client.showsProgress {
		return p
	}
	create := &protocol.WorkDoneProgressCreateParams{Token: protocol.String(rand.Text())}
	if _, err := s.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, create, nil); err == nil {
		p.token = create.Token
	}
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Percentage: new(uint32)})
	return p
}

// report says that done of total steps are made. Calls must not overlap.
func (p *progress) report(done, total int) {
	if percent := uint32(100 * done / max(total, 1)); percent > p.percent {
		p.percent = percent
		p.send(&protocol.WorkDoneProgressReport{Kind: "report", Percentage: &percent})
	}
}

func (p *progress) end() { p.send(&protocol.WorkDoneProgressEnd{Kind: "end"}) }

func (p *progress) send(value any) {
	if p.token != nil {
		p.server.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: encode(value)})
	}
}
