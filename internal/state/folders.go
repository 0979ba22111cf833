package state

import (
	"io/fs"
	"path"
	"slices"

	"github.com/fixpack/fixpack/internal/system"
)

// removeEmptyFolder removes the folder at name, if there is one, to make room
// for a file. It fails if the folder holds anything but empty folders.
func (w *Writer) removeEmptyFolder(name string) error {
	if info, err := w.disk.Lstat(name); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := fs.ReadDir(w.disk.FS(), name) // if this fails, so does the removal below
	for _, entry := range entries {
		if err := w.removeEmptyFolder(path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return w.remove(name)
}

// syncFolder flushes dir, so that the renames in it survive a power cut. Many
// file systems cannot do that, so an error here does not mean that the write failed.
func (w *Writer) syncFolder(dir string) {
	if f, err := w.disk.Open(dir); err == nil {
		_ = f.Sync()
		f.Close()
	}
}

// syncFolders flushes the folder of each change, once.
func (w *Writer) syncFolders(changes []Change) {
	synced := map[string]bool{}
	for _, c := range changes {
		if dir := path.Dir(c.Path); !synced[dir] {
			synced[dir] = true
			w.syncFolder(dir)
		}
	}
}

// MissingFolders returns the folders that have to be created for the changes, parents first.
func (s *Store) MissingFolders(changes []Change) []Path {
	var missing []Path
	seen := map[string]bool{".": true}
	for _, c := range changes {
		if c.After == nil {
			continue
		}
		for dir := path.Dir(c.Path); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			mode, err := system.ModeOf(s.root.Abs(dir))
			replacesFile := err == nil && mode.IsRegular()
			if isNotExist(err) || replacesFile {
				missing = append(missing, Path(dir))
			}
		}
	}
	slices.Sort(missing)
	return missing
}

// removeFolders removes those of dirs that are empty. dirs must list parents first.
func (w *Writer) removeFolders(dirs []Path) {
	for _, dir := range slices.Backward(dirs) {
		name := string(dir)
		info, err := w.disk.Lstat(name)
		if err == nil && info.IsDir() && w.store.checkEditable(name) == nil {
			_ = w.remove(name) // fails, as it should, if someone has put a file there
		}
	}
}
