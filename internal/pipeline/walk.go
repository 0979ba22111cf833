package pipeline

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A listing is the result of a walk that passes over test data.
type listing struct {
	workspace.Listing
	// testData holds the outermost folders and files of the test data, sorted.
	testData []string
	// notices tell of what a user would have expected to be checked, and was not.
	notices []string
}

// walk lists the project's own files under paths, less its test data, for which
// keep is true; keep may be nil.
func (s *settings) walk(paths []string, keep func(rel string) bool) (listing, error) {
	p := s.project
	testData := s.newTestData(p.named(paths))
	listed, err := p.root.WalkWith(paths, workspace.WalkOptions{
		Keep:         func(rel string) bool { return (keep == nil || keep(rel)) && !testData.skipsFile(rel) },
		SkipFolder:   testData.skipsFolder,
		ForceExclude: p.config.ForceExclude,
	})
	if err != nil {
		return listing{}, err
	}
	found := listing{Listing: listed, testData: slices.Sorted(maps.Keys(testData.skipped))}
	if p.config.ForceExclude {
		found.noteForcedOut(p.resolveAll(paths), testData)
		return found, nil
	}
	// To pass over test data is routine, unless it is all that there is under a path.
	for _, start := range slices.Sorted(maps.Keys(testData.firstSkipped)) {
		if !found.hasFilesAt(start) {
			found.notices = append(found.notices, fmt.Sprintf(
				"%s: skipped: it is test data; name it, or list it in the policy's suppressions.check_test_data",
				text.ShowPath(testData.firstSkipped[start])))
		}
	}
	// In a plain folder that holds clones, they may be just what the user meant.
	if !p.root.IsRepository() {
		for _, dir := range found.Clones {
			found.notices = append(found.notices, text.ShowPath(dir)+": skipped: it is a repository of its own; run fixpack there")
		}
	}
	return found, nil
}

// hasFilesAt reports whether rel is a listed file, or a folder that holds one.
func (l *listing) hasFilesAt(rel string) bool {
	_, isListed := slices.BinarySearch(l.Files, rel)
	return isListed || slices.ContainsFunc(l.Files, func(file string) bool { return isBelow(file, rel) })
}

// noteForcedOut tells of the named paths that were passed over. A program may list thousands, so they share one notice.
func (l *listing) noteForcedOut(named map[string]bool, testData *testData) {
	const shown = 3
	var names []string
	for _, rel := range l.Excluded {
		names = append(names, text.ShowPath(rel))
	}
	for rel := range named {
		if testData.hasSkipped(rel) && !l.hasFilesAt(rel) {
			names = append(names, text.ShowPath(rel))
		}
	}
	if len(names) > 0 {
		slices.Sort(names)
		l.notices = append(l.notices, text.FirstFew(slices.Compact(names), shown)+
			": skipped: --force-exclude passes over ignored files, vendored code and test data")
	}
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
	// skipped holds the outermost path of all test data that was passed over.
	skipped map[string]bool
}

func (s *settings) newTestData(named map[string]bool) *testData {
	chosen := map[string]bool{".": true, "/": true}
	maps.Copy(chosen, s.project.folders)
	maps.Copy(chosen, named)
	return &testData{settings: s, chosen: chosen, firstSkipped: map[string]string{}, skipped: map[string]bool{}}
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

// hasSkipped reports whether test data was passed over at rel or above it.
func (t *testData) hasSkipped(rel string) bool {
	for !t.chosen[rel] && !t.skipped[rel] {
		rel = path.Dir(rel)
	}
	return t.skipped[rel]
}

func (t *testData) noteSkipped(top, start string) {
	t.skipped[top] = true
	if t.firstSkipped[start] == "" {
		t.firstSkipped[start] = top
	}
}
