package fix

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// All applies every plan of a report whose decision reaches least: first the project-wide
// plans, and then what [File] does to each file, on all cores.
func All(ctx context.Context, report *scan.Report, least packs.Decision, opts Options) (*Result, error) {
	x := projectFixer{report: report, least: least, opts: opts, changes: map[string]patch.Change{}, tried: map[string]bool{}}
	x.result.redo = func(ctx context.Context, only planSet) (*Result, error) {
		return All(ctx, report, least, Options{Separately: opts.Separately, only: only})
	}
	plan := x.nextProjectWidePlan()
	for {
		for ; plan != nil; plan = x.nextProjectWidePlan() {
			if err := x.applyProjectWide(ctx, plan); err != nil {
				return nil, err
			}
		}
		changes, err := x.fixEachFile(ctx)
		if err != nil {
			return nil, err
		}
		// All that those fixes can have freed is a project-wide pack whose fixes overlapped.
		if !slices.ContainsFunc(x.report.Packs, func(p *packs.Pack) bool { return p.Overlap && isProjectWide(p) }) {
			return x.finish(), nil
		}
		if err := x.analyzeAgain(ctx, changes); err != nil {
			return nil, err
		}
		plan = x.nextProjectWidePlan()
		if plan == nil {
			return x.finish(), nil
		}
	}
}

// A projectFixer fixes all the files of a report.
type projectFixer struct {
	// report is that of the files as they stand after the fixes so far.
	report *scan.Report
	least  packs.Decision
	opts   Options
	result Result
	// changes leads, for each path, from the original text to the latest.
	changes map[string]patch.Change
	// tried holds the project-wide packs that have had their turn, by pack ID and policy.
	tried map[string]bool
}

// nextProjectWidePlan returns a project-wide plan that has not been tried yet, or nil.
func (x *projectFixer) nextProjectWidePlan() *packs.Plan {
	for _, pack := range x.report.Packs {
		if pack.Plan == nil || !isProjectWide(pack) || !pack.Decision.Reaches(x.least) || !x.opts.only.allows(pack.Plan) {
			continue
		}
		pol := x.report.File(pack.Members[0].Path).Policy
		if key := pack.ID + pol.Path; !x.tried[key] && x.report.Settings.PackOptions(pol).PreferPacks {
			x.tried[key] = true
			return pack.Plan
		}
	}
	return nil
}

func (x *projectFixer) applyProjectWide(ctx context.Context, plan *packs.Plan) error {
	result, err := Plans(ctx, x.report, x.opts, plan)
	if errors.Is(err, ErrBreaksSyntax) {
		result = &Result{Notices: []string{fmt.Sprintf("%s was dropped: %v", plan.Pack.Recipe.ID, err)}}
	} else if err != nil {
		return err
	}
	x.add(result)
	for _, change := range result.Changes {
		if f := x.report.File(change.Path); hasFixOfFirstTurn(f) {
			x.result.Notices = append(x.result.Notices, fmt.Sprintf(
				"%s: some linters' fixes may not be made, as %s has changed the file since their report; check it again",
				text.ShowPath(f.Path), plan.Pack.Recipe.ID))
		}
	}
	return x.analyzeAgain(ctx, result.Changes)
}

func hasFixOfFirstTurn(f *scan.File) bool {
	return slices.ContainsFunc(f.Findings, func(finding analysis.Finding) bool { return finding.Fix != nil && turnOf(f, &finding) == firstTurn })
}

func (x *projectFixer) fixEachFile(ctx context.Context) (changes []patch.Change, err error) {
	results, err := eachFile(ctx, x.report.Files, Decided(x.least), x.opts)
	if err != nil {
		return nil, err
	}
	for _, result := range results {
		x.add(result)
		changes = append(changes, result.Changes...)
	}
	return changes, nil
}

func (x *projectFixer) analyzeAgain(ctx context.Context, changes []patch.Change) (err error) {
	x.report, err = x.report.After(ctx, changes, x.result.finished)
	return err
}

// add takes in the result of one step.
func (x *projectFixer) add(step *Result) {
	for _, r := range step.rounds {
		x.result.addRound(r)
	}
	x.result.addRemarks(step)
	for _, change := range step.Changes {
		if earlier, ok := x.changes[change.Path]; ok {
			change.Before = earlier.Before
		}
		x.changes[change.Path] = change
	}
}

func (x *projectFixer) finish() *Result {
	for _, rel := range slices.Sorted(maps.Keys(x.changes)) {
		if change := x.changes[rel]; change.Before != change.After {
			x.result.Changes = append(x.result.Changes, change)
		}
	}
	slices.Sort(x.result.Notices)
	x.result.Notices = slices.Compact(x.result.Notices)
	return &x.result
}
