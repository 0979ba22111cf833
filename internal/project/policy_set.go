package project

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/internal/project/policy"
)

// A policySet finds the policy file that governs each folder. It reads each file
// when it is first needed, and never again.
type policySet struct {
	project *Project

	mu sync.Mutex
	// contents has every name that was looked for, also where there was no file.
	contents map[string]fileContent
	// files has those that hold a policy or have problems.
	files map[string]*PolicyFile
	// byDir has the file that governs each folder, which is nil where none does.
	byDir map[string]*PolicyFile
	// borrowed holds the entries of folders that have just been listed. It saves two failed reads in each.
	borrowed map[string][]fs.DirEntry
}

func newPolicySet(p *Project) *policySet {
	return &policySet{
		project:  p,
		contents: map[string]fileContent{},
		files:    map[string]*PolicyFile{},
		byDir:    map[string]*PolicyFile{},
	}
}

// nearest returns the policy file that governs the file at rel, or nil.
func (s *policySet) nearest(rel string) *PolicyFile {
	s.mu.Lock()
	defer s.mu.Unlock()
	if named := s.project.namedPolicy(); named != "" {
		return s.load(named)
	}
	if !filepath.IsLocal(rel) {
		rel = "."
	}
	return s.nearestIn(path.Dir(rel))
}

func (s *policySet) nearestIn(dir string) *PolicyFile {
	found, known := s.byDir[dir]
	if known {
		return found
	}
	own := s.load(path.Join(dir, policy.FileName))
	pyproject := s.load(path.Join(dir, policy.Pyproject))
	switch {
	case own.governs():
		found = own
	case pyproject.governs():
		found = pyproject
		// A policy.toml beside it belongs to another tool, so its problems are not ours to report.
		delete(s.files, path.Join(dir, policy.FileName))
	case dir != ".":
		found = s.nearestIn(path.Dir(dir))
	}
	s.byDir[dir] = found
	return found
}

// load returns the policy file of that name, or nil if it is missing or holds no policy.
func (s *policySet) load(name string) *PolicyFile {
	if _, done := s.contents[name]; done {
		return s.files[name]
	}
	s.contents[name] = s.read(name)
	if file := s.project.parsePolicy(name, s.contents[name]); file.governs() || len(file.Problems) > 0 {
		s.files[name] = file
	}
	return s.files[name]
}

func (s *policySet) borrow(folders map[string][]fs.DirEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.borrowed = folders
}

func (s *policySet) read(name string) fileContent {
	entries, isListed := s.borrowed[path.Dir(name)]
	_, isDraft := s.project.config.Drafts[name]
	base := path.Base(name)
	// Some file systems ignore letter case.
	if isListed && !isDraft && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), base) }) {
		return fileContent{}
	}
	return s.project.readFile(name)
}

// consulted returns the policy files that have been loaded so far, sorted by path.
func (s *policySet) consulted() []*PolicyFile {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.files), func(a, b *PolicyFile) int { return strings.Compare(a.Path, b.Path) })
}

func (s *policySet) changedOnDisk() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, before := range s.contents {
		if s.project.readFile(name) != before {
			return true
		}
	}
	return false
}
