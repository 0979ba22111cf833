package workspace

import (
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/fixpack/fixpack/internal/system"
)

// Excluded reports whether a walk of the whole root would pass over the file
// at rel, a resolved path that need not exist. It reads the ignore files on
// each call, so an edited .gitignore counts at once.
func (r *Root) Excluded(rel string) bool {
	return r.newFilter(r.recentGitView()).excludes(rel)
}

// A filter decides which files are the project's own. It remembers the folders
// that it has looked up, so it serves one walk or one question.
type filter struct {
	root    *Root
	git     *gitView
	folders map[string]folder
}

// A folder is a directory, with what its ancestors and its own entries decide about the files in it.
type folder struct {
	ignores *ignoreList // the ignore files in force inside it
	// ignored says that git ignores it or a folder above it, so only tracked files count.
	ignored bool
	// excluded says that no file in it counts.
	excluded bool
	// clone says that it is excluded for being a repository of its own.
	clone bool
}

// An entryLookup returns the type of a folder's entry, and whether there is one of that name.
type entryLookup func(name string) (fs.FileMode, bool)

func (r *Root) newFilter(view *gitView) *filter {
	return &filter{root: r, git: view, folders: map[string]folder{}}
}

// excludes reports whether a walk of the whole root would pass over the file at rel.
func (f *filter) excludes(rel string) bool {
	parent := f.lookUp(path.Dir(rel))
	return parent.excluded || f.skipsFile(parent, rel)
}

// lookUp returns the folder at dir, as a walk of the whole root would come to it.
func (f *filter) lookUp(dir string) folder {
	found, known := f.folders[dir]
	if known {
		return found
	}
	if dir == "." || dir == "/" {
		found.ignores = f.withGitignore(f.root.outerIgnores(f.git.settings()), ".")
	} else {
		found = f.byName(f.lookUp(path.Dir(dir)), dir)
		found = f.byEntries(found, dir, func(name string) (fs.FileMode, bool) {
			info, err := os.Lstat(f.root.Abs(path.Join(dir, name)))
			if err != nil {
				return 0, false
			}
			return info.Mode(), true
		})
	}
	f.folders[dir] = found
	return found
}

// byName returns what can be told about dir, a child of parent, without listing it.
func (f *filter) byName(parent folder, dir string) folder {
	child := folder{ignores: parent.ignores}
	child.ignored = parent.ignored || parent.ignores.ignores(dir, true)
	child.excluded = parent.excluded || IsToolFolder(path.Base(dir)) || child.ignored && !f.git.tracks(dir, true)
	return child
}

// byEntries adds to the result of [filter.byName] what the folder's entries show.
func (f *filter) byEntries(child folder, dir string, holds entryLookup) folder {
	// A submodule has a file named .git, and a clone a folder. Git looks into
	// the latter only if it tracked files there before.
	if mode, ok := holds(".git"); ok && (system.IsRegular(mode) || !f.git.tracks(dir, true)) {
		child.clone = true
	}
	child.excluded = child.excluded || child.clone || isThirdParty(dir, holds)
	if _, ok := holds(".gitignore"); ok {
		child.ignores = f.withGitignore(child.ignores, dir)
	}
	return child
}

// skipsFile follows git, for which no pattern hides a file that it tracks.
func (f *filter) skipsFile(parent folder, rel string) bool {
	if reservedFolder(path.Base(rel)) != "" {
		return true
	}
	ignored := parent.ignored || parent.ignores.ignores(rel, false)
	return ignored && !f.git.tracks(rel, false)
}

func (f *filter) withGitignore(ignores *ignoreList, dir string) *ignoreList {
	src, err := f.root.Read(path.Join(dir, ".gitignore"))
	if err != nil {
		return ignores
	}
	return ignores.with(dir, src)
}

// IsToolFolder reports whether a folder's name alone shows that a tool fills it.
func IsToolFolder(name string) bool {
	switch name {
	case "node_modules", "bower_components", "site-packages", "dist-packages", "__pypackages__", "__pycache__",
		".venv", ".tox", ".nox", ".eggs", ".direnv", ".ipynb_checkpoints", ".yarn", ".hg", ".svn", ".jj":
		return true
	}
	return reservedFolder(name) != ""
}

// isThirdParty reports whether what dir holds shows it to be someone else's code:
// an environment, a tool's cache or vendored modules.
func isThirdParty(dir string, holds entryLookup) bool {
	has := func(name string) bool {
		_, ok := holds(name)
		return ok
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
