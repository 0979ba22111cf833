package loop

import (
	"context"
	"errors"
	"slices"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// uncommittedWork is how the files differed from HEAD when the loop began. With no repository its fields are empty.
type uncommittedWork struct {
	repo  *git.Repository
	head  *project.Base
	paths map[string]bool
}

func findUncommittedWork(ctx context.Context, p *project.Project) (*uncommittedWork, error) {
	repo, err := p.Repository(ctx)
	if errors.Is(err, git.ErrUnavailable) {
		return &uncommittedWork{}, nil
	}
	if err != nil {
		return nil, err
	}
	head, err := p.BaseOf(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	work := &uncommittedWork{repo: repo, head: head, paths: map[string]bool{}}
	changed, err := head.Changed(ctx)
	for _, rel := range changed {
		work.paths[rel] = true
	}
	return work, err
}

// headNow returns the commit that HEAD names, or "" if there is none.
func (w *uncommittedWork) headNow(ctx context.Context) string {
	if w.repo == nil {
		return ""
	}
	id, _ := w.repo.Resolve(ctx, "HEAD")
	return id
}

// discardedBy returns the files whose uncommitted work some changes throw away, as `git checkout`, `git stash`
// and `git clean` do. That is the quickest way to be rid of new findings. before is the report from before the changes.
func (w *uncommittedWork) discardedBy(ctx context.Context, changes []patch.Change, before *scan.Report) (discarded []string, err error) {
	var toWork []patch.Change // the changes to files that have uncommitted work
	var paths []string
	for _, c := range changes {
		if w.paths[c.Path] {
			toWork = append(toWork, c)
			paths = append(paths, c.Path)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	committed, err := w.head.Read(ctx, paths)
	if err != nil {
		return nil, err
	}
	left := gainedWords(changes, func(rel string) bool { return !w.paths[rel] })
	for _, c := range toWork {
		left.addGained(committed[c.Path], c.After)
	}
	for _, c := range toWork {
		if discards(c, committed[c.Path], before.File(c.Path), left) {
			discarded = append(discarded, c.Path)
		}
	}
	return discarded, nil
}

// discards reports whether a change throws away some of what the user had changed in a committed text.
// f is the file's analysis from before, or nil. left holds the words of all that is still uncommitted in the changed files.
func discards(c patch.Change, committed string, f *scan.File, left wordSet) bool {
	// With no finding in it, a file has no reason to go back, even if all that the user did was to delete.
	if f == nil && c.After == committed && c.Before != committed && !c.Deleted {
		return true
	}
	lines := text.Lines(c.Before)
	return slices.ContainsFunc(text.DiffLines(text.Lines(committed), lines), func(hunk text.Change) bool {
		return !unflaggedWords(lines, hunk.NewStart, hunk.NewEnd, f).survivesIn(left)
	})
}
