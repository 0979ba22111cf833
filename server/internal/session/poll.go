package session

import "github.com/fixpack/fixpack/internal/workspace"

// Poll takes in what has changed outside the open documents: policies, the skiplist, linters' files, the
// files that patches are aimed at, and pending edits. With exclusions set, it also asks again
// which documents are ignored. That costs a look at the disk for each of them.
func (s *Session) Poll(exclusions bool) {
	snap := s.Snapshot()
	settingsChanged := false
	for _, root := range snap.Roots.Opened() {
		if s.refreshSettings(snap, root) {
			settingsChanged = true
		}
	}
	changed := settingsChanged
	for _, doc := range snap.Documents {
		// A new policy may exclude other files.
		if (exclusions || settingsChanged) && snap.relocate(doc) {
			changed = true
		}
		if snap.dependenciesChanged(doc) {
			changed = true
		}
		if doc.cache.linting.expireRuns((*lintRun).inputsChanged) {
			changed = true
		}
	}
	if changed {
		s.opts.OnResultsChanged()
	}
	s.ObserveDisk()
}

// pollFor is a poll for one document, so that an answer about it need not wait for the next.
func (s *Session) pollFor(snap *Snapshot, doc *Document) {
	wasLocated := doc.cache.location.Load() != nil
	root := snap.LocationOf(doc).Root
	if root == nil {
		return
	}
	if doc.cache.linting.expireRuns((*lintRun).inputsChanged) {
		s.opts.OnResultsChanged()
	}
	if s.refreshSettings(snap, root) {
		for _, other := range snap.Documents {
			snap.relocate(other)
		}
		s.opts.OnResultsChanged()
	} else if wasLocated && snap.relocate(doc) {
		s.opts.OnResultsChanged()
	}
}

// refreshSettings takes in a root's new policy, skiplist or import settings, and reports whether there were any.
func (s *Session) refreshSettings(snap *Snapshot, root *Root) bool {
	changed := root.Project.Refresh()
	if changed {
		s.opts.OnPoliciesRead(snap, root)
	}
	return changed
}

// dependencies are the files that a document's diagnostics follow from, apart from its own text.
type dependencies struct {
	root   *Root
	stamps map[string]workspace.Stamp // by path from the root
}

// DependOn says that the document's diagnostics are out of date once any of some files in
// root has another stamp. It replaces the files that were given before.
func (d *Document) DependOn(root *Root, stamps map[string]workspace.Stamp) {
	if len(stamps) == 0 {
		d.cache.dependencies.Store(nil)
		return
	}
	d.cache.dependencies.Store(&dependencies{root: root, stamps: stamps})
}

// dependenciesChanged reports true once after a file that the document depends on has changed.
func (snap *Snapshot) dependenciesChanged(doc *Document) bool {
	known := doc.cache.dependencies.Load()
	if known == nil {
		return false
	}
	source := snap.Overlay(known.root).Source()
	for path, stamp := range known.stamps {
		if source.Stamp(path) != stamp {
			return doc.cache.dependencies.CompareAndSwap(known, nil)
		}
	}
	return false
}
