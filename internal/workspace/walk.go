package workspace

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/internal/system"
)

// A Listing is the result of a walk.
type Listing struct {
	// Files holds resolved paths, sorted, each once.
	Files []string
	// Unreadable holds an error for each folder that could not be listed.
	Unreadable []error
	// Clones holds the folders that were passed over for being repositories of their own.
	Clones []string
	// Excluded holds the named paths that were passed over because of ForceExclude.
	Excluded []string
}

// WalkOptions narrow a walk. The zero value lists all of the project's own files.
type WalkOptions struct {
	// Keep, if not nil, says which files to list.
	Keep func(rel string) bool
	// SkipFolder, if not nil, says which folders to pass over besides the usual ones.
	SkipFolder func(dir string) bool
	// ForceExclude passes over a path that was named, if a walk of the whole root would.
	ForceExclude bool
	// Symlinks lists symlinks as if they were files.
	Symlinks bool
	// OnExcluded, if not nil, is told of each file and folder that is passed over for not being the project's own.
	OnExcluded func(rel string, isDir bool)
	// OnListed, if not nil, is given the sorted entries of each folder that is walked. It must not change them.
	OnListed func(dir string, entries []fs.DirEntry)
}

// Walk lists the project's own regular files under paths (by default, the root).
// Paths are absolute or relative to the root.
//
// It passes over symlinks, what git ignores, other repositories, and folders of
// libraries. A file or folder that is named in paths is never passed over itself.
func (r *Root) Walk(paths []string, opts WalkOptions) (Listing, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	w := walker{root: r, filter: r.newFilter(r.newGitView()), opts: opts}
	for _, name := range paths {
		if err := w.start(name); err != nil {
			return Listing{}, err
		}
	}
	slices.Sort(w.found.Files)
	w.found.Files = slices.Compact(w.found.Files)
	return w.found, nil
}

type walker struct {
	root   *Root
	filter *filter
	opts   WalkOptions
	found  Listing
}

func (w *walker) start(name string) error {
	rel, err := w.root.Resolve(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(w.root.Abs(rel))
	switch {
	case err != nil:
		return relativeError(rel, err)
	case info.IsDir():
		return w.startInFolder(rel)
	case !system.IsRegular(info.Mode()):
		return relativeError(rel, ErrNotRegular)
	case w.opts.ForceExclude && w.filter.excludes(rel):
		w.found.Excluded = append(w.found.Excluded, rel)
	default:
		w.add(rel)
	}
	return nil
}

func (w *walker) startInFolder(dir string) error {
	// The walk will most likely come to an ignored file, and then has to know whether git tracks it. Asking now saves the wait.
	if dir == "." && exists(w.root.Abs(".gitignore")) {
		var asking sync.WaitGroup
		asking.Go(func() { w.filter.git.tracked() })
		defer asking.Wait()
	}
	start := w.filter.lookUp(dir)
	if !w.opts.ForceExclude {
		start = folder{ignores: start.ignores}
	}
	if start.excluded {
		w.found.Excluded = append(w.found.Excluded, dir)
		return nil
	}
	entries, err := os.ReadDir(w.root.Abs(dir))
	if err != nil {
		return relativeError(dir, err)
	}
	w.visit(dir, entries, start)
	return nil
}

func (w *walker) visit(dir string, entries []fs.DirEntry, current folder) {
	if w.opts.OnListed != nil {
		w.opts.OnListed(dir, entries)
	}
	for _, entry := range entries {
		rel := path.Join(dir, entry.Name())
		kind := entry.Type()
		if system.IsWindows {
			kind = system.Mode(w.root.Abs(rel), kind)
		}
		switch {
		case kind.IsDir():
			w.enter(rel, current)
		case !kind.IsRegular() && (kind != fs.ModeSymlink || !w.opts.Symlinks):
		case w.filter.skipsFile(current, rel):
			w.exclude(rel, false)
		default:
			w.add(rel)
		}
	}
}

func (w *walker) enter(dir string, parent folder) {
	child := w.filter.byName(parent, dir)
	if child.excluded {
		w.exclude(dir, true)
		return
	}
	if w.opts.SkipFolder != nil && w.opts.SkipFolder(dir) {
		return
	}
	entries, err := os.ReadDir(w.root.Abs(dir))
	if err != nil {
		w.found.Unreadable = append(w.found.Unreadable, relativeError(dir, err))
		return
	}
	child = w.filter.byEntries(child, dir, func(name string) (fs.FileMode, bool) {
		i, ok := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		if !ok {
			return 0, false
		}
		return entries[i].Type(), true
	})
	if child.clone {
		w.found.Clones = append(w.found.Clones, dir)
	}
	if child.excluded {
		w.exclude(dir, true)
		return
	}
	w.visit(dir, entries, child)
}

func (w *walker) exclude(rel string, isDir bool) {
	if w.opts.OnExcluded != nil {
		w.opts.OnExcluded(rel, isDir)
	}
}

func (w *walker) add(rel string) {
	if w.opts.Keep == nil || w.opts.Keep(rel) {
		w.found.Files = append(w.found.Files, rel)
	}
}
