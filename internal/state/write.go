package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Run is everything that one command changes. It is written, and reverted, as a whole.
type Run struct {
	// Command names the command in the journal, such as "apply".
	Command string
	// Changes has one change for each path.
	Changes []Change
	// Receipts has one receipt for each plan that the run applies.
	Receipts []Receipt
	// CreatedFolders is for changes that another program has made already. It has the folders that came with them, parents first.
	CreatedFolders []string

	// SkipsNothing keeps a revert from putting its packs on the skiplist.
	SkipsNothing bool

	reverts *Entry // the run that this one undoes, if it comes from Store.Undo
}

// Write makes all of the run's changes or none, and returns its ID in the
// journal. It returns a [*ChangedError] if a file differs from its change's Before,
// and [ErrBusy] while trials are open.
func (w *Writer) Write(run Run) (id string, err error) {
	if err := w.checkNoTrials(); err != nil {
		return "", err
	}
	entry, err := w.store.prepareRun(&run)
	if err != nil {
		return "", err
	}
	if err := w.begin(entry, run); err != nil {
		return "", w.abort(entry, nil, err)
	}
	done, err := w.replaceFiles(entry.ID, run.Changes)
	if err != nil {
		return "", w.abort(entry, run.Changes[:done], err)
	}
	if err := w.finish(entry); err != nil {
		return "", w.abort(entry, run.Changes, err)
	}
	return entry.ID, nil
}

// Record adds to the journal a run whose changes an editor has made, and returns
// its ID. It changes none of the user's files. For a revert it removes the folders
// that are left empty, as an editor deletes only files.
func (w *Writer) Record(run Run) (id string, err error) {
	entry, err := w.store.newEntry(run)
	if err != nil {
		return "", err
	}
	if err := w.saveEditorRun(entry, run); err != nil {
		return "", errors.Join(err, w.discardEditorRun(entry.ID))
	}
	w.removeFolders(entry.RemovedFolders)
	w.prune()
	return entry.ID, nil
}

// saveEditorRun stores a run's texts, receipts and entry. It writes no
// pending.json, because recovery must never touch files that an editor is changing.
func (w *Writer) saveEditorRun(entry *Entry, run Run) error {
	if err := w.saveTexts(entry, run.Changes); err != nil {
		return err
	}
	if err := w.saveReceipts(entry.ID, run.Receipts); err != nil {
		return err
	}
	return w.addToJournal(entry, func() error { return w.save(entryFile(entry.ID), plainjson.MustMarshal(entry, "  "), 0o666) })
}

// discardEditorRun removes what saveEditorRun stored before it failed.
func (w *Writer) discardEditorRun(id string) error {
	if err := w.removeReceipts(id); err != nil {
		return err
	}
	return w.remove(textsFile(id))
}

// prepareRun makes a run's changes ready to be written, and returns its entry.
func (s *Store) prepareRun(run *Run) (entry *Entry, err error) {
	run.Changes, err = s.prepareChanges(inWritingOrder(run.Changes))
	if err != nil {
		return nil, err
	}
	entry, err = s.newEntry(*run)
	if err != nil {
		return nil, err
	}
	entry.CreatedFolders = s.MissingFolders(run.Changes)
	return entry, nil
}

// prepareChanges checks that each change can be made. It returns the changes
// with their modes filled in: those that the files have, and those that they are to have.
func (s *Store) prepareChanges(changes []Change) ([]Change, error) {
	found := make(map[string]*Content, len(changes))
	for _, c := range changes {
		now, err := s.readUnchanged(c)
		if err != nil {
			return nil, err
		}
		if c.After != nil && len(c.After.Text) > text.MaxSource {
			return nil, fmt.Errorf("%s would be %w", c.Path, workspace.ErrTooLarge)
		}
		// A rename needs only the folder's permission, so it would replace a read-only file.
		overwrites := now != nil && !now.Symlink && c.After != nil
		if overwrites && !writable(s.root.Abs(c.Path)) {
			return nil, fmt.Errorf("%s is read-only; make it writable, or leave it out", c.Path)
		}
		found[c.Path] = now
	}
	changes = slices.Clone(changes)
	for i, c := range changes {
		changes[i].Before = found[c.Path]
		if origin := found[cmp.Or(c.MovedFrom, c.Path)]; origin != nil && c.After != nil {
			changes[i].After = &Content{Text: c.After.Text, Mode: cmp.Or(system.StorableMode(c.After.Mode), origin.Mode), Symlink: c.After.Symlink}
		}
	}
	return changes, nil
}

