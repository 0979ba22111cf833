package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Recover finishes or undoes a run that was interrupted, and says which.
// If there is none it costs one system call, writes nothing and returns "".
func (s *Store) Recover(ctx context.Context) (notice string, err error) {
	if _, err := os.Lstat(s.root.Abs(pendingFile)); err != nil {
		return "", nil
	}
	// The run may be alive and well, in which case this waits for its end.
	w, err := s.Lock(ctx)
	if err != nil {
		return "", err
	}
	defer w.Unlock()
	return w.Recovered, nil
}

func (w *Writer) recover() (notice string, err error) {
	entry, err := w.store.loadEntry(pendingFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if notice, err = w.settle(entry); err != nil {
		return "", fmt.Errorf("cannot recover the interrupted run in %s: %w; to leave its files as they are, remove that file", pendingFile, err)
	}
	return fmt.Sprintf("an interrupted %q was %s", entry.Command, notice), nil
}

// settle completes a run that has changed all of its files, and undoes any other.
func (w *Writer) settle(entry *Entry) (outcome string, err error) {
	if _, err := w.disk.Lstat(entryFile(entry.ID)); err == nil {
		return "", fmt.Errorf("the journal has a run %s already", entry.ID)
	}
	changes, err := w.store.changes(entry)
	if err != nil {
		return "", err
	}
	var made []Change
	for _, c := range changes {
		now, err := w.store.current(c.Path)
		if err != nil {
			return "", err
		}
		// A temporary file that is still there was never renamed, whatever the file holds by now.
		if _, err := w.disk.Lstat(temporary(entry.ID, c.Path)); err != nil && !c.isBefore(now) {
			made = append(made, c)
		}
	}
	if len(made) == len(changes) && !slices.ContainsFunc(made, w.store.differsFromAfter) {
		return "completed as run " + entry.ID, w.finish(entry)
	}
	kept, err := w.rollBack(entry, made)
	return "undone" + exceptFor(kept, entry.ID), err
}

func (s *Store) differsFromAfter(c Change) bool {
	now, err := s.current(c.Path)
	return err != nil || !same(now, c.After)
}

// rollBack undoes the changes that a pending run has made, and ends the run.
// It returns the files that it left alone so as not to lose someone's edits.
func (w *Writer) rollBack(entry *Entry, made []Change) (kept []string, err error) {
	for _, f := range entry.Files {
		if err := w.remove(temporary(entry.ID, string(f.Path))); err != nil {
			return nil, err
		}
	}
	// One file at a time needs the least room on a disk that has filled up.
	// The last is undone first, as it may stand where an earlier one was.
	for _, c := range slices.Backward(made) {
		now, err := w.store.current(c.Path)
		if err != nil {
			return nil, err
		}
		undo, conflict := c.inverse(now)
		if conflict != nil {
			kept = append(kept, c.Path)
		} else if err := w.restore(entry.ID, undo); err != nil {
			return nil, err
		}
	}
	w.removeFolders(entry.CreatedFolders)
	if err := w.removeReceipts(func(id string) bool { return id == entry.ID }); err != nil {
		return nil, err
	}
	if err := w.remove(pendingFile); err != nil || len(kept) > 0 {
		return kept, err
	}
	return nil, w.remove(textsFile(entry.ID))
}

// restore makes one change, staged under a name of its own so that it is not
// taken for one of the run's that was never renamed.
func (w *Writer) restore(id string, undo Change) error {
	id += "-undo"
	if err := w.remove(temporary(id, undo.Path)); err != nil {
		return err
	}
	_, err := w.replace(id, []Change{undo})
	return err
}

// forget removes what was stored for a run that is not in the journal.
func (w *Writer) forget(id string) error {
	if err := w.removeReceipts(func(other string) bool { return other == id }); err != nil {
		return err
	}
	return w.remove(textsFile(id))
}

func exceptFor(kept []string, id string) string {
	if len(kept) == 0 {
		return ""
	}
	return fmt.Sprintf(", except in files that have been edited since: %s (their old texts are in %s)",
		strings.Join(kept, ", "), textsFile(id))
}
