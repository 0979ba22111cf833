package analysis

import (
	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/text"
)

// Severity is a string that says how much a finding matters.
// It is one of [Info], [Low], [Medium], [High] and [Critical], whose values are "info" to "critical".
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
// It is one of [Safe] ("safe"), [Guarded] ("guarded") and [Review] ("review").
type Safety = rule.Safety

// The safeties, safest first.
const (
	Safe    = rule.Safe    // behaviour is unchanged
	Guarded = rule.Guarded // behaviour changes only as the rule intends
	Review  = rule.Review  // a person must look
)

// An Edit replaces a range of a file's text. It has these fields:
//
//	// Start is the byte offset of the first byte to replace.
//	Start int
//	// End is the offset just past the last one. It equals Start for an insertion.
//	End int
//	// New is the text to put there. It is empty for a deletion.
//	New string
type Edit = text.Edit

// A Fix is the edits that remove the cause of one finding.
type Fix struct {
	// Title says what the fix does, as an editor's menu shows it.
	Title string
	// Safety says how far the fix can be trusted. It may differ from that of the rule's usual fix.
	Safety Safety
	// Edits are in order and include any import that the fix needs. Fixes that
	// need the same import hold equal edits for it, which must be applied only once.
	Edits []Edit
}

// A Finding is one place where a rule applies.
type Finding struct {
	// ID holds no position, so it survives edits elsewhere. It never passes to another finding:
	// when one of several identical findings in a scope is added or removed, the IDs of all change.
	ID string

	// Rule is the full ID of the rule.
	Rule string
	// Source is the name of the linter that reported the finding, as in "ruff". It is empty for fixpack's own rules.
	Source string
	// URL is the address of the page on which that linter describes the rule. It may be empty.
	URL string
	// Path is the path that was given to [Analyze].
	Path string
	// Message says what is wrong.
	Message string
	// Severity is the rule's severity, or a higher one for a function that is far over the complexity cap.
	Severity Severity
	// Complexity is the effort of the change, from 0 to 1, as the rule declares it.
	Complexity float64

	// Start is the byte offset at which the finding begins.
	Start int
	// End is the byte offset just past it.
	End int
	// Line is the line on which it begins, from 1.
	Line int
	// Column is the column at which it begins, in code points from 1.
	Column int
	// EndLine is the line on which it ends.
	EndLine int
	// EndColumn is the column just past its end.
	EndColumn int
	// Function names the innermost function around the finding, as in "Client.fetch", or is empty.
	// The second function of that name is "Client.fetch#2".
	Function string
	// Class names the innermost class in the same way, as in "Client".
	Class string

	// Fix is nil where none can be offered.
	Fix *Fix
	// Measured is the figure that a gate found, such as a function's complexity. It is zero for other rules.
	Measured int
	// Limit is the highest figure that the gate allows. It is zero for other rules.
	Limit int
	// Advice says what to do by hand, and names the lines concerned.
	Advice []string
}
