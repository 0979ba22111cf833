package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Run is everything that one command changes. It is written, and reverted, as a whole.
type Run struct {
	Command  string
	Changes  []Change // each path once
	Receipts []Receipt

	reverts *Entry
}

// Write makes all of the run's changes or none, and returns its ID in the
// journal. A file that is not its change's Before gives a [*ChangedError].
func (w *Writer) Write(run Run) (id string, err error) {
	if run.Changes, err = w.store.inspect(inWritingOrder(run.Changes)); err != nil {
		return "", err
	}
	entry, err := w.store.describe(run)
	if err != nil {
		return "", err
	}
	entry.CreatedFolders = w.store.missingFolders(run.Changes)

	done := 0
	if err = w.begin(entry, run); err == nil {
		done, err = w.replace(entry.ID, run.Changes)
	}
	if err == nil {
		err = w.finish(entry)
	}
	if err != nil {
		return "", w.abandon(entry, run.Changes[:done], err)
	}
	return entry.ID, nil
}

// Record puts in the journal a run that an editor has carried out.
func (w *Writer) Record(run Run) (id string, err error) {
	entry, err := w.store.describe(run)
	if err != nil {
		return "", err
	}
	// With no pending.json: recovery must never touch files that the editor is changing.
	err = w.saveTexts(entry, run.Changes)
	if err == nil {
		err = w.saveReceipts(entry.ID, run.Receipts)
	}
	if err == nil {
		err = w.enter(entry, func() error { return w.save(entryFile(entry.ID), encode(entry, "  "), 0o666) })
	}
	if err != nil {
		return "", errors.Join(err, w.forget(entry.ID))
	}
	w.prune()
	return entry.ID, nil
}

// inspect checks that each change can be made, and returns them with the
// modes that the files have and are to have.
func (s *Store) inspect(changes []Change) ([]Change, error) {
	found := make(map[string]*Content, len(changes))
	for _, c := range changes {
		now, err := s.unchanged(c)
		if err != nil {
			return nil, err
		}
		if c.After != nil && len(c.After.Text) > text.MaxSource {
			return nil, fmt.Errorf("%s would be %w", c.Path, workspace.ErrTooLarge)
		}
		// A rename asks only for the folder's permission, and would go through.
		if now != nil && !now.Symlink && c.After != nil && !writable(s.root.Abs(c.Path)) {
			return nil, fmt.Errorf("%s is read-only; make it writable, or leave it out", c.Path)
		}
		found[c.Path] = now
	}
	changes = slices.Clone(changes)
	for i, c := range changes {
		changes[i].Before = found[c.Path]
		if origin := found[cmp.Or(c.MovedFrom, c.Path)]; origin != nil && c.After != nil {
			changes[i].After = &Content{c.After.Text, cmp.Or(c.After.Mode, origin.Mode), c.After.Symlink}
		}
	}
	return changes, nil
}

func (s *Store) describe(run Run) (*Entry, error) {
	id, err := s.nextID()
	if err != nil {
		return nil, err
	}
	entry := &Entry{Version: formatVersion, ID: id, Time: time.Now().UTC().Truncate(time.Second), Command: run.Command}
	entry.Files = make([]File, len(run.Changes))
	for i, c := range run.Changes {
		entry.Files[i] = File{Path(c.Path), Path(c.MovedFrom), summarize(c.Before), summarize(c.After)}
	}
	listed := map[Plan]bool{}
	for _, r := range run.Receipts {
		if plan := (Plan{r.PlanID, r.PackID, r.Recipe, r.Context}); !listed[plan] {
			listed[plan] = true
			entry.Plans = append(entry.Plans, plan)
		}
	}
	if old := run.reverts; old != nil {
		entry.Reverts, entry.Plans, entry.RemovedFolders = old.ID, old.Plans, old.CreatedFolders
	}
	if err := entry.validate(); err != nil {
		return nil, fmt.Errorf("cannot record the run: %w", err)
	}
	return entry, nil
}

// begin stores all that is needed to finish or undo the run without this process.
func (w *Writer) begin(entry *Entry, run Run) error {
	if err := w.saveTexts(entry, run.Changes); err != nil {
		return err
	}
	if err := w.save(pendingFile, encode(entry, "  "), 0o666); err != nil {
		return err
	}
	return w.saveReceipts(entry.ID, run.Receipts)
}

func (w *Writer) saveTexts(entry *Entry, changes []Change) error {
	stored := texts{Version: formatVersion, ByHash: map[string][]byte{}}
	for i, c := range changes {
		if c.Before != nil {
			stored.ByHash[entry.Files[i].Before.Hash] = []byte(c.Before.Text)
		}
		if c.After != nil {
			stored.ByHash[entry.Files[i].After.Hash] = []byte(c.After.Text)
		}
	}
	// Private, as the files that it copies may be.
	return w.save(textsFile(entry.ID), encode(stored, ""), 0o600)
}

// finish ends a run whose files are all in place. The rename is the moment at
// which the run has happened; what comes before it can be done twice.
func (w *Writer) finish(entry *Entry) error {
	w.removeFolders(entry.RemovedFolders)
	if err := w.enter(entry, func() error { return w.rename(pendingFile, entryFile(entry.ID)) }); err != nil {
		return err
	}
	w.syncFolder(journalDir)
	w.prune()
	return nil
}

// enter has store put the entry in the journal. A revert's packs go on the
// skiplist first, and come off it again if that fails.
func (w *Writer) enter(entry *Entry, store func() error) error {
	packs := packsOf(entry.Plans)
	if entry.Reverts == "" || len(packs) == 0 {
		return store()
	}
	previous, err := w.store.Skiplist()
	if err != nil {
		return err
	}
	if err := w.Skip(packs); err != nil {
		return err
	}
	if err := store(); err != nil {
		return errors.Join(err, w.saveSkiplist(previous))
	}
	return nil
}

// abandon undoes the changes that a failed run had made, and says how things stand.
func (w *Writer) abandon(entry *Entry, made []Change, cause error) error {
	kept, err := w.rollBack(entry, made)
	switch {
	case err != nil:
		return fmt.Errorf("%w; undoing the run failed too (%w), so the next fixpack command will recover it", cause, err)
	case len(kept) > 0:
		return fmt.Errorf("%w; the run was undone%s", cause, exceptFor(kept, entry.ID))
	}
	return fmt.Errorf("%w (no file was changed)", cause)
}
