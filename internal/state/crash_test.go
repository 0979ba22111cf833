package state

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/testenv"
)

// A transaction is something to interrupt, with the tree that it starts from.
type transaction struct {
	prepare func(testing.TB) *Store
	run     func(testing.TB, *Store) error
}

func writeMixed(t testing.TB, s *Store) error {
	_, err := write(t, s, mixedRun())
	return err
}

var transactions = map[string]transaction{
	"write": {mixedStore, writeMixed},
	"revert": {
		func(t testing.TB) *Store {
			s := mixedStore(t)
			check(t, writeMixed(t, s))
			return s
		},
		func(t testing.TB, s *Store) error { return revert(t, s, Latest) },
	},
}

// An outcome is all that a user can see of a transaction.
type outcome struct {
	Tree           map[string]string
	Runs, Receipts int
}

func observe(t testing.TB, s *Store) outcome {
	t.Helper()
	entries, err := s.Journal()
	check(t, err)
	receipts, err := s.listDir(receiptsDir)
	check(t, err)
	return outcome{snapshot(t, s), len(entries), len(receipts)}
}

// ends returns how things stand before and after tx, and its number of steps.
func (tx transaction) ends(t testing.TB) (before, after outcome, steps int) {
	s := tx.prepare(t)
	before = observe(t, s)
	count := atStep(s, func(int) error { return nil })
	check(t, tx.run(t, s))
	return before, observe(t, s), int(count.Load())
}

// atStep calls f with the number of each step, from 1, and returns the counter.
func atStep(s *Store, f func(n int) error) *atomic.Int32 {
	var count atomic.Int32
	s.beforeStep = func(string) error { return f(int(count.Add(1))) }
	return &count
}

func failAt(s *Store, first, last int) *atomic.Int32 {
	return atStep(s, func(n int) error {
		if first <= n && n <= last {
			return syscall.ENOSPC
		}
		return nil
	})
}

const forever = 1 << 30

// restart recovers as the next process would, and checks that all is old or all new.
func restart(t *testing.T, s *Store, before, after outcome, when string) (isNew bool) {
	t.Helper()
	s = Open(s.root)
	if _, err := s.Recover(t.Context()); err != nil {
		t.Fatalf("%s: %v", when, err)
	}
	got := observe(t, s)
	if !cmp.Equal(got, before) && !cmp.Equal(got, after) {
		t.Fatalf("%s, neither old nor new (-old +got):\n%s", when, cmp.Diff(before, got))
	}
	if _, err := os.Lstat(s.root.Abs(pendingFile)); err == nil {
		t.Fatalf("%s: the run is still pending", when)
	}
	return cmp.Equal(got, after)
}

// child returns this test binary as a process that runs [TestChild].
func child(t *testing.T, s *Store, task string, number int) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestChild$")
	cmd.Env = append(os.Environ(), fmt.Sprintf("STATE_TEST_CHILD=%s,%d,%s", task, number, s.root.Dir()), "GORACE=atexit_sleep_ms=0")
	// Wine now and then leaves a thread of a process that has exited, and that thread holds its output open.
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

const appendsEach = 15

// TestChild is the other process of the tests below.
func TestChild(t *testing.T) {
	args := strings.SplitN(os.Getenv("STATE_TEST_CHILD"), ",", 3)
	if len(args) < 3 {
		t.Skip("runs only when another test starts it")
	}
	s := openStore(t, args[2])
	number, err := strconv.Atoi(args[1])
	check(t, err)
	if args[0] == "append" {
		for i := range appendsEach {
			appendLine(t, s, fmt.Sprintf("%d-%d", number, i))
		}
		return
	}
	atStep(s, func(n int) error {
		if n == number {
			// Under Wine, a process that kills itself sometimes hangs. To exit at once cleans up no more than a kill does.
			if testenv.IsWine() {
				os.Exit(1)
			}
			self, _ := os.FindProcess(os.Getpid())
			check(t, self.Kill())
			select {}
		}
		return nil
	})
	if args[0] == "trial" {
		check(t, tryMixed(t, s))
		return
	}
	check(t, transactions[args[0]].run(t, s))
}

func appendLine(t *testing.T, s *Store, line string) {
	w, err := s.Lock(t.Context())
	check(t, err)
	defer w.Unlock()
	old := get(t, s, "log")
	_, err = w.Write(Run{Changes: []Change{edit("log", old, old+line+"\n")}})
	check(t, err)
	check(t, w.Skip(Skiplist{line: {Reason: Skipped}}))
}

