package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// ErrOverlap is wrapped by the error for fixes that need the same text.
var ErrOverlap = errors.New("overlap detected")

// Plans applies some of a report's plans together, whatever was decided about them. All
// of them are applied or none, except that a project-wide one passes over protected files.
func Plans(ctx context.Context, report *scan.Report, opts Options, plans ...*packs.Plan) (*Result, error) {
	result := &Result{}
	result.redo = func(ctx context.Context, only planSet) (*Result, error) {
		return Plans(ctx, report, Options{Separately: opts.Separately}, only.filter(plans)...)
	}
	applied := round{texts: map[string]string{}}
	edits := map[string][]text.Edit{}
	for _, plan := range plans {
		plan, notices := withoutProtectedFiles(report, plan)
		result.Notices = append(result.Notices, notices...)
		isRepeat := slices.ContainsFunc(applied.plans, func(p *packs.Plan) bool { return p.ID == plan.ID })
		if isRepeat || len(plan.Files) == 0 {
			continue
		}
		applied.plans = append(applied.plans, plan)
		for _, file := range plan.Files {
			edits[file.Path] = append(edits[file.Path], file.Edits...)
			applied.texts[file.Path] = report.File(file.Path).Text
		}
	}
	for rel := range edits {
		if report.File(rel).UsesPrograms() {
			if err := result.finishPlans(ctx, report, opts, applied.plans); err != nil {
				return nil, err
			}
			return result, nil
		}
	}
	changes, err := editFiles(ctx, report, edits)
	if err != nil {
		return nil, err
	}
	result.Changes = changes
	result.addRound(applied)
	return result, nil
}

// finishPlans fills in what jobs make of plans, one for each of their files.
func (r *Result) finishPlans(ctx context.Context, report *scan.Report, opts Options, plans []*packs.Plan) error {
	plans = firstTurnFirst(plans, report.File)
	byPath := map[string][]*packs.Plan{}
	for _, plan := range plans {
		for _, file := range plan.Files {
			byPath[file.Path] = append(byPath[file.Path], plan)
		}
	}
	var jobs []*job
	for _, rel := range slices.Sorted(maps.Keys(byPath)) {
		jobs = append(jobs, newJob(report.File(rel), byPath[rel], nil, opts))
	}
	results, err := runJobs(ctx, jobs, opts.Progress)
	if err != nil {
		return err
	}
	parts := map[string][]round{} // by the plan's ID, a round for each of its files
	for _, result := range results {
		if result.failure != nil {
			return result.failure
		}
		r.addRemarks(result)
		r.Changes = append(r.Changes, result.Changes...)
		for _, part := range result.rounds {
			parts[part.plans[0].ID] = append(parts[part.plans[0].ID], part)
		}
	}
	for _, plan := range plans {
		if len(parts[plan.ID]) > 0 {
			r.addRound(joinRounds(parts[plan.ID]))
		}
	}
	return nil
}

// joinRounds returns one round for a plan that was made in several files, given one for each.
func joinRounds(parts []round) round {
	whole := *parts[0].plans[0]
	whole.Members = nil
	whole.Files = nil
	texts := map[string]string{}
	for _, part := range parts {
		maps.Copy(texts, part.texts)
		whole.Members = append(whole.Members, part.plans[0].Members...)
		whole.Files = append(whole.Files, part.plans[0].Files...)
	}
	return round{texts: texts, plans: []*packs.Plan{&whole}}
}

// editFiles returns the changes that edits, by path, make. If several files fail,
// the error is that of the first by path, so that it is the same in each run.
func editFiles(ctx context.Context, report *scan.Report, edits map[string][]text.Edit) ([]patch.Change, error) {
	paths := slices.Sorted(maps.Keys(edits))
	changes := make([]patch.Change, len(paths))
	failures := make([]error, len(paths))
	err := parallel.ForEach(ctx, len(paths), nil, func(i int) error {
		if merged, ok := text.Merge(edits[paths[i]]); ok {
			changes[i], failures[i] = Edit(report.File(paths[i]), merged)
		} else {
			failures[i] = fmt.Errorf("%s: %w between the plans; apply them one at a time", paths[i], ErrOverlap)
		}
		return nil
	})
	if err := cmp.Or(err, cmp.Or(failures...)); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(changes, func(c patch.Change) bool { return c.Before == c.After }), nil
}

func isProjectWide(pack *packs.Pack) bool { return pack != nil && pack.Recipe.Context == packs.Project }

// withoutProtectedFiles returns a project-wide plan less the files that the policy protects,
// with a notice for each. Any other plan stays whole, for the constraints to refuse.
func withoutProtectedFiles(report *scan.Report, plan *packs.Plan) (_ *packs.Plan, notices []string) {
	if !isProjectWide(plan.Pack) {
		return plan, nil
	}
	protected := map[string]bool{}
	for _, file := range plan.Files {
		if f := report.File(file.Path); f.Protected() {
			protected[f.Path] = true
			notices = append(notices, protectedNotice(f))
		}
	}
	allowed := *plan
	allowed.Files = slices.DeleteFunc(slices.Clone(plan.Files), func(f packs.FileEdits) bool { return protected[f.Path] })
	allowed.Members = slices.DeleteFunc(slices.Clone(plan.Members), func(e *packs.Entry) bool { return protected[e.Path] })
	return &allowed, notices
}
