package state

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

func TestOnlyTheSkiplistIsCommittedAndItMerges(t *testing.T) {
	s := mixedStore(t)
	git := func(args ...string) string {
		t.Helper()
		cmd := exec.Command(testenv.Tool(t, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Dir, cmd.Env = s.root.Dir(), []string{"GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %s", args, out)
		}
		return string(out)
	}
	skipAndCommit := func(id string) {
		w, err := s.Lock(t.Context())
		check(t, err)
		defer w.Unlock()
		check(t, w.Skip(Skiplist{id: {Reason: Skipped}}))
		git("add", ".")
		git("commit", "-m", id)
	}
	git("init", "--initial-branch=main")
	check(t, writeMixed(t, s))
	if status := git("status", "--porcelain", ".fixpack"); status != "" {
		t.Errorf("git sees %s", status)
	}
	skipAndCommit("a")
	git("checkout", "-b", "other")
	skipAndCommit("c")
	git("checkout", "main")
	skipAndCommit("b")
	git("merge", "other")

	list, err := s.Skiplist()
	check(t, err)
	if ids := slices.Sorted(maps.Keys(list)); !slices.Equal(ids, []string{"a", "b", "c"}) {
		t.Errorf("merged skiplist: %v", ids)
	}
	if got, want := git("ls-files", ".fixpack"), attributesFile+"\n"+SkiplistFile+"\n"; got != want {
		t.Errorf("committed %q, want %q", got, want)
	}
}
