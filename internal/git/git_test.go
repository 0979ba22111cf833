package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/testenv"
)

type fixture struct {
	*Repository
	t *testing.T
}

// newFixture returns a repository in which files, given as names and texts, are committed.
func newFixture(t *testing.T, files ...string) fixture {
	return newFixtureWith(t, nil, files...)
}

// newFixtureWith is like newFixture, with options for `git init`.
func newFixtureWith(t *testing.T, options []string, files ...string) fixture {
	testenv.Tool(t, "git")
	for _, variable := range os.Environ() {
		// Inside a hook, GIT_DIR and its kin would aim git at the caller's repository.
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	f := fixture{&Repository{dir: t.TempDir()}, t}
	f.git(append([]string{"init"}, options...)...)
	f.git("config", "user.name", "test")
	f.git("config", "user.email", "test@example.com")
	f.put(files...)
	f.git("add", ".")
	f.git("commit", "--allow-empty", "-m", "start")
	return f
}

func (f fixture) git(args ...string) string {
	f.t.Helper()
	out, err := f.run(f.t.Context(), "", args...)
	if err != nil {
		f.t.Fatal(err)
	}
	return out
}

func (f fixture) put(files ...string) {
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(f.dir, files[i]), []byte(files[i+1]), 0o777); err != nil {
			f.t.Fatal(err)
		}
	}
}

// fix writes an edit and commits it.
func (f fixture) fix(path, before, after string) error {
	f.put(path, after)
	return f.Commit(f.t.Context(), "#1 fix\n", []Edit{{path, before, after}})
}

func (f fixture) want(want string, args ...string) {
	f.t.Helper()
	if got := f.git(args...); got != want {
		f.t.Errorf("git %s: got %q, want %q", strings.Join(args, " "), got, want)
	}
}

func TestCommitLeavesTheUsersChangesWhereTheyWere(t *testing.T) {
	const name = "[a] b.py"
	f := newFixture(t, name, "1\n2\n3\n4\n5\n", "a b.py", "old\n")
	f.put(name, "staged\n2\n3\n4\n5\n", "a b.py", "staged\n", "added", "")
	f.git("add", ".")
	f.put("untracked", "")
	if err := f.fix(name, "staged\n2\n3\n4\nunstaged\n", "staged\n2\nfixed\n4\nunstaged\n"); err != nil {
		t.Fatal(err)
	}
	f.want("#1 fix\n\nM\t"+name+"\n", "show", "--format=%s", "--name-status")
	f.want("1\n2\nfixed\n4\n5\n", "show", "HEAD:"+name)
	f.want("staged\n2\nfixed\n4\n5\n", "show", ":"+name)
	f.want("MM \"[a] b.py\"\nM  \"a b.py\"\nA  added\n?? untracked\n", "status", "--porcelain")
	f.want("", "diff", "--summary", "HEAD^", "HEAD")
}

func TestCommitRefusesToTakeInTheUsersChanges(t *testing.T) {
	f := newFixture(t, "a", "1\n2\n", "b", "1\n2\n")
	f.put("b", "1\nstaged\n", "added", "x \n")
	f.git("add", ".")
	for _, edit := range []Edit{
		{"a", "1\nmine \n", "1\nmine\n"}, {"b", "1\n2\n", "1\nfixed\n"}, {"added", "x \n", "x\n"}, {"untracked", "x \n", "x\n"},
	} {
		if err := f.fix(edit.Path, edit.Before, edit.After); !errors.Is(err, ErrEntangled) {
			t.Errorf("%s: %v", edit.Path, err)
		}
	}
	f.want("start\n", "log", "--format=%s")
	f.want("1\nstaged\n", "show", ":b")
}

func TestCommitKeepsLineEndsAsGitStoresThem(t *testing.T) {
	f := newFixture(t, "lf", "1\n2\n", "crlf", "1\r\n2\r\n")
	f.git("config", "core.autocrlf", "true")
	for name, want := range map[string]string{"lf": "1\nfixed\n", "crlf": "1\r\nfixed\r\n"} {
		if err := f.fix(name, "1\r\n2\r\n", "1\r\nfixed\r\n"); err != nil {
			t.Fatal(err)
		}
		f.want(want, "show", "HEAD:"+name)
	}
	f.want("", "diff", "HEAD")
}

func TestCommitHeedsHooks(t *testing.T) {
	f := newFixture(t, "a", "1\n")
	f.put(".git/hooks/pre-commit", "#!/bin/sh\necho not today\nexit 1\n")
	if err := f.fix("a", "1\n", "2\n"); err == nil || !strings.Contains(err.Error(), "not today") {
		t.Errorf("got %v", err)
	}
	f.want(" M a\n", "status", "--porcelain")

	f.put(".git/hooks/pre-commit", "#!/bin/sh\ngit add .\n", "mine", "")
	if err := f.fix("a", "1\n", "2\n"); !errors.Is(err, ErrEntangled) {
		t.Errorf("got %v", err)
	}
	f.want(" M a\n?? mine\n", "status", "--porcelain")
	f.want("start\n", "log", "--format=%s")
}

func TestCanCommit(t *testing.T) {
	f := newFixture(t)
	wantError := func(want string) {
		t.Helper()
		if err := f.CanCommit(t.Context()); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	wantError("")
	f.git("config", "user.name", "")
	wantError("set user.name")
	f.put(".git/SQUASH_MSG", "")
	wantError("a squash merge is in progress")
	f.put(".git/MERGE_HEAD", f.git("rev-parse", "HEAD"))
	wantError("a merge is in progress")
	f.git("update-ref", "-d", "HEAD")
	wantError("no commit yet")
}

func TestChanges(t *testing.T) {
	f := newFixture(t, ".gitignore", "ignored\n", "same", "1", "committed", "2", "edited é", "3", "gone", "4", "old", "moved text\n")
	start, err := f.Resolve(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	f.put("committed", "changed")
	f.git("mv", "old", "new")
	f.git("commit", "-am", "more")
	f.git("rm", "gone")
	f.put("edited é", "changed", "untracked", "", "ignored", "", "same", "1")

	got, err := f.Since(t.Context(), start)
	want := []Difference{
		{Path: "committed"}, {Path: "edited é"}, {Path: "gone", Deleted: true}, {Path: "new", MovedFrom: "old"}, {Path: "untracked", Created: true},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("Since: %v\n%s", err, diff)
	}
	dirty, err := f.Dirty(t.Context(), []string{"same", "committed", "edited é", "untracked", "ignored", "g*"})
	if diff := cmp.Diff([]string{"edited é", "untracked"}, dirty); err != nil || diff != "" {
		t.Errorf("Dirty: %v\n%s", err, diff)
	}
	for _, rev := range []string{"nowhere", "--all", ""} {
		if _, err := f.Resolve(t.Context(), rev); err == nil {
			t.Errorf("%q was taken for a commit", rev)
		}
	}
}

func TestOpenWithNoGit(t *testing.T) {
	f := newFixture(t)
	t.Setenv("PATH", "")
	if _, err := Open(t.Context(), f.dir); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "not on PATH") {
		t.Errorf("got %v", err)
	}
}
