// Package refusal is how the parts of the patch package say no.
package refusal

import (
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// The codes that parsing and placing can give.
const (
	Syntax         = "syntax"
	NotFound       = "not-found"
	Ambiguous      = "ambiguous"
	AlreadyApplied = "already-applied"
	Overlap        = "overlap"
	Binary         = "binary"
	Encoding       = "encoding"
)

// An Error is a refusal that does not yet know its file.
type Error struct {
	Code       string
	PatchLine  int
	Message    string
	Candidates []Candidate
}

// A Candidate is a place that a refused hunk may have meant. Line counts from 1.
type Candidate struct {
	Line     int
	Scope    string
	Markers  []string
	Template string
}

// New returns a refusal of what stands at a line of the patch.
func New(code string, patchLine int, format string, args ...any) *Error {
	return &Error{Code: code, PatchLine: patchLine, Message: fmt.Sprintf(format, args...)}
}

// Add appends a line to the message.
func (e *Error) Add(format string, args ...any) {
	e.Message += "\n" + fmt.Sprintf(format, args...)
}

// Show returns a line of the user's text, short enough and safe for a message.
func Show(line string) string { return shorten(line, 200) }

// Quote is Show in quotation marks. Nothing is escaped, so that it can be copied.
func Quote(line string) string { return `"` + Show(line) + `"` }

// QuoteWhole is like Quote, but cuts only a line that nobody could copy, as in minified code.
func QuoteWhole(line string) string { return `"` + shorten(line, 10_000) + `"` }

func shorten(line string, longest int) string {
	if len(line) > longest {
		line = strings.ToValidUTF8(line[:longest], "") + "…"
	}
	return text.OneLine(line)
}
