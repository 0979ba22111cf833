package patch

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/patch/internal/parse"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// A file is what stood at a path before the patch, and what stands there so far.
type file struct {
	path    string
	before  string
	existed bool
	content
	batch
}

// A content is a text and what goes with it when it is moved.
type content struct {
	text   string
	exists bool
	// origin is the file that the text began as, or nil for a new one.
	origin     *file
	mode       fs.FileMode
	unverified bool
	// tree is the parse of origin's text, if a marker needed one.
	tree *syntax.File
}

// open returns the file that a patch spells so, whether or not it exists.
func (t *transaction) open(spelled string) (*file, error) {
	resolve := t.Resolve
	if resolve == nil {
		resolve = confine
	}
	name, err := resolve(spelled)
	if refused, ok := errors.AsType[*Error](err); ok {
		return nil, refused
	} else if err != nil {
		return nil, &Error{Code: Outside, File: spelled, Message: refusal.Show(err.Error()) + ": name a file of the project, by its path from the root"}
	}
	if f := t.byPath[name]; f != nil {
		return f, nil
	}
	f := &file{path: name}
	switch f.before, err = t.read(name); {
	case err == nil:
		f.existed, f.content = true, content{text: f.before, exists: true, origin: f}
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	if t.byPath == nil {
		t.byPath = map[string]*file{}
	}
	t.files, t.byPath[name] = append(t.files, f), f
	return f, nil
}

// confine cleans a path by its spelling alone.
func confine(spelled string) (string, error) {
	name := path.Clean(spelled)
	slashed := path.Clean(strings.ReplaceAll(spelled, `\`, "/"))
	if slashed == "." || slashed == ".." || strings.HasPrefix(slashed, "../") || path.IsAbs(slashed) || strings.IndexByte(slashed, ':') == 1 || strings.Contains(name, "\x00") {
		return "", fmt.Errorf("%s is outside the root", spelled)
	}
	for part := range strings.SplitSeq(slashed, "/") {
		if folder := strings.ToLower(strings.TrimRight(part, ". ")); folder == ".git" || folder == ".fixpack" {
			return "", fmt.Errorf("%s is in %s, which is not for editing", spelled, folder)
		}
	}
	return name, nil
}

// target returns the file that a section is about.
func (t *transaction) target(s *parse.Section) (*file, error) {
	if found := t.existing(s.Guesses); len(found) > 0 {
		return found[0], nil
	}
	if s.Path != "" {
		return t.open(s.Path)
	}
	if s.MayBeNew && (s.Action == parse.Create || t.last == nil && t.File == "") {
		return t.open(s.Guesses[0])
	}
	// A sentence that ends on a path introduces it. One that only has it may speak of another file.
	if mentioned := t.existing(s.Mentions); len(mentioned) == 1 && t.File == "" && (t.last == nil || s.Introduced) {
		return mentioned[0], nil
	}
	switch {
	case len(s.Mentions) == 1 && s.Action == parse.Create && t.File == "":
		return t.open(s.Mentions[0])
	case t.last != nil && s.Format != parse.V4A:
		return t.last, nil
	case t.File != "":
		return t.open(t.File)
	}
	remedy := "put its path on the line above"
	if s.Format == parse.V4A {
		remedy = `put "*** Update File: PATH" above it`
	}
	return nil, &Error{Code: Syntax, Message: locate("", s.PatchLine) + "nothing says which file this is for: " + remedy + ", or give one with --file"}
}

// existing returns the files that are there, of those that some words may name.
func (t *transaction) existing(names []string) (found []*file) {
	for _, name := range names {
		// A word that cannot be read as a file is prose.
		if f, err := t.open(name); err == nil && f.exists && (len(found) == 0 || found[0] != f) {
			found = append(found, f)
		}
	}
	return found
}

// changes compares each file with what it was.
func (t *transaction) changes() (changes []Change) {
	moved := map[*file]bool{}
	for _, f := range t.files {
		if f.exists && f.origin != nil && !f.origin.exists {
			moved[f.origin] = true
		}
	}
	for _, f := range t.files {
		c := Change{Path: f.path, Before: f.before, After: f.text, Mode: f.mode, Unverified: f.unverified}
		switch {
		case f.exists && moved[f.origin]:
			c.MovedFrom, c.Before = f.origin.path, f.origin.before
		case moved[f] || f.exists == f.existed && f.text == f.before && f.mode == 0:
			continue
		default:
			c.Created, c.Deleted = !f.existed, !f.exists
		}
		changes = append(changes, c)
	}
	return changes
}
