// Package server is fixpack's language server.
//
// Its handlers only translate between LSP and the use cases that the command line also
// has. Notifications are applied in the order in which they arrive, and each makes a new
// immutable snapshot of the editor's state. A request takes the snapshot of its moment and
// then runs beside later messages. So it never sees half a change, and never holds up typing.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/fixpack/fixpack/server/internal/background"
	"github.com/fixpack/fixpack/server/internal/overview"
	"github.com/fixpack/fixpack/server/internal/session"
	"github.com/fixpack/fixpack/server/internal/wire"
)

// Options adjust a server. The zero value is ready to use.
type Options struct {
	// Log receives the server's log, as much of it as the client's logLevel
	// setting asks for. Nil discards it.
	Log io.Writer
	// Policy names the policy file to use unless the client's settings name one.
	Policy string
	// Version is what the server tells the client about itself.
	Version string
}

var errNoShutdown = errors.New("the client sent exit without asking for a shutdown first")

// Serve speaks the Language Server Protocol on conn, which it closes when the
// client exits, hangs up or dies, or ctx is cancelled. It returns an error if
// the connection fails or the client exits without a shutdown request.
func Serve(ctx context.Context, conn io.ReadWriteCloser, opts Options) error {
	ctx, cancel := context.WithCancel(ctx)
	s := newServer(ctx, wire.NewStream(conn), opts)
	defer func() {
		// Closing standard input does not end a read that is under way, so
		// nothing here waits for the connection's reader.
		cancel()
		conn.Close()
		s.background.Wait()
		s.previews.remove()
		s.client.rulePages.remove()
	}()

	s.client.conn.Go(ctx, s.handle)
	select {
	case err := <-s.exited:
		return err
	case <-s.client.conn.Done():
		s.disconnected(s.client.conn.Err())
		return <-s.exited
	case <-ctx.Done():
		return nil
	}
}

// A server answers one client. Its methods are the handlers of requests and notifications.
type server struct {
	opts       Options
	stream     *wire.Stream
	client     *client
	log        *zap.Logger
	logLevel   zap.AtomicLevel
	background *background.Group
	exited     chan error

	// Only the handlers that run in the order of arrival touch phase.
	phase phase
	// initialize sets these, before any other handler can read them.
	session   *session.Session
	publisher *publisher
	overview  *overview.Overview
	// offersWorkspaceDiagnostics says that the client was told to pull them.
	offersWorkspaceDiagnostics bool

	configuration configuration
	requests      runningRequests
	previews      previews
	clicks        lastClick
	listWatch     listWatch
	pushed        pushedFiles
	// pulledOnClose holds the URIs of the closed files whose diagnostics were pulled singly, since the last pull of the workspace's.
	pulledOnClose sync.Map
	// lastEdited is the root of the latest edit that was made.
	lastEdited atomic.Pointer[session.Root]
	// showCompact shows changes as compact blocks, and those blocks as they are instead of expanded.
	showCompact atomic.Bool
	// refreshIsDue says that the client is about to be asked to fetch its diagnostics and lenses again.
	refreshIsDue atomic.Bool
}

func newServer(ctx context.Context, stream *wire.Stream, opts Options) *server {
	s := &server{opts: opts, stream: stream, logLevel: zap.NewAtomicLevel(), exited: make(chan error, 1)}
	s.log = newLogger(opts.Log, s.logLevel)
	s.background = background.NewGroup(ctx, s.log)
	s.client = &client{conn: jsonrpc2.NewConn(stream, jsonrpc2.WithCodec(wire.Codec{})), log: s.log, background: s.background}
	s.client.rulePages = newRulePages()
	stream.OnOversized = func(err error) { s.client.Warn("%v.", err) }
	stream.OnDropped = s.onDroppedMessage
	stream.OnEnd = s.disconnected
	return s
}

func newLogger(w io.Writer, level zap.AtomicLevel) *zap.Logger {
	if w == nil {
		return zap.NewNop()
	}
	encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(w)), level))
}

// exit makes Serve return err, unless it has a reason to return already.
func (s *server) exit(err error) {
	select {
	case s.exited <- err:
	default:
	}
}

// disconnected ends the session when its connection has ended with err.
func (s *server) disconnected(err error) {
	// A client that dies may do so in the middle of a message.
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		s.exit(nil)
		return
	}
	s.exit(fmt.Errorf("the connection to the client failed: %w", err))
}
