package hook

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/workspace"
)

// Aider is the name of the agent that has no hooks, but runs a lint command on each file that it has edited.
const Aider = "aider"

// Lint is aider's lint command. It returns what is newly wrong in some files, given by absolute path, or "".
func (h Handler) Lint(ctx context.Context, dir string, files []string) (string, error) {
	p, err := h.open(workspace.FindRoot(dir))
	if err != nil {
		return "", err
	}
	var replies []string
	for _, file := range files {
		if rel, ok := fileIn(p.Root(), file); ok {
			r := reviewWork(ctx, p, subject{file: rel, scope: scopeAfterCommit(ctx, p.ReadSettings(), rel)})
			replies = append(replies, replyToEdit(r, rel).ForAgent)
		}
	}
	return message(replies...), nil
}

// scopeAfterCommit returns what is new in a file whose edit may have been committed, as aider does before it lints.
// Against HEAD nothing would ever be new, so the last commit counts too. The review meets any error here again, and tells of it.
func scopeAfterCommit(ctx context.Context, settings *project.Settings, rel string) app.Scope {
	pol, err := settings.Policy(rel)
	if err != nil {
		return app.Scope{}
	}
	base, errBase := settings.NewSince(ctx, cmp.Or(pol.NewSince, head))
	last, errLast := settings.NewSince(ctx, head)
	if errBase != nil || errLast != nil || base.ID() != last.ID() {
		return app.Scope{}
	}
	if changed, err := last.Changed(ctx); err != nil || slices.Contains(changed, rel) {
		return app.Scope{}
	}
	const parent = head + "~1"
	if _, err := settings.NewSince(ctx, parent); errors.Is(err, git.ErrUnknownRevision) {
		return app.Scope{AllFindings: true} // it was the first commit
	}
	return app.Scope{NewSince: parent}
}
