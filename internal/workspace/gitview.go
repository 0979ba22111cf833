package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/internal/git"
)

// A gitView is what only the git program can tell about a root: the settings
// for ignoring files, and which files are tracked. Each is asked for at most
// once, when it is first needed. Where git cannot answer, as when it is not
// installed, the ignore files in the root decide alone.
type gitView struct {
	settings func() git.IgnoreSettings
	tracked  func() []string // sorted, and in lower case if case is ignored
	// stamps are those of git's own files, from before git was asked.
	stamps []Stamp
}

func (r *Root) newGitView() *gitView {
	if !r.IsRepository() {
		return &gitView{
			settings: func() git.IgnoreSettings { return git.IgnoreSettings{} },
			tracked:  func() []string { return nil },
		}
	}
	v := &gitView{stamps: r.gitStamps()}
	v.settings = sync.OnceValue(func() git.IgnoreSettings {
		settings, _ := git.ReadIgnoreSettings(context.Background(), r.dir)
		return settings
	})
	v.tracked = sync.OnceValue(func() []string {
		files, _ := git.Tracked(context.Background(), r.dir)
		for i, file := range files {
			files[i] = v.fold(file)
		}
		slices.Sort(files)
		return files
	})
	return v
}

// recentGitView returns the last view for as long as git's files are unchanged.
// An editor asks about its documents all the time, and must not start git for each.
func (r *Root) recentGitView() *gitView {
	v := r.lastGitView.Load()
	if v == nil || !slices.Equal(v.stamps, r.gitStamps()) {
		v = r.newGitView()
		r.lastGitView.Store(v)
	}
	return v
}

// gitStamps returns the stamps of the index and of git's configuration files.
func (r *Root) gitStamps() []Stamp {
	if !r.IsRepository() {
		return nil
	}
	own, shared := r.gitDirs()
	var stamps []Stamp
	for _, name := range append(git.UserConfigFiles(), filepath.Join(own, "index"), filepath.Join(shared, "config")) {
		stamps = append(stamps, StampOf(name))
	}
	return stamps
}

// tracks reports whether git tracks the file at rel or, for a folder, any file in it.
func (v *gitView) tracks(rel string, isDir bool) bool {
	files := v.tracked()
	rel = v.fold(rel)
	if !isDir {
		_, found := slices.BinarySearch(files, rel)
		return found
	}
	i, _ := slices.BinarySearch(files, rel+"/")
	return i < len(files) && strings.HasPrefix(files[i], rel+"/")
}

// fold spells a path as the list of tracked files does.
func (v *gitView) fold(rel string) string { return asGitCompares(rel, v.settings()) }

// IsRepository reports whether the root is the top of a git working tree.
func (r *Root) IsRepository() bool { return exists(r.Abs(".git")) }

// gitDirs returns the folder with this working tree's index, and the folder with
// the repository's settings. They differ for a linked worktree.
func (r *Root) gitDirs() (own, shared string) {
	own = followPointer(r.Abs(".git"), r.Abs(".git"))
	return own, followPointer(filepath.Join(own, "commondir"), own)
}

// followPointer returns the folder that a file of git's names, or fallback if it is no such file.
func followPointer(file, fallback string) string {
	src, err := readRegular(file)
	if err != nil {
		return fallback
	}
	target := strings.TrimSpace(strings.TrimPrefix(src, "gitdir:"))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

// outerIgnores returns the ignore files that lie outside the working tree:
// the user's own, and the repository's, which overrides it.
func (r *Root) outerIgnores(settings git.IgnoreSettings) *ignoreList {
	_, shared := r.gitDirs()
	ignores := &ignoreList{settings: settings}
	for _, name := range []string{settings.ExcludesFile, filepath.Join(shared, "info", "exclude")} {
		if src, err := readRegular(name); err == nil {
			ignores = ignores.with(".", src)
		}
	}
	return ignores
}
