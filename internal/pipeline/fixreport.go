package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// ErrOverlap is wrapped by the error for plans that need the same text.
var ErrOverlap = errors.New("overlap detected")

// Fix applies some of the report's plans together, whatever was decided about them. All
// of them are applied or none, except that a project-wide one passes over protected files.
func (r *Report) Fix(ctx context.Context, plans ...*packs.Plan) (*Fixes, error) {
	fixes := &Fixes{}
	applied := round{texts: map[string]string{}}
	edits := map[string][]text.Edit{}
	for _, plan := range plans {
		plan = r.withoutProtected(plan, fixes)
		if len(plan.Files) == 0 || slices.ContainsFunc(applied.plans, func(p *packs.Plan) bool { return p.ID == plan.ID }) {
			continue
		}
		applied.plans = append(applied.plans, plan)
		for _, file := range plan.Files {
			edits[file.Path] = append(edits[file.Path], file.Edits...)
			applied.texts[file.Path] = r.File(file.Path).Text
		}
	}
	paths := slices.Sorted(maps.Keys(edits))
	changes, faults := make([]patch.Change, len(paths)), make([]error, len(paths))
	err := inParallel(ctx, len(paths), nil, func(i int) error {
		if merged, ok := text.Merge(edits[paths[i]]); ok {
			changes[i], faults[i] = r.File(paths[i]).Edit(merged)
		} else {
			faults[i] = fmt.Errorf("%s: %w between the plans; apply them one at a time", paths[i], ErrOverlap)
		}
		return nil
	})
	if err = cmp.Or(err, cmp.Or(faults...)); err != nil {
		return nil, err
	}
	fixes.Changes = slices.DeleteFunc(changes, func(c patch.Change) bool { return c.Before == c.After })
	fixes.add(applied)
	return fixes, nil
}

func isProjectWide(plan *packs.Plan) bool {
	return plan.Pack != nil && plan.Pack.Recipe.Context == packs.Project
}

func (r *Report) withoutProtected(plan *packs.Plan, fixes *Fixes) *packs.Plan {
	if !isProjectWide(plan) {
		return plan
	}
	allowed, protected := *plan, map[string]bool{}
	for _, file := range plan.Files {
		if f := r.File(file.Path); f.Protected() {
			protected[f.Path], fixes.Notices = true, append(fixes.Notices, f.protectedNotice())
		}
	}
	allowed.Files = slices.DeleteFunc(slices.Clone(plan.Files), func(f packs.FileEdits) bool { return protected[f.Path] })
	allowed.Members = slices.DeleteFunc(slices.Clone(plan.Members), func(e *packs.Entry) bool { return protected[e.Path] })
	return &allowed
}
