package server

import (
	"context"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/server/internal/background"
)

// A client is the editor at the other end of the connection. Its methods send it messages.
type client struct {
	conn       jsonrpc2.Conn
	log        *zap.Logger
	background *background.Group
	rulePages  *rulePages
	// can is set by initialize, before any request can read it.
	can capabilities

	warned sync.Map // the messages that are shown only once
}

// Ask shows the user a question, and waits for one of the answers. It returns "" if the user gives none.
func (c *client) Ask(ctx context.Context, question string, answers ...string) (string, error) {
	params := &protocol.ShowMessageRequestParams{Type: protocol.MessageTypeWarning, Message: "fixpack: " + text.Printable(question)}
	for _, answer := range answers {
		params.Actions = append(params.Actions, protocol.MessageActionItem{Title: answer})
	}
	var chosen *protocol.MessageActionItem
	err := c.call(ctx, protocol.MethodWindowShowMessageRequest, params, &chosen)
	return orZero(chosen).Title, err
}

// Open asks the editor to show a file, if it can.
func (c *client) Open(file uri.URI) {
	if c.can.showDocument {
		c.callInBackground(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: file, TakeFocus: new(true)})
	}
}

func (c *client) notify(method string, params any) {
	if err := c.conn.Notify(c.background.Context(), method, params); err != nil {
		c.log.Debug("could not notify the client", zap.String("method", method), zap.Error(err))
	}
}

// call sends a request, and waits for its result.
func (c *client) call(ctx context.Context, method string, params, result any) error {
	_, err := c.conn.Call(ctx, method, params, result)
	return err
}

// callInBackground sends a request whose answer does not matter.
func (c *client) callInBackground(method string, params any) {
	c.background.Go(method, func(ctx context.Context) {
		if err := c.call(ctx, method, params, nil); err != nil {
			c.log.Debug("the client refused a request", zap.String("method", method), zap.Error(err))
		}
	})
}
