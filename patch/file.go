package patch

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A file is the state of one path: its text before the patch, and its content so far.
type file struct {
	path    string
	before  string
	existed bool
	content
	batch
}

// A content is a file's current text, with the facts that go along with it when the file is moved.
type content struct {
	text   string
	exists bool
	// origin is the file that the text was read from, or nil if the patch created the text.
	origin     *file
	mode       fs.FileMode
	unverified bool
	// matchesNewHash says that the text has the hash that a git diff gives for its result.
	matchesNewHash bool
	// tree is the syntax tree of origin's text, if placing a hunk needed one. The syntax check reuses it.
	tree *syntax.File
}

// open returns the file at a path as written in the patch, whether or not the file exists.
func (t *transaction) open(spelled string) (*file, error) {
	if len(t.unlinked) > 0 { // symlinkPath reads the disk, so avoid it where possible
		if f := t.unlinked[t.symlinkPath(spelled)]; f != nil {
			return f, nil
		}
	}
	name, err := t.resolve(spelled)
	if err != nil {
		return nil, err
	}
	if f := t.byPath[name]; f != nil {
		return f, nil
	}
	f := &file{path: name}
	f.before, err = t.read(name)
	switch {
	case err == nil:
		f.existed = true
		f.content = content{text: f.before, exists: true, origin: f}
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	t.files = append(t.files, f)
	t.byPath[name] = f
	return f, nil
}

// respell returns the file that is to take the place of f, if spelled has f's name in another letter case or
// Unicode form, and otherwise f. [Options.Resolve] gives both one name where the disk does not tell them apart.
func (t *transaction) respell(f *file, spelled string) *file {
	name := path.Join(path.Dir(f.path), path.Base(spelled))
	if !text.IsRespelling(name, f.path) || t.symlinkPath(spelled) != "" {
		return f
	}
	i := slices.IndexFunc(t.files, func(other *file) bool { return other.path == name })
	if i < 0 {
		i = len(t.files)
		t.files = append(t.files, &file{path: name})
	}
	// Later sections find it by either spelling.
	for key, other := range t.byPath {
		if other == f {
			t.byPath[key] = t.files[i]
		}
	}
	return t.files[i]
}

// symlinkPath returns the name of the symlink at a path as written in the patch, or "" if it is not a symlink.
func (t *transaction) symlinkPath(spelled string) string {
	if t.Symlink == nil {
		return ""
	}
	return t.Symlink(spelled)
}

// unlink returns a file that represents the symlink at path rather than its target, so that
// deleting it deletes the link, as rm does. Later sections may create a new file at that path.
func (t *transaction) unlink(path string, target *file) *file {
	link := &file{path: path, before: target.text, existed: true, content: content{text: target.text, exists: true}}
	t.unlinked[path] = &file{path: path}
	t.files = append(t.files, link, t.unlinked[path])
	return link
}

// changes returns a Change for each file that differs from its state before the patch.
func (t *transaction) changes() (changes []Change) {
	moved := map[*file]bool{}
	for _, f := range t.files {
		if f.exists && f.origin != nil && !f.origin.exists {
			moved[f.origin] = true
		}
	}
	for _, f := range t.files {
		c := Change{Path: f.path, Before: f.before, After: f.text, Mode: f.mode, Unverified: f.unverified}
		isUnchanged := f.exists == f.existed && f.text == f.before && f.mode == 0
		switch {
		case f.exists && moved[f.origin]:
			c.MovedFrom = f.origin.path
			c.Before = f.origin.before
		case moved[f] || isUnchanged:
			continue
		default:
			c.Created = !f.existed
			c.Deleted = !f.exists
		}
		changes = append(changes, c)
	}
	return changes
}
