package loop

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// A snapshot holds a project's files at one moment: all that git does not ignore, and the ignored ones that a policy protects.
// It does not rely on git to keep them, since a file's uncommitted text is what matters most.
type snapshot struct {
	settings *project.Settings
	files    map[string]*state.Content
	// unsaved holds the stamps of the files that are too large to hold, or cannot be read.
	unsaved map[string]workspace.Stamp
	// folders holds the modes of those that were looked into.
	folders map[string]fs.FileMode
	// ignored holds the outermost paths that were passed over.
	ignored map[string]fs.FileInfo
	// unwatched are files that are left out wherever they lie.
	unwatched []fs.FileInfo
}

// takeSnapshot reads the project. If earlier is not nil, it goes by what that watched and ignored. Otherwise
// an edit of .gitignore would make ignored files look created, and a rollback would delete them.
func takeSnapshot(ctx context.Context, settings *project.Settings, unwatched []fs.FileInfo, earlier *snapshot) (*snapshot, error) {
	s := &snapshot{
		settings: settings, files: map[string]*state.Content{}, unsaved: map[string]workspace.Stamp{},
		folders: map[string]fs.FileMode{}, ignored: map[string]fs.FileInfo{}, unwatched: unwatched,
	}
	root := settings.Project().Root()
	paths, err := s.walk(".")
	if err != nil {
		return nil, err
	}
	// A walk passes over vendored code, even if it is tracked. With no repository there is no such list.
	tracked, _ := git.Tracked(ctx, root.Dir())
	paths = append(paths, tracked...)
	if earlier != nil {
		paths = append(slices.DeleteFunc(paths, earlier.ignores), earlier.paths()...)
	}
	slices.Sort(paths)
	for _, rel := range slices.Compact(paths) {
		if s.isUnwatched(rel) {
			continue
		}
		content, err := settings.Project().Store().Read(rel)
		switch {
		case errors.Is(err, workspace.ErrOutside): // it is in .fixpack, or a symlink has replaced its folder
		case err != nil:
			s.unsaved[rel] = workspace.StampOf(root.Abs(rel))
		case content != nil:
			s.files[rel] = content
		}
	}
	return s, ctx.Err()
}

// walk returns the files to watch in a folder.
func (s *snapshot) walk(dir string) (paths []string, err error) {
	root := s.settings.Project().Root()
	var protectedFolders []string
	listing, err := root.Walk([]string{dir}, workspace.WalkOptions{
		Symlinks: true,
		SkipFolder: func(dir string) bool {
			s.addFolder(dir)
			return false
		},
		OnExcluded: func(rel string, isDir bool) {
			switch {
			case !isDir && s.isProtected(rel):
				paths = append(paths, rel)
			case isDir && s.isProtected(rel+"/file") && !workspace.IsLibrary(root.Abs(rel+"/file")) && !workspace.IsToolFolder(path.Base(rel)):
				protectedFolders = append(protectedFolders, rel)
			default:
				if info, err := os.Lstat(root.Abs(rel)); err == nil {
					s.ignored[rel] = info
				}
			}
		},
	})
	if err != nil {
		return nil, err
	}
	for _, folder := range protectedFolders {
		s.addFolder(folder)
		more, err := s.walk(folder)
		if err != nil {
			return nil, err
		}
		paths = append(paths, more...)
	}
	return append(paths, listing.Files...), nil
}

func (s *snapshot) addFolder(dir string) {
	if info, err := os.Lstat(s.settings.Project().Root().Abs(dir)); err == nil {
		s.folders[dir] = info.Mode()
	}
}

func (s *snapshot) isUnwatched(rel string) bool {
	return slices.ContainsFunc(s.unwatched, func(unwatched fs.FileInfo) bool {
		info, err := os.Lstat(s.settings.Project().Root().Abs(rel))
		return err == nil && os.SameFile(info, unwatched)
	})
}

