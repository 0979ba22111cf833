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
// one name and nothing of folders or symlinks; what follows from those is added here.
type patchFiles struct {
	root    *workspace.Root // nil with no root
	overlay Overlay

	// By file: the names that the patch called it, as far as they lead through
	// symlinks; and where those names themselves stand.
	aliases, entries map[string][]string
}

func (p *Project) patchFiles(overlay Overlay) *patchFiles {
	return &patchFiles{root: p.root, overlay: overlay, aliases: map[string][]string{}, entries: map[string][]string{}}
}

// PatchFiles returns the read function and the options with which package patch
// sees the project's files, for [patch.Check] and [patch.Expand].
func (p *Project) PatchFiles(opts PatchOptions) (read func(string) (string, error), _ patch.Options) {
	files := p.patchFiles(opts.Overlay)
	return files.read, files.options(opts.Options)
}

func (f *patchFiles) options(opts patch.Options) patch.Options {
	if f.root != nil {
		opts.Resolve = f.resolve
	}
	return opts
}

func (f *patchFiles) apply(src string, opts patch.Options) (*patch.Result, error) {
	result, err := patch.Apply(src, f.read, f.options(opts))
	if err != nil || f.root == nil {
		return result, err
	}
	filled := map[string]bool{}
	for _, c := range result.Changes {
		filled[c.Path] = !c.Deleted
	}
	for i := range result.Changes {
		c := &result.Changes[i]
		if err := f.spareLinkTarget(c); err != nil {
			return nil, err
		}
		if err := f.checkRoom(*c, filled); err != nil {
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
	rel, err := f.root.Resolve(name)
	if err != nil {
		return "", err
	}
	entry, err := f.root.ResolveEntry(name)
	if err != nil {
		return "", err
	}
	if !slices.Contains(f.entries[rel], entry) {
		f.entries[rel] = append(f.entries[rel], entry)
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

// spareLinkTarget makes the deletion of a symlink delete the link, as rm does,
// and not the file that it leads to.
func (f *patchFiles) spareLinkTarget(c *patch.Change) error {
	source := c.MovedFrom
	if c.Deleted {
		source = c.Path
	}
	entries := f.entries[source]
	link := slices.IndexFunc(entries, func(entry string) bool { return entry != source })
	switch {
	case link < 0:
		return nil
	case c.Deleted && len(entries) == 1:
		c.Path = entries[link]
		return nil
	}
	return &patch.Error{Code: patch.Outside, File: entries[link], Message: fmt.Sprintf(
		"%s is a symlink to %s, so it is not clear which of them is to go; name only %[2]s to move or delete the file", entries[link], source)}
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
	if info, err := os.Lstat(f.root.Abs(c.Path)); err == nil && !info.Mode().IsRegular() {
		return refuse(patch.Exists, "is a folder or a special file; choose another path")
	}
	for dir := path.Dir(c.Path); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(f.root.Abs(dir)); filled[dir] || err == nil && !info.IsDir() {
			return refuse(patch.Exists, "needs the folder %s, which is a file; choose another path, or remove that file in a patch of its own", dir)
		}
	}
	return nil
}
