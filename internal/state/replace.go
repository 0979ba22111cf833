package state

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sync/errgroup"

	"github.com/fixpack/fixpack/internal/text"
)

// maxParallelWrites is how many temporary files are written at once. It lets
// the file system serve many of their fsync calls with one flush.
const maxParallelWrites = 32

// replaceFiles makes the changes, which must be [inWritingOrder], and returns how
// many of them it made. It writes every temporary file before it replaces the
// first of the user's, so that a full disk stops the run while there is nothing to undo.
//
// The one exception is the deletion of [blockingFiles], which has to come first.
func (w *Writer) replaceFiles(id string, changes []Change) (done int, err error) {
	for _, c := range changes[:len(blockingFiles(changes))] {
		if err := w.putInPlace(id, c); err != nil {
			return done, err
		}
		done++
	}
	for _, dir := range w.store.MissingFolders(changes) {
		if err := w.step("create", string(dir), func() error { return w.disk.Mkdir(string(dir), 0o777) }); err != nil {
			return done, err
		}
	}
	if err := w.writeTempFiles(id, changes); err != nil {
		return done, err
	}
	for _, c := range changes[done:] {
		if err := w.putInPlace(id, c); err != nil {
			return done, err
		}
		done++
	}
	w.syncFolders(changes)
	return done, nil
}

// blockingFiles returns the paths of the files that the changes delete and that
// are in the way of a file that they write. Deleted "notes" blocks a new
// "notes/today.txt", and deleted "plans/old.txt" blocks a new file "plans".
// Some disks ignore case, so deleted "a.py" blocks a new "A.py" too.
func blockingFiles(changes []Change) map[string]bool {
	written := map[string]bool{}
	neededFolders := map[string]bool{}
	for _, c := range changes {
		if c.After == nil {
			continue
		}
		name := text.Folded(c.Path)
		written[name] = true
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			neededFolders[dir] = true
		}
	}
	blocking := map[string]bool{}
	for _, c := range changes {
		if c.After != nil {
			continue
		}
		name := text.Folded(c.Path)
		for dir := name; dir != "."; dir = path.Dir(dir) {
			if neededFolders[name] || written[dir] {
				blocking[c.Path] = true
			}
		}
	}
	return blocking
}

// inWritingOrder returns the changes with the deletions of [blockingFiles] first.
func inWritingOrder(changes []Change) []Change {
	blocking := blockingFiles(changes)
	var first, rest []Change
	for _, c := range changes {
		if blocking[c.Path] {
			first = append(first, c)
		} else {
			rest = append(rest, c)
		}
	}
	return append(first, rest...)
}

// tempName returns the path of the temporary file that the run id renames to
// name. It is in the same folder, as a rename cannot cross file systems. It is
// not random, because recovery has to find it.
func tempName(id, name string) string {
	return path.Join(path.Dir(name), fmt.Sprintf(".fixpack-%s-%s.tmp", id, Hash(name)[:16]))
}

// writeTempFiles writes the temporary file of each change that is not a deletion.
func (w *Writer) writeTempFiles(id string, changes []Change) error {
	var group errgroup.Group
	group.SetLimit(maxParallelWrites)
	for _, c := range changes {
		if c.After != nil {
			group.Go(func() error {
				return w.step("write", c.Path, func() error { return w.writeTempFile(id, c) })
			})
		}
	}
	return group.Wait()
}

// writeTempFile writes c.After under its temporary name, with the owner of the file that it replaces.
func (w *Writer) writeTempFile(id string, c Change) error {
	name := tempName(id, c.Path)
	if c.After.Symlink {
		return w.disk.Symlink(c.After.Text, name)
	}
	return w.createFile(name, cmp.Or(c.After.Mode.Perm(), 0o666), func(f *os.File) error {
		if _, err := f.WriteString(c.After.Text); err != nil {
			return err
		}
		if old, err := w.disk.Lstat(cmp.Or(c.MovedFrom, c.Path)); err == nil {
			copyOwner(f, old)
		}
		if err := setMode(f, c.After.Mode); err != nil {
			return err
		}
		return f.Sync()
	})
}

// setMode gives f the mode bits that the umask removed when it was created.
// It calls chmod only if it has to, as some file systems refuse every chmod.
func setMode(f *os.File, mode fs.FileMode) error {
	if info, err := f.Stat(); err != nil || mode == 0 || info.Mode() == mode {
		return err
	}
	return f.Chmod(mode)
}

// putInPlace deletes the change's file, or renames its temporary file over it.
// It first checks once more that the file is unchanged, since the lock holds off
// other fixpack processes but not an editor.
func (w *Writer) putInPlace(id string, c Change) error {
	if _, err := w.store.readUnchanged(c); err != nil {
		return err
	}
	if c.After == nil {
		return w.remove(c.Path)
	}
	// If the run deletes such a file, it has done so by now. The rename would overwrite any other.
	if c.Before == nil {
		if other, _ := w.store.otherSpelling(c.Path); other != "" { // readUnchanged has reported any error
			return fmt.Errorf("cannot create %s: on this disk that is the same name as %s; move that away first", c.Path, other)
		}
	}
	if err := w.removeEmptyFolder(c.Path); err != nil {
		return err
	}
	return w.rename(tempName(id, c.Path), c.Path)
}
