package patch

import (
	"fmt"
	"path"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/parse"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// applySection applies s, together with any of the later sections that are only more hunks
// for the same file. It returns the number of those continuations.
func (t *transaction) applySection(s *parse.Section, later []*parse.Section) (continuations int, err error) {
	f, spelled, err := t.target(s)
	if err != nil {
		return 0, err
	}
	t.last = f
	if len(s.Hunks) == 0 {
		t.hunks = append(t.hunks, Hunk{File: f.path, PatchLine: s.PatchLine, PatchEndLine: s.PatchLine})
	}
	// Each block is a section of its own, but the blocks for a file are usually
	// all written against its original text, so they are batched.
	isBlock := s.Format == parse.SearchReplace || s.Format == parse.Compact
	if isBlock && s.Action == parse.Update {
		if err := checkEditable(f, s); err != nil {
			return 0, err
		}
		t.addBlock(f, s)
		return 0, nil
	}
	continuations = t.countContinuations(f, later)
	for _, more := range later[:continuations] {
		s.Hunks = append(s.Hunks, more.Hunks...)
	}
	if t.tryBatchSection(f, s) {
		return continuations, nil
	}
	t.flush(f)
	return continuations, t.applyAction(f, s, spelled)
}

// applyAction creates, deletes or updates f, as s says. spelled is the path as written in the patch.
func (t *transaction) applyAction(f *file, s *parse.Section, spelled string) error {
	link := t.symlinkPath(spelled)
	isLink := link != "" && t.unlinked[link] == nil && f.exists
	switch {
	case s.Action == parse.Create || !f.exists && isDiffFromEmpty(s):
		return t.create(f, s, spelled)
	case s.Action == parse.Delete && isLink:
		return t.delete(t.unlink(link, f), s)
	case s.Action == parse.Delete:
		return t.delete(f, s)
	case s.MoveTo != "" && !s.Copy && isLink:
		return &Error{Code: Outside, File: link, Message: fmt.Sprintf(
			"%s is a symlink to %s, so it is not clear which of them is to go; name only %[2]s to move or delete the file", link, f.path)}
	}
	return t.update(f, s, spelled)
}

// isDiffFromEmpty reports whether s only adds lines at the top, as in "@@ -0,0 +1,3 @@".
// Such a diff may create a file even if its old name is not /dev/null.
func isDiffFromEmpty(s *parse.Section) bool {
	if len(s.Hunks) != 1 || s.MoveTo != "" {
		return false
	}
	h := s.Hunks[0]
	return h.Numbers != nil && h.Numbers.Old == 0 && len(h.Old()) == 0
}

func refuseFile(code Code, f *file, s *parse.Section, format string, args ...any) *Error {
	return &Error{Code: code, File: f.path, Message: locate(f.path, s.PatchLine) + fmt.Sprintf(format, args...)}
}

// checkEditable refuses a section whose file is missing, or is too large or binary for its hunks.
func checkEditable(f *file, s *parse.Section) error {
	switch {
	case !f.exists && f.existed:
		return refuseFile(Missing, f, s, "an earlier part of the patch moved or deleted this file")
	case !f.exists:
		return refuseFile(Missing, f, s, "there is no such file: give its path from the project's root")
	case len(s.Hunks) == 0:
		return nil
	case len(f.text) > text.MaxSource:
		return refuseFile(TooLarge, f, s, "the file is larger than %d MB", text.MaxSource>>20)
	case f.placer == nil && text.IsBinary(f.text):
		return refuseFile(Binary, f, s, "the file holds a NUL byte, so it is binary or UTF-16, and is not patched as text")
	}
	return nil
}

func (t *transaction) create(f *file, s *parse.Section, spelled string) error {
	if err := checkNewName(f, s, spelled); err != nil && !f.exists {
		return err
	}
	if !f.exists && f.existed {
		f = t.respell(f, spelled)
		t.last = f
	}
	// An empty SEARCH is also the only way to fill an empty file.
	fillsEmptyFile := s.Format == parse.SearchReplace && f.exists && strings.TrimPrefix(f.text, text.BOM) == ""
	switch {
	case fillsEmptyFile:
	case f.exists && !t.Overwrite && s.Format == parse.SearchReplace:
		return refuseFile(Exists, f, s, "an empty SEARCH creates a file, and this one is there: "+
			"to append to it, put its last lines in SEARCH, and those lines and the new ones in REPLACE (--overwrite would discard its %s)",
			text.Count(len(text.Lines(f.text)), "line"))
	case f.exists && !t.Overwrite:
		return refuseFile(Exists, f, s, "this file is already there: update it instead, or allow it with --overwrite")
	default:
		f.content = content{exists: true, mode: s.Mode}
	}
	t.applyHunks(f, s)
	return nil
}

func (t *transaction) delete(f *file, s *parse.Section) error {
	if err := checkEditable(f, s); err != nil {
		return err
	}
	// A diff that deletes a file lists its lines, and must remove all of them.
	if len(s.Hunks) > 0 {
		applied := t.applyHunks(f, s)
		if applied && !hunk.IsBlank(strings.TrimPrefix(f.text, text.BOM)) {
			rest := strings.TrimSpace(f.text)
			return refuseFile(NotFound, f, s, "the diff deletes this file, but the file has lines that the diff lacks, such as %s: read it again",
				refusal.Quote(rest[:text.LineEnd(rest, 0)]))
		}
	}
	f.content = content{}
	return nil
}

// update applies the hunks of s to f, and then moves or copies the result if s says so.
func (t *transaction) update(f *file, s *parse.Section, spelled string) (err error) {
	to := f
	if s.MoveTo != "" {
		to, err = t.destination(f, s, spelled)
		if err != nil {
			return err
		}
	}
	if s.Copy && f.existed {
		// Git copies the file as it was, whatever the diff has done to it since.
		f = &file{path: f.path, content: content{text: f.before, exists: true}}
	}
	if err := checkEditable(f, s); err != nil {
		return err
	}
	if to != f && to.exists && !t.Overwrite {
		return refuseFile(Exists, to, s, "%s cannot be moved onto this file, which is already there: choose another path, or allow it with --overwrite", refusal.Show(f.path))
	}
	if to == f && isAlreadyApplied(f, s) {
		return refuseFile(AlreadyApplied, f, s, "the file has the hash of this diff's result already: leave the diff out")
	}
	t.applyHunks(f, s)
	if s.Mode != 0 {
		f.mode = s.Mode
	}
	if to != f {
		to.content = f.content
		f.content = content{}
		t.last = to
	}
	return nil
}

// destination returns the file to which s moves or copies f. spelled is f's path as written in the patch.
func (t *transaction) destination(f *file, s *parse.Section, spelled string) (*file, error) {
	if !s.IsVerbatim {
		s.MoveTo = t.normalizePath(s.MoveTo)
	}
	to, err := t.open(s.MoveTo)
	if err != nil {
		return nil, err
	}
	if err := checkNewName(to, s, s.MoveTo); err != nil {
		return nil, err
	}
	t.flush(to)
	// A disk that ignores case finds f itself under such names.
	respellsName := to == f && f.exists && text.IsRespelling(path.Base(spelled), path.Base(s.MoveTo))
	respellsFolder := to == f && f.exists && text.IsRespelling(path.Dir(spelled), path.Dir(s.MoveTo))
	switch {
	case s.Copy && (respellsName || respellsFolder):
		return nil, refuseFile(Exists, f, s, "%s is this same file here, so it cannot be a copy: choose another name", refusal.Show(s.MoveTo))
	case respellsFolder:
		return nil, refuseFile(Exists, f, s, "%s is the same folder here as %s, and a patch cannot rename a folder: use git mv, by way of a third name",
			refusal.Show(path.Dir(s.MoveTo)), refusal.Show(path.Dir(spelled)))
	case respellsName, !to.exists && to.existed:
		return t.respell(to, s.MoveTo), nil
	}
	return to, nil
}
