// Package state keeps the .fixpack folder, and is the one way in which fixpack
// changes a user's files.
//
// A write is a transaction. Under a lock, the old and new texts are saved and
// the run is declared in pending.json; then temporary files are written and
// renamed into place; last, pending.json is renamed into the journal. Whoever
// finds a pending.json that no process is working on finishes or undoes it.
//
// The folder may have arrived in a cloned repository, so nothing in it is
// trusted: its paths are confined like those of a patch, and its texts are
// checked against their hashes.
package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/fixpack/fixpack/internal/workspace"
)

// What the folder holds, relative to the root.
const (
	SkiplistFile = workspace.StateDir + "/skiplist.json"

	ignoreFile     = workspace.StateDir + "/.gitignore"
	attributesFile = workspace.StateDir + "/.gitattributes"
	lockFile       = workspace.StateDir + "/lock"
	pendingFile    = workspace.StateDir + "/pending.json"
	draftFile      = workspace.StateDir + "/draft"
	journalDir     = workspace.StateDir + "/journal"
	textsDir       = workspace.StateDir + "/texts"
	receiptsDir    = workspace.StateDir + "/receipts"
	cacheDir       = workspace.StateDir + "/cache"
)

// The .gitignore hides itself too, so that using fixpack leaves git's status clean.
const ignoreRules = `# Written by fixpack. Only the skiplist is meant to be committed.
*
!skiplist.json
!.gitattributes
`

// A Store is the .fixpack folder of one root. It caches nothing and is safe
// for concurrent use. Methods that only read create nothing.
type Store struct {
	root *workspace.Root

	// beforeStep runs before each change to the disk. Tests fail or kill a write there.
	beforeStep func(step string) error
}

// Open returns the store of root. It does not touch the disk.
func Open(root *workspace.Root) *Store {
	return &Store{root: root, beforeStep: func(string) error { return nil }}
}

// CacheDir returns the absolute path of the cache's folder, which it creates.
// After an error, as in a read-only tree, the caller goes on with no cache.
// Files in the folder may be symlinks: replace them by renaming, never in place.
func (s *Store) CacheDir() (string, error) {
	if err := s.create(cacheDir); err != nil {
		return "", err
	}
	return s.root.Abs(cacheDir), nil
}

// create makes the state folder, its .gitignore, and dirs inside it.
func (s *Store) create(dirs ...string) error {
	for _, dir := range append([]string{workspace.StateDir}, dirs...) {
		if err := os.Mkdir(s.root.Abs(dir), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return failed("create", dir, err)
		}
		if err := s.expect(dir, fs.ModeDir); err != nil {
			return err
		}
	}
	return s.provide(ignoreFile, ignoreRules)
}

// provide writes a file that is the user's to edit once it is there.
func (s *Store) provide(name, content string) error {
	// An empty file is what a kill or a full disk left of an earlier attempt.
	if info, err := os.Lstat(s.root.Abs(name)); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return nil
	}
	return failed("write", name, os.WriteFile(s.root.Abs(name), []byte(content), 0o666))
}

// expect checks that name, if it is there, is of the given type, and that no
// symlink leads to it.
func (s *Store) expect(name string, kind fs.FileMode) error {
	if dir := path.Dir(name); dir != "." {
		if err := s.expect(dir, fs.ModeDir); err != nil {
			return err
		}
	}
	info, err := os.Lstat(s.root.Abs(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return failed("read", name, err)
	case info.Mode().Type() == kind:
		return nil
	case info.Mode().Type() == fs.ModeSymlink:
		return fmt.Errorf("%s is a symlink, which fixpack does not follow there; remove it", name)
	case kind == fs.ModeDir:
		return fmt.Errorf("%s is not a folder; move it away", name)
	}
	return fmt.Errorf("%s is not a regular file; move it away", name)
}

// failed words an error of the operating system with the name that the user
// knows. It returns nil if err is nil.
func failed(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, name, err)
}
