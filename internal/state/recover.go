package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Recover completes or undoes a run that was interrupted, and returns a notice
// for the user that says which. It undoes an interrupted trial too. If there is
// neither it costs two system calls, writes nothing and returns "".
func (s *Store) Recover(ctx context.Context) (notice string, err error) {
	if !s.exists(pendingFile) && !s.exists(trialFile) {
		return "", nil
	}
	// Lock does the recovery. If another process is still writing the run, it waits for that to end.
	w, err := s.Lock(ctx)
	if err != nil {
		return "", err
	}
	defer w.Unlock()
	return w.Recovered, nil
}

func (w *Writer) recoverPending() (notice string, err error) {
	entry, err := w.store.loadEntry(pendingFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	outcome, err := w.completeOrUndo(entry)
	if err != nil {
		return "", fmt.Errorf("cannot recover the interrupted run in %s: %w; to leave its files as they are, remove that file", pendingFile, err)
	}
	return fmt.Sprintf("an interrupted %q was %s", entry.Command, outcome), nil
}

// completeOrUndo completes a pending run that has changed all of its files, and
// undoes any other. outcome says which, as in "completed as run 7".
func (w *Writer) completeOrUndo(entry *Entry) (outcome string, err error) {
	if _, err := w.disk.Lstat(entryFile(entry.ID)); err == nil {
		return "", fmt.Errorf("the journal has a run %s already", entry.ID)
	}
	changes, err := w.store.loadChanges(entry)
	if err != nil {
		return "", err
	}
	made, err := w.madeChanges(entry, changes)
	if err != nil {
		return "", err
	}
	if len(made) == len(changes) && !slices.ContainsFunc(made, w.store.differsFromAfter) {
		return "completed as run " + entry.ID, w.finish(entry)
	}
	kept, err := w.rollBack(entry, made)
	return "undone" + describeKept(kept, entry.ID), err
}

// madeChanges returns those changes of an interrupted run that have reached their files.
func (w *Writer) madeChanges(entry *Entry, changes []Change) (made []Change, err error) {
	for _, c := range changes {
		now, err := w.store.readContent(c.Path)
		if err != nil {
			return nil, err
		}
		// If the temporary file is still there, the change was not made, whatever the file holds by now.
		_, err = w.disk.Lstat(tempName(entry.ID, c.Path))
		tempRemains := err == nil
		if !tempRemains && !c.isAbsentFrom(now) {
			made = append(made, c)
		}
	}
	return made, nil
}

func (s *Store) differsFromAfter(c Change) bool {
	now, err := s.readContent(c.Path)
	return err != nil || !sameContent(now, c.After)
}

// rollBack undoes the changes that a pending run has made, and ends the run.
// It returns the files that it left alone so as not to lose someone's edits.
// If there are any, it keeps the run's texts too.
func (w *Writer) rollBack(entry *Entry, made []Change) (kept []string, err error) {
	kept, err = w.undoChanges(entry, made)
	if err != nil {
		return nil, err
	}
	if err := w.removeReceipts(entry.ID); err != nil {
		return nil, err
	}
	return kept, w.forget(pendingFile, entry, kept)
}

// undoChanges is the part of [Writer.rollBack] that is about the user's files.
func (w *Writer) undoChanges(entry *Entry, made []Change) (kept []string, err error) {
	for _, f := range entry.Files {
		if err := w.remove(tempName(entry.ID, string(f.Path))); err != nil {
			return nil, err
		}
	}
	// Undoing one file at a time needs the least space, in case the disk is full.
	// The last change goes first, as its file may be where an earlier one's folder was, or the reverse.
	for _, c := range slices.Backward(made) {
		now, err := w.store.readContent(c.Path)
		if err != nil {
			return nil, err
		}
		undo, conflict := c.inverse(now)
		if conflict != nil {
			kept = append(kept, c.Path)
			continue
		}
		if err := w.restore(entry.ID, undo); err != nil {
			return nil, err
		}
	}
	w.removeFolders(entry.CreatedFolders)
	return kept, nil
}

// forget removes the stored file called name, which holds the entry of a run that has been
// undone. The run's texts go too, unless some files were kept as they are.
func (w *Writer) forget(name string, entry *Entry, kept []string) error {
	if err := w.remove(name); err != nil || len(kept) > 0 {
		return err
	}
	return w.remove(textsFile(entry.ID))
}

// restore makes one change of a rollback. Its temporary file has a name of its
// own, or a later recovery would take it for one that the run never renamed.
func (w *Writer) restore(id string, undo Change) error {
	id += "-undo"
	if err := w.remove(tempName(id, undo.Path)); err != nil {
		return err
	}
	_, err := w.replaceFiles(id, []Change{undo})
	return err
}

// describeKept returns the end of a sentence that names the files that a
// rollback of the run id left alone, or "" if there are none.
func describeKept(kept []string, id string) string {
	if len(kept) == 0 {
		return ""
	}
	return fmt.Sprintf(", except in files that have been edited since: %s (their old texts are in %s)",
		strings.Join(kept, ", "), textsFile(id))
}
