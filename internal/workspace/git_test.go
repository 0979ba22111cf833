package workspace_test

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/workspace"
)

func git(t *testing.T, root *workspace.Root, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Tool(t, "git"), append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir = root.Dir()
	out, err := cmd.Output()
	must(t, err)
	return string(out)
}

func TestListsWhatGitLists(t *testing.T) {
	files := map[string]string{}
	for _, dir := range []string{"", "a/", "a/B/", "a/B/a/", "b/", "b/A/"} {
		for _, name := range []string{"x", "x.c", "Y1.C", "y2.c", ".z", "{x}", "#x", "!x", "x ", "[x]"} {
			files[dir+name] = ""
		}
	}
	root := plant(t, files)
	git(t, root, "init")
	git(t, root, "config", "core.excludesFile", "../mine")
	name := rapid.SampledFrom([]string{
		"a", "A", "b", "B", "x", "X", "*", "**", "*.c", "*.C", "x*", "?", "[ab]", "[!a]", "[^x]*", "[A-C]", "[[:upper:]]*",
		"y[[:digit:]].c", "{x}", "{a,b}", `\#x`, "#x", `\!x`, `x\ `, "x ", `\[x]`, "[x", ".*", "a\r", "a\r\r",
	})
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "/", "!", "!/"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(name, 1, 3).Draw(t, "names"), "/") +
			rapid.SampledFrom([]string{"", "", "/"}).Draw(t, "end")
	})
	file := rapid.SampledFrom(slices.Sorted(maps.Keys(files)))
	rapid.Check(t, func(rt *rapid.T) {
		for _, ignore := range []string{"../mine", ".git/info/exclude", ".gitignore", "a/.gitignore"} {
			lines := rapid.SliceOfN(line, 0, 4).Draw(rt, ignore)
			must(t, os.WriteFile(root.Abs(ignore), []byte(strings.Join(lines, "\n")), 0o666))
		}
		git(t, root, "config", "core.ignoreCase", strconv.FormatBool(rapid.Bool().Draw(rt, "ignoreCase")))
		must(t, os.RemoveAll(root.Abs(".git/index")))
		git(t, root, append([]string{"add", "--force", "--"}, rapid.SliceOfN(file, 0, 4).Draw(rt, "tracked")...)...)

		listed := git(t, root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		want := strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
		slices.Sort(want)
		got, err := root.Walk(nil, workspace.WalkOptions{})
		must(t, err)
		if !slices.Equal(want, got.Files) {
			rt.Fatalf("-git +walk:\n%s", cmp.Diff(want, got.Files))
		}
		for name := range files {
			if root.Excluded(name) == slices.Contains(want, name) {
				rt.Fatalf("Excluded(%q) disagrees with the walk", name)
			}
		}
	})
}

func TestUsersIgnoreFileNeedsNoSetting(t *testing.T) {
	root := plant(t, map[string]string{"../config/git/ignore": "scratch.py\n"})
	t.Setenv("XDG_CONFIG_HOME", root.Abs("../config"))
	if root.Excluded("scratch.py") {
		t.Error("it is in force with no repository")
	}
	git(t, root, "init")
	if !root.Excluded("scratch.py") {
		t.Error("it is not in force")
	}
	git(t, root, "config", "core.excludesFile", "")
	if root.Excluded("scratch.py") {
		t.Error("it is in force although the setting names none")
	}
}

func TestNestedClones(t *testing.T) {
	root := plant(t, map[string]string{"clone/a.py": "", "ours/b.py": ""})
	git(t, root, "init")
	git(t, root, "add", "ours")
	git(t, root, "init", "clone")
	git(t, root, "init", "ours")
	got, err := root.Walk(nil, workspace.WalkOptions{})
	must(t, err)
	if diff := cmp.Diff(workspace.Listing{Files: []string{"ours/b.py"}, Clones: []string{"clone"}}, got); diff != "" {
		t.Error(diff)
	}
	if !root.Excluded("clone/a.py") || root.Excluded("ours/b.py") {
		t.Error("Excluded disagrees with the walk")
	}
}

func TestWalkWithNoGitProgram(t *testing.T) {
	root := plant(t, map[string]string{".gitignore": ".*\nb.py\n", "a.py": "", "b.py": ""})
	git(t, root, "init")
	t.Setenv("PATH", "")
	got, err := root.Walk(nil, workspace.WalkOptions{})
	if err != nil || !slices.Equal(got.Files, []string{"a.py"}) {
		t.Errorf("got %q, %v", got.Files, err)
	}
}
