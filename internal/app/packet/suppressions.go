package packet

import (
	"fmt"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/patch"
)

// A Suppression is a comment that was added to silence findings, and that gives a reason.
// Only a person can tell whether the reason is good, so it is no violation.
type Suppression struct {
	// File is relative to the root.
	File string `json:"file"`
	// Line counts from 1.
	Line int `json:"line"`
	// Comment is the whole comment.
	Comment string `json:"comment"`
	// Reason is the part of it that says why.
	Reason string `json:"reason"`
}

// AddedSuppressions judges the suppression comments that changes add. It returns a violation for each that
// gives no reason, and lists the others. If keep is not nil, it says which files to report on. The other
// files still count as places from which a comment may have moved.
func AddedSuppressions(changes []patch.Change, keep func(rel string) bool) (violations []Violation, explained []Suppression) {
	for _, s := range analysis.AddedSuppressions(changes) {
		switch {
		case keep != nil && !keep(s.Path):
		case s.Reason == "":
			violations = append(violations, unexplained(s))
		default:
			explained = append(explained, Suppression{File: s.Path, Line: s.Line, Comment: s.Comment, Reason: s.Reason})
		}
	}
	return violations, explained
}

func unexplained(s analysis.Suppression) Violation {
	return Violation{
		ID: "suppression-without-reason", Gate: "suppression", Severity: analysis.High,
		Title:   "Suppression Without a Reason",
		Details: "This comment is new or silences more than it did, and gives no reason: " + s.Comment,
		Files:   []string{s.Path}, Line: s.Line,
		Instructions: []string{
			fmt.Sprintf("Remove the comment on line %d of %s, or what was added to it, and fix the finding that it silences.", s.Line, s.Path),
			"Only if the finding is wrong here, keep the comment and write it as follows, with <reason> replaced by words that a person will read: " + s.Template,
		},
	}
}
