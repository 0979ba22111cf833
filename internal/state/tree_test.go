package state

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/workspace"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openStore(t testing.TB, dir string) *Store {
	t.Helper()
	root, err := workspace.Open(dir)
	check(t, err)
	return Open(root)
}

// newStore returns the store of a new root that holds files. The root has a
// parent of its own, in which a write that escapes would show.
func newStore(t testing.TB, files map[string]string) *Store {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "root")
	check(t, os.Mkdir(dir, 0o777))
	s := openStore(t, dir)
	for name, content := range files {
		put(t, s, name, content)
	}
	return s
}

func put(t testing.TB, s *Store, name, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(s.root.Abs(name)), 0o777))
	check(t, os.WriteFile(s.root.Abs(name), []byte(content), 0o644))
}

func get(t testing.TB, s *Store, name string) string {
	t.Helper()
	data, err := os.ReadFile(s.root.Abs(name))
	check(t, err)
	return string(data)
}

// snapshot describes everything in and beside the root, but for the state folder.
func snapshot(t testing.TB, s *Store) map[string]string {
	t.Helper()
	tree := map[string]string{}
	check(t, filepath.Walk(filepath.Dir(s.root.Dir()), func(name string, info fs.FileInfo, err error) error {
		check(t, err)
		rel, _ := filepath.Rel(s.root.Dir(), name)
		if rel == workspace.StateDir && info.IsDir() {
			return filepath.SkipDir
		}
		content, err := os.Readlink(name)
		if err != nil && !info.IsDir() {
			content = get(t, s, rel)
		}
		tree[filepath.ToSlash(rel)] = fmt.Sprintf("%v %s", info.Mode(), content)
		return nil
	}))
	return tree
}

func wantTree(t testing.TB, s *Store, want map[string]string, when string) {
	t.Helper()
	if diff := cmp.Diff(want, snapshot(t, s)); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", when, diff)
	}
}

func edit(name, before, after string) Change {
	return Change{Path: name, Before: &Content{Text: before}, After: &Content{Text: after}}
}

func write(t testing.TB, s *Store, run Run) (string, error) {
	w, err := s.Lock(t.Context())
	if err != nil {
		return "", err
	}
	defer w.Unlock()
	return w.Write(run)
}

func mustWrite(t testing.TB, s *Store, changes ...Change) string {
	t.Helper()
	id, err := write(t, s, Run{Command: "apply", Changes: changes})
	check(t, err)
	return id
}

func revert(t testing.TB, s *Store, id string) error {
	run, err := s.Undo(id, workspace.Source{})
	if err == nil {
		_, err = write(t, s, run)
	}
	return err
}

// mixedStore returns a tree for mixedRun.
func mixedStore(t testing.TB) *Store {
	s := newStore(t, map[string]string{
		"a.py": "one\r\ntwo \xe9\r\n", "private.txt": "secret\n", "gone.txt": "bye\n", "bin/run.sh": "echo\n", "tool": "x\n",
		"notes": "a file\n", "plans/old/a.txt": "in a folder\n", "case.txt": "lower\n",
	})
	check(t, os.Chmod(s.root.Abs("private.txt"), 0o600))
	check(t, os.Chmod(s.root.Abs("bin/run.sh"), 0o775))
	if testenv.HasSymlinks() {
		check(t, os.Symlink("a.py", s.root.Abs("link")))
	} else {
		put(t, s, "link", "a.py") // as git checks one out there
	}
	return s
}

// mixedRun has one change of every kind.
func mixedRun() Run {
	tool := &Content{Text: "x\n", Mode: 0o755}
	if system.IsWindows {
		tool.Text = "y\n" // the mode alone is no change there
	}
	return Run{
		Command: "apply",
		Changes: []Change{
			edit("a.py", "one\r\ntwo \xe9\r\n", "one\r\n2 \xe9\r\n"),
			{Path: "new/deep/b.py", After: &Content{Text: "fresh\n"}},
			{Path: "gone.txt", Before: &Content{Text: "bye\n"}},
			{Path: "bin/run.sh", Before: &Content{Text: "echo\n"}},
			{Path: "new/run.sh", MovedFrom: "bin/run.sh", After: &Content{Text: "echo hi\n"}},
			{Path: "link", Before: &Content{Text: "a.py", Symlink: testenv.HasSymlinks()}},
			{Path: "tool", Before: &Content{Text: "x\n"}, After: tool},
			{Path: "notes/today.txt", After: &Content{Text: "in a folder\n"}},
			{Path: "notes", Before: &Content{Text: "a file\n"}},
			{Path: "plans", After: &Content{Text: "a file\n"}},
			{Path: "plans/old/a.txt", Before: &Content{Text: "in a folder\n"}},
			{Path: "CASE.txt", MovedFrom: "case.txt", After: &Content{Text: "upper\n"}},
			{Path: "case.txt", Before: &Content{Text: "lower\n"}},
			edit("private.txt", "secret\n", "more secret\n"),
		},
		Receipts: []Receipt{{PlanID: "pack-1", PackID: "abc123def456", Recipe: "PY_STYLE", Context: "a.py", ReceiptFile: ReceiptFile{File: "a.py"}}},
	}
}
