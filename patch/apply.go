package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/fixpack/fixpack/patch/internal/parse"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// Apply returns the changes that patch would make. It calls read for the text of each file.
// For a file that does not exist, read must return an error that wraps fs.ErrNotExist.
//
// If the patch is refused, the error is an [*Error] for the first refused hunk.
// Any other error comes from read.
func Apply(patch string, read func(path string) (string, error), opts Options) (*Result, error) {
	t := &transaction{Options: opts, read: read}
	if err := t.run(patch); err != nil {
		return nil, err
	}
	if err := t.refusal(); err != nil {
		return nil, err
	}
	result := &Result{Changes: t.changes()}
	for _, h := range t.hunks {
		if h.Warning != "" {
			result.Warnings = append(result.Warnings, h.Warning)
		}
	}
	result.Warnings = append(result.Warnings, t.warnings...)
	return result, nil
}

// A transaction applies a patch to its files in memory. It continues after a
// refusal, so that the patch's author learns of every problem at once.
type transaction struct {
	Options
	read func(path string) (string, error)
	// wantsScopes asks for the scope and markers of each hunk's place.
	wantsScopes bool
	// wantsTemplates asks for the SEARCH/REPLACE form of each compact block.
	wantsTemplates bool
	// trace is nil unless a hunk is being pinned.
	*trace

	files  []*file
	byPath map[string]*file
	// unlinked maps the path of each symlink that the patch has deleted to the file that is at that path afterwards.
	unlinked map[string]*file
	// last is the file of the previous section. A section with no path may inherit it.
	last  *file
	hunks []Hunk
	// warnings are the warnings that belong to no hunk.
	warnings []string
}

// run applies the patch. It records refusals in t.hunks, and returns only the errors of read.
func (t *transaction) run(patch string) error {
	if len(patch) > MaxSize {
		t.refuse(0, &Error{Code: TooLarge, Message: fmt.Sprintf("the patch is larger than %d MB: send it in parts", MaxSize>>20)})
		return nil
	}
	answer, refused := parse.Patch(patch)
	if refused != nil {
		t.refuse(refused.PatchLine, publicError("", refused))
		return nil
	}
	if t.trace != nil {
		t.begin(answer.Sections)
	}
	t.warnings = answer.Warnings
	t.byPath = map[string]*file{}
	t.unlinked = map[string]*file{}
	for sections := answer.Sections; len(sections) > 0; {
		continuations, err := t.applySection(sections[0], sections[1:])
		if refused, ok := errors.AsType[*Error](err); ok {
			t.refuse(sections[0].PatchLine, refused)
		} else if err != nil {
			return err
		}
		sections = sections[1+continuations:]
	}
	for _, f := range t.files {
		t.flush(f)
	}
	for _, listing := range answer.Listings {
		t.checkListing(listing)
	}
	slices.SortStableFunc(t.hunks, func(a, b Hunk) int { return a.PatchLine - b.PatchLine })
	t.checkResults(utf8.ValidString(patch))
	return nil
}

// checkResults checks the new texts, if every hunk was placed. It stops after the first check
// that refuses, so that a placeholder is not also reported as the syntax error that it causes.
func (t *transaction) checkResults(patchIsUTF8 bool) {
	checks := []func(*file){t.checkOverwrittenFile}
	if !t.AllowBroken {
		checks = append(checks, func(f *file) { t.checkEncoding(f, patchIsUTF8) }, t.checkSyntax)
	}
	for _, check := range checks {
		if slices.ContainsFunc(t.hunks, func(h Hunk) bool { return h.Refusal != nil }) {
			return
		}
		for _, f := range t.files {
			check(f)
		}
	}
}

// refuse records a refusal that concerns a whole section, or the whole patch.
func (t *transaction) refuse(patchLine int, err *Error) {
	located := *err
	located.PatchLine = cmp.Or(err.PatchLine, patchLine)
	t.hunks = append(t.hunks, Hunk{File: err.File, PatchLine: max(patchLine, 1), PatchEndLine: max(patchLine, 1), Refusal: &located})
}

// refuseResult turns a placed hunk into a refused one, because of a problem in the new text of f.
func (h *Hunk) refuseResult(f *file, code Code, message string) {
	h.Place = Candidate{}
	h.Refusal = &Error{Code: code, File: f.path, PatchLine: h.PatchLine, Message: locate(f.path, h.PatchLine) + message}
}

// refusal returns the first refusal with the next few appended to its message, or nil if there is none.
func (t *transaction) refusal() *Error {
	const mostShown = 5
	var all []*Error
	for _, h := range t.hunks {
		if h.Refusal != nil {
			all = append(all, h.Refusal)
		}
	}
	if len(all) == 0 {
		return nil
	}
	first := *all[0]
	if len(all) > 1 {
		first.All = all
	}
	for _, other := range all[1:min(len(all), mostShown)] {
		first.Message += fmt.Sprintf("\nAlso refused (%s): %s", other.Code, other.Message)
	}
	if len(all) > mostShown {
		first.Message += fmt.Sprintf("\nAnd %d more.", len(all)-mostShown)
	}
	return &first
}

// publicError converts an internal refusal to an [Error] about the file at path.
func publicError(path string, r *refusal.Error) *Error {
	err := &Error{Code: Code(r.Code), Message: locate(path, r.PatchLine) + r.Message, File: path, PatchLine: r.PatchLine}
	for _, c := range r.Candidates {
		err.Candidates = append(err.Candidates, Candidate{Line: c.Line, Scope: c.Scope, Markers: append([]string{}, c.Markers...), Template: c.Template})
	}
	return err
}

// locate returns the prefix of a message, such as "a.py, patch line 3: ".
func locate(path string, patchLine int) string {
	switch {
	case patchLine == 0:
		return ""
	case path == "":
		return fmt.Sprintf("patch line %d: ", patchLine)
	}
	return fmt.Sprintf("%s, patch line %d: ", refusal.Show(path), patchLine)
}