func TestKillAtEachStep(t *testing.T) {
	for name, tx := range transactions {
		t.Run(name, func(t *testing.T) {
			before, after, steps := tx.ends(t)
			seen := map[bool]bool{}
			for n := 1; n <= steps; n++ {
				s := tx.prepare(t)
				if out, err := child(t, s, name, n).CombinedOutput(); err == nil || len(out) > 0 {
					t.Fatalf("step %d: the process was not killed: %v %s", n, err, out)
				}
				isNew := restart(t, s, before, after, fmt.Sprintf("killed at step %d", n))
				seen[isNew] = true
				if skips, _ := s.Skiplist(); (len(skips) > 0) != (isNew && name == "revert") {
					t.Fatalf("killed at step %d: the skiplist is %v", n, skips)
				}
			}
			if len(seen) != 2 {
				t.Errorf("recovery should undo early kills and complete late ones; saw %v", seen)
			}
		})
	}
}

func TestFailEachStep(t *testing.T) {
	for name, tx := range transactions {
		t.Run(name, func(t *testing.T) {
			before, after, steps := tx.ends(t)
			for n := 1; n <= steps; n++ {
				s := tx.prepare(t)
				failAt(s, n, n)
				err := tx.run(t, s)
				if err == nil { // only the tidying of an empty folder may fail unseen
					if got := observe(t, s); got.Runs != after.Runs || name != "revert" {
						t.Fatalf("step %d failed, and so should the run", n)
					}
					continue
				}
				if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "no file was changed") {
					t.Fatalf("step %d: %v", n, err)
				}
				if diff := cmp.Diff(before, observe(t, s)); diff != "" {
					t.Fatalf("step %d failed (-want +got):\n%s", n, diff)
				}
				if skips, _ := s.Skiplist(); len(skips) > 0 {
					t.Fatalf("step %d failed, yet the skiplist is %v", n, skips)
				}
			}
		})
	}
}

// A disk that stays full fails the undoing too, and then each step of recovery.
func TestRecoveryIsRecoverable(t *testing.T) {
	tx := transactions["write"]
	before, after, steps := tx.ends(t)
	for n := 1; n <= steps; n++ {
		s := tx.prepare(t)
		failAt(s, n, forever)
		if tx.run(t, s) == nil {
			t.Fatalf("step %d failed, and so should the run", n)
		}
		restart(t, s, before, after, fmt.Sprintf("failing from step %d", n))
	}
	for n, done := 1, false; !done; n++ {
		s := tx.prepare(t)
		interruptAt(t, s, "replace private.txt")
		count := failAt(s, n, forever)
		_, _ = s.Recover(t.Context())
		done = int(count.Load()) < n
		if restart(t, s, before, after, fmt.Sprintf("recovery failing from step %d", n)) {
			t.Fatalf("recovery failing from step %d completed half a run", n)
		}
	}
}

// interruptAt leaves the mixed run as a kill before the named step would.
func interruptAt(t *testing.T, s *Store, step string) {
	t.Helper()
	var dead atomic.Bool
	s.beforeStep = func(at string) error {
		if dead.CompareAndSwap(false, at == step); dead.Load() {
			return syscall.EIO
		}
		return nil
	}
	if err := writeMixed(t, s); err == nil || !strings.Contains(err.Error(), "will recover it") {
		t.Fatalf("interrupting at %q: %v", step, err)
	}
	*s = *Open(s.root)
}

func TestRecoveryKeepsEditsMadeSince(t *testing.T) {
	s := mixedStore(t)
	interruptAt(t, s, "replace private.txt")
	put(t, s, "a.py", "1\r\n2 \xe9\r\n")
	put(t, s, "new/deep/b.py", "fresh, and mine\n")
	put(t, s, "private.txt", "mine\n")
	notice, err := s.Recover(t.Context())
	check(t, err)
	if want := "undone, except in files that have been edited since: new/deep/b.py ("; !strings.Contains(notice, want) {
		t.Errorf("notice %q, want %q in it", notice, want)
	}
	for name, want := range map[string]string{
		"a.py": "1\r\ntwo \xe9\r\n", "new/deep/b.py": "fresh, and mine\n", "private.txt": "mine\n", "gone.txt": "bye\n",
	} {
		if got := get(t, s, name); got != want {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
	}
}

func TestProcessesAtOnceLoseNothing(t *testing.T) {
	const processes = 3
	s := newStore(t, map[string]string{"log": ""})
	failures := make(chan string)
	for i := range processes {
		go func() {
			out, err := child(t, s, "append", i).CombinedOutput()
			if err == nil {
				out = nil
			}
			failures <- string(out)
		}()
	}
	for running := processes; running > 0; {
		select {
		case failure := <-failures:
			if running--; failure != "" {
				t.Error(failure)
			}
		case <-time.After(time.Millisecond):
			// A command that starts now must not take a live run for an interrupted one.
			if notice, err := s.Recover(t.Context()); notice != "" || err != nil {
				t.Errorf("Recover: %q, %v", notice, err)
			}
		}
	}
	skips, err := s.Skiplist()
	check(t, err)
	got := []int{strings.Count(get(t, s, "log"), "\n"), len(skips), observe(t, s).Runs}
	if n := processes * appendsEach; !cmp.Equal(got, []int{n, n, n}) {
		t.Errorf("lines, skips and runs: %v, want %d of each", got, n)
	}
}
