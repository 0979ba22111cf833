package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/project/constraint"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/patch"
)

// An Edit is all that one command changes, and what one revert undoes. The patch
// applier has built it and the constraints allow it.
type Edit struct {
	// Command is what the journal calls it, such as "apply". An editor leaves it empty
	// for an edit that is not to be journalled.
	Command string
	// Changes has one entry for each file.
	Changes []patch.Change
	// Warnings tell of what was doubtful or left out.
	Warnings []string
	// Checks are the results of the checks that it has passed. See [App.Verify].
	Checks []check.Result
	// NewFindings is nil until [App.FindNewFindings] has looked for those that the edit introduced.
	NewFindings []NewFinding
	// Journal is the run's ID. It is set once [App.Write] has written a change, unless that is a revert.
	Journal string

	// plans each leave a receipt.
	plans []appliedPlan
	// undo is set for a revert. The store has then worked out the whole run.
	undo *state.Run
	// newFolders are those that an editor has to create for the edit. See [App.NoteNewFolders].
	newFolders []string
}

// Diff returns the edit as a unified diff.
func (e *Edit) Diff() (string, error) { return patch.Write(patch.Unified, e.Changes...) }

// isEmpty is false for any revert, since one that changes no file still marks its run as reverted.
func (e *Edit) isEmpty() bool { return len(e.Changes) == 0 && e.undo == nil }

// PrepareTexts returns the edit that gives files new texts which are no plan's, such as
// a moved comment. Each change goes through the patch applier.
func (a *App) PrepareTexts(changes ...patch.Change) (*Edit, error) {
	built := make([]patch.Change, len(changes))
	for i, change := range changes {
		var err error
		built[i], err = fix.ThroughApplier(a.project.Config().Format, change)
		if err != nil {
			return nil, err
		}
	}
	return a.PrepareChanges(built...)
}

// PrepareChanges is like [App.PrepareTexts] for changes that the patch applier has built already.
func (a *App) PrepareChanges(changes ...patch.Change) (*Edit, error) {
	if err := a.CheckConstraints(changes); err != nil {
		return nil, err
	}
	return &Edit{Changes: changes}, nil
}

// CheckConstraints returns a [*patch.Error] if the policy forbids the changes.
func (a *App) CheckConstraints(changes []patch.Change) error {
	// An editor goes on under a broken policy, but only in the documents that the user has open.
	for _, change := range changes {
		if _, isOpen := a.source.Buffer(change.Path); !isOpen {
			if err := a.settings.RequirePolicy(change.Path); err != nil {
				return err
			}
		}
	}
	violations, err := a.settings.Violations(changes)
	if err != nil {
		return err
	}
	return refuseViolations(violations)
}

// refuseViolations returns one refusal that lists the first few violations, or nil if there are none.
func refuseViolations(violations []constraint.Violation) error {
	const shown = 10
	if len(violations) == 0 {
		return nil
	}
	var lines []string
	for _, v := range violations[:min(shown, len(violations))] {
		lines = append(lines, v.Message)
	}
	if len(violations) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(violations)-shown))
	}
	refusal := &patch.Error{Code: patch.Constraint, Message: strings.Join(lines, "\n")}
	if first := violations[0]; first.Constraint != constraint.MaxFilesChanged {
		refusal.File = first.Files[0]
	}
	return refusal
}

// Write makes all of an edit's changes on disk or none, and journals them.
func (a *App) Write(ctx context.Context, edit *Edit) error {
	if edit.isEmpty() {
		return nil
	}
	return a.locked(ctx, func(w *state.Writer) error { return a.write(w, edit) })
}

// write is the one place where an edit reaches the disk to stay.
func (a *App) write(w *state.Writer, edit *Edit) error {
	run, err := a.runOf(edit)
	if err != nil {
		return err
	}
	id, err := w.Write(run)
	if edit.undo == nil {
		edit.Journal = id
	}
	return err
}

// NoteNewFolders must be called before an editor makes an edit, so that a revert can remove the folders that came with it.
func (a *App) NoteNewFolders(edit *Edit) {
	makesFile := func(c patch.Change) bool { return c.Created || c.MovedFrom != "" }
	if a.Root() == nil || !slices.ContainsFunc(edit.Changes, makesFile) {
		return
	}
	for _, dir := range a.project.Store().MissingFolders(a.changesByPath(edit.Changes)) {
		edit.newFolders = append(edit.newFolders, string(dir))
	}
}

// Record journals an edit that an editor has been seen to make, and returns the run's ID. It changes
// no file outside .fixpack. In a project with no root it does nothing.
func (a *App) Record(ctx context.Context, edit *Edit) (id string, err error) {
	if a.Root() == nil || edit.isEmpty() {
		return "", nil
	}
	run, err := a.runOf(edit)
	if err != nil {
		return "", err
	}
	run.CreatedFolders = edit.newFolders
	err = a.locked(ctx, func(w *state.Writer) error {
		id, err = w.Record(run)
		return err
	})
	return id, err
}

// FixedFindings returns the IDs of the findings that the edit fixes in the file at rel.
func (e *Edit) FixedFindings(rel string) (ids []string) {
	for _, plan := range e.plans {
		ids = append(ids, plan.findings[rel]...)
	}
	return ids
}

// CountFixed counts the findings that the edit's plans fix.
func (e *Edit) CountFixed() (count int) {
	for _, plan := range e.plans {
		for _, ids := range plan.findings {
			count += len(ids)
		}
	}
	return count
}