// has reports whether anything was at rel.
func (s *snapshot) has(rel string) bool {
	return s.files[rel] != nil || s.unsaved[rel].Exists() || s.folders[rel] != 0 || s.ignored[rel] != nil
}

// lostIgnored returns the ignored paths at which nothing is now, sorted.
func (s *snapshot) lostIgnored() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.ignored)), func(rel string) bool {
		_, err := os.Lstat(s.settings.Project().Root().Abs(rel))
		return err == nil
	})
}

// linkedFolders returns the folders in whose place there is a symlink now, sorted. The journal could not undo that.
func (s *snapshot) linkedFolders() []string {
	root := s.settings.Project().Root()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.folders)), func(dir string) bool {
		mode, err := system.ModeOf(root.Abs(dir))
		entry, _ := root.ResolveEntry(dir) // it is another path if a folder above is a link
		return err != nil || mode.Type() != fs.ModeSymlink || entry != dir
	})
}

func (s *snapshot) isProtected(rel string) bool {
	violations, _ := s.settings.Violations([]patch.Change{{Path: rel, Deleted: true}}) // a broken policy protects nothing
	return len(violations) > 0
}

// ignores reports whether the snapshot passed over rel, or a folder above it.
func (s *snapshot) ignores(rel string) bool {
	for ; rel != "."; rel = path.Dir(rel) {
		if s.ignored[rel] != nil {
			return true
		}
	}
	return false
}

func (s *snapshot) paths() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(s.files)), maps.Keys(s.unsaved))
}

// A difference is how the disk differs from a snapshot.
type difference struct {
	// changes are in the order of their paths.
	changes        []state.Change
	createdFolders []string
	// unsaved holds the changed files that one side could not hold. Those changes cannot be undone.
	unsaved []string
}

func (s *snapshot) difference(ctx context.Context) (d difference, err error) {
	now, err := takeSnapshot(ctx, s.settings, s.unwatched, s)
	if err != nil {
		return d, err
	}
	paths := append(s.paths(), now.paths()...)
	slices.Sort(paths)
	for _, rel := range slices.Compact(paths) {
		before, after := s.files[rel], now.files[rel]
		switch {
		case s.unsaved[rel] != now.unsaved[rel]:
			d.unsaved = append(d.unsaved, rel)
		case before == nil && after == nil:
		case before == nil || after == nil || *before != *after:
			d.changes = append(d.changes, state.Change{Path: rel, Before: before, After: after})
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(now.folders)) {
		if s.folders[dir] == 0 && !s.ignores(dir) {
			d.createdFolders = append(d.createdFolders, dir)
		}
	}
	return d, nil
}

func (d difference) asRun(command string) state.Run {
	return state.Run{Command: command, Changes: d.changes, CreatedFolders: d.createdFolders}
}

// patchChanges returns all changes in the form that constraints are checked in. Those in unsaved have no texts.
func (d difference) patchChanges() (changes []patch.Change) {
	for _, c := range d.changes {
		changes = append(changes, asPatchChange(c))
	}
	for _, rel := range d.unsaved {
		changes = append(changes, patch.Change{Path: rel})
	}
	return changes
}

func asPatchChange(c state.Change) patch.Change {
	change := patch.Change{Path: c.Path, Created: c.Before == nil, Deleted: c.After == nil}
	if c.Before != nil {
		change.Before = c.Before.Text
	}
	if c.After != nil {
		change.After = c.After.Text
	}
	return change
}

func (d difference) describeFiles() string {
	names := make([]string, len(d.changes))
	for i, c := range d.changes {
		names[i] = text.ShowPath(c.Path)
		if c.After == nil {
			names[i] += " (deleted)"
		}
	}
	return text.FirstFew(names, 5)
}

func (d difference) describeUnsaved() string {
	return "fixpack has no copy of " + text.FirstFew(d.unsaved, 3) + ", which has changed and is larger than 10 MB or cannot be read"
}
