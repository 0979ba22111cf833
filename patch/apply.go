package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/parse"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// Apply returns what patch would do. For a file that is not there, read returns an
// error that wraps fs.ErrNotExist. A refusal is an [*Error], that of the first hunk at
// fault; any other error is read's.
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
	return result, nil
}

// A transaction takes a patch through its files, in memory. It goes on after a
// refusal, so that an author can learn of every fault at once.
type transaction struct {
	Options
	read func(path string) (string, error)
	// describes asks for the scope of each hunk's place, and expands for each compact block's expansion.
	describes, expands bool

	files  []*file
	byPath map[string]*file
	// last is the file of the last section, which one with no path goes on with.
	last  *file
	hunks []Hunk
}

// run returns only the errors of read. Refusals are in t.hunks.
func (t *transaction) run(patch string) error {
	if len(patch) > MaxSize {
		t.refuse(0, &Error{Code: TooLarge, Message: fmt.Sprintf("the patch is larger than %d MB: send it in parts", MaxSize>>20)})
		return nil
	}
	sections, fault := parse.Patch(patch)
	if fault != nil {
		t.refuse(fault.PatchLine, fromRefusal("", fault))
		return nil
	}
	for _, s := range sections {
		err := t.applySection(s)
		if refused, ok := errors.AsType[*Error](err); ok {
			t.refuse(s.PatchLine, refused)
		} else if err != nil {
			return err
		}
	}
	for _, f := range t.files {
		t.flush(f)
	}
	slices.SortStableFunc(t.hunks, func(a, b Hunk) int { return a.PatchLine - b.PatchLine })
	if !t.AllowBroken && !slices.ContainsFunc(t.hunks, func(h Hunk) bool { return h.Refusal != nil }) {
		for _, f := range t.files {
			t.checkSyntax(f)
		}
	}
	return nil
}

// refuse records a refusal that concerns a whole section, or the whole patch.
func (t *transaction) refuse(patchLine int, err *Error) {
	located := *err
	located.PatchLine = cmp.Or(err.PatchLine, patchLine)
	t.hunks = append(t.hunks, Hunk{File: err.File, PatchLine: max(patchLine, 1), PatchEndLine: max(patchLine, 1), Refusal: &located})
}

// refusal returns the first refusal, with the others appended to its message.
func (t *transaction) refusal() *Error {
	const mostTold = 5
	var messages []string
	var first Error
	for _, h := range t.hunks {
		if h.Refusal == nil {
			continue
		}
		if messages = append(messages, fmt.Sprintf("Also refused (%s): %s", h.Refusal.Code, h.Refusal.Message)); len(messages) == 1 {
			first, messages[0] = *h.Refusal, h.Refusal.Message
		}
	}
	if len(messages) == 0 {
		return nil
	}
	if len(messages) > mostTold {
		messages = append(messages[:mostTold], fmt.Sprintf("And %d more.", len(messages)-mostTold))
	}
	first.Message = strings.Join(messages, "\n")
	return &first
}

func fromRefusal(path string, r *refusal.Error) *Error {
	err := &Error{Code: Code(r.Code), Message: locate(path, r.PatchLine) + r.Message, File: path, PatchLine: r.PatchLine}
	for _, c := range r.Candidates {
		err.Candidates = append(err.Candidates, Candidate{Line: c.Line, Scope: c.Scope, Markers: append([]string{}, c.Markers...), Template: c.Template})
	}
	return err
}

// locate returns the start of a message about a file and a line of the patch.
func locate(path string, patchLine int) string {
	switch {
	case patchLine == 0:
		return ""
	case path == "":
		return fmt.Sprintf("patch line %d: ", patchLine)
	}
	return fmt.Sprintf("%s, patch line %d: ", refusal.Show(path), patchLine)
}
