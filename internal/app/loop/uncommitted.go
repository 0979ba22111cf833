package loop

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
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
	paths []string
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
	paths, err := head.Changed(ctx)
	return &uncommittedWork{repo: repo, head: head, paths: paths}, err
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
	var paths []string
	isCreated := map[string]bool{} // by text
	for _, c := range changes {
		if slices.Contains(w.paths, c.Path) {
			paths = append(paths, c.Path)
		}
		if c.Created && c.After != "" {
			isCreated[c.After] = true
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	committed, err := w.head.Read(ctx, paths)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		isBackAtHead := c.After == committed[c.Path] && c.Deleted != w.head.Has(c.Path) && c.Before != c.After
		isRenamed := c.Deleted && isCreated[c.Before]
		if slices.Contains(paths, c.Path) && isBackAtHead && !isRenamed && !removesOnlyFindings(c, before.File(c.Path)) {
			discarded = append(discarded, c.Path)
		}
	}
	return discarded, nil
}

// removesOnlyFindings reports whether all that a change takes back are lines with findings, such as a stray print. f may be nil.
func removesOnlyFindings(c patch.Change, f *scan.File) bool {
	if f == nil {
		return false
	}
	lines := text.Lines(c.Before)
	for _, change := range text.DiffLines(lines, text.Lines(c.After)) {
		if change.OldStart == change.OldEnd {
			return false // it brings back lines that the user had deleted
		}
		for i := change.OldStart; i < change.OldEnd; i++ {
			isOnLine := func(finding analysis.Finding) bool { return finding.Line <= i+1 && i+1 <= finding.EndLine }
			if strings.TrimSpace(lines[i]) != "" && !slices.ContainsFunc(f.Findings, isOnLine) {
				return false
			}
		}
	}
	return true
}
