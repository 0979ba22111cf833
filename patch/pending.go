package patch

import "errors"

// ErrInexpressible is wrapped by the error of [Write] where the format cannot say a change.
var ErrInexpressible = errors.New("the format cannot express this change")

// Apply returns what patch would do. For a file that is not there, read returns an
// error that wraps fs.ErrNotExist. A refusal is an [*Error]; any other error is read's.
func Apply(patch string, read func(path string) (string, error), opts Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}

// Write returns a patch that makes the changes, or "" if they change nothing.
func Write(format Format, changes ...Change) (string, error) { return "", errors.ErrUnsupported }

// Instructions returns the text that teaches a model a format, or "" for an unknown format.
func Instructions(format Format) string { return "" }

// A Hunk is one hunk, block or file operation of a patch, and what becomes of it.
type Hunk struct {
	File string
	// PatchLine and PatchEndLine are its first and last line in the patch, from 1.
	PatchLine, PatchEndLine int
	// Markers are the texts of its @@ lines.
	Markers []string
	// Place is where it lands; its Line is 0 if it is refused or concerns a whole file.
	Place Candidate
	// Warning tells of what was forgiven in placing it.
	Warning string
	// Refusal is nil if nothing is wrong with it.
	Refusal *Error
}

// Check is like [Apply], but goes on after a refusal and reports on every hunk.
// A patch that does not parse gives one Hunk, at the line at fault.
func Check(patch string, read func(path string) (string, error), opts Options) ([]Hunk, error) {
	return nil, errors.ErrUnsupported
}

// A Span is one patch within a document.
type Span struct {
	// Start and End are byte offsets of whole lines. The text between them is a
	// patch for [Apply], with its fence and the path above that.
	Start, End int
	// Line is that of Start, from 1.
	Line   int
	Format Format
}

// Find returns the patches in a document, also those that do not parse.
func Find(document string) []Span { return nil }

// Pin returns patch with new @@ markers on the V4A or unified hunk that holds
// patchLine, such as those of a [Candidate]. It reports false if there is no such hunk.
func Pin(patch string, patchLine int, markers []string) (string, bool) { return "", false }

// Expand returns a patch's compact blocks as SEARCH/REPLACE blocks, which show the lines that they replace.
func Expand(patch string, read func(path string) (string, error), opts Options) (string, error) {
	return "", errors.ErrUnsupported
}
