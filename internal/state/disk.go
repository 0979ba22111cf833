package state

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"github.com/fixpack/fixpack/internal/system"
)

// step runs do, which makes one change to the disk, and words its error as
// "cannot VERB NAME". Each step is a point at which tests fail or kill a write.
func (w *Writer) step(verb, name string, do func() error) error {
	err := w.store.beforeStep(verb + " " + name)
	if err == nil {
		err = do()
	}
	return fileError(verb, name, err)
}

// save writes a file of .fixpack atomically, and flushes it to the disk.
func (w *Writer) save(name string, data []byte, perm fs.FileMode) error {
	err := w.writeAtomically(name, perm, func(f *os.File) error {
		if _, err := f.Write(data); err != nil {
			return err
		}
		return f.Sync()
	})
	if err != nil {
		return err
	}
	w.syncFolder(path.Dir(name))
	return nil
}

// writeAtomically has fill write the draft file and then renames that to name,
// so that a reader never sees half a file.
func (w *Writer) writeAtomically(name string, perm fs.FileMode, fill func(*os.File) error) error {
	if err := w.step("write", name, func() error { return w.createFile(draftFile, perm, fill) }); err != nil {
		return err
	}
	return w.rename(draftFile, name)
}

// createFile makes a new file and has fill write to it. Whatever an interrupted
// run left under the name is removed, not opened: it might be a symlink.
func (w *Writer) createFile(name string, perm fs.FileMode, fill func(*os.File) error) error {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f, err := w.disk.OpenFile(name, flags, perm)
	if errors.Is(err, fs.ErrExist) {
		if removeErr := system.Remove(w.disk, name); removeErr != nil {
			return err
		}
		f, err = w.disk.OpenFile(name, flags, perm)
	}
	if err != nil {
		return err
	}
	fillErr := fill(f)
	if err := errors.Join(fillErr, f.Close()); err != nil {
		_ = system.Remove(w.disk, name) // the first error is the one to report
		return err
	}
	return nil
}

func (w *Writer) rename(from, to string) error {
	return w.step("replace", to, func() error {
		return system.Retry(func() error { return w.disk.Rename(from, to) })
	})
}

// remove deletes the file or empty folder at name, if there is one.
func (w *Writer) remove(name string) error {
	return w.step("remove", name, func() error {
		if _, err := w.disk.Lstat(name); isNotExist(err) {
			return nil
		}
		return system.Remove(w.disk, name)
	})
}
