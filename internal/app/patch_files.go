package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// patchFiles connects the applier to the project's files, for one patch. The applier
// knows each file by one name, and nothing of folders or symlinks. Those are handled here.
type patchFiles struct {
	root      *workspace.Root // nil with no root
	source    workspace.Source
	spellings *workspace.Spellings

	// aliases holds, by file, the paths through symlinks by which the patch named it.
	// The constraints apply to those names too.
	aliases map[string][]string
}

func (a *App) newPatchFiles() *patchFiles {
	return &patchFiles{root: a.Root(), source: a.source, spellings: a.Root().Spellings(), aliases: map[string][]string{}}
}

// ReadFile returns a file as the user sees it. The path may come from a client, so one
// that leaves the root is refused.
func (a *App) ReadFile(rel string) (string, error) {
	files := a.newPatchFiles()
	if _, open := a.source.Buffer(rel); !open && files.root != nil {
		if _, err := files.resolve(rel); err != nil {
			return "", err
		}
	}
	return files.read(rel)
}

// options returns opts with the functions by which the applier resolves paths.
func (f *patchFiles) options(opts patch.Options) patch.Options {
	if f.root != nil {
		opts.Resolve = f.resolve
		opts.Symlink = f.symlink
	}
	return opts
}

// apply is [patch.Apply], with the checks that need to know about folders.
func (f *patchFiles) apply(src string, opts patch.Options) (*patch.Result, error) {
	result, err := patch.Apply(src, f.read, f.options(opts))
	if err != nil || f.root == nil {
		return result, err
	}
	isFileAfter := filesAfter(result.Changes)
	for _, c := range result.Changes {
		if err := f.checkWritable(c, isFileAfter); err != nil {
			return nil, err
		}
	}
	if err := f.checkTwins(result.Changes); err != nil {
		return nil, err
	}
	result.Changes = f.withOverwritten(result.Changes)
	result.Warnings = append(result.Warnings, modeWarnings(result.Changes)...)
	return result, nil
}

// checkTwins refuses changes that leave two spellings of one file or folder, where the disk ignores case.
// Only new names can, since all others have been resolved.
func (f *patchFiles) checkTwins(changes []patch.Change) error {
	var written []string
	for _, c := range changes {
		if !c.Deleted {
			written = append(written, c.Path)
		}
	}
	first, second, found := workspace.Twins(written)
	if !found || !f.root.IgnoresCase() {
		return nil
	}
	message := fmt.Sprintf("%s and %s are the same name on this disk, which ignores case; spell it one way, or choose another", first, second)
	return &patch.Error{Code: patch.Exists, File: second, Message: message}
}

// modeWarnings names the files that a patch would make executable, on a system that has no such mode.
func modeWarnings(changes []patch.Change) (warnings []string) {
	for _, c := range changes {
		if system.IsWindows && c.Mode&0o100 != 0 {
			warnings = append(warnings, fmt.Sprintf("%s cannot be made executable on Windows; to record that in git: git add --chmod=+x %s",
				text.ShowPath(c.Path), system.ShellWord(c.Path)))
		}
	}
	return warnings
}

// filesAfter has each path that changes touch: true if they leave a file there, and false if they take one away.
func filesAfter(changes []patch.Change) map[string]bool {
	isFile := map[string]bool{}
	for _, c := range changes {
		if c.MovedFrom != "" && !isFile[c.MovedFrom] {
			isFile[c.MovedFrom] = false
		}
		isFile[c.Path] = !c.Deleted
	}
	return isFile
}

// withOverwritten adds a deletion before each move that replaces a file, so that the
// text which is lost is checked, shown and journalled like any other.
func (f *patchFiles) withOverwritten(changes []patch.Change) []patch.Change {
	vacated := map[string]bool{}
	for _, c := range changes {
		vacated[c.MovedFrom] = true
		if c.Deleted {
			vacated[c.Path] = true
		}
	}
	var all []patch.Change
	for _, c := range changes {
		if c.MovedFrom != "" && !vacated[c.Path] {
			// After a change of case alone, the disk finds the file that has left.
			stored, _ := f.root.ResolveEntry(c.Path) // the applier has resolved it already
			if old, err := f.read(c.Path); err == nil && stored == c.Path {
				all = append(all, patch.Change{Path: c.Path, Before: old, Deleted: true})
			}
		}
		all = append(all, c)
	}
	return all
}

