package mcpserver

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/patch"
)

// Codes for the refusals that only plans and reverts have.
const (
	codeNoFix    patch.Code = "no-fix"
	codeConflict patch.Code = "conflict"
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

If "success" is false, nothing was written, and "error.code" says what to do. ambiguous: send it again with the "markers" of the right one of "error.candidates" as @@ lines. not-found: read the file again and copy its lines. already-applied: move on. breaks-syntax or syntax: mend the patch. constraint or outside: the project forbids this change, so find a way that keeps to the constraints, or tell the user.`,
	}
}

type patchArguments struct {
	Patch  string `json:"patch" jsonschema:"the text of the patch"`
	Path   string `json:"path,omitempty" jsonschema:"the file to edit, relative to the root; needed only if the patch names none"`
	DryRun bool   `json:"dry_run,omitempty" jsonschema:"check the patch and return its diff, but write nothing"`
}

func (s *server) applyPatch(ctx context.Context, in patchArguments) (pipeline.PatchReport, error) {
	opts := pipeline.PatchOptions{Options: patch.Options{File: in.Path}}
	if in.DryRun {
		result, err := s.project.PreparePatch(ctx, in.Patch, opts)
		return pipeline.NewPatchReport(result, err, true), nil
	}
	result, run, err := s.project.ApplyPatch(ctx, in.Patch, opts)
	report := pipeline.NewPatchReport(result, err, false)
	report.Journal = run
	return report, nil
}

func planTool() *mcp.Tool {
	return &mcp.Tool{
		Name:        "apply_plan",
		Title:       "Apply a plan",
		Annotations: &mcp.ToolAnnotations{},
		Description: `Apply fixpack's own fix for a violation, together with the fixes of the findings that belong with it, as one edit. Prefer this to writing the same edit yourself.

The plan is worked out afresh from the files, so lines that have moved do no harm. If its code has changed or is fixed already, "error.code" is not-found and nothing is written: get a fresh packet.`,
	}
}

type planArguments struct {
	PlanID string `json:"plan_id" jsonschema:"the plan_id of a violation in the Fix Packet"`
	DryRun bool   `json:"dry_run,omitempty" jsonschema:"return the plan's diff, but write nothing"`
}

func (s *server) applyPlan(ctx context.Context, in planArguments) (pipeline.PatchReport, error) {
	fixes, err := s.fixesOf(ctx, in.PlanID)
	if err != nil {
		return pipeline.NewPatchReport(nil, err, in.DryRun), nil
	}
	var run string
	if in.DryRun {
		err = s.project.CheckConstraints(fixes.Changes)
	} else {
		run, err = s.project.Write(ctx, fixes.Run("apply"))
	}
	report := pipeline.NewPatchReport(&patch.Result{Changes: fixes.Changes, Warnings: fixes.Notices}, err, in.DryRun)
	report.Journal = run
	return report, nil
}

func (s *server) fixesOf(ctx context.Context, id string) (*pipeline.Fixes, error) {
	report, err := s.project.Scan(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	plans, err := report.PlansNamed(id)
	if errors.Is(err, pipeline.ErrUnknownID) {
		return nil, refusal(patch.NotFound, err)
	} else if err != nil {
		return nil, refusal(codeNoFix, err)
	}
	fixes, err := report.Fix(ctx, plans...)
	if errors.Is(err, pipeline.ErrBreaksSyntax) {
		return nil, refusal(patch.BreaksSyntax, err)
	}
	return fixes, err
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

func (s *server) revert(ctx context.Context, in revertArguments) (pipeline.PatchReport, error) {
	reversal, err := s.project.Revert(ctx, in.Journal)
	switch {
	case err == nil:
		report := pipeline.NewPatchReport(&patch.Result{Changes: reversal.Changes}, nil, false)
		report.Message = reversal.Message()
		return report, nil
	case errors.Is(err, state.ErrNoRun):
		err = refusal(patch.NotFound, err)
	case errors.As(err, new(*state.ConflictError)):
		err = refusal(codeConflict, err)
	}
	return pipeline.NewPatchReport(nil, err, false), nil
}

func refusal(code patch.Code, cause error) error {
	return &patch.Error{Code: code, Message: cause.Error()}
}