// newEntry returns the journal's entry for run, with the next free ID.
func (s *Store) newEntry(run Run) (*Entry, error) {
	id, err := s.nextID()
	if err != nil {
		return nil, err
	}
	entry := &Entry{Version: formatVersion, ID: id, Time: time.Now().UTC().Truncate(time.Second), Command: run.Command}
	entry.Files = make([]File, len(run.Changes))
	for i, c := range run.Changes {
		entry.Files[i] = File{Path: Path(c.Path), MovedFrom: Path(c.MovedFrom), Before: summarize(c.Before), After: summarize(c.After)}
	}
	for _, dir := range run.CreatedFolders {
		entry.CreatedFolders = append(entry.CreatedFolders, Path(dir))
	}
	listed := map[Plan]bool{}
	for _, r := range run.Receipts {
		plan := Plan{ID: r.PlanID, Pack: r.PackID, Recipe: r.Recipe, Context: r.Context}
		if !listed[plan] {
			listed[plan] = true
			entry.Plans = append(entry.Plans, plan)
		}
	}
	if reverted := run.reverts; reverted != nil {
		entry.Reverts = reverted.ID
		entry.Plans = run.undonePlans()
		entry.RemovedFolders = reverted.CreatedFolders
	}
	if err := entry.validate(); err != nil {
		return nil, fmt.Errorf("cannot record the run: %w", err)
	}
	return entry, nil
}

// begin stores all that another process needs to complete or undo the run if this one is killed.
func (w *Writer) begin(entry *Entry, run Run) error {
	if err := w.saveTexts(entry, run.Changes); err != nil {
		return err
	}
	if err := w.save(pendingFile, plainjson.MustMarshal(entry, "  "), 0o666); err != nil {
		return err
	}
	return w.saveReceipts(entry.ID, run.Receipts)
}

// finish ends a run whose files are all in place. Renaming pending.json into
// the journal commits the transaction; recovery may safely repeat the steps before that.
func (w *Writer) finish(entry *Entry) error {
	w.removeFolders(entry.RemovedFolders)
	if err := w.addToJournal(entry, func() error { return w.rename(pendingFile, entryFile(entry.ID)) }); err != nil {
		return err
	}
	w.syncFolder(journalDir)
	w.prune()
	return nil
}

// addToJournal calls storeEntry, which must put entry in the journal. For a
// revert it first adds the packs to the skiplist, and restores the skiplist if
// storeEntry fails.
func (w *Writer) addToJournal(entry *Entry, storeEntry func() error) error {
	packs := revertedPacks(entry.Plans)
	if entry.Reverts == "" || len(packs) == 0 {
		return storeEntry()
	}
	previous, err := w.store.Skiplist()
	if err != nil {
		return err
	}
	if err := w.Skip(packs); err != nil {
		return err
	}
	if err := storeEntry(); err != nil {
		return errors.Join(err, w.SaveSkiplist(previous))
	}
	return nil
}

// abort undoes the changes that a failed run had made. It returns cause, with a
// note on the state in which the files are left.
func (w *Writer) abort(entry *Entry, made []Change, cause error) error {
	kept, err := w.rollBack(entry, made)
	switch {
	case err != nil:
		return fmt.Errorf("%w; undoing the run failed too (%w), so the next fixpack command will recover it", cause, err)
	case len(kept) > 0:
		return fmt.Errorf("%w; the run was undone%s", cause, describeKept(kept, entry.ID))
	}
	return fmt.Errorf("%w (no file was changed)", cause)
}
