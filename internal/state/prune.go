package state

import (
	"errors"
	"os"
	"slices"
)

// The journal's limits. Runs that can still be reverted have one quota. Reverts
// and the runs that they undid have a second, so that reverting never pushes out
// a run that the user may want to revert next.
const (
	maxRuns      = 100
	maxTextBytes = 256 << 20
)

// A quota counts runs, newest first, against the journal's limits.
type quota struct {
	runLimit int
	runs     int
	bytes    int64
}

func (q *quota) add(textBytes int64) {
	q.runs++
	q.bytes += textBytes
}

// exceeded reports whether the runs added so far pass a limit. The newest run
// alone never does, however large it is.
func (q *quota) exceeded() bool {
	return q.runs > 1 && (q.runs > q.runLimit || q.bytes > maxTextBytes)
}

// prune deletes the oldest runs from the journal. It ignores errors: the write
// has succeeded, and the next one prunes again.
func (w *Writer) prune() {
	_ = w.removeRuns(w.store.runsToPrune())
}

// removeRuns deletes runs, which are given newest first, with their receipts and texts.
func (w *Writer) removeRuns(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := w.removeReceipts(ids...); err != nil {
		return err
	}
	// Oldest first: a run that outlived its revert would look as if it had not been reverted.
	for _, id := range slices.Backward(ids) {
		if err := w.remove(entryFile(id)); err != nil {
			return err
		}
		// The texts go last, because runsToPrune finds a half-pruned run by its texts.
		if err := w.remove(textsFile(id)); err != nil {
			return err
		}
	}
	return nil
}

// runsToPrune returns the IDs of the runs that are past their quota, newest first.
func (s *Store) runsToPrune() (surplus []string) {
	ids, _ := s.runIDs(textsDir)
	revertible := &quota{runLimit: maxRuns}
	history := &quota{runLimit: 2 * maxRuns} // a revert and the run that it undid are two entries
	reverted := map[string]bool{}
	for _, id := range ids {
		entry, err := s.readEntry(id)
		if errors.As(err, new(*FormatError)) {
			continue // what cannot be read is never deleted
		}
		limit := revertible
		switch {
		case errors.Is(err, os.ErrNotExist), reverted[id]:
			limit = history
		case err == nil && entry.Reverts != "":
			reverted[entry.Reverts] = true
			limit = history
		}
		limit.add(s.textsSize(id))
		if limit.exceeded() {
			surplus = append(surplus, id)
		}
	}
	return surplus
}
