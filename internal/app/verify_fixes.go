package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// VerifiedFixes are those of some fixes that pass the checks.
type VerifiedFixes struct {
	// Fixes is what the plans that are kept make of the files.
	Fixes *fix.Result
	// Edit makes those fixes. Its texts are the very ones with which the checks passed.
	Edit *Edit
	// LeftOut holds the other plans.
	LeftOut []LeftOut
	// Flaky holds a failure of each check that has both failed and passed with the same files.
	Flaky []check.Result
	// Runs counts the times that the checks were run.
	Runs int
}

// Summary says in a sentence or two what the checks made of the plans.
func (v *VerifiedFixes) Summary() string {
	if v.Runs == 0 {
		return "There is nothing to apply."
	}
	kept := len(v.Fixes.Plans)
	summary := fmt.Sprintf("Kept %d of %s after %s of the checks.", kept, text.Count(kept+len(v.LeftOut), "plan"), text.Count(v.Runs, "run"))
	if kept > 0 {
		summary += " " + describePassed(v.Edit.Checks)
	}
	return summary
}

// A LeftOut is a plan that is not applied, with the reason.
type LeftOut struct {
	// Plan is the one that is left out.
	Plan *packs.Plan
	// Failure is the result that condemned it. It is nil if the plan only depends on one that is left out.
	Failure *check.Result
	// Partner is the kept plan with which it fails. It is nil if the plan fails by itself.
	Partner *packs.Plan
}

// Reason says in one line why the plan is left out.
func (l LeftOut) Reason() string {
	switch {
	case l.Failure == nil:
		return "it was found only after a plan that is left out"
	case l.Partner != nil:
		return fmt.Sprintf("it passes alone, but together with %s, which is kept, %s", l.Partner.ID, l.Failure.Summary())
	}
	return l.Failure.Summary()
}

// FlakyWarning tells the user of one of [VerifiedFixes.Flaky].
func FlakyWarning(failure check.Result) string {
	return fmt.Sprintf("the check %q is flaky: it %s, and then passed with the same files, so its verdicts may be wrong", failure.Name, failure.Problem)
}

// VerifyFixes is like [App.PrepareFixes], but keeps only the plans that pass the checks. It leaves the files as
// it found them. The error is a [*CheckError] if the checks fail with no fix at all, since they can then prove nothing.
// If no check is asked for, all plans are kept.
func (a *App) VerifyFixes(ctx context.Context, fixes *fix.Result, opts CheckOptions) (*VerifiedFixes, error) {
	edit, err := a.PrepareFixes(fixes)
	if err != nil {
		return nil, err
	}
	all := &VerifiedFixes{Fixes: fixes, Edit: edit}
	if !opts.Wanted() {
		return all, nil
	}
	checks, err := a.checksFor(pathsOf(edit.Changes), opts)
	if err != nil {
		return nil, err
	}
	if edit.isEmpty() {
		return all, nil
	}
	v, err := a.newVerifier(ctx, checks, opts)
	if err != nil {
		return nil, err
	}
	defer v.close()
	return v.selectPlans(ctx, fixes)
}

func (v *verifier) selectPlans(ctx context.Context, all *fix.Result) (*VerifiedFixes, error) {
	results, err := v.try(ctx, nil, "no fix")
	if err != nil {
		return nil, err
	}
	if check.Failure(results) != nil {
		return nil, &CheckError{When: "before any change, so it can prove no fix; make it pass first", Results: results}
	}
	s := planSearch{verifier: v, all: all, plans: distinctPlans(all.Plans), passed: VerifiedFixes{Fixes: &fix.Result{}, Edit: &Edit{}}}
	found, err := check.Search(len(s.plans), func(indexes []int) (*check.Result, error) { return s.try(ctx, indexes) })
	if err != nil {
		return nil, err
	}
	if found.Broken != nil {
		const when = "with changes that it had passed, so it is flaky or something else has changed; nothing was written"
		return nil, &CheckError{When: when, Results: []check.Result{*found.Broken}}
	}
	return s.verified(found), nil
}

// distinctPlans returns the first plan of each ID. A plan comes back in a later round if its fix uncovers a look-alike.
func distinctPlans(plans []*packs.Plan) []*packs.Plan {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(plans), func(plan *packs.Plan) bool {
		isRepeat := seen[plan.ID]
		seen[plan.ID] = true
		return isRepeat
	})
}

// A planSearch runs the trials that [check.Search] asks for.
type planSearch struct {
	verifier *verifier
	all      *fix.Result
	plans    []*packs.Plan

	// passed holds the fixes and the edit of the largest set of plans that has passed, and passedCount its size.
	// They are written as they are: a linter that is asked a second time might answer differently.
	passed      VerifiedFixes
	passedCount int
}

func (s *planSearch) try(ctx context.Context, indexes []int) (failure *check.Result, err error) {
	fixes := s.all
	if len(indexes) < len(s.plans) {
		chosen := make([]*packs.Plan, len(indexes))
		for n, i := range indexes {
			chosen[n] = s.plans[i]
		}
		fixes, err = s.all.Only(ctx, chosen)
		if err != nil {
			return nil, err
		}
	}
	edit, err := s.verifier.app.PrepareFixes(fixes)
	if err != nil {
		return nil, err
	}
	edit.Checks, err = s.verifier.try(ctx, edit.Changes, fmt.Sprintf("%d of %s", len(indexes), text.Count(len(s.plans), "plan")))
	if err != nil {
		return nil, err
	}
	failure = check.Failure(edit.Checks)
	// The search never gives up a plan that it has kept, and its other trials are of no more plans than it has kept.
	if failure == nil && len(indexes) > s.passedCount {
		s.passed = VerifiedFixes{Fixes: fixes, Edit: edit}
		s.passedCount = len(indexes)
	}
	return failure, nil
}

func (s *planSearch) verified(found check.Selection) *VerifiedFixes {
	verified := s.passed
	verified.Flaky = found.Flaky
	verified.Runs = s.verifier.runs
	for _, rejection := range found.Rejected {
		left := LeftOut{Plan: s.plans[rejection.Plan], Failure: &rejection.Failure}
		if rejection.Partner != check.Alone {
			left.Partner = s.plans[rejection.Partner]
		}
		verified.LeftOut = append(verified.LeftOut, left)
	}
	isMade := map[string]bool{}
	for _, plan := range verified.Fixes.Plans {
		isMade[plan.ID] = true
	}
	for _, i := range found.Kept {
		if !isMade[s.plans[i].ID] {
			verified.LeftOut = append(verified.LeftOut, LeftOut{Plan: s.plans[i]})
		}
	}
	return &verified
}
