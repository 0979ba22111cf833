package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// commit makes one commit of each plan that has been written. Cancelling ctx stops it between two.
func (a *app) commit(ctx context.Context, t *target, fixes *pipeline.Fixes) error {
	made := 0
	for plan, changes := range fixes.Steps() {
		if len(changes) == 0 {
			continue
		}
		switch err := t.Commit(ctx, commitMessage(plan), changes); {
		case err == nil:
			made++
		case errors.Is(err, pipeline.ErrNothingToCommit):
		case errors.Is(err, pipeline.ErrEntangled):
			a.warn("%s is applied but not committed: %v", plan.ID, err)
		default:
			if ctx.Err() != nil {
				err = errors.New("interrupted; `git status` shows what is left")
			}
			return fmt.Errorf("every fix is written, but committing stopped at %s, after %s: %w", plan.ID, text.Count(made, "commit"), err)
		}
	}
	_, err := fmt.Fprintf(a.stdout, "Made %s.\n", text.Count(made, "commit"))
	return err
}

func commitMessage(plan *packs.Plan) string {
	const listed = 20
	subject := plan.Title()
	if plan.Pack == nil {
		subject += " in " + plan.Members[0].Path
	}
	lines := []string{text.OneLine(subject), ""}
	for _, e := range plan.Members[:min(listed, len(plan.Members))] {
		lines = append(lines, text.OneLine(fmt.Sprintf("- %s:%d %s: %s", e.Path, e.Line, e.Rule, e.Message)))
	}
	if more := len(plan.Members) - listed; more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
	}
	return strings.Join(append(lines, "", "Fixpack-Plan: "+plan.ID), "\n") + "\n"
}
