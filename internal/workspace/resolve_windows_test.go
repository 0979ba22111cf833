package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/workspace"
)

func TestResolveOnWindows(t *testing.T) {
	const file = "Generated code/a.py"
	root := plant(t, map[string]string{file: "", ".git/config": ""})
	abs := root.Abs(file)
	drive := filepath.VolumeName(abs)
	for _, name := range []string{
		`generated CODE\A.py`, abs, strings.ToLower(abs), filepath.ToSlash(abs), `\\?\` + abs, abs[len(drive):], shortPath(t, abs),
	} {
		if got, err := root.Resolve(name); got != file || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, name := range []string{
		file + ".", file + " ", file + "::$DATA", "Generated code./a.py", "NUL", "src/aux.py", `..\a.py`, `\a.py`, drive + "a.py",
		`\\.\` + abs, `.git.\config`, `.git::$INDEX_ALLOCATION\config`, shortPath(t, root.Abs(".git/config")),
	} {
		if got, err := root.Resolve(name); !errors.Is(err, workspace.ErrOutside) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, name := range []string{strings.ToLower(root.Dir()), shortPath(t, root.Dir()), `\\?\` + root.Dir()} {
		if got := workspace.RealPath(name); got != root.Dir() {
			t.Errorf("%s: got %s, want %s", name, got, root.Dir())
		}
	}
}

// shortPath returns a path in 8.3 names, as far as the drive keeps those.
func shortPath(t *testing.T, name string) string {
	short := make([]uint16, windows.MAX_LONG_PATH)
	_, err := windows.GetShortPathName(windows.StringToUTF16Ptr(name), &short[0], uint32(len(short)))
	must(t, err)
	return windows.UTF16ToString(short)
}

func TestJunctionsAreLinks(t *testing.T) {
	root := plant(t, map[string]string{"src/a.py": "", "../elsewhere/secret.py": ""})
	for name, target := range map[string]string{"in": "src", "out": "../elsewhere", "../alias": "."} {
		err := system.Junction(root.Abs(target), root.Abs(name))
		if errors.Is(err, errors.ErrUnsupported) {
			t.Skipf("needs junctions: %v", err)
		}
		must(t, err)
	}
	if got, err := root.Resolve("in/a.py"); got != "src/a.py" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := root.Resolve("out/secret.py"); !errors.Is(err, workspace.ErrOutside) {
		t.Errorf("got %q, %v", got, err)
	}
	if got := workspace.RealPath(root.Abs("../alias/src")); got != root.Abs("src") {
		t.Errorf("got %s", got)
	}
	if listing, err := root.Walk(nil, workspace.WalkOptions{}); !slices.Equal(listing.Files, []string{"src/a.py"}) {
		t.Errorf("got %q, %v", listing.Files, err)
	}
	must(t, os.Remove(root.Abs("../alias")))
}
