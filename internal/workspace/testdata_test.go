package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fixpack/fixpack/internal/workspace"
)

func TestIsTestData(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"shop/fixtures", "shop/testdata", "shop/tests/api/v1/fixtures"} {
		if err := os.CopyFS(filepath.Join(dir, name), fstest.MapFS{"__init__.py": {}}); err != nil {
			t.Fatal(err)
		}
	}
	root, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	for want, names := range map[bool][]string{
		true: {
			"testdata/", "pkg/TestData/", "test-data/", "app/fixtures/", "__fixtures__/", "parser-fixtures/", "golden/",
			"src/__snapshots__/", "__file_snapshots__/", "tests/data/", "tests/unit/data/", "src/test/resources/",
			"tests/snapshots/", "test/tokenizedata/", "report.golden.md", "a/out.expected.js",
			"tests/files/", "tests/cases/", "test/assets/", "shop/testdata/", "shop/tests/api/v1/fixtures/",
		},
		false: {
			"data/", "app/snapshots/", "src/main/resources/", "src/test/java/com/shop/data/", "tests/", "tests/metadata/",
			"golden_gate/", "latestdata/", "contest_data/", "fixtures.py", "golden.py", "testdata", "app/fixtures_loader/",
			"shop/fixtures/", "app/assets/",
		},
	} {
		for _, name := range names {
			rel, isDir := strings.CutSuffix(name, "/")
			if got := root.IsTestData(rel, isDir); got != want {
				t.Errorf("IsTestData(%s) = %v", name, got)
			}
		}
	}
}
