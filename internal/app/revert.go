package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/constraint"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/patch"
)

// PrepareRevert returns the edit that undoes the run with that ID; "" and "latest" mean
// the newest that has not been undone. It keeps later edits, and refuses if it cannot.
// The edit has no moves: one is undone by a deletion and a creation. Once it is made,
// the run's packs go on the skiplist.
func (a *App) PrepareRevert(id string) (*Edit, error) {
	if a.Root() == nil {
		return nil, project.ErrNoRoot
	}
	run, err := a.project.Store().Undo(cmp.Or(id, state.Latest), a.source)
	if err != nil {
		return nil, err
	}
	edit := &Edit{Command: run.Command, undo: &run}
	for _, c := range run.Changes {
		before := cmp.Or(c.Before, &state.Content{})
		after := cmp.Or(c.After, &state.Content{})
		edit.Changes = append(edit.Changes, patch.Change{
			Path: c.Path, Before: before.Text, After: after.Text, Created: c.Before == nil, Deleted: c.After == nil,
		})
	}
	violations, err := a.violationsOfRevert(edit.Changes)
	if err != nil {
		return nil, err
	}
	// To take a run back is not new work, however many files it had and whichever
	// dependency it removed. What is protected today stays protected.
	violations = slices.DeleteFunc(violations, func(v constraint.Violation) bool {
		return v.Constraint == constraint.MaxFilesChanged || v.Constraint == constraint.NoNewDeps
	})
	if err := refuseViolations(violations); err != nil {
		return nil, err
	}
	return edit, nil
}

// Revert prepares a revert and writes it to disk.
func (a *App) Revert(ctx context.Context, id string) (*Edit, error) {
	edit, err := a.PrepareRevert(id)
	if err != nil {
		return nil, err
	}
	return edit, a.Write(ctx, edit)
}

// Reverts returns the ID of the run that the edit undoes, or "" if it is no revert.
func (e *Edit) Reverts() string {
	if e.undo == nil {
		return ""
	}
	return e.undo.Reverts().ID
}

// RestoredSymlink returns the path of a symlink that a revert brings back, or "" if there is none.
func (e *Edit) RestoredSymlink() string {
	if e.undo == nil {
		return ""
	}
	for _, c := range e.undo.Changes {
		if c.After != nil && c.After.Symlink {
			return c.Path
		}
	}
	return ""
}

// RevertedRun returns the journal's entry of the run that the edit undoes, or nil if it is no revert.
func (e *Edit) RevertedRun() *state.Entry {
	if e.undo == nil {
		return nil
	}
	return e.undo.Reverts()
}

// SkipNothing keeps a revert from putting its packs on the skiplist.
func (e *Edit) SkipNothing() { e.undo.SkipsNothing = true }

// SkippedPacks counts the packs that a revert puts on the skiplist.
func (e *Edit) SkippedPacks() int { return len(e.undo.Skips()) }

// revertMessage tells the user what a revert did to files.
func (e *Edit) revertMessage() string {
	run := e.RevertedRun()
	message := fmt.Sprintf("Reverted run %s (%s) in %s.", run.ID, run.Command, e.Where())
	if len(e.Changes) == 0 {
		message = fmt.Sprintf("Run %s (%s) is no longer in its files, or was never saved; it is now marked as reverted.", run.ID, run.Command)
	}
	switch skipped := e.SkippedPacks(); {
	case skipped == 1:
		message += " Its pack is now on the skiplist."
	case skipped > 1:
		message += fmt.Sprintf(" Its %d packs are now on the skiplist.", skipped)
	}
	return message
}
