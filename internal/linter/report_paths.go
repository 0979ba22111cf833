package linter

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/sarif"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A pathMap turns the paths in one report into paths from the root.
// The report may have been made in another folder of the project, in another checkout or on another machine.
type pathMap struct {
	root string
	// base is the absolute folder at which relative paths start.
	base string
	// otherRoot is what the root was called where the report was made, with a final slash, or "".
	otherRoot string
	files     map[string]bool // whether there is a file, by absolute path
}

// newPathMap works out the folders from the paths as a whole, since a name like "__init__.py" fits many by itself.
// bases are the absolute folders at which relative paths may start, the likeliest first.
func newPathMap(root string, bases []string, problems []*problem) *pathMap {
	absolute, relative := map[string]bool{}, map[string]bool{}
	for _, p := range problems {
		switch {
		case len(p.paths) == 0:
		case sarif.IsAbs(p.paths[0]):
			absolute[path.Clean(p.paths[0])] = true
		default:
			relative[p.paths[0]] = true
		}
	}
	m := &pathMap{root: root, files: map[string]bool{}}
	m.base = m.bestBase(bases, relative)
	m.otherRoot = m.bestOtherRoot(absolute)
	return m
}

// bestBase returns the first of the folders that has the most of the files.
func (m *pathMap) bestBase(bases []string, names map[string]bool) string {
	hits := map[string]int{}
	for _, base := range slices.Compact(slices.Sorted(slices.Values(bases))) {
		for name := range names {
			if m.isFile(filepath.Join(base, name)) {
				hits[base]++
			}
		}
	}
	return slices.MaxFunc(bases, func(a, b string) int { return cmp.Compare(hits[a], hits[b]) })
}

// bestOtherRoot returns the folder that, if the root is put in its place, gives the most of the files,
// and at least half. It returns "" if any of them is under the root as it is.
func (m *pathMap) bestOtherRoot(names map[string]bool) string {
	hits := map[string]int{}
	for name := range names {
		if _, ok := m.fromRoot(name); ok {
			return ""
		}
		for i := range len(name) {
			if name[i] == '/' && m.isFile(filepath.Join(m.root, name[i:])) {
				hits[name[:i+1]]++
			}
		}
	}
	if len(hits) == 0 {
		return ""
	}
	// Among equals the shortest wins, which leaves the most of each path to agree.
	best := slices.MaxFunc(slices.Sorted(maps.Keys(hits)), func(a, b string) int {
		return cmp.Or(cmp.Compare(hits[a], hits[b]), cmp.Compare(len(b), len(a)))
	})
	if 2*hits[best] < len(names) {
		return ""
	}
	return best
}

// resolve returns the project's file that a problem is in, or "", and the absolute path at which the tool read it.
func (m *pathMap) resolve(p *problem) (rel, read string) {
	for _, name := range p.paths {
		read = m.absolute(name)
		here := read
		if rest, ok := strings.CutPrefix(path.Clean(name), m.otherRoot); ok && m.otherRoot != "" {
			here = filepath.Join(m.root, rest)
		}
		if rel, ok := m.fromRoot(here); ok && m.isFile(here) {
			return rel, read
		}
	}
	return "", read
}

func (m *pathMap) absolute(name string) string {
	if sarif.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(m.base, name)
}

// fromRoot returns the path from the root to abs, if that is under it. Either may be spelled through a link.
func (m *pathMap) fromRoot(abs string) (rel string, ok bool) {
	rel, ok = workspace.Within(m.root, abs)
	if !ok && isOnThisMachine(abs) {
		return workspace.Within(workspace.RealPath(m.root), realPath(abs))
	}
	return rel, ok
}

func (m *pathMap) isFile(abs string) bool {
	exists, ok := m.files[abs]
	if !ok {
		info, err := os.Stat(abs)
		exists = err == nil && system.IsRegular(info.Mode())
		m.files[abs] = exists
	}
	return exists
}

// isOnThisMachine reports whether a path from a report may be looked up. On Windows, one that
// names a host would make the system log in there.
func isOnThisMachine(abs string) bool {
	return filepath.IsAbs(abs) && len(filepath.VolumeName(abs)) <= len("C:")
}

// artifacts returns a report's records of files, by the absolute path at which the tool read each.
func (m *pathMap) artifacts(r *report) map[string]*sarif.Artifact {
	byPath := map[string]*sarif.Artifact{}
	for i := range r.Artifacts {
		for _, name := range r.PathsOf(r.Artifacts[i].Location) {
			byPath[m.absolute(name)] = &r.Artifacts[i]
		}
	}
	return byPath
}
