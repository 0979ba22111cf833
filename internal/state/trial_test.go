package state

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func try(t testing.TB, s *Store, changes []Change, run func()) error {
	trials, err := s.BeginTrials(t.Context())
	if err != nil {
		return err
	}
	defer trials.Close()
	return trials.Try(t.Context(), changes, func() error {
		run()
		return nil
	})
}

// tryMixed tries a change of every kind. It leaves out the two Python files, for which each trial would wait a second.
func tryMixed(t testing.TB, s *Store) error { return try(t, s, mixedRun().Changes[2:], func() {}) }

func TestTrialShowsTheRunAndLeavesNothing(t *testing.T) {
	before, after, _ := transactions["write"].ends(t)
	s := mixedStore(t)
	check(t, try(t, s, mixedRun().Changes, func() {
		wantTree(t, s, after.Tree, "in the trial")
		put(t, s, "new/deep/__pycache__/b.pyc", "cached")

		other := Open(s.root)
		notice, err := other.Recover(t.Context())
		check(t, err)
		if notice != "" {
			t.Errorf("a live trial was recovered: %s", notice)
		}
		_, writeErr := write(t, other, Run{Command: "apply", Changes: []Change{edit("tool", "x\n", "y\n")}})
		_, trialErr := other.BeginTrials(t.Context())
		for _, err := range []error{writeErr, trialErr, other.CheckNoTrial(t.Context())} {
			if !errors.Is(err, ErrBusy) {
				t.Errorf("got %v, want ErrBusy", err)
			}
		}
	}))
	if diff := cmp.Diff(before, observe(t, s)); diff != "" {
		t.Errorf("after the trial (-want +got):\n%s", diff)
	}
	if id := mustWrite(t, s, edit("tool", "x\n", "y\n")); id != "1" {
		t.Errorf("the first run has the ID %s", id)
	}
}

func TestTrialIsUndoneAfterAKillAtEachStep(t *testing.T) {
	before, _, steps := transaction{mixedStore, tryMixed}.ends(t)
	for n := 1; n <= steps; n++ {
		s := mixedStore(t)
		if out, err := child(t, s, "trial", n).CombinedOutput(); err == nil || len(out) > 0 {
			t.Fatalf("step %d: the process was not killed: %v %s", n, err, out)
		}
		restart(t, s, before, before, fmt.Sprintf("killed at step %d", n))
	}
}

func TestTrialKeepsAnEditMadeMeanwhile(t *testing.T) {
	lines := strings.NewReplacer(" ", "\n").Replace
	for _, c := range []struct {
		why, edited, want string
		isNamed           bool
	}{
		{why: "another line", edited: "A b x d E F ", want: "a b x d e "},
		{why: "a line added next to the trial's", edited: "A b c d E F x ", want: "a b c d e x "},
		{why: "saved from an editor that had the old text", edited: "a b x d e ", want: "a b x d e "},
		{why: "one of the trial's lines", edited: "Ax b c d E F ", want: "Ax b c d e ", isNamed: true},
	} {
		s := newStore(t, map[string]string{"edited": lines("a b c d e "), "other": "old\n"})
		changes := []Change{edit("edited", lines("a b c d e "), lines("A b c d E F ")), edit("other", "old\n", "new\n")}
		err := try(t, s, changes, func() { put(t, s, "edited", lines(c.edited)) })
		if !errors.As(err, new(*ChangedError)) || strings.Contains(err.Error(), textsFile("1")) != c.isNamed {
			t.Errorf("%s: got the error %v", c.why, err)
		}
		if got := get(t, s, "edited") + get(t, s, "other"); got != lines(c.want)+"old\n" {
			t.Errorf("%s: the files hold %q", c.why, got)
		}
		if _, err := os.Stat(s.root.Abs(textsFile("1"))); (err == nil) != c.isNamed {
			t.Errorf("%s: the old texts: %v", c.why, err)
		}
	}
}
