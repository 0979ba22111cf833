package project

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Listing is the files that a command is to look at.
type Listing struct {
	// Files are sorted, each once.
	Files []string
	// Unreadable holds an error for each folder that could not be listed.
	Unreadable []error
	// TestData holds the outermost folders and files that were passed over as test data, sorted.
	TestData []string
	// Notices tell of what a user would have expected to be checked, and was not.
	Notices []string

	// folders holds the entries of each folder that was listed.
	folders map[string][]fs.DirEntry
}

// Walk lists the project's own files under paths (by default, the root), less its test
// data. Paths are absolute or relative to the root. keep, if not nil, says which files to list.
func (s *Settings) Walk(paths []string, keep func(rel string) bool) (Listing, error) {
	p := s.project
	if p.root == nil {
		return Listing{}, ErrNoRoot
	}
	testData := s.newTestDataFilter(p.Named(paths))
	folders := map[string][]fs.DirEntry{}
	walked, err := p.root.Walk(paths, workspace.WalkOptions{
		Keep:         func(rel string) bool { return (keep == nil || keep(rel)) && !testData.skipsFile(rel) },
		SkipFolder:   testData.skipsFolder,
		ForceExclude: p.config.ForceExclude,
		OnListed:     func(dir string, entries []fs.DirEntry) { folders[dir] = entries },
	})
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{Files: walked.Files, Unreadable: walked.Unreadable, TestData: slices.Sorted(maps.Keys(testData.skipped)), folders: folders}
	if p.config.ForceExclude {
		listing.Notices = forceExcludeNotices(walked, p.resolveAll(paths), testData)
	} else {
		listing.Notices = p.skipNotices(walked, testData)
	}
	return listing, nil
}

// Named returns those of paths that are checked even if a walk would pass over them, spelled from the root.
func (p *Project) Named(paths []string) map[string]bool {
	if p.root == nil || p.config.ForceExclude {
		return map[string]bool{}
	}
	return p.resolveAll(paths)
}

// Excludes reports whether a scan of the whole project would pass over the file at rel.
func (s *Settings) Excludes(rel string) bool {
	if root := s.project.root; root != nil && (root.Excluded(rel) || s.newTestDataFilter(nil).skipsFile(rel)) {
		return true
	}
	pol, err := s.Policy(rel)
	return err == nil && pol.Suppresses(rel)
}

// skipNotices tells of what a walk passed over although the user may have meant just that.
func (p *Project) skipNotices(walked workspace.Listing, testData *testDataFilter) (notices []string) {
	// To pass over test data is routine, unless it is all that there is under a path.
	for _, start := range slices.Sorted(maps.Keys(testData.firstSkipped)) {
		if !hasFilesAt(walked.Files, start) {
			notices = append(notices, fmt.Sprintf(
				"%s: skipped: it is test data; name it, or list it in the policy's suppressions.check_test_data",
				text.ShowPath(testData.firstSkipped[start])))
		}
	}
	// So is passing over a nested repository, unless the root is only a folder that holds clones.
	if !p.root.IsRepository() {
		for _, dir := range walked.Clones {
			notices = append(notices, text.ShowPath(dir)+": skipped: it is a repository of its own; run fixpack there")
		}
	}
	return notices
}

// forceExcludeNotices tells of the named paths that were passed over. A program may
// list thousands, so they share one notice.
func forceExcludeNotices(walked workspace.Listing, named map[string]bool, testData *testDataFilter) []string {
	const shown = 3
	var names []string
	for _, rel := range walked.Excluded {
		names = append(names, text.ShowPath(rel))
	}
	for rel := range named {
		if testData.hasSkipped(rel) && !hasFilesAt(walked.Files, rel) {
			names = append(names, text.ShowPath(rel))
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return []string{text.FirstFew(slices.Compact(names), shown) + ": skipped: --force-exclude passes over ignored files, vendored code and test data"}
}

// hasFilesAt reports whether rel is one of the sorted files, or a folder that holds one.
func hasFilesAt(files []string, rel string) bool {
	_, isListed := slices.BinarySearch(files, rel)
	return isListed || slices.ContainsFunc(files, func(file string) bool { return isBelow(file, rel) })
}

// isBelow reports whether rel lies somewhere in the folder dir.
func isBelow(rel, dir string) bool { return dir == "." || strings.HasPrefix(rel, dir+"/") }
