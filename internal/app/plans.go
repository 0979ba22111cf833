package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// FixByID returns what the plans with those IDs make of a report's files, whatever was
// decided about them. The ID of a pack or a finding stands for its plan.
func FixByID(ctx context.Context, report *scan.Report, opts fix.Options, ids ...string) (*fix.Result, error) {
	plans, err := plansByID(report, ids)
	if err != nil {
		return nil, err
	}
	return fix.Plans(ctx, report, opts, plans...)
}

// FixCompatible is like [FixByID], except that it leaves out, with a notice, each plan that overlaps an earlier one.
func FixCompatible(ctx context.Context, report *scan.Report, ids ...string) (*fix.Result, error) {
	plans, err := plansByID(report, ids)
	if err != nil {
		return nil, err
	}
	fixes, err := fix.Plans(ctx, report, fix.Options{}, plans...)
	if !errors.Is(err, fix.ErrOverlap) {
		return fixes, err
	}
	var kept []*packs.Plan
	var notices []string
	edits := map[string][]text.Edit{}
	for _, plan := range plans {
		file := plan.Files[0]
		if merged, ok := text.Merge(slices.Concat(edits[file.Path], file.Edits)); ok {
			edits[file.Path] = merged
			kept = append(kept, plan)
		} else {
			notices = append(notices, fmt.Sprintf("%s:%d: left out, as another fix changes the same code; apply it afterwards", text.ShowPath(file.Path), plan.Members[0].Line))
		}
	}
	fixes, err = fix.Plans(ctx, report, fix.Options{}, kept...)
	if err == nil {
		fixes.Notices = append(fixes.Notices, notices...)
	}
	return fixes, err
}

func plansByID(report *scan.Report, ids []string) ([]*packs.Plan, error) {
	subjects, err := lookupAll(report, ids)
	if err != nil {
		return nil, err
	}
	plans := make([]*packs.Plan, len(ids))
	for i, subject := range subjects {
		plans[i], err = subject.Plan()
		if err != nil {
			return nil, err
		}
	}
	return plans, nil
}

// FixEverywhere returns what fixing one rule in all of a report's files makes of them.
// The policy of the file at rel says whether the rule has a project-wide recipe.
func FixEverywhere(ctx context.Context, report *scan.Report, rel, rule string) (*fix.Result, error) {
	plan, err := fix.Everywhere(report, rel, rule)
	if err != nil {
		return nil, err
	}
	return fix.Plans(ctx, report, fix.Options{}, plan)
}

// PrepareFixes returns the edit that makes the fixes, with a receipt for each plan.
func (a *App) PrepareFixes(fixes *fix.Result) (*Edit, error) {
	edit, err := a.PrepareChanges(fixes.Changes...)
	if err != nil {
		return nil, err
	}
	edit.Command = "apply"
	edit.Warnings = fixes.Warnings()
	for _, plan := range fixes.Plans {
		edit.plans = append(edit.plans, newAppliedPlan(plan))
	}
	return edit, nil
}

func newAppliedPlan(plan *packs.Plan) appliedPlan {
	applied := appliedPlan{id: plan.ID, findings: map[string][]string{}}
	for _, e := range plan.Members {
		applied.findings[e.Path] = append(applied.findings[e.Path], e.ID)
	}
	for _, file := range plan.Files {
		applied.files = append(applied.files, file.Path)
	}
	if pack := plan.Pack; pack != nil {
		applied.packID = pack.ID
		applied.recipe = pack.Recipe.ID
		applied.context = pack.Context
	}
	return applied
}
