package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/workspace"
)

// Journal returns the journal's entries, newest first. If some cannot be read it
// returns the others, with an error that names each.
func (s *Store) Journal() ([]Entry, error) {
	ids, err := s.runIDs(journalDir)
	problems := []error{err}
	var entries []Entry
	for _, id := range ids {
		entry, err := s.readEntry(id)
		switch {
		case err == nil:
			entries = append(entries, *entry)
		case errors.Is(err, fs.ErrNotExist):
			// Another process has just pruned it.
		default:
			problems = append(problems, err)
		}
	}
	return entries, errors.Join(problems...)
}

// JournalStamp returns a stamp that changes when a run is added to the journal.
func (s *Store) JournalStamp() workspace.Stamp { return workspace.StampOf(s.root.Abs(journalDir)) }

func entryFile(id string) string { return journalDir + "/" + id + ".json" }

// runNumber returns id as a number, or 0 if it is not a valid ID of a run, such as "007".
func runNumber(id string) int {
	n, err := strconv.ParseInt(id, 10, 31)
	if err != nil || n < 1 || strconv.Itoa(int(n)) != id {
		return 0
	}
	return int(n)
}

// runIDs lists the IDs of the runs that have a file in dir, newest first.
func (s *Store) runIDs(dir string) ([]string, error) {
	names, err := s.listDir(dir)
	var ids []string
	for _, name := range names {
		if id, ok := strings.CutSuffix(name, ".json"); ok && runNumber(id) > 0 {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return runNumber(b) - runNumber(a) })
	return ids, err
}

// listDir returns the names in dir, which need not exist.
func (s *Store) listDir(dir string) ([]string, error) {
	if err := s.checkType(dir, fs.ModeDir); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(s.root.Abs(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fileError("list", dir, err)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, nil
}

// readEntry returns the journal's entry for the run id.
func (s *Store) readEntry(id string) (*Entry, error) {
	entry, err := s.loadEntry(entryFile(id))
	if err == nil && entry.ID != id {
		return nil, &FormatError{Path: entryFile(id), Cause: fmt.Errorf("it describes run %s", entry.ID)}
	}
	return entry, err
}

// loadEntry reads and validates the entry in the stored file called name.
func (s *Store) loadEntry(name string) (*Entry, error) {
	var entry Entry
	if err := s.load(name, &entry); err != nil {
		return nil, err
	}
	if err := entry.validate(); err != nil {
		return nil, &FormatError{Path: name, Cause: err}
	}
	return &entry, nil
}

// nextID returns the ID for a new run. It fails if the newest entry is damaged
// or from a newer fixpack, so that the user learns of that before a write that
// could not be reverted.
func (s *Store) nextID() (string, error) {
	ids, err := s.runIDs(journalDir)
	if err != nil {
		return "", err
	}
	last := 0
	if len(ids) > 0 {
		if _, err := s.readEntry(ids[0]); err != nil {
			return "", err
		}
		last = runNumber(ids[0])
	}
	// Texts can outlive their entry: a run that was only partly undone leaves them for the user.
	ids, err = s.runIDs(textsDir)
	if err != nil {
		return "", err
	}
	if len(ids) > 0 {
		last = max(last, runNumber(ids[0]))
	}
	id := strconv.Itoa(last + 1)
	if runNumber(id) == 0 {
		return "", fmt.Errorf("the journal has no ID left after %d; move %s and %s away", last, journalDir, textsDir)
	}
	return id, nil
}
