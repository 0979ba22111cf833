// Package constraint checks changes to files against what a policy forbids.
//
// A file must obey every policy above it, not only the nearest: a folder's own
// policy can add constraints, but cannot lift the repository's.
package constraint

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// The constraints that a change can break. All but the last are keys of the policy.
const (
	DoNotTouch      = "do_not_touch"
	MaxFilesChanged = "max_files_changed"
	NoNewDeps       = "no_new_deps"
	ProtectedPolicy = "protected_policy"
)

// A Violation is one breach of a constraint.
type Violation struct {
	// Constraint is the constraint that is broken, such as [DoNotTouch].
	Constraint string
	// Files are the files that break it, as paths from the root.
	Files []string
	// Message says what is wrong, and what would work.
	Message string
}

// A Checker checks changes against the policies of one tree. It caches the
// policies that it finds, and is not safe for concurrent use.
type Checker struct {
	// Nearest returns the policy in force for a file, which need not exist.
	Nearest func(file string) (*policy.Policy, error)
	// Resolve returns the path that name leads to once its symlinks are followed.
	Resolve func(name string) (string, error)
	// Aliases holds, for a changed file, the other paths by which the change named
	// it through symlinks. The constraints on those paths apply to it too.
	Aliases map[string][]string
	// AllowsPolicyEdits lifts [ProtectedPolicy], for an edit that is known to leave the constraints alone.
	AllowsPolicyEdits bool

	policiesByDir map[string][]*policy.Policy // the results of policiesAbove
}

// Check returns the constraints that changes would break. Violations in one file
// come first, in the changes' order, and then those of max_files_changed.
func (c *Checker) Check(changes []patch.Change) ([]Violation, error) {
	var found []Violation
	counter := fileCounter{files: map[*policy.Policy][]string{}}
	for _, change := range changes {
		var governing []*policy.Policy
		for _, pathChange := range c.splitByPath(change) {
			policies, err := c.policiesAbove(path.Dir(pathChange.Path))
			if err != nil {
				return nil, err
			}
			if v, broken := c.checkFile(pathChange, policies); broken {
				found = append(found, v)
			}
			governing = append(governing, policies...)
		}
		counter.add(change.Path, governing)
	}
	return append(found, counter.violations()...), nil
}

// A fileCounter counts the changed files under each policy that sets max_files_changed.
type fileCounter struct {
	files    map[*policy.Policy][]string
	exceeded []*policy.Policy // in the order in which they passed their limits
}

// add counts file once under each of policies, even under one that is listed twice.
func (c *fileCounter) add(file string, policies []*policy.Policy) {
	for i, p := range policies {
		limit := p.Constraints.MaxFilesChanged
		if limit == 0 || slices.Contains(policies[:i], p) {
			continue
		}
		c.files[p] = append(c.files[p], file)
		if len(c.files[p]) == limit+1 {
			c.exceeded = append(c.exceeded, p)
		}
	}
}

func (c *fileCounter) violations() []Violation {
	var found []Violation
	for _, p := range c.exceeded {
		message := fmt.Sprintf("%d files change, and max_files_changed in %s allows %d; change fewer files at once",
			len(c.files[p]), p.Path, p.Constraints.MaxFilesChanged)
		found = append(found, Violation{Constraint: MaxFilesChanged, Files: c.files[p], Message: message})
	}
	return found
}

// ReadsText reports whether [Checker.Check] needs the Before and After of a
// change to file. For most files it needs only the path.
func ReadsText(file string) bool { return readerFor(file) != nil || canHoldPolicy(file) }

// splitByPath returns one change for each path that change touches: its own, the
// source of a move, which counts as deleted, and the aliases of both.
func (c *Checker) splitByPath(change patch.Change) []patch.Change {
	split := []patch.Change{change}
	if change.MovedFrom != "" {
		split = append(split, patch.Change{Path: change.MovedFrom, Before: change.Before, Deleted: true})
	}
	for _, pathChange := range split {
		for _, alias := range c.Aliases[pathChange.Path] {
			pathChange.Path = alias
			split = append(split, pathChange)
		}
	}
	return split
}

// policiesAbove returns the policies at or above dir that set a constraint, nearest first.
func (c *Checker) policiesAbove(dir string) ([]*policy.Policy, error) {
	if list, ok := c.policiesByDir[dir]; ok {
		return list, nil
	}
	nearest, err := c.Nearest(path.Join(dir, policy.FileName))
	if err != nil {
		return nil, err
	}
	var list []*policy.Policy
	if dir != "." {
		list, err = c.policiesAbove(path.Dir(dir))
		if err != nil {
			return nil, err
		}
	}
	inherited := len(list) > 0 && list[0].Path == nearest.Path
	if !inherited && setsAny(nearest.Constraints) {
		list = append([]*policy.Policy{nearest}, list...)
	}
	if c.policiesByDir == nil {
		c.policiesByDir = map[string][]*policy.Policy{}
	}
	c.policiesByDir[dir] = list
	return list, nil
}

func setsAny(c policy.Constraints) bool {
	return len(c.DoNotTouch) > 0 || c.MaxFilesChanged > 0 || c.NoNewDeps || c.Paradigm != ""
}

// checkFile returns the first thing that is wrong with a change to one path.
func (c *Checker) checkFile(change patch.Change, policies []*policy.Policy) (Violation, bool) {
	violation := func(constraint, format string, args ...any) (Violation, bool) {
		return Violation{Constraint: constraint, Files: []string{change.Path}, Message: change.Path + " " + fmt.Sprintf(format, args...)}, true
	}
	for _, p := range policies {
		if pattern, ok := p.Constraints.Protects(change.Path); ok {
			return violation(DoNotTouch, "is protected by %q under do_not_touch in %s; leave it as it is", pattern, p.Path)
		}
		if !c.AllowsPolicyEdits && c.changesPolicy(change, p) {
			return violation(ProtectedPolicy, "decides the policy, which is protected while %s sets a constraint; a person has to edit it by hand", p.Path)
		}
		if !p.Constraints.NoNewDeps {
			continue
		}
		added, err := dependenciesAddedBy(change)
		if err != nil {
			return violation(NoNewDeps, "does not parse after the change (%v), so no_new_deps in %s cannot be checked; keep it valid", err, p.Path)
		}
		if len(added) > 0 {
			return violation(NoNewDeps, "gains %s, and no_new_deps in %s allows no new dependency; use what the project already depends on", text.FirstFew(added, 10), p.Path)
		}
	}
	return Violation{}, false
}

// dependenciesAddedBy returns the dependencies that a change adds, if its file is a manifest.
func dependenciesAddedBy(change patch.Change) ([]string, error) {
	read := readerFor(change.Path)
	if read == nil || change.Deleted {
		return nil, nil
	}
	// If a file that was no manifest is moved to a manifest's name, all that it lists is new.
	if readerFor(cmp.Or(change.MovedFrom, change.Path)) == nil {
		change.Before = ""
	}
	return newDependencies(read, change.Before, change.After)
}
