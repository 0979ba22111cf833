package check_test

import (
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fixpack/fixpack/internal/check"
)

// A world says which sets of plans fail, and records the trials.
type world struct {
	// faults are the sets of one or two plans that fail. No plan is in two of them.
	faults [][]int
	// failsAnyway, if not nil, says whether the trial with a number, from 1, fails for no reason.
	failsAnyway func(trial int) bool

	trials int
	passed map[string]bool
}

func randomWorld(r *rand.Rand, n int) *world {
	w := &world{passed: map[string]bool{}}
	blamed := r.Perm(n)[:r.IntN(1+r.IntN(n+1))]
	for len(blamed) > 0 {
		size := min(len(blamed), 1+r.IntN(2))
		w.faults = append(w.faults, slices.Sorted(slices.Values(blamed[:size])))
		blamed = blamed[size:]
	}
	return w
}

func (w *world) try(plans []int) (*check.Result, error) {
	w.trials++
	if w.failsAnyway != nil && w.failsAnyway(w.trials) {
		return &check.Result{Name: "tests", Output: "chance"}, nil
	}
	for _, fault := range w.faults {
		if slices.Contains(plans, fault[0]) && slices.Contains(plans, fault[len(fault)-1]) {
			return &check.Result{Name: "tests", Output: fmt.Sprint(fault)}, nil
		}
	}
	w.passed[fmt.Sprint(plans)] = true
	return nil, nil
}

// search runs the search, and checks what must hold however the checks behave.
func (w *world) search(t *testing.T, n int) check.Selection {
	t.Helper()
	found, err := check.Search(n, w.try)
	if err != nil {
		t.Fatal(err)
	}
	if len(found.Kept) > 0 && !w.passed[fmt.Sprint(found.Kept)] {
		t.Fatalf("faults %v: kept %v, which never passed as a whole", w.faults, found.Kept)
	}
	if found.Broken == nil && len(found.Kept)+len(found.Rejected) != n {
		t.Fatalf("faults %v: %+v does not account for %d plans", w.faults, found, n)
	}
	return found
}

func TestSearchLeavesOutOnePlanOfEachFault(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		n := 1 + r.IntN(1+r.IntN(70))
		w := randomWorld(r, n)
		found := w.search(t, n)
		if len(found.Rejected) != len(w.faults) || found.Flaky != nil || found.Broken != nil {
			t.Fatalf("faults %v of %d: got %+v", w.faults, n, found)
		}
		for _, rejection := range found.Rejected {
			fault := []int{rejection.Partner, rejection.Plan}
			if rejection.Partner == check.Alone {
				fault = fault[1:]
			}
			if rejection.Failure.Output != fmt.Sprint(fault) {
				t.Fatalf("faults %v of %d: got %+v", w.faults, n, rejection)
			}
		}
		k := len(slices.Concat(w.faults...))
		if most := 2*k*bits.Len(uint(n-1)) + 3; w.trials > most {
			t.Fatalf("faults %v of %d: %d trials, want at most %d", w.faults, n, w.trials, most)
		}
	}
}

func TestSearchBlamesNoPlanForOneChanceFailure(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		n := 1 + r.IntN(30)
		w := randomWorld(r, n)
		unlucky := 1 + r.IntN(12)
		w.failsAnyway = func(trial int) bool { return trial == unlucky }
		found := w.search(t, n)
		if len(found.Rejected) != len(w.faults) || found.Broken != nil {
			t.Fatalf("faults %v of %d, trial %d unlucky: got %+v", w.faults, n, unlucky, found)
		}
		if len(w.faults) == 0 && unlucky == 1 && len(found.Flaky) != 1 {
			t.Fatalf("the check is not called flaky: %+v", found)
		}
	}
}

func TestSearchWithUnreliableChecks(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for n := 1; n < 200; n++ {
		w := &world{passed: map[string]bool{}, failsAnyway: func(trial int) bool { return trial%2 == 1 }}
		if found := w.search(t, n); len(found.Kept) != n || len(found.Flaky) != 1 {
			t.Fatalf("every other trial of %d plans fails: got %+v", n, found)
		}

		w = &world{passed: map[string]bool{}, failsAnyway: func(int) bool { return true }}
		if found := w.search(t, n); found.Broken == nil || found.Rejected != nil || w.trials > bits.Len(uint(n))+4 {
			t.Fatalf("every trial of %d plans fails: got %+v after %d trials", n, found, w.trials)
		}

		w = randomWorld(r, n)
		w.failsAnyway = func(int) bool { return r.IntN(4) == 0 }
		w.search(t, n)
	}
}

func TestSearchStopsAtAnError(t *testing.T) {
	stopped := errors.New("stopped")
	trials := 0
	_, err := check.Search(64, func([]int) (*check.Result, error) {
		trials++
		if trials == 3 {
			return nil, stopped
		}
		return &check.Result{}, nil
	})
	if !errors.Is(err, stopped) || trials != 3 {
		t.Errorf("got %v after %d trials", err, trials)
	}
}
