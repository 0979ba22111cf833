package state

import "slices"

// NewestRun returns the ID of the newest run in the journal, or "" if there is none.
func (s *Store) NewestRun() (string, error) {
	ids, err := s.runIDs(journalDir)
	if len(ids) == 0 {
		return "", err
	}
	return ids[0], err
}

// ForgetRunsAfter takes the runs that are newer than id out of the journal. It is
// for runs whose changes have been taken back, or are about to be recorded as a part of a larger one.
func (w *Writer) ForgetRunsAfter(id string) error {
	ids, err := w.store.runIDs(journalDir)
	if err != nil {
		return err
	}
	newer := slices.DeleteFunc(ids, func(other string) bool { return runNumber(other) <= runNumber(id) })
	return w.removeRuns(newer)
}
