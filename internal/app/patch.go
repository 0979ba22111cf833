package app

import (
	"context"
	"errors"

	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/patch"
)

// PatchOptions adjust how a patch is applied.
type PatchOptions struct {
	// Options are passed on to the applier. Its Resolve and Symlink are set from the project.
	patch.Options
	// RequireClean refuses compact blocks with no hash whose file has uncommitted
	// changes. Without it they only get a warning.
	RequireClean bool
	// Checks are those that the patch has to pass, as [App.Verify] runs them.
	Checks CheckOptions
}

// PreparePatch returns the edit that a patch makes. A refusal is a [*patch.Error] or a [*CheckError].
func (a *App) PreparePatch(ctx context.Context, src string, opts PatchOptions) (*Edit, error) {
	result, err := a.applyWithinConstraints(src, opts.Options)
	if err != nil {
		return nil, err
	}
	warnings, err := a.checkClean(ctx, result.Changes, opts.RequireClean)
	if err != nil {
		return nil, err
	}
	// For its receipt, a patch counts as one plan.
	plan := appliedPlan{id: "patch-" + state.Hash(src)[:12]}
	for _, c := range result.Changes {
		plan.files = append(plan.files, c.Path)
	}
	edit := &Edit{
		Command:  "patch apply",
		Changes:  result.Changes,
		Warnings: append(result.Warnings, warnings...),
		plans:    []appliedPlan{plan},
	}
	if err := a.Verify(ctx, edit, opts.Checks); err != nil {
		return nil, err
	}
	return edit, nil
}

// applyWithinConstraints applies a patch in memory, and refuses it if the result breaks a constraint.
func (a *App) applyWithinConstraints(src string, opts patch.Options) (*patch.Result, error) {
	files := a.newPatchFiles()
	result, err := files.apply(src, opts)
	if err != nil {
		return nil, err
	}
	violations, err := a.settings.PatchViolations(result.Changes, files.aliases)
	if err != nil {
		return nil, err
	}
	if err := refuseViolations(violations); err != nil {
		return nil, err
	}
	return result, nil
}

// ApplyPatch prepares a patch and writes it to disk.
func (a *App) ApplyPatch(ctx context.Context, src string, opts PatchOptions) (*Edit, error) {
	// It is prepared before the lock is taken, so that a refusal leaves no .fixpack behind.
	edit, err := a.PreparePatch(ctx, src, opts)
	if err != nil || edit.isEmpty() {
		return edit, err
	}
	err = a.locked(ctx, func(w *state.Writer) error {
		err := a.write(w, edit)
		// What the checks have passed cannot be swapped for something else.
		if !errors.As(err, new(*state.ChangedError)) || opts.Checks.Wanted() {
			return err
		}
		// Another process got there first. The patch may fit what that one left.
		edit, err = a.PreparePatch(ctx, src, opts)
		if err != nil || edit.isEmpty() {
			return err
		}
		return a.write(w, edit)
	})
	if err != nil {
		return nil, err
	}
	return edit, nil
}

// PlacePatch returns what a patch says, without asking the policy or git whether it may be done.
func (a *App) PlacePatch(src string, opts patch.Options) (*patch.Result, error) {
	return a.newPatchFiles().apply(src, opts)
}

// ExpandPatch returns a patch with its compact blocks written out in full. file is for blocks that name none.
func (a *App) ExpandPatch(src, file string) (string, error) {
	files := a.newPatchFiles()
	return patch.Expand(src, files.read, files.options(patch.Options{File: file}))
}

// checkClean warns of uncommitted work that a compact block with no hash may replace.
// If required is set, it refuses instead.
func (a *App) checkClean(ctx context.Context, changes []patch.Change, required bool) (warnings []string, err error) {
	dirty, err := a.dirtyFiles(ctx, changes)
	if err != nil && required {
		return nil, err
	}
	if err != nil {
		warnings = append(warnings, "cannot tell whether the files have uncommitted changes: "+err.Error())
	}
	for _, file := range dirty {
		message := file + " has uncommitted changes, which a compact block with no hash replaces unseen"
		if required {
			return nil, &patch.Error{Code: patch.Dirty, File: file, Message: message + "; commit or stash them, add the hash, or use SEARCH/REPLACE"}
		}
		warnings = append(warnings, message)
	}
	return warnings, nil
}

// dirtyFiles returns the files that a block with no hash changes, and that have unsaved or
// uncommitted changes. Outside a git repository it returns none.
func (a *App) dirtyFiles(ctx context.Context, changes []patch.Change) ([]string, error) {
	var saved, unsaved []string
	for _, c := range changes {
		switch {
		case !c.Unverified:
		case a.source.HasUnsavedChanges(c.Path):
			unsaved = append(unsaved, c.Path)
		default:
			saved = append(saved, c.Path)
		}
	}
	if a.Root() == nil || !a.Root().IsRepository() || len(saved)+len(unsaved) == 0 {
		return nil, nil
	}
	repo, err := a.project.Repository(ctx)
	if err != nil {
		return nil, err
	}
	uncommitted, err := repo.Dirty(ctx, saved)
	return append(unsaved, uncommitted...), err
}
