package server

import (
	"context"
	"path"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/server/internal/session"
)

// Not every client watches files (Neovim on Linux does not), so the server polls the disk itself.
const (
	pollInterval = 500 * time.Millisecond
	// Exclusions cost a look at the disk for each open document, and seldom change.
	pollsPerExclusionCheck = 10
	// The anchor index waits for this many polls with no typing, so that it does not slow down the start.
	quietPollsBeforeIndexing = 2
)

// watch polls the disk until ctx ends. It also ends the server when the process with the ID
// parent does, unless that is 0.
func (s *server) watch(ctx context.Context, parent int) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var last *session.Snapshot
	var indexed *session.Roots
	quietPolls := 0
	for polls := 1; ; polls++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if parent != 0 && !system.IsAlive(parent) {
			s.log.Info("the client's process has ended")
			s.exit(nil)
		}
		s.background.Guard("poll", func() { s.session.Poll(polls%pollsPerExclusionCheck == 0) })
		s.background.Guard("lists", s.pollLists)

		snap := s.session.Snapshot()
		if snap != last {
			last = snap
			quietPolls = 0
			continue
		}
		quietPolls++
		if quietPolls >= quietPollsBeforeIndexing && snap.Roots != indexed {
			indexed = snap.Roots
			s.session.IndexWorkspace()
		}
	}
}

// registerWatchers asks a client that watches files to tell of a change sooner than a poll would.
func (c *client) registerWatchers() {
	if !c.can.watchFiles {
		return
	}
	var options protocol.DidChangeWatchedFilesRegistrationOptions
	for _, name := range []string{policy.FileName, policy.Pyproject, state.SkiplistFile, ".gitignore"} {
		options.Watchers = append(options.Watchers, protocol.FileSystemWatcher{GlobPattern: protocol.Pattern("**/" + name)})
	}
	const method = protocol.MethodWorkspaceDidChangeWatchedFiles
	c.callInBackground(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{
		Registrations: []protocol.Registration{{ID: method, Method: method, RegisterOptions: encode(&options)}},
	})
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) error {
	files := make([]uri.URI, len(params.Changes))
	for i, change := range params.Changes {
		files[i] = change.URI
	}
	s.filesChanged(files...)
	return nil
}

// filesChanged polls at once, before the next message is read, so that the next request sees the change.
func (s *server) filesChanged(files ...uri.URI) {
	hasGitignore := slices.ContainsFunc(files, func(file uri.URI) bool { return path.Base(file.Path()) == ".gitignore" })
	s.session.Poll(hasGitignore)
	s.overview.DiskChanged()
}
