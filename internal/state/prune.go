package state

import (
	"errors"
	"os"
)

// The journal's bounds. The newest run is kept whatever its size.
const (
	maxRuns      = 100
	maxTextBytes = 256 << 20
)

// prune forgets the oldest runs. A failure leaves them for the next write to
// try again, and is no reason to fail the write that has just succeeded.
func (w *Writer) prune() {
	ids, _ := w.store.runs(textsDir)
	dropped := map[string]bool{}
	var size int64
	for i, id := range ids {
		if info, err := os.Lstat(w.store.root.Abs(textsFile(id))); err == nil {
			size += info.Size()
		}
		if i == 0 || i < maxRuns && size <= maxTextBytes {
			continue
		}
		_, err := w.store.entry(id)
		if _, unreadable := errors.AsType[*FormatError](err); !unreadable {
			dropped[id] = true
		}
	}
	if len(dropped) == 0 || w.removeReceipts(func(id string) bool { return dropped[id] }) != nil {
		return
	}
	for id := range dropped {
		// The texts go last, as it is by them that a half-pruned run is found again.
		if w.remove(entryFile(id)) != nil || w.remove(textsFile(id)) != nil {
			return
		}
	}
}
