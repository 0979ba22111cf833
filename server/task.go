package server

import (
	"context"
	"crypto/rand"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/internal/text"
)

// A task is long work whose progress the editor shows in words, and which the user can cancel there.
type task struct {
	// ctx ends when the user cancels the task.
	ctx    context.Context
	report func(status string)
	end    func()
}

// beginTask shows a task until its end is called. If the client shows no progress, it can still cancel ctx.
func (s *server) beginTask(ctx context.Context, title string) task {
	token := rand.Text()
	// The token is random, so it cannot be mistaken for the ID of a request.
	ctx, done := s.requests.add(ctx, jsonrpc2.NewStringID(token))
	send := s.client.createProgress(ctx, token)
	send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true)})
	return task{
		ctx: ctx,
		report: func(status string) {
			send(&protocol.WorkDoneProgressReport{Kind: "report", Message: new(text.OneLine(status))})
		},
		end: func() {
			done()
			send(&protocol.WorkDoneProgressEnd{Kind: "end"})
		},
	}
}

func (s *server) cancelTask(params *protocol.WorkDoneProgressCancelParams) error {
	if token, ok := params.Token.(protocol.String); ok {
		s.requests.cancel(jsonrpc2.NewStringID(string(token)))
	}
	return nil
}
