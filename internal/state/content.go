package state

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/fixpack/fixpack/internal/workspace"
)

// A Content is what stands at a path. A nil *Content means that nothing does.
type Content struct {
	Text    string      // the file's bytes, or the symlink's target
	Mode    fs.FileMode // zero to keep the file's mode, or for a new file's usual one
	Symlink bool
}

// A Change turns what stands at one path into something else. A move is two
// changes: the source's deletion, and a change that names it as MovedFrom.
type Change struct {
	Path, MovedFrom string // as [workspace.Root.ResolveEntry] gives them
	Before, After   *Content
}

// A ChangedError reports a file that is no longer as it was read.
type ChangedError struct{ Path string }

func (e *ChangedError) Error() string {
	return e.Path + " changed while fixpack was working on it; run the command again"
}

// same compares two contents but for their modes.
func same(a, b *Content) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Text == b.Text && a.Symlink == b.Symlink
}

// confine checks that name is the one name of a place that may be edited.
func (s *Store) confine(name string) error {
	resolved, err := s.root.ResolveEntry(name)
	if err == nil && (resolved != name || name == ".") {
		return &workspace.OutsideError{Path: name, Reason: "now leads to " + resolved}
	}
	return err
}

// current returns what stands at name now.
func (s *Store) current(name string) (*Content, error) {
	if err := s.confine(name); err != nil {
		return nil, err
	}
	info, err := os.Lstat(s.root.Abs(name))
	switch {
	case absent(err), err == nil && info.IsDir():
		return nil, nil // a folder is no file, and gives way to one only when it is empty
	case err != nil:
		return nil, failed("read", name, err)
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(s.root.Abs(name))
		return &Content{Text: target, Symlink: true}, failed("read", name, err)
	}
	src, err := s.root.Read(name)
	return &Content{Text: src, Mode: info.Mode()}, err
}

// unchanged returns what stands at the change's path, which must be its Before.
func (s *Store) unchanged(c Change) (*Content, error) {
	now, err := s.current(c.Path)
	if err == nil && !same(now, c.Before) {
		return nil, &ChangedError{c.Path}
	}
	return now, err
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
