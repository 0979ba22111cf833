package server

import (
	"slices"
	"sync/atomic"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/workspace"
)

// methodListChanged tells a client that the list, the skiplist, the journal or the projects may be different now.
const methodListChanged = "fixpack/listChanged"

// A listWatch gathers the reasons to tell the client that what it lists has changed.
type listWatch struct {
	// isWanted says that the client has asked for one of those, and so knows the notification.
	isWanted atomic.Bool
	// hasChanged says that the overview has, since the last poll.
	hasChanged atomic.Bool
	// roots is what the last poll saw. Only polls touch it.
	roots []rootState
}

// A rootState changes with a root's policy, skiplist and journal.
type rootState struct {
	settings *project.Settings
	journal  workspace.Stamp
}

// pollLists tells the client of all changes since the last call, in one notification.
func (s *server) pollLists() {
	snap := s.session.Snapshot()
	w := &s.listWatch
	if !w.isWanted.Load() && !snap.Settings.WorkspaceDiagnostics {
		s.pushClosedFiles(snap, false) // the setting may just have been switched off
		return
	}
	var roots []rootState
	for _, root := range snap.Roots.InWorkspace() {
		roots = append(roots, rootState{root.Project.Watched(), root.Project.Store().JournalStamp()})
	}
	hasChanged := w.hasChanged.Swap(false)
	if !slices.Equal(roots, w.roots) {
		w.roots = roots
		hasChanged = true
		s.overview.DiskChanged()
	}
	if hasChanged && w.isWanted.Load() {
		s.client.notify(methodListChanged, struct{}{})
	}
	s.pushClosedFiles(snap, hasChanged)
}
