package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// FixAll applies the project-wide plans whose decision reaches least, and does
// what [File.FixAll] does to each file, on all cores. Progress may be nil.
func (r *Report) FixAll(ctx context.Context, least packs.Decision, progress Progress) (*Fixes, error) {
	run := fixRun{Report: r, least: least, changes: map[string]patch.Change{}, tried: map[string]bool{}}
	for filesDone := false; ; {
		var changes []patch.Change
		var err error
		plan := run.nextProjectWide()
		switch {
		case plan != nil:
			changes, err = run.fixProjectWide(ctx, plan)
		case filesDone:
			return run.finish(), nil
		default:
			changes, err = run.fixFiles(ctx, progress)
		}
		if err != nil {
			return nil, err
		}
		// Fixing the files can free a project-wide pack whose fixes overlapped, and nothing else.
		if filesDone = plan == nil; filesDone && !slices.ContainsFunc(run.Packs, isBlocked) {
			return run.finish(), nil
		}
		if run.Report, err = run.after(ctx, changes); err != nil {
			return nil, err
		}
	}
}

func isBlocked(p *packs.Pack) bool { return p.Overlap && p.Recipe.Context == packs.Project }

// A fixRun has a report of the files as they stand after the fixes so far.
type fixRun struct {
	*Report
	least   packs.Decision
	fixes   Fixes
	changes map[string]patch.Change
	tried   map[string]bool // project-wide plans, by their pack's ID and first file
}

func (run *fixRun) nextProjectWide() *packs.Plan {
	for _, p := range run.Packs {
		if p.Plan == nil || !isProjectWide(p.Plan) || !p.Decision.Reaches(run.least) {
			continue
		}
		pol := run.File(p.Members[0].Path).Policy
		if key := p.ID + pol.Path; !run.tried[key] && run.settings.packOptions(pol).PreferPacks {
			run.tried[key] = true
			return p.Plan
		}
	}
	return nil
}

func (run *fixRun) fixProjectWide(ctx context.Context, plan *packs.Plan) ([]patch.Change, error) {
	fixes, err := run.Fix(ctx, plan)
	if errors.Is(err, ErrBreaksSyntax) {
		fixes = &Fixes{Notices: []string{fmt.Sprintf("%s was dropped: %v", plan.Pack.Recipe.ID, err)}}
	} else if err != nil {
		return nil, err
	}
	run.take(fixes)
	return fixes.Changes, nil
}

func (run *fixRun) fixFiles(ctx context.Context, progress Progress) (changes []patch.Change, err error) {
	results := make([]*Fixes, len(run.Files))
	err = inParallel(ctx, len(results), progress, func(i int) (err error) {
		results[i], err = run.Files[i].FixAll(ctx, run.least)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, fixes := range results {
		run.take(fixes)
		changes = append(changes, fixes.Changes...)
	}
	return changes, nil
}

func (run *fixRun) take(fixes *Fixes) {
	for _, r := range fixes.rounds {
		run.fixes.add(r)
	}
	run.fixes.Notices = append(run.fixes.Notices, fixes.Notices...)
	for _, change := range fixes.Changes {
		if earlier, ok := run.changes[change.Path]; ok {
			change.Before = earlier.Before
		}
		run.changes[change.Path] = change
	}
}

func (run *fixRun) finish() *Fixes {
	for _, rel := range slices.Sorted(maps.Keys(run.changes)) {
		if change := run.changes[rel]; change.Before != change.After {
			run.fixes.Changes = append(run.fixes.Changes, change)
		}
	}
	slices.Sort(run.fixes.Notices)
	run.fixes.Notices = slices.Compact(run.fixes.Notices)
	return &run.fixes
}

// after returns the report of the same files once changes are made.
func (r *Report) after(ctx context.Context, changes []patch.Change) (*Report, error) {
	texts := map[string]string{}
	for _, change := range changes {
		texts[change.Path] = change.After
	}
	next := &Report{Files: slices.Clone(r.Files), settings: r.settings}
	err := inParallel(ctx, len(r.Files), nil, func(i int) (err error) {
		if src, changed := texts[r.Files[i].Path]; changed {
			next.Files[i], err = r.Files[i].withoutTree(src)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	next.decide()
	return next, nil
}
