package server

import (
	"context"
	"crypto/rand"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/internal/parallel"
)

// BeginProgress shows a long task in the editor, until end is called. If the client
// shows no progress, both functions do nothing. Calls of report must not overlap.
func (c *client) BeginProgress(ctx context.Context, title string) (report parallel.Progress, end func()) {
	send := c.createProgress(ctx, rand.Text())
	send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Percentage: new(uint32)})
	var shown uint32
	report = func(done, total int) {
		if percent := uint32(100 * done / max(total, 1)); percent > shown {
			shown = percent
			send(&protocol.WorkDoneProgressReport{Kind: "report", Percentage: &percent})
		}
	}
	return report, func() { send(&protocol.WorkDoneProgressEnd{Kind: "end"}) }
}

// createProgress returns the function that sends the values of a new progress. It does nothing if the client shows none.
func (c *client) createProgress(ctx context.Context, token string) (send func(value any)) {
	create := &protocol.WorkDoneProgressCreateParams{Token: protocol.String(token)}
	if !c.can.progress || c.call(ctx, protocol.MethodWindowWorkDoneProgressCreate, create, nil) != nil {
		return func(any) {}
	}
	return func(value any) {
		c.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: create.Token, Value: encode(value)})
	}
}
