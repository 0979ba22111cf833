package analysis

import (
	"cmp"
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

// recordGap sets r.Gap if some of the file did not parse, or adds a warning if the parser gave up.
func (r *Result) recordGap() {
	gap, found := r.file.FirstGap()
	if loaded := r.pieceResults[0].loadGap; loaded != nil {
		gap = *loaded
		found = true
	}
	if !found {
		return
	}
	line := text.NewMapper(r.file.Text[:gap.Offset]).LineCount()
	switch {
	case gap.Unchecked():
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"%s:%d: not checked: %s; correct or split the code that begins here, or list the file under [suppressions] paths in the policy",
			r.checker.path, line, gap.Message))
	case gap.Certain() && !gap.Routine:
		r.Gap = &Gap{Line: line, Reason: "syntax error: " + gap.Message}
	default:
		r.Gap = &Gap{Line: line, Reason: doubtfulReason(r.file), Routine: gap.Routine}
	}
}

// doubtfulReason returns the Reason for a gap in code that may be valid.
func doubtfulReason(file *syntax.File) string {
	return cmp.Or(file.Language.GapReason, "a syntax error, or syntax that fixpack does not know")
}
