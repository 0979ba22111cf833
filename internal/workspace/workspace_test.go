package workspace_test

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	// The walk runs git, which must see neither this machine's settings nor, inside a hook, its repository.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			os.Unsetenv(name)
		}
	}
	_ = os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_ = os.Setenv("XDG_CONFIG_HOME", os.DevNull)
	os.Exit(m.Run())
}

// plant makes a root in a folder of its own. A text of "-> x" is a symlink.
func plant(t testing.TB, files map[string]string) *workspace.Root {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "root")
	must(t, os.Mkdir(dir, 0o777))
	for name, src := range files {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		if target, ok := strings.CutPrefix(src, "-> "); ok {
			testenv.Symlink(t, target, name)
		} else {
			must(t, os.WriteFile(name, []byte(src), 0o666))
		}
	}
	root, err := workspace.Open(dir)
	must(t, err)
	return root
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestResolve(t *testing.T) {
	root := plant(t, map[string]string{
		"src/deep/a.py": "", "../elsewhere.txt": "", ".git/config": "",
		"link.py": "-> src/deep/a.py", "short": "-> src/deep", "../alias": "-> root",
		"out": "-> ../elsewhere.txt", "up": "-> ..", "dangling": "-> ../new.txt", "later": "-> src/new.py",
		"settings": "-> .git/config", "loop": "-> loop",
	})
	const outside = ""
	for name, want := range map[string]string{
		"src/deep/a.py": "src/deep/a.py", "./src//deep/../deep/a.py": "src/deep/a.py", root.Abs("src/deep/a.py"): "src/deep/a.py",
		"link.py": "src/deep/a.py", "short/a.py": "src/deep/a.py", "short/../b.py": "src/b.py",
		root.Abs("../alias/link.py"): "src/deep/a.py", "new/folder/b.py": "new/folder/b.py", "later": "src/new.py",
		"": ".", "..x": "..x", ".github/ci.yml": ".github/ci.yml", ".gitignore": ".gitignore",

		"..": outside, "src/../../x": outside, root.Abs("../rootless/x"): outside, "out": outside, "up/x": outside,
		"dangling": outside, "absent/../out": outside, "a\x00b": outside, "settings": outside,
		".git": outside, ".GIT/hooks/x": outside, "sub/.git/config": outside, ".git./x": outside, "GIT~1/x": outside,
		".g\u200cit/x": outside, ".fixpack/lock": outside, "src/.FixPack/x": outside,
	} {
		got, err := root.Resolve(name)
		if got != want || errors.Is(err, workspace.ErrOutside) != (want == outside) {
			t.Errorf("Resolve(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
	if _, err := root.Resolve("loop"); err == nil {
		t.Error("a cycle of symlinks resolved")
	}
	for name, want := range map[string]string{"link.py": "link.py", "out": "out", "short/a.py": "src/deep/a.py"} {
		if got, err := root.ResolveEntry(name); got != want {
			t.Errorf("ResolveEntry(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestRead(t *testing.T) {
	root := plant(t, map[string]string{"a": "caf\xe9\r\n", "empty": "", "dir/b": "", "huge": ""})
	must(t, os.Truncate(root.Abs("huge"), text.MaxSource+1))
	cases := map[string]error{"absent": fs.ErrNotExist, "dir": workspace.ErrNotRegular, "huge": workspace.ErrTooLarge, "empty": nil}
	if exec.Command("mkfifo", root.Abs("fifo")).Run() == nil {
		cases["fifo"] = workspace.ErrNotRegular
	}
	for name, want := range cases {
		if _, err := root.Read(name); !errors.Is(err, want) {
			t.Errorf("Read(%q): %v, want %v", name, err, want)
		}
	}
	if got, _ := root.Read("a"); got != "caf\xe9\r\n" {
		t.Errorf("read %q", got)
	}
}

func TestFindRoot(t *testing.T) {
	root := plant(t, map[string]string{".git/HEAD": "", "a/b/c": "", "module/.git": "gitdir: x", "module/d/e": ""})
	for dir, want := range map[string]string{".": ".", "a/b": ".", "module/d": "module"} {
		if got := workspace.FindRoot(root.Abs(dir)); got != root.Abs(want) {
			t.Errorf("FindRoot(%s) = %s, want %s", dir, got, want)
		}
	}
}

func TestWalk(t *testing.T) {
	files := map[string]string{
		".gitignore": text.BOM + "*.log\r\n/build/\r\n", ".git/info/exclude": "local.py\n", "src/.gitignore": "!keep.log\n",
		"a.py": "", "src/keep.log": "", "src/build/b.py": "", "lib/venv/__init__.py": "", "vendor/ours.py": "",
		"x.log": "", "local.py": "", "build/c.py": "", "env/pyvenv.cfg": "", "env/lib/d.py": "", "venv/e.py": "",
		"web/node_modules/f/g.js": "", "go/vendor/modules.txt": "", "module/.git": "gitdir: x", "module/h.py": "",
		".fixpack/skiplist.json": "",
	}
	own := []string{".gitignore", "a.py", "lib/venv/__init__.py", "src/.gitignore", "src/build/b.py", "src/keep.log", "vendor/ours.py"}
	root := plant(t, files)
	alias := "./a.py"
	if testenv.HasSymlinks() {
		testenv.Symlink(t, ".", root.Abs("cycle"))
		alias = "cycle/a.py"
	}
	for name := range files {
		if got := root.Excluded(name); got == slices.Contains(own, name) {
			t.Errorf("Excluded(%q) = %v", name, got)
		}
	}
	for _, c := range []struct{ paths, want []string }{
		{nil, own},
		{[]string{"x.log", "build", "a.py", alias}, []string{"a.py", "build/c.py", "x.log"}},
	} {
		got, err := root.Walk(c.paths, workspace.WalkOptions{})
		must(t, err)
		if diff := cmp.Diff(c.want, got.Files); diff != "" {
			t.Errorf("Walk(%q):\n%s", c.paths, diff)
		}
	}
	if _, err := root.Walk([]string{"absent"}, workspace.WalkOptions{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("walking an absent path: %v", err)
	}
}

func TestWorktreeSharesInfoExclude(t *testing.T) {
	root := plant(t, map[string]string{
		".git": "gitdir: ../main/.git/worktrees/w\n", "../main/.git/worktrees/w/commondir": "../..\n",
		"../main/.git/info/exclude": "local.py\n",
	})
	if !root.Excluded("local.py") || root.Excluded("a.py") {
		t.Error("the main repository's info/exclude is not in force")
	}
}

func TestIsLibrary(t *testing.T) {
	want := map[string]bool{
		"env/lib/python3.12/site-packages/x/a.py": true, "lib/python3.12/os.py": true, "lib/python3.12/json/b.py": true,
		"go/VERSION": false, "go/pkg/tool/x": false, "go/src/fmt/print.go": true,
		"app/src/main.go": false, "app/pkg/mod/mod.go": false, "app/lib/python/c.py": false,
		"node_modules/checkout/.git/HEAD": false, "node_modules/checkout/d.js": false,
	}
	files := map[string]string{}
	for name := range want {
		files[name] = ""
	}
	root := plant(t, files)
	for name, library := range want {
		if got := workspace.IsLibrary(root.Abs(name)); got != library {
			t.Errorf("IsLibrary(%s) = %v", name, got)
		}
	}
}

func FuzzGitignore(f *testing.F) {
	f.Add("*.c\n!/a/**/\n[[:digit:]]\\ \n", "a/b/c.c")
	root := plant(f, nil)
	f.Fuzz(func(t *testing.T, ignore, name string) {
		must(t, os.WriteFile(root.Abs(".gitignore"), []byte(ignore), 0o666))
		if rel, err := root.Resolve(name); err == nil {
			if !filepath.IsLocal(rel) {
				t.Fatalf("%q resolved to %q", name, rel)
			}
			root.Excluded(rel)
		}
	})
}
