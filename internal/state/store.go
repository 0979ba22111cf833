// Package state manages the .fixpack folder: the journal, the receipts and the
// skiplist. It is the only package that changes a user's files.
//
// All that one command changes is a [Run], and a run is written as a transaction:
//
//  1. Take the lock.
//  2. Save the old and new texts, and describe the run in pending.json.
//  3. Write temporary files, and rename them over their targets.
//  4. Rename pending.json into the journal.
//
// If the process is killed on the way, the next one to take the lock finds
// pending.json, and completes the run or undoes it. [Trials] change files in
// the same way, but only for a while.
//
// The folder may have arrived in a cloned repository, so nothing in it is
// trusted: its paths must stay inside the root like those of a patch, and its
// texts are checked against their hashes.
package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/workspace"
)

// The files and folders in .fixpack, as paths from the root.
const (
	SkiplistFile = workspace.StateDir + "/skiplist.json"

	ignoreFile     = workspace.StateDir + "/.gitignore"
	attributesFile = workspace.StateDir + "/.gitattributes"
	lockFile       = workspace.StateDir + "/lock"
	pendingFile    = workspace.StateDir + "/pending.json"
	trialFile      = workspace.StateDir + "/trial.json"
	trialLockFile  = workspace.StateDir + "/trial.lock"
	draftFile      = workspace.StateDir + "/draft" // writeAtomically writes here, then renames
	journalDir     = workspace.StateDir + "/journal"
	textsDir       = workspace.StateDir + "/texts"
	receiptsDir    = workspace.StateDir + "/receipts"
	cacheDir       = workspace.StateDir + "/cache"
)

// ignoreRules is the text of the folder's .gitignore. It hides that file too,
// so that using fixpack leaves git's status clean.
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

// CacheDir creates the cache's folder and returns its absolute path. After an
// error, as in a read-only tree, the caller should go on with no cache.
// Files in the folder may be symlinks: replace them by renaming, never in place.
func (s *Store) CacheDir() (string, error) {
	if err := s.ensureDirs(cacheDir); err != nil {
		return "", err
	}
	return s.root.Abs(cacheDir), nil
}

// ensureDirs creates .fixpack, its .gitignore and dirs, unless they exist.
func (s *Store) ensureDirs(dirs ...string) error {
	for _, dir := range append([]string{workspace.StateDir}, dirs...) {
		if err := os.Mkdir(s.root.Abs(dir), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return fileError("create", dir, err)
		}
		if err := s.checkType(dir, fs.ModeDir); err != nil {
			return err
		}
	}
	return s.writeIfMissing(ignoreFile, ignoreRules)
}

// writeIfMissing writes a file unless it exists, so that the user may edit it.
func (s *Store) writeIfMissing(name, content string) error {
	// An empty file counts as missing: a kill or a full disk cut an earlier attempt short.
	info, err := os.Lstat(s.root.Abs(name))
	if err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return nil
	}
	return fileError("write", name, os.WriteFile(s.root.Abs(name), []byte(content), 0o666))
}

func (s *Store) exists(name string) bool {
	_, err := os.Lstat(s.root.Abs(name))
	return err == nil
}

// regularFile is the [fs.FileMode.Type] of a regular file.
const regularFile fs.FileMode = 0

// checkType checks that name, if it exists, is of the given type, and that none
// of its parent folders is a symlink.
func (s *Store) checkType(name string, kind fs.FileMode) error {
	if dir := path.Dir(name); dir != "." {
		if err := s.checkType(dir, fs.ModeDir); err != nil {
			return err
		}
	}
	mode, err := system.ModeOf(s.root.Abs(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fileError("read", name, err)
	case mode.Type() == kind:
		return nil
	case mode.Type() == fs.ModeSymlink:
		return fmt.Errorf("%s is a symlink, which fixpack does not follow there; remove it", name)
	case kind == fs.ModeDir:
		return fmt.Errorf("%s is not a folder; move it away", name)
	}
	return fmt.Errorf("%s is not a regular file; move it away", name)
}

// fileError rewrites an error of the operating system as "cannot VERB NAME: cause".
// It drops the path inside err, which may be absolute or that of a temporary
// file. It returns nil if err is nil.
func fileError(verb, name string, err error) error {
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
