package scan

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// A coverage is what a scan was about, which takes in the files that have no findings.
type coverage struct {
	// paths are those of the files that were analysed or found unchanged, sorted.
	paths  []string
	scope  Scope
	source workspace.Source
}

func (s *scanner) coverage(listing project.Listing, results []fileResult) coverage {
	c := coverage{scope: s.opts.Scope, source: s.source}
	for i, result := range results {
		if result.file != nil || result.isUnchanged {
			c.paths = append(c.paths, listing.Files[i])
		}
	}
	return c
}

// Covers reports whether the file at rel was asked for and was not passed over. It need not have findings.
func (r *Report) Covers(rel string) bool {
	_, found := slices.BinarySearch(r.coverage.paths, rel)
	return found
}

// IsComparedWith reports whether base is the one of Bases against which the findings of the file at rel must be new.
func (r *Report) IsComparedWith(rel string, base *project.Base) bool {
	pol, err := r.Settings.Policy(rel)
	return err == nil && r.coverage.scope.revisionFor(pol) == base.Revision
}

// ChangesSince returns how the project's source files differ from base, in the order of their paths, with
// an editor's buffers in place of the disk. A renamed file is one that is deleted and one that is created.
func (r *Report) ChangesSince(ctx context.Context, base *project.Base) ([]patch.Change, error) {
	paths, err := base.Changed(ctx)
	if err != nil {
		return nil, err
	}
	for rel := range r.coverage.source.Buffers() {
		paths = append(paths, rel)
	}
	// git does not list a file that it ignores, but the user may have named one.
	paths = append(paths, slices.DeleteFunc(slices.Clone(r.coverage.paths), base.Has)...)
	paths = slices.DeleteFunc(paths, func(rel string) bool { return !mayBeSource(r.Settings, rel) })
	slices.Sort(paths)
	paths = slices.Compact(paths)
	before, err := base.Read(ctx, paths)
	if err != nil {
		return nil, err
	}
	var changes []patch.Change
	for _, rel := range paths {
		after, err := r.coverage.source.Read(rel)
		isDeleted := errors.Is(err, fs.ErrNotExist)
		switch {
		case err == nil || isDeleted:
			changes = append(changes, patch.Change{Path: rel, Before: before[rel], After: after, Created: !base.Has(rel), Deleted: isDeleted})
		case r.Covers(rel): // any other may well be a submodule, or too large
			return nil, err
		}
	}
	return changes, nil
}
