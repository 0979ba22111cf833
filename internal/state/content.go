package state

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Content is the file or symlink at a path. A nil *Content means that there is none.
type Content struct {
	// Text is the file's bytes, or the symlink's target.
	Text string
	// Mode is the file's mode. In a change's After, zero keeps the mode that the
	// file has, and gives a new file the default one.
	Mode fs.FileMode
	// Symlink is true for a symlink and false for a regular file.
	Symlink bool
}

// A Change creates, edits or deletes the file at one path. A move is two
// changes: one deletes the source, and the other names it as MovedFrom.
type Change struct {
	// Path is relative to the root, as [workspace.Root.ResolveEntry] returns it.
	Path string
	// MovedFrom is the path that the file had before a move, or "".
	MovedFrom string
	// Before is what the path must hold for the change to be made. It is nil for a new file.
	Before *Content
	// After is what the path is to hold. It is nil for a deletion.
	After *Content
}

func (c Change) changesMode() bool {
	return c.Before != nil && c.After != nil && c.Before.Mode != c.After.Mode
}

// A ChangedError reports a file that has changed since it was read.
type ChangedError struct {
	// Path is the file's path from the root.
	Path string
}

func (e *ChangedError) Error() string {
	return e.Path + " changed while fixpack was working on it; run the command again"
}

// sameContent reports whether a and b are equal, ignoring their modes.
func sameContent(a, b *Content) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Text == b.Text && a.Symlink == b.Symlink
}

// checkEditable checks that name is a path inside the root that may be edited,
// and that it is in resolved form: no ".." and no symlinked folder is part of it.
func (s *Store) checkEditable(name string) error {
	resolved, err := s.root.ResolveEntry(name)
	if err == nil && (resolved != name || name == ".") {
		return &workspace.OutsideError{Path: name, Reason: "now leads to " + resolved}
	}
	return err
}

// otherSpelling returns the path of the file that a disk which ignores case finds at name, if
// its last part is spelled otherwise there. If not, it returns "" and the error of checkEditable.
func (s *Store) otherSpelling(name string) (string, error) {
	err := s.checkEditable(name)
	if err == nil {
		return "", nil
	}
	stored, _ := s.root.ResolveEntry(name) // "" is no spelling of name
	if path.Dir(stored) == path.Dir(name) && text.IsRespelling(stored, name) {
		return stored, nil
	}
	return "", err
}

// readContent returns what is on disk at name, or nil if no file is. A file with another spelling
// does not count, so that a move from a.py to A.py is a deletion and a creation like any other.
func (s *Store) readContent(name string) (*Content, error) {
	if other, err := s.otherSpelling(name); err != nil || other != "" {
		return nil, err
	}
	mode, err := system.ModeOf(s.root.Abs(name))
	switch {
	case isNotExist(err):
		return nil, nil
	case err != nil:
		return nil, fileError("read", name, err)
	case mode.IsDir():
		return nil, nil // a file may replace a folder; removeEmptyFolder checks that it is empty
	case mode.Type() == fs.ModeSymlink:
		target, err := os.Readlink(s.root.Abs(name))
		return &Content{Text: target, Symlink: true}, fileError("read", name, err)
	}
	src, err := s.root.Read(name)
	return &Content{Text: src, Mode: mode}, err
}

// readUnchanged returns what is on disk at c.Path, or a [*ChangedError] if that is not c.Before.
func (s *Store) readUnchanged(c Change) (*Content, error) {
	now, err := s.readContent(c.Path)
	if err == nil && !sameContent(now, c.Before) {
		return nil, &ChangedError{c.Path}
	}
	return now, err
}

// isNotExist reports whether err means that there is no such file, which is
// also so if a regular file is where its folder should be.
func isNotExist(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
