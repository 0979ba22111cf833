// Package session holds the state of one editor session: its project roots, its open
// documents, and the edits that wait for the editor to make them.
//
// Each notification from the editor makes a new immutable [Snapshot]. A request takes the
// snapshot of its moment, and works on a [View] of one document or an [Overlay] of one root.
package session

import (
	"context"
	"sync"
	"sync/atomic"

	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/server/internal/background"
)

// A Client is the editor, as far as a session needs it.
type Client interface {
	// Warn shows the user a warning.
	Warn(format string, args ...any)
	// WarnOnce is like Warn for a trouble that would otherwise be reported at each keystroke.
	WarnOnce(message string)
	// Ask shows the user a question, and waits for one of the answers. It returns "" if the user gives none.
	Ask(ctx context.Context, question string, answers ...string) (string, error)
	// BeginProgress shows that a long task is running, until end is called. It waits for
	// the editor's answer, so the handler of a notification must not call it.
	BeginProgress(ctx context.Context, title string) (report parallel.Progress, end func())
}

// Options connect a session to the server around it. Every field must be set.
type Options struct {
	// Client is the editor.
	Client Client
	// Log takes what is not worth a message to the user.
	Log *zap.Logger
	// Background runs the work that outlives a request.
	Background *background.Group
	// OnPoliciesRead is called when a root's policy files may have new problems.
	OnPoliciesRead func(*Snapshot, *Root)
	// OnResultsChanged is called when diagnostics and lenses are out of date although no document was edited.
	OnResultsChanged func()
	// OnLinted is called when a linter has finished with a document, whose diagnostics and lenses are then out of date.
	OnLinted func(key uri.URI)
	// OnEditMade is called when the editor has made all of a proposal's changes. journal is the run's ID, or "".
	OnEditMade func(p *Proposal, journal string)
	// IsPreview reports whether an absolute path is a file that the server wrote to show a change. It is left alone.
	IsPreview func(abs string) bool
}

// A Session is the state of one connection to an editor. It is safe for concurrent use.
type Session struct {
	opts Options

	updating sync.Mutex
	current  atomic.Pointer[Snapshot]
	pending  pendingEdits
	saves    expectedSaves
	linters  linterStates
	// asked holds the questions of trust that the user has had.
	asked sync.Map
}

// New returns a session with no open documents.
func New(opts Options, folders []Folder, settings Settings) *Session {
	s := &Session{opts: opts}
	s.linters.slots = map[string]chan struct{}{}
	s.linters.failedUnder = map[linterInRoot]*project.Settings{}
	s.current.Store(&Snapshot{Settings: settings, Roots: newRoots(folders, settings)})
	return s
}

// Client returns the editor.
func (s *Session) Client() Client { return s.opts.Client }

// Log returns the server's log.
func (s *Session) Log() *zap.Logger { return s.opts.Log }
