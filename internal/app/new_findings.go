package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/system"
)

// A NewFinding is one that a write has introduced. Its fields are named as in the report of analyze.
type NewFinding struct {
	// ID is the finding's, which also names its fix.
	ID string `json:"id"`
	// Rule is the full ID of its rule.
	Rule string `json:"rule"`
	// Source names the linter that reported it. It is empty for fixpack's own rules.
	Source string `json:"source,omitempty"`
	// File is relative to the root.
	File string `json:"file"`
	// Line counts from 1.
	Line int `json:"line"`
	// Column counts code points from 1.
	Column int `json:"column"`
	// Severity says how much it matters.
	Severity analysis.Severity `json:"severity"`
	// Message says what is wrong.
	Message string `json:"message"`
	// PlanID is that of the plan that fixes it alone, if it has a fix.
	PlanID string `json:"plan_id,omitempty"`
}

// FindNewFindings fills in the findings that an edit has introduced, once it is written. Nothing can
// undo the write by then, so whatever keeps them from being complete is only added to the edit's warnings.
func (a *App) FindNewFindings(ctx context.Context, edit *Edit) {
	edit.NewFindings = []NewFinding{}
	paths := a.filesAffectedBy(edit)
	if len(paths) == 0 {
		return
	}
	report, err := scan.Run(ctx, a.settings, a.source, scan.Options{Paths: paths, ReportOnly: true, Since: scan.Before(edit.Changes, a.source)})
	if err == nil {
		err = errors.Join(report.Errors()...)
		for _, e := range report.Entries {
			found := NewFinding{ID: e.ID, Rule: e.Rule, Source: e.Source, File: e.Path, Line: e.Line, Column: e.Column, Severity: e.Severity, Message: e.Message}
			if e.Fixable() {
				found.PlanID = e.Plan().ID
			}
			edit.NewFindings = append(edit.NewFindings, found)
		}
	}
	if err != nil {
		edit.Warnings = append(edit.Warnings, fmt.Sprintf("the files are written, but their new findings may be missing: %v", err))
	}
}

// filesAffectedBy returns the files in which an edit can have brought about a finding, of those that are checked.
func (a *App) filesAffectedBy(edit *Edit) (paths []string) {
	for _, c := range edit.Changes {
		if !c.Deleted {
			paths = append(paths, c.Path)
		}
		checksPackage := func(l *policy.Linter) bool {
			return linter.ChecksPackages(l) && l.Covers(c.Path, syntax.Detect(c.Path, ""))
		}
		if pol, err := a.settings.Policy(c.Path); err != nil || !slices.ContainsFunc(pol.Linters, checksPackage) {
			continue
		}
		entries, _ := os.ReadDir(a.Root().Abs(path.Dir(c.Path))) // the folder may be gone
		for _, entry := range entries {
			rel := path.Join(path.Dir(c.Path), entry.Name())
			if system.Mode(a.Root().Abs(rel), entry.Type()).IsRegular() {
				paths = append(paths, rel)
			}
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), a.settings.Excludes)
}
