package patch

import (
	"strings"

	"github.com/fixpack/fixpack/patch/internal/parse"
)

// A Hunk is the result of checking one hunk, block or file operation of a patch.
type Hunk struct {
	// File is the path of the file that the hunk changes, or "" if that is not known.
	File string
	// PatchLine is the hunk's first line in the patch, counted from 1. If the hunk has
	// @@ lines, it is the first of those.
	PatchLine int
	// PatchEndLine is the hunk's last line in the patch, counted from 1.
	PatchEndLine int
	// Markers are the texts of its @@ lines.
	Markers []string
	// Place is where the hunk applies, with markers for the enclosing scopes. Its Line is 0
	// if the hunk is refused or concerns a whole file.
	Place Candidate
	// Warning describes a problem that did not stop the hunk from being placed, or is "".
	Warning string
	// Refusal says why the hunk cannot be applied, or is nil.
	Refusal *Error
}

// Check is like [Apply], but reports on every hunk, in the patch's order.
// A patch that does not parse gives a single Hunk, at the line of the error.
func Check(patch string, read func(path string) (string, error), opts Options) ([]Hunk, error) {
	t := &transaction{Options: opts, read: read, wantsScopes: true}
	if err := t.run(patch); err != nil {
		return nil, err
	}
	return t.hunks, nil
}

// Expand returns a patch's compact blocks as SEARCH/REPLACE blocks, which show the lines
// that they replace. It returns "" if there are none, and an [*Error] if a hunk cannot be placed.
func Expand(patch string, read func(path string) (string, error), opts Options) (string, error) {
	opts.AllowBroken = true
	t := &transaction{Options: opts, read: read, wantsTemplates: true}
	if err := t.run(patch); err != nil {
		return "", err
	}
	if err := t.refusal(); err != nil {
		return "", err
	}
	var blocks []string
	for _, h := range t.hunks {
		if h.Place.Template != "" {
			blocks = append(blocks, h.Place.Template)
		}
	}
	return strings.Join(blocks, "\n"), nil
}

// A Span is one patch within a document.
type Span struct {
	// Start is the byte offset of the patch's first line. The span includes the patch's
	// fence and the path above that, so document[Start:End] can be given to [Apply].
	Start int
	// End is the byte offset just after the patch's last line.
	End int
	// Line is the number of the line at Start, counted from 1.
	Line int
	// Format is the format of the span's first block.
	Format Format
}

// Find returns the patches in a document, including those that do not parse. It ignores
// + and - lines that have no header or @@ line above them, as in a README's examples.
func Find(document string) (spans []Span) {
	if len(document) > MaxSize {
		return nil
	}
	for _, s := range parse.Spans(document) {
		spans = append(spans, Span{Start: s.Start, End: s.End, Line: s.Line, Format: Format(s.Format)})
	}
	return spans
}

// Pin returns patch with new @@ markers on the V4A or unified hunk that holds
// patchLine, such as those of a [Candidate]. It reports false if there is no such hunk.
// [PinTo] works in any format, and where no markers select the place.
func Pin(patch string, patchLine int, markers []string) (string, bool) {
	return parse.Pin(patch, patchLine, markers)
}
