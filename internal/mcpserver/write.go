package mcpserver

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/patch"
)

func patchTool() *mcp.Tool {
	return &mcp.Tool{
		Name:        "apply_patch",
		Title:       "Apply a patch",
		Annotations: &mcp.ToolAnnotations{},
		Description: `Edit, create, move or delete files. All of a patch is applied or none of it. Write it like this:

*** Begin Patch
*** Update File: src/user.py
@@ class User
@@ def validate
         if self.email is None:
-            return True
+            return False
*** End Patch

@@ lines name the enclosing class and function, outermost first. Begin each line to keep with a space, to remove with -, and to add with +. Copy the old lines exactly, with enough of them to fit one place only; line numbers are not needed. "*** Add File: PATH" (then + lines) and "*** Delete File: PATH" work too, and so do unified diffs and SEARCH/REPLACE blocks.

"new_findings" lists what your patch has just introduced, such as a name that it forgot to import: mend those next.

If "success" is false, nothing was written, and "error.code" says what to do. ambiguous: send it again with the "markers" of the right one of "error.candidates" as @@ lines. not-found: read the file again and copy its lines. already-applied: move on. breaks-syntax or syntax: mend the patch. constraint or outside: the project forbids this change, so find a way that keeps to the constraints, or tell the user. check-failed: read "output" in "checks", and mend the patch.`,
	}
}

type patchArguments struct {
	Patch  string `json:"patch" jsonschema:"the text of the patch"`
	Path   string `json:"path,omitempty" jsonschema:"the file to edit, relative to the root; needed only if the patch names none"`
	DryRun bool   `json:"dry_run,omitempty" jsonschema:"check the patch and return its diff, but write nothing"`
	Verify bool   `json:"verify,omitempty" jsonschema:"run the project's checks, such as its tests, with the patch in place, and keep it only if they pass"`
}

func applyPatch(ctx context.Context, a *app.App, in patchArguments) (app.Outcome, error) {
	run := a.ApplyPatch
	if in.DryRun {
		run = a.PreparePatch
	}
	edit, err := run(ctx, in.Patch, app.PatchOptions{Options: patch.Options{File: in.Path}, Checks: app.CheckOptions{Configured: in.Verify}})
	return outcomeOf(ctx, a, edit, err, in.DryRun), nil
}

func planTool() *mcp.Tool {
	return &mcp.Tool{
		Name:        "apply_plan",
		Title:       "Apply a plan",
		Annotations: &mcp.ToolAnnotations{},
		Description: `Apply fixpack's own fix for a violation, together with the fixes of the findings that belong with it, as one edit. Prefer this to writing the same edit yourself. Give many at once in "plan_ids": all are applied or none.

The plan is worked out afresh from the files, so lines that have moved do no harm. If its code has changed or is fixed already, "error.code" is not-found and nothing is written: get a fresh packet.`,
	}
}

type planArguments struct {
	PlanID  string   `json:"plan_id,omitempty" jsonschema:"the plan_id of a violation in the Fix Packet"`
	PlanIDs []string `json:"plan_ids,omitempty" jsonschema:"the plan_id of each of several violations, to apply as one edit"`
	DryRun  bool     `json:"dry_run,omitempty" jsonschema:"return the plan's diff, but write nothing"`
	Verify  bool     `json:"verify,omitempty" jsonschema:"run the project's checks, such as its tests, with the fixes in place, and keep them only if they pass"`
	scopeArguments
}

var errNoPlanID = errors.New("give plan_id or plan_ids")

func applyPlan(ctx context.Context, a *app.App, in planArguments) (app.Outcome, error) {
	ids := in.PlanIDs
	if in.PlanID != "" {
		ids = append(ids, in.PlanID)
	}
	if len(ids) == 0 {
		return app.Outcome{}, errNoPlanID
	}
	if err := a.Narrow(app.Scope(in.scopeArguments)); err != nil {
		return app.Outcome{}, err
	}
	edit, err := preparePlans(ctx, a, ids)
	if err == nil {
		err = a.Verify(ctx, edit, app.CheckOptions{Configured: in.Verify})
	}
	if err == nil && !in.DryRun {
		err = a.Write(ctx, edit)
	}
	return outcomeOf(ctx, a, edit, err, in.DryRun), nil
}

func preparePlans(ctx context.Context, a *app.App, ids []string) (*app.Edit, error) {
	report, err := a.ScanFor(ctx, scan.Options{}, ids)
	if err != nil {
		return nil, err
	}
	fixes, err := app.FixByID(ctx, report, fix.Options{}, ids...)
	if err != nil {
		return nil, err
	}
	return a.PrepareFixes(fixes)
}

func revertTool() *mcp.Tool {
	return &mcp.Tool{
		Name:        "revert",
		Title:       "Undo a patch or plan",
		Annotations: &mcp.ToolAnnotations{},
		Description: `Undo one earlier apply_patch or apply_plan, for example because tests now fail. Later edits to other lines are kept; if the same lines were edited since, "error.code" is conflict and nothing is written.

A pack whose plan is reverted goes on the project's skiplist, and later packets leave it out.`,
	}
}

type revertArguments struct {
	Journal string `json:"journal,omitempty" jsonschema:"the journal value that the call returned; by default, the latest write, which may be the user's own"`
}

func revert(ctx context.Context, a *app.App, in revertArguments) (app.Outcome, error) {
	edit, err := a.Revert(ctx, in.Journal)
	return outcomeOf(ctx, a, edit, err, false), nil
}

// outcomeOf is like [app.NewOutcome], and adds the findings that a write has introduced.
func outcomeOf(ctx context.Context, a *app.App, edit *app.Edit, err error, dryRun bool) app.Outcome {
	if err == nil && !dryRun {
		a.FindNewFindings(ctx, edit)
	}
	return app.NewOutcome(edit, err, dryRun)
}
