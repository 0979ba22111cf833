package workspace

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// A Listing is the result of a walk.
type Listing struct {
	Files      []string // resolved, sorted, each once
	Unreadable []error  // folders that could not be listed
	Clones     []string // folders that were passed over for being repositories of their own
	Excluded   []string // named paths that were passed over, under ForceExclude
}

// WalkOptions narrow a walk. The zero value lists all of the project's own files.
type WalkOptions struct {
	// Keep, if not nil, says which files to list.
	Keep func(rel string) bool
	// SkipFolder, if not nil, says which folders to pass over besides the usual ones.
	SkipFolder func(dir string) bool
	// ForceExclude passes over a path that was named, if a walk of the whole root would.
	ForceExclude bool
}

// Walk lists the project's own regular files under paths (by default, the
// root) for which keep, if not nil, is true. Paths are absolute or relative to
// the root.
//
// It passes over symlinks, what git ignores, other repositories, and folders of
// libraries. A file or folder that is named in paths is never passed over itself.
func (r *Root) Walk(paths []string, keep func(rel string) bool) (Listing, error) {
	return r.WalkWith(paths, WalkOptions{Keep: keep})
}

// WalkWith is like [Root.Walk], with more options.
func (r *Root) WalkWith(paths []string, opts WalkOptions) (Listing, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	w := walker{filter: r.newFilter(r.newGitView()), opts: opts}
	for _, name := range paths {
		if err := w.start(name); err != nil {
			return Listing{}, err
		}
	}
	slices.Sort(w.Files)
	w.Files = slices.Compact(w.Files)
	return w.Listing, nil
}

type walker struct {
	Listing
	*filter
	opts WalkOptions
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
	case !info.Mode().IsRegular():
		return relativeError(rel, ErrNotRegular)
	case w.opts.ForceExclude && w.excludes(rel):
		w.Excluded = append(w.Excluded, rel)
	default:
		w.add(rel)
	}
	return nil
}

func (w *walker) startInFolder(dir string) error {
	start := w.lookUp(dir)
	if !w.opts.ForceExclude {
		start = folder{ignores: start.ignores}
	}
	if start.excluded {
		w.Excluded = append(w.Excluded, dir)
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
	for _, entry := range entries {
		rel := path.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			w.enter(rel, current)
		case entry.Type().IsRegular() && !w.skipsFile(current, rel):
			w.add(rel)
		}
	}
}

func (w *walker) enter(dir string, parent folder) {
	child := w.byName(parent, dir)
	if child.excluded || w.opts.SkipFolder != nil && w.opts.SkipFolder(dir) {
		return
	}
	entries, err := os.ReadDir(w.root.Abs(dir))
	if err != nil {
		w.Unreadable = append(w.Unreadable, relativeError(dir, err))
		return
	}
	child = w.byEntries(child, dir, func(name string) (fs.FileMode, bool) {
		i, ok := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		if !ok {
			return 0, false
		}
		return entries[i].Type(), true
	})
	if child.clone {
		w.Clones = append(w.Clones, dir)
	}
	if !child.excluded {
		w.visit(dir, entries, child)
	}
}

func (w *walker) add(rel string) {
	if w.opts.Keep == nil || w.opts.Keep(rel) {
		w.Files = append(w.Files, rel)
	}
}
