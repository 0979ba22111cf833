package workspace_test

import (
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/workspace"
)

func TestIsTestData(t *testing.T) {
	for want, names := range map[bool][]string{
		true: {
			"testdata/", "pkg/TestData/", "test-data/", "app/fixtures/", "__fixtures__/", "parser-fixtures/", "golden/",
			"src/__snapshots__/", "__file_snapshots__/", "tests/data/", "tests/unit/data/", "src/test/resources/",
			"tests/snapshots/", "test/tokenizedata/", "report.golden.md", "a/out.expected.js",
		},
		false: {
			"data/", "app/snapshots/", "src/main/resources/", "src/test/java/com/shop/data/", "tests/", "tests/metadata/",
			"golden_gate/", "latestdata/", "contest_data/", "fixtures.py", "golden.py", "testdata", "app/fixtures_loader/",
		},
	} {
		for _, name := range names {
			rel, isDir := strings.CutSuffix(name, "/")
			if got := workspace.IsTestData(rel, isDir); got != want {
				t.Errorf("IsTestData(%s) = %v", name, got)
			}
		}
	}
}
