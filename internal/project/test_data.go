package project

import (
	"maps"
	"path"
)

// A testDataFilter decides which files of one walk are passed over as test data, and remembers them.
type testDataFilter struct {
	settings *Settings
	// chosen holds the paths that the user named or is working in. Only the names
	// below one count, so a project that lies in testdata/ is checked like any other.
	chosen map[string]bool
	// firstSkipped holds, by chosen path, the first test data that was passed over below it.
	firstSkipped map[string]string
	// skipped holds the outermost path of all test data that was passed over.
	skipped map[string]bool
	// byFolder holds what find has returned for each folder, since all the files in one ask the same.
	byFolder map[string]testDataPlace
}

type testDataPlace struct{ outermost, chosen string }

func (s *Settings) newTestDataFilter(named map[string]bool) *testDataFilter {
	chosen := map[string]bool{".": true, "/": true}
	maps.Copy(chosen, s.project.folders)
	maps.Copy(chosen, named)
	return &testDataFilter{settings: s, chosen: chosen, firstSkipped: map[string]string{}, skipped: map[string]bool{}, byFolder: map[string]testDataPlace{}}
}

// skipsFile reports whether the file at rel is test data that the policy does not ask to check.
func (t *testDataFilter) skipsFile(rel string) bool {
	outermost, chosen := t.find(rel, false)
	if outermost == "" {
		return false
	}
	// The policy above the test data decides. One inside it is likely a fixture itself.
	if pol, err := t.settings.Policy(outermost); err == nil && pol.ChecksTestData(rel) {
		return false
	}
	t.noteSkipped(outermost, chosen)
	return true
}

// skipsFolder reports whether every file in dir would be skipped, so that it need not be listed.
func (t *testDataFilter) skipsFolder(dir string) bool {
	outermost, chosen := t.find(dir, true)
	if outermost == "" {
		return false
	}
	if pol, err := t.settings.Policy(outermost); err == nil && pol.ChecksSomeTestData() {
		return false
	}
	for folder := range t.settings.project.folders {
		if isBelow(folder, dir) {
			return false
		}
	}
	t.noteSkipped(outermost, chosen)
	return true
}

// find climbs from rel to the nearest chosen path. It returns the last path on the way that
// has the name of test data, or "", and that chosen path. For tests/fixtures/golden/a.py in
// a walk of the root, those are "tests/fixtures" and ".".
func (t *testDataFilter) find(rel string, isDir bool) (outermost, chosen string) {
	if t.chosen[rel] {
		return "", rel
	}
	dir := path.Dir(rel)
	above, known := t.byFolder[dir]
	if !known {
		above.outermost, above.chosen = t.find(dir, true)
		t.byFolder[dir] = above
	}
	if above.outermost == "" && t.settings.project.root.IsTestData(rel, isDir) {
		return rel, above.chosen
	}
	return above.outermost, above.chosen
}

// hasSkipped reports whether test data was passed over at rel or above it.
func (t *testDataFilter) hasSkipped(rel string) bool {
	for !t.chosen[rel] && !t.skipped[rel] {
		rel = path.Dir(rel)
	}
	return t.skipped[rel]
}

func (t *testDataFilter) noteSkipped(outermost, chosen string) {
	t.skipped[outermost] = true
	if t.firstSkipped[chosen] == "" {
		t.firstSkipped[chosen] = outermost
	}
}
