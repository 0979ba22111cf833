package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockTimeout = 2 * time.Minute
	lockRetry   = 5 * time.Millisecond
)

// A Writer holds the lock that keeps other fixpack processes, and other
// goroutines, from writing under the root.
type Writer struct {
	store *Store
	lock  *flock.Flock
	// disk makes every change. An os.Root stays inside its folder, even if
	// someone swaps a subfolder for a symlink after a path was checked.
	disk *os.Root

	// Recovered is a notice for the user that says what Lock did with an
	// interrupted run. It is "" if there was none.
	Recovered string
}

// Lock waits for the write lock, and then completes or undoes any interrupted run.
// The caller must call [Writer.Unlock].
func (s *Store) Lock(ctx context.Context) (*Writer, error) {
	if err := s.ensureDirs(journalDir, textsDir, receiptsDir); err != nil {
		return nil, err
	}
	if err := s.checkType(lockFile, regularFile); err != nil {
		return nil, err
	}
	disk, err := os.OpenRoot(s.root.Dir())
	if err != nil {
		return nil, err
	}
	w := &Writer{store: s, disk: disk, lock: flock.New(s.root.Abs(lockFile), flock.SetPermissions(0o666))}
	if err := w.acquireLock(ctx); err != nil {
		w.Unlock()
		return nil, err
	}
	w.Recovered, err = w.recoverPending()
	if err == nil && w.Recovered == "" {
		w.Recovered, err = w.recoverTrial()
	}
	if err != nil {
		w.Unlock()
		return nil, err
	}
	return w, nil
}

func (w *Writer) acquireLock(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	_, err := w.lock.TryLockContext(limited, lockRetry)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("stopped before anything was written: %w", context.Cause(ctx))
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another fixpack process has been writing here for %v; try again when it has ended", lockTimeout)
	}
	return fileError("lock", lockFile, err)
}

// Unlock releases the lock. The operating system releases it too if the process dies.
func (w *Writer) Unlock() {
	w.disk.Close()
	w.lock.Close()
}
