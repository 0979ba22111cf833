package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPatience = 2 * time.Minute
	lockRetry    = 5 * time.Millisecond
)

// A Writer holds the lock that keeps other fixpack processes, and other
// goroutines, from writing under the root.
type Writer struct {
	store *Store
	lock  *flock.Flock
	// Every change goes through disk, so that not even a folder swapped for a
	// symlink after its path was checked can lead out of the root.
	disk *os.Root

	// Recovered tells the user what became of an interrupted run, if there was one.
	Recovered string
}

// Lock waits its turn to write, and recovers from an interrupted run.
// The caller must call [Writer.Unlock].
func (s *Store) Lock(ctx context.Context) (*Writer, error) {
	if err := s.create(journalDir, textsDir, receiptsDir); err != nil {
		return nil, err
	}
	if err := s.expect(lockFile, 0); err != nil {
		return nil, err
	}
	disk, err := os.OpenRoot(s.root.Dir())
	if err != nil {
		return nil, err
	}
	w := &Writer{store: s, disk: disk, lock: flock.New(s.root.Abs(lockFile), flock.SetPermissions(0o666))}
	if err = w.wait(ctx); err == nil {
		w.Recovered, err = w.recover()
	}
	if err != nil {
		w.Unlock()
		return nil, err
	}
	return w, nil
}

func (w *Writer) wait(ctx context.Context) error {
	patient, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	_, err := w.lock.TryLockContext(patient, lockRetry)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("stopped before anything was written: %w", context.Cause(ctx))
	} else if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another fixpack process has been writing here for %v; try again when it has ended", lockPatience)
	}
	return failed("lock", lockFile, err)
}

// Unlock lets others write. The system does the same if the process dies.
func (w *Writer) Unlock() {
	w.disk.Close()
	w.lock.Close()
}

// Skip adds packs to the skiplist.
func (w *Writer) Skip(skips Skiplist) error {
	list, err := w.store.Skiplist()
	if err != nil {
		return err
	}
	maps.Copy(list, skips)
	return w.saveSkiplist(list)
}

// Unskip takes packs off the skiplist.
func (w *Writer) Unskip(ids ...string) error {
	list, err := w.store.Skiplist()
	if err != nil {
		return err
	}
	for _, id := range ids {
		delete(list, id)
	}
	return w.saveSkiplist(list)
}

func (w *Writer) saveSkiplist(list Skiplist) error {
	if _, ok := list["version"]; ok {
		return errors.New(`"version" is not the ID of a pack`)
	}
	if err := w.store.provide(attributesFile, attributes); err != nil {
		return err
	}
	return w.save(SkiplistFile, list.stored(), 0o666)
}

// step makes one change to the disk.
func (w *Writer) step(verb, name string, do func() error) error {
	err := w.store.beforeStep(verb + " " + name)
	if err == nil {
		err = do()
	}
	return failed(verb, name, err)
}

// save puts a stored file in place, whole or not at all.
func (w *Writer) save(name string, data []byte, perm fs.FileMode) error {
	err := w.step("write", name, func() error {
		return w.createFile(draftFile, perm, func(f *os.File) error {
			if _, err := f.Write(data); err != nil {
				return err
			}
			return f.Sync()
		})
	})
	if err != nil {
		return err
	}
	if err := w.rename(draftFile, name); err != nil {
		return err
	}
	w.syncFolder(path.Dir(name))
	return nil
}

// createFile makes a new file and has fill write to it. Whatever an interrupted
// run left under the name is removed, not opened: it might be a symlink.
func (w *Writer) createFile(name string, perm fs.FileMode, fill func(*os.File) error) error {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f, err := w.disk.OpenFile(name, flags, perm)
	if errors.Is(err, fs.ErrExist) && w.disk.Remove(name) == nil {
		f, err = w.disk.OpenFile(name, flags, perm)
	}
	if err != nil {
		return err
	}
	if err = errors.Join(fill(f), f.Close()); err != nil {
		_ = w.disk.Remove(name) // the first error is the one to report
	}
	return err
}

func (w *Writer) rename(from, to string) error {
	return w.step("replace", to, func() error { return w.disk.Rename(from, to) })
}

// remove makes sure that there is no file at name.
func (w *Writer) remove(name string) error {
	return w.step("remove", name, func() error {
		if _, err := w.disk.Lstat(name); absent(err) {
			return nil
		}
		return w.disk.Remove(name)
	})
}

// syncFolder makes the renames in dir outlast a power cut, where the file
// system can; many cannot, so that an error says nothing about the write.
func (w *Writer) syncFolder(dir string) {
	if f, err := w.disk.Open(dir); err == nil {
		_ = f.Sync()
		f.Close()
	}
}
