package state

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"
)

// syncsAtOnce lets the file system serve many files with one flush.
const syncsAtOnce = 32

// replace makes the changes, and returns how many of them it made. Every new
// text is on the disk before the first file is touched, so that a full disk
// stops the run while there is nothing to undo.
//
// Only files that are in the way go before that. They come first in changes.
func (w *Writer) replace(id string, changes []Change) (done int, err error) {
	for inTheWay := filesInTheWay(changes); done < len(inTheWay); done++ {
		if err := w.swap(id, changes[done]); err != nil {
			return done, err
		}
	}
	for _, dir := range w.store.missingFolders(changes) {
		if err := w.step("create", string(dir), func() error { return w.disk.Mkdir(string(dir), 0o777) }); err != nil {
			return done, err
		}
	}
	var staging errgroup.Group
	staging.SetLimit(syncsAtOnce)
	for _, c := range changes {
		if c.After != nil {
			staging.Go(func() error { return w.step("write", c.Path, func() error { return w.stage(id, c) }) })
		}
	}
	if err := staging.Wait(); err != nil {
		return done, err
	}
	for ; done < len(changes); done++ {
		if err := w.swap(id, changes[done]); err != nil {
			return done, err
		}
	}
	w.syncFolders(changes)
	return done, nil
}

// filesInTheWay returns the paths of the deleted files whose place a folder takes, or whose folder a file does.
func filesInTheWay(changes []Change) map[string]bool {
	files, folders := map[string]bool{}, map[string]bool{}
	for _, c := range changes {
		files[c.Path] = c.After != nil
		for dir := path.Dir(c.Path); c.After != nil && dir != "."; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	inTheWay := map[string]bool{}
	for _, c := range changes {
		for dir := c.Path; c.After == nil && dir != "."; dir = path.Dir(dir) {
			if folders[c.Path] || files[dir] {
				inTheWay[c.Path] = true
			}
		}
	}
	return inTheWay
}

// inWritingOrder returns changes with those first that make room for others.
func inWritingOrder(changes []Change) []Change {
	inTheWay := filesInTheWay(changes)
	var first, rest []Change
	for _, c := range changes {
		if inTheWay[c.Path] {
			first = append(first, c)
		} else {
			rest = append(rest, c)
		}
	}
	return append(first, rest...)
}

// temporary names the file that is to become name. It lies in the same folder,
// as a rename cannot cross file systems, and recovery can work it out again.
func temporary(id, name string) string {
	return path.Join(path.Dir(name), fmt.Sprintf(".fixpack-%s-%s.tmp", id, Hash(name)[:16]))
}

func (w *Writer) stage(id string, c Change) error {
	name := temporary(id, c.Path)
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

// setMode puts back what the umask took. It asks for no change that is not
// needed, as some file systems refuse every one.
func setMode(f *os.File, mode fs.FileMode) error {
	if info, err := f.Stat(); err != nil || mode == 0 || info.Mode() == mode {
		return err
	}
	return f.Chmod(mode)
}

// swap looks at the file once more, as late as it can: the lock holds off
// other fixpack processes, but not an editor.
func (w *Writer) swap(id string, c Change) error {
	if _, err := w.store.unchanged(c); err != nil {
		return err
	}
	if c.After == nil {
		return w.remove(c.Path)
	}
	if err := w.removeEmptyFolder(c.Path); err != nil {
		return err
	}
	return w.rename(temporary(id, c.Path), c.Path)
}

// removeEmptyFolder makes room for a file where a folder is. It fails if that holds anything but folders.
func (w *Writer) removeEmptyFolder(name string) error {
	if info, err := w.disk.Lstat(name); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := fs.ReadDir(w.disk.FS(), name) // the removal reports what is wrong
	for _, entry := range entries {
		if err := w.removeEmptyFolder(path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return w.remove(name)
}

func (w *Writer) syncFolders(changes []Change) {
	synced := map[string]bool{}
	for _, c := range changes {
		if dir := path.Dir(c.Path); !synced[dir] {
			synced[dir] = true
			w.syncFolder(dir)
		}
	}
}

// missingFolders returns the folders that the changes need, parents first.
func (s *Store) missingFolders(changes []Change) []Path {
	var missing []Path
	seen := map[string]bool{".": true}
	for _, c := range changes {
		for dir := path.Dir(c.Path); c.After != nil && !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			if info, err := os.Lstat(s.root.Abs(dir)); absent(err) || err == nil && info.Mode().IsRegular() {
				missing = append(missing, Path(dir))
			}
		}
	}
	slices.Sort(missing)
	return missing
}

// removeFolders removes those of dirs that are empty.
func (w *Writer) removeFolders(dirs []Path) {
	for _, dir := range slices.Backward(dirs) {
		name := string(dir)
		if info, err := w.disk.Lstat(name); err == nil && info.IsDir() && w.store.confine(name) == nil {
			_ = w.remove(name) // fails if someone has put a file there, which is as it should be
		}
	}
}
