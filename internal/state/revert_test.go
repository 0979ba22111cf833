package state

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

func TestRevertAfterLaterEdits(t *testing.T) {
	const before, after = "a\nb\nc\nd\ne\n", "A\nb\nc\nd\ne\n"
	edited := []Change{edit("f", before, after)}
	deleted := []Change{{Path: "f", Before: &Content{Text: before}}}
	created := []Change{{Path: "g", After: &Content{Text: after}}}
	moved := []Change{deleted[0], {Path: "g", MovedFrom: "f", After: &Content{Text: after}}}
	for _, tc := range []struct {
		name        string
		changes     []Change
		file, later string // "" deletes the file
		want        string // f after the revert
		refusal     string
	}{
		{"elsewhere", edited, "f", "A\nb\nc\nd\nmine\n", "a\nb\nc\nd\nmine\n", ""},
		{"lines moved", edited, "f", "new\nlines\n" + after, "new\nlines\n" + before, ""},
		{"undone by hand", edited, "f", before, before, ""},
		{"saved with a mark", edited, "f", text.BOM + after, text.BOM + before, ""},
		{"same line", edited, "f", "Mine\nb\nc\nd\ne\n", "", "f:1 has been edited since"},
		{"deleted", edited, "f", "", "", "f has been deleted or moved since"},
		{"made again", deleted, "f", "mine\n", "", "f was deleted by the run and has been created again"},
		{"new file edited", created, "g", after + "mine\n", "", "g was created by the run and has been edited since"},
		{"moved file edited", moved, "g", after + "mine\n", before + "mine\n", ""},
		{"moved file edited there", moved, "g", "Mine\nb\nc\nd\ne\n", "", "g was created by the run and has been edited since"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newStore(t, map[string]string{"f": before, "other": "1\n"})
			mustWrite(t, s, append([]Change{edit("other", "1\n", "2\n")}, tc.changes...)...)
			if put(t, s, tc.file, tc.later); tc.later == "" {
				check(t, os.Remove(s.root.Abs(tc.file)))
			}
			later := snapshot(t, s)
			err := revert(t, s, Latest)
			if tc.refusal != "" {
				if !errors.As(err, new(*ConflictError)) || !strings.Contains(err.Error(), tc.refusal) {
					t.Fatalf("got %v, want %q", err, tc.refusal)
				}
				wantTree(t, s, later, "after the refusal")
				return
			}
			check(t, err)
			if _, moved := snapshot(t, s)["g"]; moved || get(t, s, "f") != tc.want || get(t, s, "other") != "1\n" {
				t.Errorf("got %q, want f to be %q", snapshot(t, s), tc.want)
			}
		})
	}
}

func TestRevertKeepsLaterModesAndFiles(t *testing.T) {
	testenv.POSIX(t, "the execute bit")
	s := newStore(t, map[string]string{"f": "old"})
	mustWrite(t, s, edit("f", "old", "new"), Change{Path: "dir/g", After: &Content{}})
	check(t, os.Chmod(s.root.Abs("f"), 0o700))
	put(t, s, "dir/mine", "mine")
	check(t, revert(t, s, Latest))
	if got := snapshot(t, s); got["f"] != "-rwx------ old" || got["dir/mine"] == "" || got["dir/g"] != "" {
		t.Errorf("got %q", got)
	}
}

func TestLatestWalksBack(t *testing.T) {
	s := newStore(t, map[string]string{"f": "0"})
	mustWrite(t, s, edit("f", "0", "1"))
	mustWrite(t, s, edit("f", "1", "2"))
	for _, want := range []string{"1", "0"} {
		check(t, revert(t, s, Latest))
		if got := get(t, s, "f"); got != want {
			t.Fatalf("f = %q, want %q", got, want)
		}
	}
	for id, want := range map[string]string{
		Latest: "every run in the journal has been reverted",
		"2":    "run 2 was reverted by run 3",
		"4":    "run 4 is itself the revert of run 1",
		"../1": `the journal has no run "../1"`,
	} {
		if err := revert(t, s, id); !errors.Is(err, ErrNoRun) || !strings.Contains(err.Error(), want) {
			t.Errorf("revert %s: %v, want %q", id, err, want)
		}
	}
}

func TestEditorRunsLeaveTheDiskAlone(t *testing.T) {
	s := newStore(t, map[string]string{"f": "saved\n"})
	before := snapshot(t, s)
	w, err := s.Lock(t.Context())
	check(t, err)
	defer w.Unlock()
	_, err = w.Record(Run{Changes: []Change{edit("f", "a\nb\n", "A\nb\n")}, Receipts: []Receipt{{PlanID: "p", PackID: "k"}}})
	check(t, err)

	run, err := s.Undo(Latest, workspace.NewSource(nil, map[string]string{"f": "A\nb\nc\n"}))
	check(t, err)
	if len(run.Changes) != 1 || run.Changes[0].After.Text != "a\nb\nc\n" {
		t.Fatalf("changes: %+v", run.Changes)
	}
	_, err = w.Record(run)
	check(t, err)
	wantTree(t, s, before, "after recording")
	if skips, _ := s.Skiplist(); skips["k"].Reason != Reverted {
		t.Errorf("skiplist: %v", skips)
	}
	if _, err := s.Undo(Latest, workspace.Source{}); !errors.Is(err, ErrNoRun) {
		t.Errorf("second revert: %v", err)
	}
}
