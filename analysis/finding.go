package analysis

import (
	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/text"
)

// Severity is a string that says how much a finding matters.
type Severity = rule.Severity

// The severities, least first.
const (
	Info     = rule.Info
	Low      = rule.Low
	Medium   = rule.Medium
	High     = rule.High
	Critical = rule.Critical
)

// Safety is a string that says how far a fix can be trusted.
type Safety = rule.Safety

// The safeties, safest first.
const (
	Safe    = rule.Safe    // behaviour is unchanged
	Guarded = rule.Guarded // behaviour changes only as the rule intends
	Review  = rule.Review  // a person must look
)

// An Edit replaces the bytes from its Start up to its End with its New text.
type Edit = text.Edit

// A Fix settles one finding.
type Fix struct {
	Title  string
	Safety Safety
	// Edits are in order and include any import that the fix needs. Fixes that
	// need the same import hold equal edits for it, to be made once.
	Edits []Edit
}

// A Finding is one place where a rule applies.
type Finding struct {
	// ID holds no position, so it survives edits elsewhere. It never passes to a
	// look-alike: when one comes or goes in the same scope, the IDs of all change.
	ID string

	Rule, Path, Message string
	Severity            Severity
	Complexity          float64

	// Start and End are byte offsets.
	Start, End int
	// Lines and columns count from 1, columns in code points.
	Line, Column, EndLine, EndColumn int
	// Function and Class name the innermost of each around the finding, as in
	// "Client.fetch" and "Client". A repeated name ends in "#2".
	Function, Class string

	// Fix is nil where none can be offered.
	Fix *Fix
	// Measured and Limit are a gate's figures, and otherwise zero.
	Measured, Limit int
	// Advice says what to do by hand, in terms of the code's own lines.
	Advice []string
}
