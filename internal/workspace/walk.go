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
}

// Walk lists the project's own regular files under paths (by default, the
// root) for which keep, if not nil, is true. Paths are absolute or relative to
// the root.
//
// It passes over symlinks, what git ignores, and folders of libraries. A file
// or folder that is named in paths is never passed over itself.
func (r *Root) Walk(paths []string, keep func(rel string) bool) (Listing, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	w := walker{root: r, keep: keep}
	for _, name := range paths {
		if err := w.start(name); err != nil {
			return Listing{}, err
		}
	}
	slices.Sort(w.Files)
	w.Files = slices.Compact(w.Files)
	return w.Listing, nil
}

// Excluded reports whether a walk of the whole root would pass over the file
// at rel, a resolved path that need not exist. It reads the disk on each call,
// so an edited .gitignore counts at once.
func (r *Root) Excluded(rel string) bool {
	ignores, excluded := r.descend(path.Dir(rel))
	return excluded || reserved(path.Base(rel)) != "" || ignores.ignores(rel, false)
}

// descend returns the ignore files in force inside dir, and whether dir or a
// folder above it is excluded.
func (r *Root) descend(dir string) (ignores *ignoreList, excluded bool) {
	if dir == "." || dir == "/" {
		return r.withGitignore(ignores.with(".", r.infoExclude()), "."), false
	}
	ignores, excluded = r.descend(path.Dir(dir))
	excluded = excluded || skipsFolder(ignores, dir) || isForeign(dir, func(name string) (fs.FileMode, bool) {
		info, err := os.Lstat(r.Abs(path.Join(dir, name)))
		if err != nil {
			return 0, false
		}
		return info.Mode(), true
	})
	return r.withGitignore(ignores, dir), excluded
}

func (r *Root) withGitignore(ignores *ignoreList, dir string) *ignoreList {
	src, err := r.Read(path.Join(dir, ".gitignore"))
	if err != nil {
		return ignores
	}
	return ignores.with(dir, src)
}

type walker struct {
	Listing
	root *Root
	keep func(rel string) bool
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
	case info.Mode().IsRegular():
		w.add(rel)
		return nil
	case !info.IsDir():
		return relativeError(rel, ErrNotRegular)
	}
	entries, err := os.ReadDir(w.root.Abs(rel))
	if err != nil {
		return relativeError(rel, err)
	}
	ignores, _ := w.root.descend(rel)
	w.visit(rel, entries, ignores)
	return nil
}

func (w *walker) visit(dir string, entries []fs.DirEntry, ignores *ignoreList) {
	for _, entry := range entries {
		rel := path.Join(dir, entry.Name())
		switch {
		case entry.IsDir() && !skipsFolder(ignores, rel):
			w.enter(rel, ignores)
		case entry.Type().IsRegular() && reserved(entry.Name()) == "" && !ignores.ignores(rel, false):
			w.add(rel)
		}
	}
}

func (w *walker) enter(dir string, ignores *ignoreList) {
	entries, err := os.ReadDir(w.root.Abs(dir))
	if err != nil {
		w.Unreadable = append(w.Unreadable, relativeError(dir, err))
		return
	}
	holds := func(name string) (fs.FileMode, bool) {
		i, ok := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		if !ok {
			return 0, false
		}
		return entries[i].Type(), true
	}
	if isForeign(dir, holds) {
		return
	}
	if _, ok := holds(".gitignore"); ok {
		ignores = w.root.withGitignore(ignores, dir)
	}
	w.visit(dir, entries, ignores)
}

func (w *walker) add(rel string) {
	if w.keep == nil || w.keep(rel) {
		w.Files = append(w.Files, rel)
	}
}

// skipsFolder reports whether dir is excluded by its name alone.
func skipsFolder(ignores *ignoreList, dir string) bool {
	name := path.Base(dir)
	switch name {
	case "node_modules", "bower_components", "site-packages", "dist-packages", "__pypackages__", "__pycache__",
		".venv", ".tox", ".nox", ".eggs", ".direnv", ".ipynb_checkpoints", ".yarn", ".hg", ".svn", ".jj":
		return true
	}
	return reserved(name) != "" || ignores.ignores(dir, true)
}

// isForeign reports whether what dir holds shows it to be someone else's code:
// an environment, a tool's cache, a submodule or vendored modules.
func isForeign(dir string, holds func(name string) (fs.FileMode, bool)) bool {
	has := func(name string) bool {
		_, ok := holds(name)
		return ok
	}
	if mode, ok := holds(".git"); ok && mode.IsRegular() {
		return true
	}
	switch path.Base(dir) {
	case "venv":
		return !has("__init__.py") // a package may be called venv, as one in Python's own library is
	case "vendor":
		if has("modules.txt") || has("autoload.php") {
			return true
		}
	}
	return slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", ".cargo-checksum.json"}, has)
}
