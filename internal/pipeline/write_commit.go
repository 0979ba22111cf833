package pipeline

import (
	"context"
	"fmt"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/patch"
)

// ErrEntangled is wrapped by the error of [Project.Commit] for a plan that cannot
// be committed apart from the user's own work. Later plans may still be.
var ErrEntangled = git.ErrEntangled

// ErrNothingToCommit is the error of [Project.Commit] for a plan whose result HEAD has
// already, as when it only undid changes that were never committed.
var ErrNothingToCommit = git.ErrNothingToCommit

// InHookOfCommit reports whether this process was started by a git hook of
// another's [Project.Commit] in the same project.
func (p *Project) InHookOfCommit() bool { return p.root != nil && git.InHookOfCommit(p.root.Dir()) }

// CanCommit says why [Project.Commit] would fail, so that a caller can stop before it writes.
func (p *Project) CanCommit(ctx context.Context) error {
	repo, err := p.repository(ctx)
	if err == nil {
		err = repo.CanCommit(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot commit: %w", err)
	}
	return nil
}

// Commit commits the edits of one plan, which have been written, and nothing else.
// A commit that has begun does not stop for ctx.
func (p *Project) Commit(ctx context.Context, message string, changes []patch.Change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	repo, err := p.repository(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	edits := make([]git.Edit, len(changes))
	for i, c := range changes {
		edits[i] = git.Edit{Path: c.Path, Before: c.Before, After: c.After}
	}
	return repo.Commit(ctx, message, edits)
}

func (p *Project) repository(ctx context.Context) (*git.Repository, error) {
	if p.root == nil {
		return nil, errNoRoot
	}
	return git.Open(ctx, p.root.Dir())
}
