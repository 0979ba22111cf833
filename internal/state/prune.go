package state

import (
	"errors"
	"os"
	"slices"
)

// The journal's bounds. They hold for the runs that can be reverted, and once
// more for the history of reverts, so that reverting never pushes out a run
// that is yet to be reverted.
const (
	maxRuns      = 100
	maxTextBytes = 256 << 20
)

// A quota is the room for one kind of run.
type quota struct {
	limit int
	runs  int
	bytes int64
}

// admits counts a run, and reports whether there is room for it. There is
// always room for the first, and none for any after one that was turned away.
func (q *quota) admits(size int64) bool {
	q.runs++
	q.bytes += size
	return q.runs == 1 || q.runs <= q.limit && q.bytes <= maxTextBytes
}

// prune forgets the oldest runs. A failure leaves them for the next write to
// try again, and is no reason to fail the write that has just succeeded.
func (w *Writer) prune() {
	surplus := w.store.surplus()
	if len(surplus) == 0 || w.removeReceipts(func(id string) bool { return slices.Contains(surplus, id) }) != nil {
		return
	}
	// Oldest first: a run that outlived its revert would look as if it were still in force.
	for _, id := range slices.Backward(surplus) {
		// The texts go last, as it is by them that a half-pruned run is found again.
		if w.remove(entryFile(id)) != nil || w.remove(textsFile(id)) != nil {
			return
		}
	}
}

// surplus returns the runs for which the journal has no room, newest first.
func (s *Store) surplus() (surplus []string) {
	ids, _ := s.runs(textsDir)
	revertible := &quota{limit: maxRuns}
	history := &quota{limit: 2 * maxRuns} // a revert and the run that it undid are two entries
	reverted := map[string]bool{}
	for _, id := range ids {
		entry, err := s.entry(id)
		if errors.As(err, new(*FormatError)) {
			continue // what cannot be read is never deleted
		}
		room := revertible
		switch {
		case errors.Is(err, os.ErrNotExist), reverted[id]:
			room = history
		case err == nil && entry.Reverts != "":
			reverted[entry.Reverts] = true
			room = history
		}
		if !room.admits(s.textsSize(id)) {
			surplus = append(surplus, id)
		}
	}
	return surplus
}

func (s *Store) textsSize(id string) int64 {
	info, err := os.Lstat(s.root.Abs(textsFile(id)))
	if err != nil {
		return 0
	}
	return info.Size()
}
