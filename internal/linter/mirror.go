package linter

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A mirror is a temporary folder that looks like the project would if its unsaved texts were saved. It has
// real folders on the way to those texts, and symbolic links for all else, so it is cheap in a project of any size.
type mirror struct {
	temp     string          // holds root, and the configuration from above the project
	root     string          // stands for original
	original string          // the project's root
	made     map[string]bool // the real folders, by their paths from the root
}

// newMirror returns a mirror with the texts of unsaved, which the caller must remove. configNames are the
// names of the configuration that the tool may seek above the project's root.
func newMirror(root string, unsaved []*document, configNames []string) (*mirror, error) {
	m, err := openMirror(root, "", configNames)
	if err != nil {
		return nil, err
	}
	for _, doc := range unsaved {
		if err := m.write(doc.File); err != nil {
			m.remove()
			return nil, err
		}
	}
	return m, nil
}

// openMirror returns a mirror with no texts yet. It is in dir, which is emptied first, or in a temporary folder if dir is "".
func openMirror(root, dir string, configNames []string) (m *mirror, err error) {
	if dir == "" {
		dir, err = os.MkdirTemp("", "fixpack-")
	} else {
		err = errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700))
	}
	if err != nil {
		return nil, err
	}
	m = &mirror{temp: dir, root: filepath.Join(dir, filepath.Base(root)), original: root, made: map[string]bool{}}
	if config := nearestFile(filepath.Dir(realPath(root)), configNames...); config != "" {
		if err := system.Link(config, filepath.Join(dir, filepath.Base(config))); err != nil {
			m.remove()
			return nil, err
		}
	}
	return m, nil
}

// write puts a text in place of the link to its file.
func (m *mirror) write(file File) error {
	// Writing through the link would change the project.
	if err := m.hide(file.Path); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(m.root, file.Path), []byte(file.Text), 0o600)
}

// hide takes the file at rel out of the mirror.
func (m *mirror) hide(rel string) error {
	if !filepath.IsLocal(rel) {
		return &fs.PathError{Op: "mirror", Path: rel, Err: fs.ErrInvalid}
	}
	dir, err := m.folder(path.Dir(rel))
	if err != nil {
		return err
	}
	return removeLink(filepath.Join(dir, path.Base(rel)))
}

// folder makes the folder at rel a real one, and returns its absolute path in the mirror.
func (m *mirror) folder(rel string) (string, error) {
	abs := filepath.Join(m.root, rel)
	if m.made[rel] {
		return abs, nil
	}
	if parent := path.Dir(rel); parent != rel {
		if _, err := m.folder(parent); err != nil {
			return "", err
		}
		if err := removeLink(abs); err != nil {
			return "", err
		}
	}
	if err := os.MkdirAll(abs, 0o700); err != nil {
		return "", err
	}
	m.made[rel] = true
	return abs, linkEntries(filepath.Join(m.original, rel), abs)
}

// linkEntries gives the folder to a link to each entry of the folder from that it lacks.
func linkEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return err
	}
	for _, entry := range entries {
		// The mirror itself may lie in that folder.
		if entry.Name() == workspace.StateDir {
			continue
		}
		if err := system.Link(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// removeLink removes the link at abs, if there is one.
func removeLink(abs string) error {
	if err := os.Remove(abs); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// remove deletes the mirror. It follows no link.
func (m *mirror) remove() {
	_ = os.RemoveAll(m.temp) // what is left is in the system's temporary folder
}
