package packet

import (
	"context"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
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

// addSuppressions adds the comments that are new since base, in the files to keep. One that the packet has already is not repeated.
func (p *Packet) addSuppressions(ctx context.Context, report *scan.Report, base *project.Base, opts Options, keep func(rel string) bool) error {
	changes, err := report.ChangesSince(ctx, base)
	if err != nil {
		return err
	}
	violations, explained := AddedSuppressions(changes, keep)
	earlier := len(p.Violations)
	protected := 0
	for _, v := range violations {
		isSame := func(other Violation) bool {
			return other.Line == v.Line && other.Details == v.Details && other.Files[0] == v.Files[0]
		}
		switch {
		case slices.ContainsFunc(p.Violations[:earlier], isSame):
		case !opts.All && isProtected(report.Settings, v.Files[0]): // as with a finding, no patch could settle it
			protected++
		default:
			p.Violations = append(p.Violations, v)
		}
	}
	if protected > 0 {
		p.Notices = append(p.Notices, fmt.Sprintf("not listed: %s with no reason, added since %s in files that do_not_touch protects",
			text.Count(protected, "suppression comment"), base.Name))
	}
	explained = slices.DeleteFunc(explained, func(s Suppression) bool { return slices.Contains(p.Suppressions, s) })
	p.Suppressions = append(p.Suppressions, explained...)
	return nil
}

func isProtected(settings *project.Settings, rel string) bool {
	pol, err := settings.Policy(rel)
	if err != nil {
		return false // the scan has read it without an error
	}
	_, protected := pol.Constraints.Protects(rel)
	return protected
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
