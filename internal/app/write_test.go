package app_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/patch"
)

// A writeTree is a project on disk.
type writeTree struct {
	*project.Project
	t *testing.T
}

// newWriteTree takes files as names and texts.
func newWriteTree(t *testing.T, config project.Config, files ...string) writeTree {
	p, err := project.Open(t.TempDir(), config)
	w := writeTree{p, t}
	w.check(err)
	w.put(files...)
	return w
}

func (w writeTree) app(buffers tree) *app.App { return app.New(w.Project, buffers) }

func (w writeTree) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w writeTree) put(files ...string) {
	for i := 0; i < len(files); i += 2 {
		name := w.Root().Abs(files[i])
		w.check(os.MkdirAll(filepath.Dir(name), 0o777))
		w.check(os.WriteFile(name, []byte(files[i+1]), 0o666))
	}
}

func (w writeTree) get(name string) string {
	src, err := w.Root().Read(name)
	w.check(err)
	return src
}

func (w writeTree) commitAll() {
	for _, args := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com commit -m start"} {
		cmd := exec.Command(testenv.Tool(w.t, "git"), strings.Fields(args)...)
		cmd.Dir, cmd.Env = w.Root().Dir(), []string{"GIT_CONFIG_NOSYSTEM=1"}
		w.check(cmd.Run())
	}
}

func replaceLine(file, old, replacement string) string {
	return fmt.Sprintf("*** Update File: %s\n@@\n-%s\n+%s\n", file, old, replacement)
}

func TestPatchesAtOnceAllLand(t *testing.T) {
	var before, after string
	const patches = 12
	for i := range patches {
		before, after = before+fmt.Sprintln("old", i), after+fmt.Sprintln("new", i)
	}
	w := newWriteTree(t, project.Config{}, "a.txt", before)
	var group sync.WaitGroup
	for i := range patches {
		group.Go(func() {
			if _, err := w.app(nil).ApplyPatch(t.Context(), replaceLine("a.txt", fmt.Sprint("old ", i), fmt.Sprint("new ", i)), app.PatchOptions{}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if diff := cmp.Diff(after, w.get("a.txt")); diff != "" {
		t.Error(diff)
	}
}

func TestEditorEditAndItsRevert(t *testing.T) {
	w := newWriteTree(t, project.Config{Lenient: true}, "a.txt", "saved\n")
	src := replaceLine("a.txt", "unsaved", "patched")
	editor := w.app(tree{"a.txt": "unsaved\nrest\n"})
	edit, err := editor.PreparePatch(t.Context(), src, app.PatchOptions{})
	w.check(err)
	_, err = editor.Record(t.Context(), edit)
	w.check(err)

	var got state.Receipt
	w.check(json.Unmarshal([]byte(w.get(".fixpack/receipts/1-1.json")), &got))
	want := state.Receipt{
		Version: 1, Journal: "1", PlanID: "patch-" + state.Hash(src)[:12],
		ReceiptFile: state.ReceiptFile{
			File: "a.txt", Findings: []string{},
			BeforeHash: state.Hash("unsaved\nrest\n"), AfterHash: state.Hash("patched\nrest\n"), PolicyHash: policy.Default().Hash,
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	editor = w.app(tree{"a.txt": "patched\nrest\ntyped\n"})
	reversal, err := editor.PrepareRevert("")
	w.check(err)
	if diff := cmp.Diff([]patch.Change{{Path: "a.txt", Before: "patched\nrest\ntyped\n", After: "unsaved\nrest\ntyped\n"}}, reversal.Changes); diff != "" {
		t.Error(diff)
	}
	_, err = editor.Record(t.Context(), reversal)
	w.check(err)
	if _, err := w.app(nil).Revert(t.Context(), ""); !app.IsRefusal(err) || w.get("a.txt") != "saved\n" {
		t.Errorf("second revert: %v; the file holds %q", err, w.get("a.txt"))
	}
}

// An editor makes do with a broken policy, but that must not lift its constraints.
func TestBrokenPolicyLetsNoPatchThrough(t *testing.T) {
	const protecting = "[constraints]\ndo_not_touch = ['a.txt']\n"
	w := newWriteTree(t, project.Config{Lenient: true}, "a.txt", "a\n", "policy.toml", protecting+"[")
	prepare := func() error {
		_, err := w.app(nil).PreparePatch(t.Context(), replaceLine("a.txt", "a", "b"), app.PatchOptions{})
		return err
	}
	if err := prepare(); !errors.As(err, new(*policy.Error)) {
		t.Errorf("never readable: %v", err)
	}
	for _, src := range []string{protecting, "["} {
		w.put("policy.toml", src)
		if err, ok := errors.AsType[*patch.Error](prepare()); !ok || err.Code != patch.Constraint {
			t.Errorf("with %q: %v", src, err)
		}
	}
}

func TestViolationsSince(t *testing.T) {
	const strict = "[constraints]\ndo_not_touch = ['gen/**']\nmax_files_changed = 2\nno_new_deps = true\n"
	for _, tc := range []struct {
		name, policy string
		edits        []string
		want         string
	}{
		{"within bounds", strict, []string{"a", "", "requirements.txt", "flask==3\n", ".fixpack/skiplist.json", "{}", "packet.json", ""}, ""},
		{"untracked", strict, []string{"gen/new", "", "x/package.json", `{"dependencies": {"a": "1"}}`}, "do_not_touch gen/new no_new_deps x/package.json"},
		{"too many", strict, []string{"a", "", "b", "", "c", ""}, "max_files_changed a b c"},
		{"constraints removed", strict, []string{"policy.toml", "", "requirements.txt", "flask\nredis\n"}, "protected_policy policy.toml no_new_deps requirements.txt"},
		{"constraints set since", "", []string{"policy.toml", strict, "gen/new", ""}, "do_not_touch gen/new"},
	} {
		w := newWriteTree(t, project.Config{}, "policy.toml", tc.policy, "requirements.txt", "flask\n")
		w.commitAll()
		w.put(tc.edits...)
		base, err := w.BaseOf(t.Context(), "HEAD")
		if err != nil {
			t.Fatal(err)
		}
		violations, err := w.ReadSettings().ViolationsSince(t.Context(), base, "packet.json")
		var got []string
		for _, v := range violations {
			got = append(append(got, v.Constraint), v.Files...)
		}
		if err != nil || strings.Join(got, " ") != tc.want {
			t.Errorf("%s: got %q, %v; want %q", tc.name, got, err, tc.want)
		}
	}
}
