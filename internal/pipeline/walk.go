package pipeline

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/workspace"
)

// walk lists the project's own files under paths, less its test data, for which
// keep is true; keep may be nil. The notices tell of what a user would have
// expected to be checked, and was not.
func (s *settings) walk(paths []string, keep func(rel string) bool) (listing workspace.Listing, notices []string, err error) {
	p := s.project
	testData := s.newTestData(p.named(paths))
	listing, err = p.root.WalkWith(paths, workspace.WalkOptions{
		Keep:         func(rel string) bool { return (keep == nil || keep(rel)) && !testData.skipsFile(rel) },
		SkipFolder:   testData.skipsFolder,
		ForceExclude: p.config.ForceExclude,
	})
	if err != nil || p.config.ForceExclude {
		return listing, nil, err
	}
	// To pass over test data is routine, unless it is all that there is under a path.
	for _, start := range slices.Sorted(maps.Keys(testData.firstSkipped)) {
		if !slices.ContainsFunc(listing.Files, func(rel string) bool { return isBelow(rel, start) }) {
			notices = append(notices, fmt.Sprintf(
				"%s: skipped: it is test data; name it, or list it in the policy's suppressions.check_test_data",
				testData.firstSkipped[start]))
		}
	}
	// In a plain folder that holds clones, they may be just what the user meant.
	if !p.root.IsRepository() {
		for _, dir := range listing.Clones {
			notices = append(notices, dir+": skipped: it is a repository of its own; run fixpack there")
		}
	}
	return listing, notices, nil
}

// named returns the paths that are taken even if a walk would pass over them, spelled from the root.
func (p *Project) named(paths []string) map[string]bool {
	if p.config.ForceExclude {
		return map[string]bool{}
	}
	return p.resolveAll(paths)
}

// resolveAll returns the set of those paths that lie in the root, spelled from it.
func (p *Project) resolveAll(paths []string) map[string]bool {
	resolved := map[string]bool{}
	for _, name := range paths {
		if rel, err := p.root.Resolve(name); err == nil {
			resolved[rel] = true
		}
	}
	return resolved
}

// isBelow reports whether rel lies somewhere in the folder dir.
func isBelow(rel, dir string) bool { return dir == "." || strings.HasPrefix(rel, dir+"/") }

// testData decides which files are passed over as test data.
type testData struct {
	settings *settings
	// chosen holds the paths that the user named or is working in. Only the names
	// below one count, so a project that lies in testdata/ is checked like any other.
	chosen map[string]bool
	// firstSkipped holds, by chosen path, the first test data that was passed over below it.
	firstSkipped map[string]string
}

func (s *settings) newTestData(named map[string]bool) *testData {
	chosen := map[string]bool{".": true, "/": true}
	maps.Copy(chosen, s.project.folders)
	maps.Copy(chosen, named)
	return &testData{settings: s, chosen: chosen, firstSkipped: map[string]string{}}
}

// skipsFile reports whether the file at rel is test data that the policy has not taken back.
func (t *testData) skipsFile(rel string) bool {
	top, start := t.find(rel, false)
	if top == "" {
		return false
	}
	// The policy above the test data decides. One inside it is likely a fixture itself.
	if pol, err := t.settings.policy(top); err == nil && pol.ChecksTestData(rel) {
		return false
	}
	t.noteSkipped(top, start)
	return true
}

// skipsFolder reports whether every file in dir would be skipped, so that it need not be listed.
func (t *testData) skipsFolder(dir string) bool {
	top, start := t.find(dir, true)
	if top == "" {
		return false
	}
	if pol, err := t.settings.policy(top); err == nil && pol.ChecksSomeTestData() {
		return false
	}
	for folder := range t.settings.project.folders {
		if isBelow(folder, dir) {
			return false
		}
	}
	t.noteSkipped(top, start)
	return true
}

// find returns the nearest chosen path at or above rel as start. Top is the
// outermost path between the two that is named as test data is, or "".
func (t *testData) find(rel string, isDir bool) (top, start string) {
	for !t.chosen[rel] {
		if t.settings.project.root.IsTestData(rel, isDir) {
			top = rel
		}
		rel = path.Dir(rel)
		isDir = true
	}
	return top, rel
}

func (t *testData) noteSkipped(top, start string) {
	if t.firstSkipped[start] == "" {
		t.firstSkipped[start] = top
	}
}
