package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/gofrs/flock"

	"github.com/fixpack/fixpack/internal/merge"
	"github.com/fixpack/fixpack/internal/plainjson"
)

// ErrBusy is the error for a write while [Trials] are open. It does not wait for them
// to end, since it may come from the very check that they are waiting for.
var ErrBusy = errors.New("fixpack is running the checks on other changes in this project; try again when that has ended")

// Trials put changes on disk for as long as a check takes, and then take them back.
//
// A trial is stored like a pending run, but in trial.json, and it never reaches the journal. The
// write lock is held only while files change, so that a check can itself run fixpack. A second
// lock, trial.lock, tells a trial that is still going from one whose process was killed.
type Trials struct {
	store    *Store
	lock     *flock.Flock
	versions pythonVersions
}

// BeginTrials keeps all other writes out of the user's files until [Trials.Close].
func (s *Store) BeginTrials(ctx context.Context) (*Trials, error) {
	w, err := s.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Unlock()
	lock, err := w.lockTrials()
	if err != nil {
		return nil, err
	}
	return &Trials{store: s, lock: lock, versions: pythonVersions{}}, nil
}

// Close lets other writes in again.
func (t *Trials) Close() {
	awaitLaterSecond(t.store.root, t.versions.paths())
	t.lock.Close()
}

// lockTrials takes trial.lock, or returns [ErrBusy]. Only a Writer tries that lock,
// so one that takes it for a moment is never mistaken for open trials.
func (w *Writer) lockTrials() (*flock.Flock, error) {
	if err := w.store.checkType(trialLockFile, regularFile); err != nil {
		return nil, err
	}
	lock := flock.New(w.store.root.Abs(trialLockFile), flock.SetPermissions(0o666))
	isLocked, err := lock.TryLock()
	switch {
	case err != nil:
		return nil, fileError("lock", trialLockFile, err)
	case !isLocked:
		return nil, ErrBusy
	}
	return lock, nil
}

// checkNoTrials returns [ErrBusy] if trials are open, in this process or in another.
func (w *Writer) checkNoTrials() error {
	if _, err := w.disk.Lstat(trialLockFile); isNotExist(err) {
		return nil
	}
	lock, err := w.lockTrials()
	if err != nil {
		return err
	}
	return lock.Close()
}

// CheckNoTrial returns [ErrBusy] if some files hold the changes of a trial. It writes nothing unless it recovers.
func (s *Store) CheckNoTrial(ctx context.Context) error {
	if _, err := s.Recover(ctx); err != nil || !s.exists(trialFile) {
		return err
	}
	return ErrBusy
}

// Try makes the changes, calls run, and takes them back, even if ctx is cancelled.
//
// If someone edits one of the files meanwhile, that edit is kept. The error then wraps a
// [*ChangedError], since run has not seen the changes as they were given.
func (t *Trials) Try(ctx context.Context, changes []Change, run func() error) error {
	if len(changes) == 0 {
		return run()
	}
	entry, changes, err := t.begin(ctx, changes)
	if err != nil {
		return err
	}
	runErr := run()
	if err := t.end(context.WithoutCancel(ctx), entry, changes); err != nil {
		return err
	}
	return runErr
}

// begin stores a trial and makes its changes. It returns them with their modes filled in.
func (t *Trials) begin(ctx context.Context, changes []Change) (*Entry, []Change, error) {
	t.versions.awaitUnusedSecond(t.store.root, changes)
	w, err := t.store.Lock(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer w.Unlock()
	trial := Run{Command: "trial", Changes: changes}
	entry, err := t.store.prepareRun(&trial)
	if err != nil {
		return nil, nil, err
	}
	done := 0
	err = w.saveTrial(entry, trial.Changes)
	if err == nil {
		done, err = w.replaceFiles(entry.ID, trial.Changes)
	}
	if err != nil {
		_, undoErr := w.undoTrial(entry, trial.Changes[:done])
		return nil, nil, errors.Join(err, undoErr)
	}
	return entry, trial.Changes, nil
}

// saveTrial stores all that the next command needs to undo a trial.
func (w *Writer) saveTrial(entry *Entry, changes []Change) error {
	if err := w.saveTexts(entry, changes); err != nil {
		return err
	}
	return w.save(trialFile, plainjson.MustMarshal(entry, "  "), 0o666)
}

// end takes back a trial, all of whose changes were made.
func (t *Trials) end(ctx context.Context, entry *Entry, changes []Change) error {
	undo := make([]Change, len(changes))
	for i, c := range changes {
		undo[i] = Change{Path: c.Path, Before: c.After, After: c.Before}
	}
	t.versions.awaitUnusedSecond(t.store.root, undo)
	w, err := t.store.Lock(ctx)
	if err != nil {
		return notUndone(err)
	}
	defer w.Unlock()
	edited := slices.IndexFunc(changes, t.store.differsFromAfter)
	kept, err := w.undoTrial(entry, changes)
	if err != nil || edited < 0 {
		return notUndone(err)
	}
	return fmt.Errorf("%w\nThat edit is kept. The changes that were being checked are undone%s", &ChangedError{changes[edited].Path}, describeKept(kept, entry.ID))
}

// notUndone adds to an error that the trial's changes may still be in the files. It returns nil if err is nil.
func notUndone(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the changes that were being checked could not be undone (%w), so the next fixpack command will try again", err)
}

// recoverTrial undoes a trial whose process is gone, and returns a notice for the user if there was one.
func (w *Writer) recoverTrial() (notice string, err error) {
	entry, err := w.store.loadEntry(trialFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err == nil {
		err = w.checkNoTrials()
	}
	if errors.Is(err, ErrBusy) {
		return "", nil
	}
	var kept []string
	if err == nil {
		kept, err = w.undoKilledTrial(entry)
	}
	if err != nil {
		return "", fmt.Errorf("cannot undo the interrupted trial in %s: %w; to leave its files as they are, remove that file", trialFile, err)
	}
	return "fixpack was stopped while it had changes on trial; they are now undone" + describeKept(kept, entry.ID), nil
}

func (w *Writer) undoKilledTrial(entry *Entry) (kept []string, err error) {
	changes, err := w.store.loadChanges(entry)
	if err != nil {
		return nil, err
	}
	made, err := w.madeChanges(entry, changes)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, c := range made {
		paths = append(paths, c.Path)
	}
	awaitLaterSecond(w.store.root, paths)
	return w.undoTrial(entry, made)
}

// undoTrial is like [Writer.rollBack] for a trial. Nobody has agreed to a trial's changes, so
// it takes them out of a file even if some are in lines that have been edited since, and have to stay.
func (w *Writer) undoTrial(entry *Entry, made []Change) (kept []string, err error) {
	w.removeBytecode(entry.CreatedFolders)
	made = slices.Clone(made)
	for i, c := range made {
		now, err := w.store.readContent(c.Path)
		if err != nil {
			return nil, err
		}
		if _, conflict := c.inverse(now); conflict == nil || conflict.Line == 0 {
			continue
		}
		// This rewrites the change as if the later edits had been there before it.
		merged, isWhole := merge.CarryWhatFits(c.After.Text, c.Before.Text, now.Text)
		made[i].Before = &Content{Text: merged, Mode: c.Before.Mode}
		made[i].After = &Content{Text: now.Text, Mode: c.After.Mode}
		if !isWhole {
			kept = append(kept, c.Path)
		}
	}
	untouched, err := w.undoChanges(entry, made)
	if err != nil {
		return nil, err
	}
	kept = append(kept, untouched...)
	return kept, w.forget(trialFile, entry, kept)
}
