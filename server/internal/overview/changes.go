package overview

import (
	"path"
	"slices"
	"time"

	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/server/internal/session"
)

// stamps tell whether a file has changed. The disk counts for an open one too, since some linters read only that.
type stamps struct{ disk, buffer workspace.Stamp }

func stampsOf(source workspace.Source, rel string) stamps {
	now := stamps{disk: source.Disk().Stamp(rel)}
	if _, isOpen := source.Buffer(rel); isOpen {
		now.buffer = source.Stamp(rel)
	}
	return now
}

// refreshSettings takes in a new policy, skiplist or linter's configuration, and marks the files that it concerns as stale.
func (l *list) refreshSettings() {
	// A skiplist that cannot be read is reported elsewhere, and skips nothing.
	skiplist, _ := l.root.Project.Store().Skiplist()
	concerned := filesWithOtherSkips(l.skiplist, skiplist)
	l.skiplist = skiplist
	isAllStale := l.settings == nil || l.settings.ChangedApartFromSkiplist() || workspace.AnyChanged(l.linterInputs) || concerned[""]
	switch {
	case isAllStale:
		l.settings = l.root.Project.ReadSettings()
		l.linterInputs = map[string]workspace.Stamp{}
		l.linted = map[linterInFolder]bool{}
	case len(concerned) > 0:
		l.settings = l.settings.WithNewSkiplist()
	}
	isRetryDue := time.Since(l.lastRetry) > retryInterval
	if isRetryDue {
		l.lastRetry = time.Now()
	}
	for rel, e := range l.entries {
		e.isStale = e.isStale || isAllStale || concerned[rel] || isRetryDue && e.linterFailed
	}
}

// filesWithOtherSkips returns the paths of the entries that only one of two skiplists has. "" stands for any file.
func filesWithOtherSkips(a, b state.Skiplist) map[string]bool {
	paths := map[string]bool{}
	for _, lists := range [][2]state.Skiplist{{a, b}, {b, a}} {
		for id, skip := range lists[0] {
			if _, isInBoth := lists[1][id]; !isInBoth {
				paths[skip.Path()] = true
			}
		}
	}
	return paths
}

// walk lists the root's source files, and forgets those that are gone.
func (l *list) walk(snap *session.Snapshot) (files, notices []string) {
	listing, err := scan.Sources(l.settings, snap.Roots.FoldersIn(l.root))
	notices = listing.Notices
	if err != nil {
		notices = append(notices, err.Error())
	}
	for _, err := range listing.Unreadable {
		notices = append(notices, err.Error())
	}
	var gone []string
	for rel := range l.entries {
		if _, isListed := slices.BinarySearch(listing.Files, rel); !isListed {
			gone = append(gone, rel)
		}
	}
	if len(gone) > 0 {
		l.markPackagesStale(gone)
		l.change(func() {
			for _, rel := range gone {
				delete(l.entries, rel)
			}
		})
	}
	return listing.Files, notices
}

// openFiles returns the listed files that are open, or were when they were last analysed.
func (l *list) openFiles(source workspace.Source) (paths []string) {
	for rel, e := range l.entries {
		if _, isOpen := source.Buffer(rel); isOpen || e.stamps.buffer.Exists() {
			paths = append(paths, rel)
		}
	}
	return paths
}

// changedAmong returns, with their stamps, those of some files that must be analysed.
func (l *list) changedAmong(candidates []string, source workspace.Source) map[string]stamps {
	changed := map[string]stamps{}
	var saved []string
	for _, rel := range candidates {
		now := stampsOf(source, rel)
		e := l.entries[rel]
		if e == nil || e.stamps != now {
			changed[rel] = now
		}
		if e == nil || e.stamps.disk != now.disk {
			saved = append(saved, rel)
		}
	}
	l.markPackagesStale(saved)
	for rel, e := range l.entries {
		if e.isStale {
			changed[rel] = stampsOf(source, rel)
		}
	}
	return changed
}

// markPackagesStale marks the files that a linter checks together with one of some others.
func (l *list) markPackagesStale(paths []string) {
	if len(paths) == 0 {
		return
	}
	folders := map[string]bool{}
	for _, rel := range paths {
		folders[path.Dir(rel)] = true
	}
	for rel, e := range l.entries {
		e.isStale = e.isStale || e.hasPackageLinter && folders[path.Dir(rel)]
	}
}
