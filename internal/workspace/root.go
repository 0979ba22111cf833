// Package workspace is the disk under one root: which paths belong to it,
// what its files hold, and which of them are the project's own source.
//
// Every path from outside (a patch, an argument, a journal) passes through
// [Root.Resolve], which gives each file exactly one name. The rest of fixpack
// can therefore compare paths as strings and need not think about symlinks.
package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
)

// StateDir is the folder, directly under the root, that holds fixpack's own files.
const StateDir = ".fixpack"

// Causes that callers tell apart with [errors.Is].
var (
	ErrOutside    = errors.New("outside the root")
	ErrTooLarge   = errors.New("larger than the limit of 10 MB")
	ErrNotRegular = errors.New("not a regular file")
)

// A Root is a directory that confines all reading and writing.
// It caches no file and is safe for concurrent use.
type Root struct {
	dir string // absolute, with no symlink in it

	ignoresCase func() bool
	lastGitView atomic.Pointer[gitView]
}

// FindRoot returns the git repository that encloses dir, or else dir itself.
func FindRoot(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	// As for git, what encloses a folder is decided by where it really is.
	at := RealPath(dir)
	for !exists(filepath.Join(at, ".git")) {
		parent := filepath.Dir(at)
		if parent == at {
			return dir
		}
		at = parent
	}
	return at
}

// Open returns the root at dir, which must be a directory.
func Open(dir string) (*Root, error) {
	r := &Root{dir: RealPath(dir)}
	info, err := os.Stat(r.dir)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a directory", dir)
	}
	r.ignoresCase = sync.OnceValue(r.probeCase)
	return r, nil
}

// Dir returns the root's absolute path, with symlinks resolved.
func (r *Root) Dir() string { return r.dir }

// Abs returns the absolute path of rel, a resolved path.
func (r *Root) Abs(rel string) string { return filepath.Join(r.dir, filepath.FromSlash(rel)) }

// Read returns the bytes of the file at rel, a resolved path. Its errors wrap
// [fs.ErrNotExist], [ErrTooLarge] or [ErrNotRegular] where those apply.
func (r *Root) Read(rel string) (string, error) {
	src, err := readRegular(r.Abs(rel))
	if err != nil {
		return "", relativeError(rel, err)
	}
	return src, nil
}

func readRegular(name string) (string, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	f, err := system.Open(name, os.O_RDONLY|syscall.O_NONBLOCK)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return "", err
	case !system.IsRegular(info.Mode()):
		return "", ErrNotRegular
	case info.Size() > text.MaxSource:
		return "", ErrTooLarge
	}
	data := make([]byte, info.Size()+1)
	n, err := io.ReadFull(f, data)
	if err == nil {
		return readGrown(data, f)
	}
	if !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return "", err
	}
	// Nothing else holds data, and to copy it would be much of a cached scan's work.
	return unsafe.String(&data[0], n), nil
}

// readGrown finishes reading a file that is longer than its size said.
func readGrown(start []byte, rest io.Reader) (string, error) {
	var b strings.Builder
	b.Write(start)
	if _, err := io.Copy(&b, io.LimitReader(rest, text.MaxSource)); err != nil {
		return "", err
	}
	if b.Len() > text.MaxSource {
		return "", ErrTooLarge
	}
	return b.String(), nil
}

// relativeError names the file as the user knows it, not by its absolute path.
func relativeError(rel string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", rel, err)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
