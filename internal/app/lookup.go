package app

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// ErrUnknownID is wrapped by the error for an ID that names nothing in a report.
var ErrUnknownID = errors.New("no plan, pack or finding has the ID")

var (
	errNoFix  = errors.New("has no fix to apply")
	errNoPlan = errors.New("has no plan")
)

// A Subject is what an ID names: a pack, or one finding.
type Subject struct {
	// Pack is nil if the ID names a finding.
	Pack *packs.Pack
	// Entry is nil if the ID names a pack.
	Entry *packs.Entry
}

// LooksLikeID reports whether s has the form of the ID of a plan, pack or finding, or of the start of one.
func LooksLikeID(s string) bool {
	hash := strings.TrimPrefix(strings.TrimPrefix(s, "pack-"), "plan-")
	return s != "" && strings.Trim(hash, "0123456789abcdef") == ""
}

// Lookup returns the pack or finding in a report that has the ID, or whose plan has it.
func Lookup(report *scan.Report, id string) (Subject, error) {
	var known []string
	for other, subject := range subjectsOf(report) {
		if other == id {
			return subject, nil
		}
		known = append(known, other)
	}
	if near := text.Resembling(id, known); near != "" {
		return Subject{}, fmt.Errorf("%w %q; did you mean %s?", ErrUnknownID, id, near)
	}
	return Subject{}, fmt.Errorf("%w %q; an ID goes when its code is fixed or changed, so analyse again for today's", ErrUnknownID, id)
}

// lookupAll is like [Lookup] for many IDs, but goes through the report only once.
func lookupAll(report *scan.Report, ids []string) ([]Subject, error) {
	found, missing := findSubjects(report, ids)
	subjects := make([]Subject, len(ids))
	for i, id := range ids {
		if missing[id] {
			_, err := Lookup(report, id) // its error names an ID that is like this one
			return nil, err
		}
		subjects[i] = found[id]
	}
	return subjects, nil
}

// HasAll reports whether each of the IDs names something in a report.
func HasAll(report *scan.Report, ids []string) bool {
	_, missing := findSubjects(report, ids)
	return len(missing) == 0
}

// findSubjects returns what some IDs name in a report, and those of them that name nothing.
func findSubjects(report *scan.Report, ids []string) (found map[string]Subject, missing map[string]bool) {
	found = make(map[string]Subject, len(ids))
	missing = make(map[string]bool, len(ids))
	for _, id := range ids {
		missing[id] = true
	}
	for id, subject := range subjectsOf(report) {
		if len(missing) == 0 {
			break
		}
		if missing[id] {
			found[id] = subject
			delete(missing, id)
		}
	}
	return found, missing
}

// subjectsOf yields each pack and then each finding of a report, under its own ID and under that of its plan.
func subjectsOf(report *scan.Report) iter.Seq2[string, Subject] {
	return func(yield func(string, Subject) bool) {
		for _, pack := range report.Packs {
			if !yield(pack.ID, Subject{Pack: pack}) || !yield(pack.PlanID(), Subject{Pack: pack}) {
				return
			}
		}
		for _, e := range report.Entries {
			if !yield(e.ID, Subject{Entry: e}) {
				return
			}
			if plan := e.Plan(); plan != nil && !yield(plan.ID, Subject{Entry: e}) {
				return
			}
		}
	}
}

// Explain explains the decision on the subject.
func (s Subject) Explain() packs.Explanation {
	if s.Pack != nil {
		return s.Pack.Explain()
	}
	return s.Entry.Explain()
}

// Plan returns the plan that fixes the subject, or an error that says why there is none.
func (s Subject) Plan() (*packs.Plan, error) {
	switch {
	case s.Pack == nil && s.Entry.Fixable():
		return s.Entry.Plan(), nil
	case s.Pack == nil:
		return nil, fmt.Errorf("finding %s %w; edit %s:%d by hand", s.Entry.ID, errNoFix, s.Entry.Path, s.Entry.Line)
	case s.Pack.Overlap:
		return nil, fmt.Errorf("pack %s %w (%w); apply its findings one by one", s.Pack.ID, errNoPlan, fix.ErrOverlap)
	case s.Pack.Plan == nil:
		return nil, fmt.Errorf("pack %s %w; edit %s by hand", s.Pack.ID, errNoFix, s.Pack.Context)
	}
	return s.Pack.Plan, nil
}
