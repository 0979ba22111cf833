package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// patchFiles are the files as one patch sees them. The applier knows each file by
// one name and nothing of folders; what follows from those is added here.
type patchFiles struct {
	root      *workspace.Root // nil with no root
	overlay   Overlay
	spellings *workspace.Spellings

	// aliases holds, by file, the names that the patch called it, as far as they lead through symlinks.
	aliases map[string][]string
}

func (p *Project) patchFiles(overlay Overlay) *patchFiles {
	return &patchFiles{root: p.root, overlay: overlay, spellings: p.root.Spellings(), aliases: map[string][]string{}}
}

// PatchFiles returns the read function and the options with which package patch
// sees the project's files, for [patch.Check] and [patch.Expand].
func (p *Project) PatchFiles(opts PatchOptions) (read func(string) (string, error), _ patch.Options) {
	files := p.patchFiles(opts.Overlay)
	return files.read, files.options(opts.Options)
}

func (f *patchFiles) options(opts patch.Options) patch.Options {
	if f.root != nil {
		opts.Resolve, opts.Symlink = f.resolve, f.symlink
	}
	return opts
}

func (f *patchFiles) apply(src string, opts patch.Options) (*patch.Result, error) {
	result, err := patch.Apply(src, f.read, f.options(opts))
	if err != nil || f.root == nil {
		return result, err
	}
	// By path: true if the patch leaves a file there, and false if it takes one away.
	filled := map[string]bool{}
	for _, c := range result.Changes {
		if c.MovedFrom != "" && !filled[c.MovedFrom] {
			filled[c.MovedFrom] = false
		}
		filled[c.Path] = !c.Deleted
	}
	for _, c := range result.Changes {
		if err := f.checkRoom(c, filled); err != nil {
			return nil, err
		}
	}
	result.Changes = f.withOverwritten(result.Changes)
	return result, nil
}

// withOverwritten puts before each move onto a file the deletion of that file,
// so that its text is checked, shown and journalled like any other.
func (f *patchFiles) withOverwritten(changes []patch.Change) []patch.Change {
	vacated := map[string]bool{}
	for _, c := range changes {
		vacated[c.MovedFrom], vacated[c.Path] = true, vacated[c.Path] || c.Deleted
	}
	var all []patch.Change
	for _, c := range changes {
		if c.MovedFrom != "" && !vacated[c.Path] {
			if old, err := f.read(c.Path); err == nil {
				all = append(all, patch.Change{Path: c.Path, Before: old, Deleted: true})
			}
		}
		all = append(all, c)
	}
	return all
}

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
	if info, err := os.Lstat(f.root.Abs(entry)); err != nil || info.Mode().Type() != fs.ModeSymlink {
		return ""
	}
	return entry
}

func (f *patchFiles) read(rel string) (string, error) {
	if buffer, open := f.overlay[rel]; open {
		return buffer, nil
	} else if f.root == nil {
		return "", fs.ErrNotExist
	}
	src, err := f.root.Read(rel)
	switch {
	case errors.Is(err, workspace.ErrTooLarge):
		return "", &patch.Error{Code: patch.TooLarge, File: rel, Message: fmt.Sprintf("%s is %v for a file to be patched", rel, workspace.ErrTooLarge)}
	case errors.Is(err, workspace.ErrNotRegular), errors.Is(err, syscall.ENOTDIR):
		return "", fs.ErrNotExist // checkRoom stops a new file from being put there
	}
	return src, err
}

// checkRoom refuses a change whose file could not be written where it is to be.
func (f *patchFiles) checkRoom(c patch.Change, filled map[string]bool) error {
	refuse := func(code patch.Code, format string, args ...any) error {
		return &patch.Error{Code: code, File: c.Path, Message: c.Path + " " + fmt.Sprintf(format, args...)}
	}
	if len(c.After) > text.MaxSource {
		return refuse(patch.TooLarge, "would be %v for a file", workspace.ErrTooLarge)
	}
	if !c.Created && c.MovedFrom == "" {
		return nil
	}
	// A symlink is at a change's own path only if the patch has deleted it.
	if info, err := os.Lstat(f.root.Abs(c.Path)); err == nil && info.Mode().Type()&^fs.ModeSymlink != 0 && !f.isEmptied(c.Path, filled) {
		return refuse(patch.Exists, "is a folder or a special file; choose another path")
	}
	for dir := path.Dir(c.Path); dir != "."; dir = path.Dir(dir) {
		isFile, isChanged := filled[dir]
		if info, err := os.Lstat(f.root.Abs(dir)); isFile || !isChanged && err == nil && !info.IsDir() {
			return refuse(patch.Exists, "needs the folder %s, which is a file; choose another path, or delete that file too", dir)
		}
	}
	return nil
}

// isEmptied reports whether dir is a folder, all of whose files the patch takes away.
func (f *patchFiles) isEmptied(dir string, filled map[string]bool) bool {
	removed := 0
	err := fs.WalkDir(os.DirFS(f.root.Dir()), dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if stays, isChanged := filled[name]; stays || !isChanged {
			return fs.ErrExist
		}
		removed++
		return nil
	})
	return err == nil && removed > 0
}
