package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/fixpack/fixpack/internal/system"
)

// maxLinks ends a cycle of symlinks. Linux stops at the same number.
const maxLinks = 40

// An OutsideError reports a path that fixpack must not touch. It matches [ErrOutside].
type OutsideError struct {
	// Path is spelled as it was given.
	Path string
	// Reason completes a sentence that begins with the path, such as "is outside the root".
	Reason string
}

func (e *OutsideError) Error() string { return e.Path + " " + e.Reason }
func (e *OutsideError) Unwrap() error { return ErrOutside }

// Resolve returns the one name of the file that name stands for: relative to
// the root, with slashes, free of symlinks, spelled as on the disk, and "." for the root itself.
// The name is absolute or relative to the root, and the file need not exist.
//
// A name that leaves the root, or enters .git or .fixpack at any depth, is an
// [*OutsideError]. On Windows, so is one that cannot be a file's, such as NUL or a.py:stream.
func (r *Root) Resolve(name string) (string, error) { return r.resolve(name, true) }

// ResolveEntry is like [Root.Resolve], except that a symlink in the last place
// stands for itself, as it does for deleting and renaming.
func (r *Root) ResolveEntry(name string) (string, error) { return r.resolve(name, false) }

// Within returns the path from dir to file, with slashes, and reports whether dir holds the file.
// It goes by the names alone, and follows no symlink.
func Within(dir, file string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, file)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func (r *Root) resolve(name string, followLast bool) (string, error) {
	if strings.ContainsRune(name, 0) {
		return "", &OutsideError{name, "holds a NUL byte"}
	}
	w := resolver{root: r.dir, at: r.dir, followLast: followLast}
	err := w.follow(filepath.FromSlash(name))
	if refused, ok := errors.AsType[*OutsideError](err); ok {
		return "", &OutsideError{name, refused.Reason}
	} else if err != nil {
		return "", relativeError(name, err)
	}
	rel, inside := Within(r.dir, w.at)
	if !inside {
		if w.links > 0 {
			return "", &OutsideError{name, "leads out of the root through a symlink"}
		}
		return "", &OutsideError{name, "is outside the root"}
	}
	for part := range strings.SplitSeq(rel, "/") {
		if folder := reservedFolder(part); folder != "" {
			return "", &OutsideError{name, fmt.Sprintf("is in %s, which is not for editing", folder)}
		}
	}
	return rel, nil
}

// A resolver follows a path one name at a time, as the kernel does.
// [filepath.EvalSymlinks] will not do: it fails on a file that is yet to be
// created, and so cannot say where a dangling symlink would put one. Nor does
// it follow a junction on Windows, or correct the letter case on macOS.
type resolver struct {
	root       string   // the folder that the path is meant to be in, or "" if it may lead anywhere
	at         string   // absolute, with no symlink in it
	ahead      []string // names still to follow, the next one last
	links      int      // symlinks followed so far
	followLast bool     // whether a symlink in the last place is followed too
}

// push puts the parts of a path next in line. An absolute one starts again from the top.
func (w *resolver) push(name string) error {
	if system.IsWindows {
		name = withoutLongPrefix(name)
	}
	if w.isOnOtherVolume(name) {
		return &OutsideError{name, "is outside the root"}
	}
	volume := filepath.VolumeName(name)
	name = name[len(volume):]
	if len(volume) == len("c:") {
		volume = strings.ToUpper(volume) // VS Code writes it in lower case, and most other programs do not
	}
	if volume != "" || strings.HasPrefix(name, string(filepath.Separator)) {
		w.at = cmp.Or(volume, filepath.VolumeName(w.at)) + string(filepath.Separator)
	}
	for _, part := range slices.Backward(strings.Split(name, string(filepath.Separator))) {
		if part != "" && part != "." {
			w.ahead = append(w.ahead, part)
		}
	}
	return nil
}

// isOnOtherVolume reports whether a path on Windows starts at a device, a drive's current folder, or a
// network share other than the root's. Merely to look at \\host\share would send that host the user's login.
func (w *resolver) isOnOtherVolume(name string) bool {
	volume := filepath.VolumeName(name)
	switch {
	case w.root == "" || volume == "":
		return false
	case len(volume) == len("c:"):
		return !filepath.IsAbs(name)
	}
	return !strings.EqualFold(volume, filepath.VolumeName(w.root))
}

// follow moves w.at along a path.
func (w *resolver) follow(path string) error {
	err := w.push(path)
	for err == nil && len(w.ahead) > 0 {
		last := len(w.ahead) - 1
		name := w.ahead[last]
		w.ahead = w.ahead[:last]
		err = w.step(name, last > 0 || w.followLast)
	}
	return err
}

func (w *resolver) step(name string, followLink bool) error {
	if system.IsWindows && w.root != "" {
		if reason := notOnWindows(name); reason != "" {
			return &OutsideError{name, reason}
		}
	}
	next := filepath.Join(w.at, name)
	mode, err := system.ModeOf(next)
	switch {
	case errors.Is(err, syscall.ENAMETOOLONG):
		return err
	case err != nil || name == "..":
		w.at = next // whoever opens the file reports what is wrong with it
		return nil
	case mode&fs.ModeSymlink == 0 || !followLink || w.isMountAboveRoot(next):
		w.at = filepath.Join(w.at, storedName(diskFolder(w.at), name))
		return nil
	}
	w.links++
	if w.links > maxLinks {
		return syscall.ELOOP
	}
	target, err := os.Readlink(next)
	if err != nil {
		return err
	}
	return w.push(target)
}

// isMountAboveRoot reports whether Windows has mounted a volume at link, and the root is on it.
// That is a junction too, but its target is a name that few programs can use.
func (w *resolver) isMountAboveRoot(link string) bool {
	if !system.IsWindows {
		return false
	}
	target, _ := os.Readlink(link) // "" is no volume
	_, holdsRoot := Within(link, w.root)
	return strings.HasPrefix(target, `\\?\Volume{`) && (w.root == "" || holdsRoot)
}

// RealPath returns the one absolute name of a path: as much of it as exists is
// free of symlinks and spelled as on the disk.
func RealPath(path string) string {
	abs, err := filepath.Abs(path)
	if err != nil {
		return filepath.Clean(path)
	}
	w := resolver{followLast: true}
	if w.follow(abs) == nil {
		return w.at
	}
	return filepath.Join(RealPath(filepath.Dir(abs)), filepath.Base(abs))
}
