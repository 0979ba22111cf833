package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/workspace"
)

func TestWriteThenRevert(t *testing.T) {
	s := mixedStore(t)
	before := snapshot(t, s)
	check(t, writeMixed(t, s))
	got := snapshot(t, s)
	wanted := map[string]string{
		"a.py": before["a.py"][:11] + "one\r\n2 \xe9\r\n", "private.txt": "-rw------- more secret\n",
		"new/run.sh": "-rwxrwxr-x echo hi\n", "tool": "-rwxr-xr-x x\n", "link": "", "gone.txt": "", "bin/run.sh": "",
	}
	if system.IsWindows {
		wanted["private.txt"] = "-rw-rw-rw- more secret\n"
		wanted["new/run.sh"] = "-rw-rw-rw- echo hi\n"
		wanted["tool"] = "-rw-rw-rw- y\n"
	}
	for name, want := range wanted {
		if got[name] != want {
			t.Errorf("%s = %q, want %q", name, got[name], want)
		}
	}
	check(t, revert(t, s, Latest))
	wantTree(t, s, before, "after revert")
	skips, err := s.Skiplist()
	check(t, err)
	if diff := cmp.Diff(Skiplist{"abc123def456": {"PY_STYLE", "a.py", Reverted}}, skips); diff != "" {
		t.Error(diff)
	}
}

func TestOddNamesSurviveTheJournal(t *testing.T) {
	for _, name := range []string{"caf\xe9.py", `"quoted".py`, "새 파일.py", "a\nb.py", strings.Repeat("n", 255)} {
		s := newStore(t, nil)
		if os.WriteFile(s.root.Abs(name), []byte("old"), 0o644) != nil || snapshot(t, s)[name] == "" {
			continue // not a name on this system
		}
		before := snapshot(t, s)
		mustWrite(t, s, edit(name, "old", "new"))
		check(t, revert(t, s, Latest))
		wantTree(t, s, before, name)
	}
}

// An editor may save at any moment of a run, up to the rename of its file.
func TestFileChangedMeanwhileIsKept(t *testing.T) {
	for _, step := range []string{"write " + pendingFile, "write private.txt", "replace tool"} {
		s := mixedStore(t)
		put(t, s, "private.txt", "mine\n")
		want := snapshot(t, s)
		put(t, s, "private.txt", "secret\n")
		s.beforeStep = func(at string) error {
			if at == step {
				return os.WriteFile(s.root.Abs("private.txt"), []byte("mine\n"), 0o600)
			}
			return nil
		}
		if err, ok := errors.AsType[*ChangedError](writeMixed(t, s)); !ok || err.Path != "private.txt" {
			t.Fatalf("at %q: %v", step, err)
		}
		wantTree(t, s, want, step)
	}
}

func TestStaleChangesAreRefused(t *testing.T) {
	for _, c := range []Change{
		edit("a", "older\n", "new\n"),
		edit("absent", "", "new\n"),
		{Path: "a", After: &Content{Text: "new\n"}},
		{Path: "a", Before: &Content{Text: "older\n"}},
	} {
		s := newStore(t, map[string]string{"a": "old\n"})
		before := snapshot(t, s)
		if _, err := write(t, s, Run{Changes: []Change{c}}); !errors.As(err, new(*ChangedError)) {
			t.Errorf("%+v: %v", c, err)
		}
		wantTree(t, s, before, c.Path)
	}
}

func TestReadOnlyFileIsRefused(t *testing.T) {
	s := newStore(t, map[string]string{"a": "old"})
	check(t, os.Chmod(s.root.Abs("a"), 0o444))
	_, err := write(t, s, Run{Changes: []Change{edit("a", "old", "new")}})
	if os.Geteuid() == 0 {
		check(t, err)
		if got := snapshot(t, s)["a"]; got != "-r--r--r-- new" {
			t.Errorf("root's write left %q", got)
		}
	} else if err == nil || !strings.Contains(err.Error(), "a is read-only") {
		t.Errorf("got %v", err)
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	s := newStore(t, nil)
	_, errSkiplist := s.Skiplist()
	_, errJournal := s.Journal()
	_, errRecover := s.Recover(t.Context())
	check(t, errors.Join(errSkiplist, errJournal, errRecover))
	if _, err := s.Undo(Latest, workspace.Source{}); !errors.Is(err, ErrNoRun) {
		t.Errorf("Undo: %v", err)
	}
	if entries, _ := os.ReadDir(s.root.Dir()); len(entries) > 0 {
		t.Errorf("created %v", entries)
	}
}

func TestWaitingForTheLockCanBeCancelled(t *testing.T) {
	s := newStore(t, nil)
	w, err := s.Lock(t.Context())
	check(t, err)
	defer w.Unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 4*lockRetry)
	defer cancel()
	if _, err := s.Lock(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("second lock: %v", err)
	}
}

func TestJournalIsBounded(t *testing.T) {
	s := newStore(t, map[string]string{"n": "0"})
	for i := range maxRuns + 5 {
		if i == 2 {
			put(t, s, entryFile("1"), `{"version": 2}`)
		}
		_, err := write(t, s, Run{Changes: []Change{edit("n", fmt.Sprint(i), fmt.Sprint(i+1))}, Receipts: []Receipt{{PlanID: "p"}}})
		check(t, err)
	}
	for _, dir := range []string{journalDir, textsDir, receiptsDir} {
		if names, _ := s.listDir(dir); len(names) != maxRuns+1 {
			t.Errorf("%s has %d files, want the newest %d and the one that cannot be read", dir, len(names), maxRuns)
		}
	}
	check(t, os.Truncate(s.root.Abs(textsFile("104")), maxTextBytes))
	mustWrite(t, s, edit("n", "105", "106"))
	if ids, _ := s.runIDs(journalDir); !cmp.Equal(ids, []string{"106", "105", "1"}) {
		t.Errorf("after a large run the journal has %v", ids)
	}
}

// copyLibrary returns a copy of Python's library, and a change to each of its files.
func copyLibrary(t testing.TB) (*Store, []Change) {
	library := openStore(t, testenv.PythonLibrary(t)).root
	listing, err := library.Walk(nil, workspace.WalkOptions{Keep: func(rel string) bool { return strings.HasSuffix(rel, ".py") }})
	check(t, err)
	s := newStore(t, nil)
	var changes []Change
	for _, name := range listing.Files {
		src, err := library.Read(name)
		check(t, err)
		put(t, s, name, src)
		changes = append(changes, edit(name, src, strings.ReplaceAll(src, "import ", "import  ")+"\n"))
	}
	return s, changes
}

func TestRevertRestoresPythonLibrary(t *testing.T) {
	testenv.Long(t)
	s, changes := copyLibrary(t)
	before := snapshot(t, s)
	mustWrite(t, s, changes...)
	check(t, revert(t, s, Latest))
	wantTree(t, s, before, "after revert")
}

func BenchmarkWriteAndRevertPythonLibrary(b *testing.B) {
	s, changes := copyLibrary(b)
	for b.Loop() {
		mustWrite(b, s, changes...)
		check(b, revert(b, s, Latest))
	}
	b.ReportMetric(float64(len(changes)), "files")
}
