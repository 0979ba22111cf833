// Package overview keeps the packs and findings of a whole workspace up to date, in the background.
// It does nothing until it is first asked, and never holds up a request about an open document.
package overview

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/server/internal/background"
	"github.com/fixpack/fixpack/server/internal/session"
)

const (
	// pause is how long typing must have stopped before the open files are analysed again.
	pause = 400 * time.Millisecond
	// Not every client watches files, so the disk is walked at least this far apart, and for a twentieth of the time at most.
	minWalkInterval = 2 * time.Second
	walkShare       = 20
)

// Options connect an overview to the server around it. Every field must be set.
type Options struct {
	// Session has the roots and the open documents.
	Session *session.Session
	// Background runs the updates.
	Background *background.Group
	// Encoding is the unit of columns.
	Encoding text.Encoding
	// OnChanged is called when a [View] may be out of date. It must not wait.
	OnChanged func()
}

// An Overview holds the lists that have been asked for. It is safe for concurrent use.
type Overview struct {
	opts  Options
	start sync.Once
	// wake makes the next update come at once, and walk the disk.
	wake chan struct{}

	mu    sync.Mutex
	lists map[listKey]*list
	// waiting holds a channel for each caller of Refresh, to be closed after the next walk.
	waiting []chan struct{}
}

type listKey struct {
	root    *session.Root
	newOnly bool
}

// New returns an overview that has not looked at any file.
func New(opts Options) *Overview {
	return &Overview{opts: opts, wake: make(chan struct{}, 1), lists: map[listKey]*list{}}
}

// View returns what is known now of the workspace's roots. newOnly says of each whether only new findings
// count there. From then on those lists are kept up to date.
func (o *Overview) View(snap *session.Snapshot, newOnly func(*session.Root) bool) View {
	var v View
	for _, root := range snap.Roots.InWorkspace() {
		o.listOf(listKey{root, newOnly(root)}).addTo(&v, snap.Settings)
	}
	return v
}

// SavedFile returns what a list has of the file at rel, or nil. It also returns nil if
// that is from an open document: the file is analysed again once it is closed.
func (o *Overview) SavedFile(root *session.Root, newOnly bool, rel string) *File {
	o.mu.Lock()
	l := o.lists[listKey{root, newOnly}]
	o.mu.Unlock()
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.entries[rel]; e != nil && !e.stamps.buffer.Exists() {
		return e.file
	}
	return nil
}

func (o *Overview) listOf(key listKey) *list {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.lists[key] == nil {
		o.lists[key] = &list{opts: o.opts, root: key.root, newOnly: key.newOnly, entries: map[string]*entry{}}
		o.start.Do(func() { o.opts.Background.Go("overview", o.run) })
		o.DiskChanged()
	}
	return o.lists[key]
}

// DiskChanged says that there is reason to look at the disk now.
func (o *Overview) DiskChanged() {
	select {
	case o.wake <- struct{}{}:
	default: // a wake-up is waiting already
	}
}

// Refresh waits until the lists have taken in every change that was made before the call.
func (o *Overview) Refresh(ctx context.Context) error {
	done := make(chan struct{})
	o.mu.Lock()
	o.waiting = append(o.waiting, done)
	o.mu.Unlock()
	o.start.Do(func() { o.opts.Background.Go("overview", o.run) })
	o.DiskChanged()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// run updates the lists until ctx ends.
func (o *Overview) run(ctx context.Context) {
	var nextWalk time.Time
	var seen, updated *session.Snapshot
	for {
		isWoken := false
		select {
		case <-ctx.Done():
			return
		case <-o.wake:
			isWoken = true
		case <-time.After(pause):
		}
		snap := o.opts.Session.Snapshot()
		isTyping := snap != seen
		seen = snap
		switch {
		case isWoken || !isTyping && time.Now().After(nextWalk):
			looking := o.updateAll(ctx, true)
			nextWalk = time.Now().Add(max(minWalkInterval, walkShare*looking))
		case !isTyping && snap != updated:
			o.updateAll(ctx, false)
		default:
			continue
		}
		updated = snap
	}
}

// updateAll updates each list, and drops those of roots that have left the workspace. It returns the time spent looking for changes.
func (o *Overview) updateAll(ctx context.Context, walk bool) (looking time.Duration) {
	var waiting []chan struct{}
	o.mu.Lock()
	if walk {
		waiting = o.waiting
		o.waiting = nil
	}
	snap := o.opts.Session.Snapshot()
	roots := snap.Roots.InWorkspace()
	maps.DeleteFunc(o.lists, func(key listKey, _ *list) bool { return !slices.Contains(roots, key.root) })
	lists := slices.Collect(maps.Values(o.lists))
	o.mu.Unlock()

	for _, l := range lists {
		// A list that is new has no files to look at until its walk, which it has asked for.
		if walk || l.settings != nil {
			o.opts.Background.Guard("overview", func() { looking += l.update(ctx, snap, walk) })
		}
	}
	for _, done := range waiting {
		close(done)
	}
	return looking
}
