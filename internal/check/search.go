package check

import "slices"

// A Trial runs the checks with some plans, given by their indexes in rising order.
// It returns the result of the check that failed, or nil if all passed.
type Trial func(plans []int) (failure *Result, err error)

// A Selection is what [Search] has found out about some plans.
type Selection struct {
	// Kept holds the plans to apply. Unless it is empty, a trial of exactly these has passed.
	Kept []int
	// Rejected holds all the others, in order.
	Rejected []Rejection
	// Flaky holds a failure of each check that has both failed and passed with the same plans.
	Flaky []Result
	// Broken, if not nil, is a check that has begun to fail with plans that it passed before. No
	// failure can then be blamed on a plan, so the search has stopped and keeps none.
	Broken *Result
}

// A Rejection says why a plan is left out.
type Rejection struct {
	// Plan is its index.
	Plan int
	// Partner is [Alone], or else the kept plan without which this one would pass.
	Partner int
	// Failure is the result that condemned it.
	Failure Result
}

// Alone is the partner of a plan that fails by itself.
const Alone = -1

// Search finds out which of n plans can be kept, given that the checks pass with none.
//
// It tries all together. If that fails it bisects for the first plan that fails with those before
// it, leaves that one out, and goes on with the rest. Each trial includes all plans that are kept
// so far, so the last one to pass is of the final set. With k plans to blame, counting both of
// two that fail only together, there are at most 2k⌈log₂n⌉+3 trials.
func Search(n int, trial Trial) (Selection, error) {
	s := &search{trial: trial}
	rest := make([]int, n)
	for i := range rest {
		rest[i] = i
	}
	for len(rest) > 0 && s.Broken == nil && s.err == nil {
		rest = s.settleFirstFailure(rest)
	}
	switch {
	case s.err != nil:
		return Selection{}, s.err
	case s.Broken != nil:
		return Selection{Broken: s.Broken}, nil
	}
	return s.Selection, nil
}

type search struct {
	Selection
	trial Trial
	// err is the first error of a trial. No other is run after it.
	err error

	// last holds the plans of the latest trial, and lastFailure its result.
	last        []int
	lastFailure *Result
}

func (s *search) try(plans []int) *Result {
	if s.err != nil {
		return nil
	}
	s.last = plans
	s.lastFailure, s.err = s.trial(plans)
	return s.lastFailure
}

// settleFirstFailure keeps the plans of rest up to the first that fails, decides
// on that one, and returns those after it.
func (s *search) settleFirstFailure(rest []int) []int {
	withKept := func(count int) []int { return slices.Concat(s.Kept, rest[:count]) }
	failure := s.try(withKept(len(rest)))
	if failure == nil {
		s.Kept = withKept(len(rest))
		return nil
	}
	passing, failure := s.bisect(len(rest), failure, withKept)
	s.Kept = withKept(passing)
	s.judge(rest[passing], failure)
	rest = rest[passing+1:]

	// A check that has broken for good would condemn every plan. So make sure that
	// it can still pass, if it has not lately, or if no later trial will show that.
	if s.lastFailure != nil && (passing == 0 || len(rest) == 0) {
		s.Broken = s.failsTwice(s.Kept)
	}
	return rest
}

// bisect returns a count for which plansOf passes while it fails for one more, and that failure.
// It is known to pass for zero, and to end in the given failure for n.
func (s *search) bisect(n int, failure *Result, plansOf func(count int) []int) (int, *Result) {
	passing, failing := 0, n
	for failing-passing > 1 {
		middle := (passing + failing) / 2
		if result := s.try(plansOf(middle)); result != nil {
			failing = middle
			failure = result
		} else {
			passing = middle
		}
	}
	return passing, failure
}

// judge decides on a plan that has failed once, together with those that are kept.
func (s *search) judge(plan int, first *Result) {
	if len(s.Kept) > 0 {
		if failure := s.failsTwice([]int{plan}); failure != nil {
			s.Rejected = append(s.Rejected, Rejection{Plan: plan, Partner: Alone, Failure: *failure})
			return
		}
	}
	withPlan := func(count int) []int { return slices.Concat(s.Kept[:count], []int{plan}) }
	failure := s.failsTwice(withPlan(len(s.Kept)))
	if failure == nil {
		s.noteFlaky(first)
		s.Kept = withPlan(len(s.Kept))
		return
	}
	partner := Alone
	if len(s.Kept) > 0 {
		var passing int
		passing, failure = s.bisect(len(s.Kept), failure, withPlan)
		partner = s.Kept[passing]
	}
	s.Rejected = append(s.Rejected, Rejection{Plan: plan, Partner: partner, Failure: *failure})
}

// failsTwice returns a failure if some plans fail two trials in a row, of which the latest one may be the first.
func (s *search) failsTwice(plans []int) *Result {
	first := s.lastFailure
	if first == nil || !slices.Equal(plans, s.last) {
		first = s.try(plans)
	}
	if first == nil {
		return nil
	}
	second := s.try(plans)
	if second == nil {
		s.noteFlaky(first)
	}
	return second
}

func (s *search) noteFlaky(failure *Result) {
	if !slices.ContainsFunc(s.Flaky, func(r Result) bool { return r.Name == failure.Name }) {
		s.Flaky = append(s.Flaky, *failure)
	}
}
