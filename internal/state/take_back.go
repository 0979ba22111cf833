package state

import (
	"context"
	"errors"
)

// Read returns the file or symlink at name, or nil if there is none.
func (s *Store) Read(name string) (*Content, error) { return s.readContent(name) }

// AwaitLaterSecond waits until another program can change the Python files among
// paths without Python taking the new texts for those that it has compiled.
func (s *Store) AwaitLaterSecond(paths []string) { awaitLaterSecond(s.root, paths) }

// TakeBack undoes changes that another program has made, and leaves nothing in the journal.
// It stores them as a trial first, so that the next command finishes the job if this one is killed.
func (s *Store) TakeBack(ctx context.Context, run Run) error {
	if len(run.Changes)+len(run.CreatedFolders) == 0 {
		return nil
	}
	t, err := s.BeginTrials(ctx)
	if err != nil {
		return err
	}
	defer t.Close()
	run.Changes = inWritingOrder(run.Changes)
	entry, err := s.newEntry(run)
	if err != nil {
		return err
	}
	w, err := s.Lock(ctx)
	if err != nil {
		return err
	}
	err = w.saveTrial(entry, run.Changes)
	w.Unlock()
	if err != nil {
		return errors.Join(err, errors.New("nothing was undone"))
	}
	return t.end(ctx, entry, run.Changes)
}