// resolve returns the one name of the file that a patch names, and notes the patch's own name if it differs.
func (f *patchFiles) resolve(name string) (string, error) {
	name = f.spellings.Stored(name)
	rel, err := f.root.Resolve(name)
	if err != nil {
		return "", err
	}
	entry, err := f.root.ResolveEntry(name)
	if err != nil {
		return "", err
	}
	if filepath.IsAbs(name) {
		name, _ = filepath.Rel(f.root.Dir(), name) // "" if there is no such path, which is not local
	}
	for _, alias := range []string{path.Clean(filepath.ToSlash(name)), entry} {
		if alias != rel && filepath.IsLocal(name) && !slices.Contains(f.aliases[rel], alias) {
			f.aliases[rel] = append(f.aliases[rel], alias)
		}
	}
	return rel, nil
}

// symlink returns the name of the link that a path ends on, or "".
func (f *patchFiles) symlink(name string) string {
	entry, err := f.root.ResolveEntry(f.spellings.Stored(name))
	if err != nil {
		return ""
	}
	if mode, err := system.ModeOf(f.root.Abs(entry)); err != nil || mode.Type() != fs.ModeSymlink {
		return ""
	}
	return entry
}

func (f *patchFiles) read(rel string) (string, error) {
	src, err := f.source.Read(rel)
	switch {
	case errors.Is(err, workspace.ErrTooLarge):
		return "", &patch.Error{Code: patch.TooLarge, File: rel, Message: fmt.Sprintf("%s is %v for a file to be patched", rel, workspace.ErrTooLarge)}
	case errors.Is(err, workspace.ErrNotRegular), errors.Is(err, syscall.ENOTDIR):
		return "", fs.ErrNotExist // checkWritable stops a new file from being put there
	}
	return src, err
}

// checkWritable refuses a change whose file would be too large, or has a folder or another file in its way.
func (f *patchFiles) checkWritable(c patch.Change, isFileAfter map[string]bool) error {
	refuse := func(code patch.Code, format string, args ...any) error {
		return &patch.Error{Code: code, File: c.Path, Message: c.Path + " " + fmt.Sprintf(format, args...)}
	}
	if len(c.After) > text.MaxSource {
		return refuse(patch.TooLarge, "would be %v for a file", workspace.ErrTooLarge)
	}
	if !c.Created && c.MovedFrom == "" {
		return nil
	}
	if f.isFolderOrSpecial(c.Path) && !f.isEmptied(c.Path, isFileAfter) {
		return refuse(patch.Exists, "is a folder or a special file; choose another path")
	}
	for dir := path.Dir(c.Path); dir != "."; dir = path.Dir(dir) {
		if f.willBeFile(dir, isFileAfter) {
			return refuse(patch.Exists, "needs the folder %s, which is a file; choose another path, or delete that file too", dir)
		}
	}
	return nil
}

// isFolderOrSpecial is false for a symlink: one stands at a new file's path only if the patch deletes it.
func (f *patchFiles) isFolderOrSpecial(rel string) bool {
	mode, err := system.ModeOf(f.root.Abs(rel))
	return err == nil && mode.Type()&^fs.ModeSymlink != 0
}

// willBeFile reports whether something other than a folder is at rel once the patch is applied.
func (f *patchFiles) willBeFile(rel string, isFileAfter map[string]bool) bool {
	if isFile, isTouched := isFileAfter[rel]; isTouched {
		return isFile
	}
	info, err := os.Lstat(f.root.Abs(rel))
	return err == nil && !info.IsDir()
}

// isEmptied reports whether dir is a folder, all of whose files the patch takes away.
func (f *patchFiles) isEmptied(dir string, isFileAfter map[string]bool) bool {
	removed := 0
	err := fs.WalkDir(os.DirFS(f.root.Dir()), dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if stays, isTouched := isFileAfter[name]; stays || !isTouched {
			return fs.ErrExist
		}
		removed++
		return nil
	})
	return err == nil && removed > 0
}
