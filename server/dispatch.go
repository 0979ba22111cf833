package server

import (
	"context"
	"errors"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/fixpack/fixpack/server/internal/session"
)

// A handler answers one method.
type handler func(ctx context.Context, s *server, req *jsonrpc2.Request) (any, error)

func route(method string) handler {
	switch method {
	case protocol.MethodInitialize:
		return inOrder((*server).initialize)
	case protocol.MethodInitialized:
		return notification((*server).initialized)
	case protocol.MethodShutdown:
		return inOrder((*server).shutdown)
	case protocol.MethodCancelRequest:
		return notification((*server).cancelRequest)
	case protocol.MethodWindowWorkDoneProgressCancel:
		return notification((*server).cancelTask)

	case protocol.MethodTextDocumentDidOpen:
		return notification((*server).didOpen)
	case protocol.MethodTextDocumentDidChange:
		return notification((*server).didChange)
	case protocol.MethodTextDocumentDidSave:
		return notification((*server).didSave)
	case protocol.MethodTextDocumentDidClose:
		return notification((*server).didClose)
	case protocol.MethodWorkspaceDidChangeConfiguration:
		return notification((*server).didChangeConfiguration)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return notification((*server).didChangeWatchedFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return notification((*server).didChangeWorkspaceFolders)

	case protocol.MethodTextDocumentDiagnostic:
		return concurrent((*server).diagnostic)
	case protocol.MethodWorkspaceDiagnostic:
		return concurrent((*server).workspaceDiagnostic)
	case protocol.MethodTextDocumentHover:
		return concurrent((*server).hover)
	case protocol.MethodTextDocumentCodeAction:
		return concurrent((*server).codeAction)
	case protocol.MethodCodeActionResolve:
		return concurrent((*server).resolve)
	case protocol.MethodTextDocumentCodeLens:
		return concurrent((*server).codeLens)
	case protocol.MethodTextDocumentWillSaveWaitUntil:
		return concurrent((*server).willSaveWaitUntil)
	case protocol.MethodWorkspaceExecuteCommand:
		return concurrent((*server).executeCommand)
	}
	return nil
}

// handle is called for each message, in the order of arrival.
func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	start := time.Now()
	// The request's memory is reused once it has been answered, and the log may outlive it.
	method := strings.Clone(req.Method())
	returned := s.background.Guard(method, func() { result, err = s.dispatch(ctx, method, req) })
	if !returned {
		err = jsonrpc2.Errorf(jsonrpc2.InternalError, "fixpack failed on %s: this is a bug, and its log has the details", method)
	}
	if entry := s.log.Check(zap.DebugLevel, method); entry != nil {
		entry.Write(zap.Duration("took", time.Since(start)), zap.Error(err))
	}
	if req.IsCall() || err == nil {
		return result, err
	}
	// An error from a notification would end the connection.
	if !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
		s.log.Warn("ignored a notification", zap.String("method", method), zap.Error(err))
	}
	return nil, nil
}

func (s *server) dispatch(ctx context.Context, method string, req *jsonrpc2.Request) (any, error) {
	if method == protocol.MethodExit {
		s.stream.Drain()
		s.exit(s.phase.exitError())
		return nil, nil
	}
	if err := s.phase.admit(method); err != nil {
		return nil, err
	}
	h := route(method)
	if h == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "fixpack does not handle %q", method)
	}
	return h(ctx, s, req)
}

// inOrder makes a handler that ends before the next message is read. It must not call the client.
func inOrder[P, R any](answer func(*server, *P) (R, error)) handler {
	return func(_ context.Context, s *server, req *jsonrpc2.Request) (any, error) {
		params, err := decode[P](req.Method(), req.Params())
		if err != nil {
			return nil, err
		}
		return answer(s, params)
	}
}

// notification is like inOrder for a message that has no answer.
func notification[P any](apply func(*server, *P) error) handler {
	return func(_ context.Context, s *server, req *jsonrpc2.Request) (any, error) {
		params, err := decode[P](req.Method(), req.Params())
		if err != nil {
			s.onInvalidNotification(req.Method(), req.Params(), err)
			return nil, err
		}
		return nil, apply(s, params)
	}
}

// concurrent makes a handler that takes the current snapshot and then lets later messages pass.
func concurrent[P, R any](answer func(*server, context.Context, *session.Snapshot, *P) (R, error)) handler {
	return func(ctx context.Context, s *server, req *jsonrpc2.Request) (any, error) {
		params, err := decode[P](req.Method(), req.Params())
		if err != nil {
			return nil, err
		}
		snap := s.session.Snapshot()
		cancellable, done := s.requests.add(s.background.Context(), req.ID())
		defer done()
		jsonrpc2.Async(ctx)
		result, err := answer(s, cancellable, snap, params)
		if errors.Is(err, context.Canceled) {
			return nil, protocol.ErrRequestCancelled
		}
		return result, err
	}
}

// decode reads the parameters of a method or command. Absent ones are the zero value.
func decode[P any](name string, raw []byte) (*P, error) {
	params := new(P)
	if len(raw) == 0 {
		return params, nil
	}
	if err := protocol.Unmarshal(raw, params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the parameters of %s are not valid: %v", name, err)
	}
	return params, nil
}

// encode returns the JSON of one of this package's own values, which cannot fail.
func encode(value any) protocol.LSPAny {
	raw, err := protocol.Marshal(value)
	if err != nil {
		panic(err)
	}
	return raw
}
