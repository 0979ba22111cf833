package pipeline_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/fixpack/fixpack/internal/pipeline"
)

// An editor asks about single files, and must get the answers that a scan acts on.
func TestWorkspaceFolderInTestData(t *testing.T) {
	own := []string{"a.py", "golden/kept.py", "testdata/shop/b.py"}
	files := tree{".git/HEAD": "", "policy.toml": "suppressions.check_test_data = ['golden/kept.py']\n"}
	sources := append([]string{"golden/c.py", "testdata/other/d.py", "testdata/shop/fixtures/e.py"}, own...)
	for _, name := range sources {
		files[name] = "eval(x)\n"
	}
	dir := files.create(t)
	project := must(pipeline.Open(dir, pipeline.Config{Folders: []string{filepath.Join(dir, "testdata", "shop")}}))
	report := must(project.Scan(t.Context(), nil, nil))
	for _, name := range sources {
		scanned, excluded := report.File(name) != nil, project.Excluded(name)
		if want := slices.Contains(own, name); scanned != want || excluded == want {
			t.Errorf("%s: scanned %v, excluded %v", name, scanned, excluded)
		}
	}
}
