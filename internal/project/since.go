package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/project/constraint"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// ViolationsSince returns the constraints that are broken by how the working tree differs
// from base, untracked files included. Files in ignore, such as the packet itself, do not count.
//
// The policies of the base and of the revision hold as well as today's, since an
// edit that went around the constraints may have removed them too.
func (s *Settings) ViolationsSince(ctx context.Context, base *Base, ignore ...string) ([]constraint.Violation, error) {
	p := s.project
	changes, err := p.changesSince(ctx, base.repo, base.commit, ignore)
	if err != nil {
		return nil, err
	}
	violations, err := p.violationsAt(ctx, base, base.commit, changes)
	if err != nil {
		return nil, err
	}
	if base.tip != base.commit {
		atRevision, err := p.violationsAt(ctx, base, base.tip, changes)
		if err != nil {
			return nil, err
		}
		violations = addLaterViolations(violations, atRevision)
	}
	today, err := s.Violations(changes)
	return addLaterViolations(violations, today), err
}

// addLaterViolations adds to earlier what later policies find besides. Those do not
// protect themselves: to have set a first constraint is no violation of it.
func addLaterViolations(earlier, later []constraint.Violation) []constraint.Violation {
	key := func(v constraint.Violation) string { return v.Constraint + "\x00" + strings.Join(v.Files, "\x00") }
	found := map[string]bool{}
	for _, v := range earlier {
		found[key(v)] = true
	}
	return append(earlier, slices.DeleteFunc(later, func(v constraint.Violation) bool {
		return found[key(v)] || v.Constraint == constraint.ProtectedPolicy
	})...)
}

// changesSince returns how the working tree differs from a commit. It fills in only
// those texts that a constraint looks at.
func (p *Project) changesSince(ctx context.Context, repo *git.Repository, commit string, ignore []string) ([]patch.Change, error) {
	differences, err := repo.Since(ctx, commit)
	if err != nil {
		return nil, err
	}
	var changes []patch.Change
	for _, d := range differences {
		if strings.HasPrefix(d.Path, workspace.StateDir+"/") || slices.Contains(ignore, d.Path) {
			continue
		}
		change := patch.Change{Path: d.Path, MovedFrom: d.MovedFrom, Created: d.Created, Deleted: d.Deleted}
		var errBefore, errAfter error
		if oldPath := cmp.Or(d.MovedFrom, d.Path); !d.Created && constraint.ReadsText(oldPath) {
			change.Before, errBefore = repo.Read(ctx, commit, oldPath)
		}
		if !d.Deleted && constraint.ReadsText(d.Path) {
			change.After, errAfter = p.readThroughSymlinks(d.Path)
		}
		if err := errors.Join(errBefore, errAfter); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// readThroughSymlinks returns a file's text, and "" for a symlink that leads nowhere in the root.
func (p *Project) readThroughSymlinks(name string) (src string, err error) {
	rel, err := p.root.Resolve(name)
	if err == nil {
		src, err = p.root.Read(rel)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, workspace.ErrOutside) {
		return "", nil
	}
	return src, err
}

// violationsAt checks changes against the policies that a commit has.
func (p *Project) violationsAt(ctx context.Context, base *Base, commit string, changes []patch.Change) ([]constraint.Violation, error) {
	policies, err := p.policiesAt(ctx, base, commit)
	if err != nil {
		return nil, err
	}
	// The checker asks about every folder above a file, so it is enough to look in the file's own.
	nearest := func(file string) (*policy.Policy, error) {
		if named := p.namedPolicy(); named != "" {
			return cmp.Or(policies[named], DefaultPolicy()), nil
		}
		dir := path.Dir(file)
		return cmp.Or(policies[path.Join(dir, policy.FileName)], policies[path.Join(dir, policy.Pyproject)], DefaultPolicy()), nil
	}
	checker := constraint.Checker{Nearest: nearest, Resolve: p.resolve}
	return checker.Check(changes)
}

// policiesAt returns the policies of a commit, by path. One that was broken then is nil, as it was not in force.
func (p *Project) policiesAt(ctx context.Context, base *Base, commit string) (map[string]*policy.Policy, error) {
	files, err := base.filesAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	policies := map[string]*policy.Policy{}
	for name := range files {
		if !p.readsAsPolicy(name) {
			continue
		}
		src, err := base.repo.Read(ctx, commit, name)
		if err != nil {
			return nil, err
		}
		policies[name], _ = p.parse(name, src)
	}
	return policies, nil
}
