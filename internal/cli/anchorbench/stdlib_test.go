package anchorbench

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

// readPackage returns the Python files under root/name, less its tests, by their paths from root.
func readPackage(tb testing.TB, root, name string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), name, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || d.Name() == "test" || d.Name() == "site-packages":
			return fs.SkipDir
		case strings.HasSuffix(path, ".py"):
			src, err := os.ReadFile(filepath.Join(root, path))
			files[path] = string(src)
			return err
		}
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

// treeOf returns both searches, filled with one package.
func treeOf(tb testing.TB, root, name string) *tree {
	t := &tree{baseline: newBM25()}
	for path, src := range readPackage(tb, root, name) {
		t.index.Set(path, src)
		t.baseline.set(path, src)
	}
	return t
}

// The figure in docs/anchors.md, and the Python that it is for. Other versions have other code, and so give other figures.
const (
	publishedHits   = 65
	publishedPython = "Python 3.11.7"
)

// The tests have no real history to replay, so this guards the ranking's lead on real code.
// Its requests are model-labelled. Run with -v for the figures.
func TestStandardLibraryAgainstBM25(t *testing.T) {
	root := testenv.PythonLibrary(t)
	data, err := os.ReadFile("../../../testdata/anchors/stdlib.tsv")
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string]*tree{}
	var asked, ours, baseline int
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 || strings.HasPrefix(line, "#") {
			continue
		}
		c := Case{File: fields[0], Scope: fields[1], Request: fields[2]}
		name, _, _ := strings.Cut(c.File, "/")
		if packages[name] == nil {
			packages[name] = treeOf(t, root, name)
		}
		asked++
		// The ranking searches all anchors, as it does for a user. BM25 is told that the answer is a function.
		if packages[name].rank(t.Context(), c, isAnyAnchor, nil).Fixpack == 1 {
			ours++
		}
		if packages[name].rank(t.Context(), c, isFunctionOutsideTests, nil).BM25 == 1 {
			baseline++
		}
	}
	t.Logf("the first suggestion is right for %d of %d requests, and BM25's for %d", ours, asked, baseline)
	if ours <= baseline {
		t.Error("the ranking does not lead BM25")
	}
	version, err := exec.Command(testenv.Tool(t, "python3"), "--version").Output()
	if err != nil {
		t.Fatal(err)
	}
	if strings.TrimSpace(string(version)) == publishedPython && ours < publishedHits {
		t.Errorf("the first suggestion is right for %d requests, want at least the published %d", ours, publishedHits)
	}
}
