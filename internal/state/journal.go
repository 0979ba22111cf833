package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Journal returns the runs that wrote, newest first. If some cannot be read it
// returns the others, with an error that names each.
func (s *Store) Journal() ([]Entry, error) {
	ids, err := s.runs(journalDir)
	problems := []error{err}
	var entries []Entry
	for _, id := range ids {
		entry, err := s.entry(id)
		if err == nil {
			entries = append(entries, *entry)
		} else if !errors.Is(err, fs.ErrNotExist) { // pruned by another process just now
			problems = append(problems, err)
		}
	}
	return entries, errors.Join(problems...)
}

func entryFile(id string) string { return journalDir + "/" + id + ".json" }
func textsFile(id string) string { return textsDir + "/" + id + ".json" }

// runNumber returns the number that id spells, or 0 if it is no run's ID.
func runNumber(id string) int {
	n, err := strconv.ParseInt(id, 10, 31)
	if err != nil || n < 1 || strconv.Itoa(int(n)) != id {
		return 0
	}
	return int(n)
}

// runs lists the IDs of the runs that have a file in dir, newest first.
func (s *Store) runs(dir string) ([]string, error) {
	names, err := s.list(dir)
	var ids []string
	for _, name := range names {
		if id, ok := strings.CutSuffix(name, ".json"); ok && runNumber(id) > 0 {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return runNumber(b) - runNumber(a) })
	return ids, err
}

// list returns the names in dir, which need not exist.
func (s *Store) list(dir string) ([]string, error) {
	if err := s.expect(dir, fs.ModeDir); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(s.root.Abs(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, failed("list", dir, err)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, nil
}

func (s *Store) entry(id string) (*Entry, error) {
	entry, err := s.loadEntry(entryFile(id))
	if err == nil && entry.ID != id {
		return nil, &FormatError{Path: entryFile(id), Cause: fmt.Errorf("it describes run %s", entry.ID)}
	}
	return entry, err
}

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

// validate checks what can be checked without the disk. Where a path leads is
// checked each time that it is used.
func (e *Entry) validate() error {
	if runNumber(e.ID) == 0 {
		return fmt.Errorf("%q is not the ID of a run", e.ID)
	}
	seen := make(map[Path]bool, len(e.Files))
	for _, f := range e.Files {
		if seen[f.Path] || f.Before == nil && f.After == nil {
			return fmt.Errorf("it does not say what happened to %q", f.Path)
		}
		seen[f.Path] = true
	}
	return nil
}

// nextID returns the ID for a new run. It insists on being able to read the
// newest entry, so that a journal that is damaged, or is now kept by a newer
// fixpack, is noticed before a run that could not be reverted.
func (s *Store) nextID() (string, error) {
	ids, err := s.runs(journalDir)
	if err != nil {
		return "", err
	}
	last := 0
	if len(ids) > 0 {
		if _, err := s.entry(ids[0]); err != nil {
			return "", err
		}
		last = runNumber(ids[0])
	}
	if ids, err = s.runs(textsDir); len(ids) > 0 {
		last = max(last, runNumber(ids[0]))
	}
	id := strconv.Itoa(last + 1)
	if runNumber(id) == 0 {
		return "", fmt.Errorf("the journal has no ID left after %d; move %s and %s away", last, journalDir, textsDir)
	}
	return id, err
}

// texts is the stored form of a run's old and new texts.
type texts struct {
	Version int               `json:"version"`
	ByHash  map[string][]byte `json:"texts"`
}

// changes returns what the run did, texts included.
func (s *Store) changes(e *Entry) ([]Change, error) {
	var stored texts
	if err := s.load(textsFile(e.ID), &stored); err != nil {
		return nil, err
	}
	var damage error
	restore := func(path Path, sum *Summary) *Content {
		if sum == nil {
			return nil
		}
		text := string(stored.ByHash[sum.Hash])
		if Hash(text) != sum.Hash {
			damage = &FormatError{Path: textsFile(e.ID), Cause: fmt.Errorf("the text of %q does not match its hash", path)}
		}
		return &Content{Text: text, Mode: sum.Mode.Perm(), Symlink: sum.Symlink}
	}
	changes := make([]Change, len(e.Files))
	for i, f := range e.Files {
		changes[i] = Change{string(f.Path), string(f.MovedFrom), restore(f.Path, f.Before), restore(f.Path, f.After)}
	}
	return changes, damage
}
