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
func (w *Writer) replace(id string, changes []Change) (done int, err error) {
	for _, dir := range w.store.missingFolders(changes) {
		if err := w.step("create", string(dir), func() error { return w.disk.Mkdir(string(dir), 0o777) }); err != nil {
			return 0, err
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
		return 0, err
	}
	for i, c := range changes {
		if err := w.swap(id, c); err != nil {
			return i, err
		}
	}
	w.syncFolders(changes)
	return len(changes), nil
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
	return w.rename(temporary(id, c.Path), c.Path)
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
			if _, err := os.Lstat(s.root.Abs(dir)); absent(err) {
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
