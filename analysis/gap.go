package analysis

import (
	"fmt"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A Gap is the first place at which a file did not parse. The rules saw only a guess
// at the code there, or nothing, so findings may be missing.
type Gap struct {
	// Line counts from 1.
	Line int
	// Reason is a phrase such as "syntax error: unexpected indent".
	Reason string
	// Routine says that the file may well be valid: a template, say, or C with macros.
	Routine bool
}

// noteGap tells of the code that the rules could not see as it is.
func (r *Result) noteGap() {
	gap, found := r.file.FirstGap()
	if loaded := r.units[0].loadGap; loaded != nil {
		gap, found = *loaded, true
	}
	if !found {
		return
	}
	line := text.NewMapper(r.file.Text[:gap.Offset]).LineCount()
	switch {
	case gap.Unchecked():
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"%s:%d: not checked: the parser gave up on the code that begins here; correct its syntax errors, or list the file under [suppressions] paths in the policy", r.checker.path, line))
	case gap.Certain() && !gap.Routine:
		r.Gap = &Gap{Line: line, Reason: "syntax error: " + gap.Message}
	default:
		r.Gap = &Gap{Line: line, Reason: doubtfulReason(r.file), Routine: gap.Routine}
	}
}

// doubtfulReason words a gap that may be no fault of the file's.
func doubtfulReason(file *syntax.File) string {
	switch file.Language.Name {
	case "go":
		return "valid syntax that fixpack does not know"
	case "c", "cpp":
		return "a syntax error, or a macro that fixpack cannot see through"
	case "yaml":
		return "a syntax error, or a template's tag"
	}
	return "a syntax error, or syntax that fixpack does not know"
}
