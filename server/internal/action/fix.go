package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/server/internal/session"
)

// JournalCommand is what the journal calls a run that was made in an editor.
const JournalCommand = "editor"

// buildFix looks its plan up again. An ID holds no position and never passes to a
// look-alike, so what is found is the code that was meant, wherever it is now.
func buildFix(ctx context.Context, s *session.Session, v *session.View, req Request) (*session.Proposal, error) {
	if v.File == nil {
		return nil, ErrStale
	}
	overlay := v.Overlay()
	fixes, err := fixInDocument(ctx, v, req)
	// A project-wide pack is in no one document. Without such a recipe, the scan can be spared.
	if errors.Is(err, app.ErrUnknownID) && hasProjectRecipe(v.File) && !overlay.Root.Standalone {
		fixes, err = fixInProject(ctx, s, overlay, req.ID)
	}
	if errors.Is(err, app.ErrUnknownID) {
		return nil, ErrStale
	}
	if err != nil {
		return nil, err
	}
	return proposeFixes(overlay, fixes)
}

func fixInDocument(ctx context.Context, v *session.View, req Request) (*fix.Result, error) {
	report := scan.ReportOf(v.File)
	plan := v.File.Packs().Plan(req.ID)
	if plan == nil {
		plan = planOfOfferedFindings(v, req)
	}
	if plan == nil {
		return app.FixByID(ctx, report, fix.Options{}, req.ID) // its error says why there is no plan
	}
	return fix.Plans(ctx, report, fix.Options{}, plan)
}

func fixInProject(ctx context.Context, s *session.Session, overlay *session.Overlay, id string) (*fix.Result, error) {
	report, err := scanProject(ctx, s, overlay, id)
	if err != nil {
		return nil, err
	}
	return app.FixByID(ctx, report, fix.Options{}, id)
}

func hasProjectRecipe(file *scan.File) bool {
	return slices.ContainsFunc(file.Policy.Packs.Recipes, func(r packs.Recipe) bool { return r.Context == packs.Project })
}

// planOfOfferedFindings returns a plan of just the findings that were offered, for a
// pack that has since gained or lost others. It returns nil unless all are still there.
func planOfOfferedFindings(v *session.View, req Request) *packs.Plan {
	plan := &packs.Plan{ID: req.ID}
	var edits []text.Edit
	for _, id := range req.Findings {
		e := entryWithID(v, id)
		if e == nil || !e.Fixable() {
			return nil
		}
		plan.Members = append(plan.Members, e)
		edits = append(edits, e.Fix.Edits...)
	}
	merged, ok := text.Merge(edits)
	// Where linters take part, fixes that overlap are made one round after the other.
	if len(edits) == 0 || !ok && !v.File.UsesPrograms() {
		return nil
	}
	// The first member may be the import block, which moves between packs, so the last one tells.
	plan.Pack = plan.Members[len(plan.Members)-1].Pack
	plan.Files = []packs.FileEdits{{Path: v.Location.Path, Edits: merged}}
	return plan
}

// entryWithID returns the document's finding with that ID, or nil.
func entryWithID(v *session.View, id string) *packs.Entry {
	if v.File == nil {
		return nil
	}
	i := slices.IndexFunc(v.File.Findings, func(f analysis.Finding) bool { return f.ID == id })
	if i < 0 {
		return nil
	}
	return &v.File.Packs().Entries[i]
}

func buildIgnore(v *session.View, req Request) (*session.Proposal, error) {
	e := entryWithID(v, req.ID)
	if e == nil {
		return nil, ErrStale
	}
	comment, ok := v.File.Ignore(*e.Finding)
	if !ok {
		return nil, ErrStale
	}
	return proposeComment(v, comment)
}

// proposeComment proposes the edit that silences findings in the document.
func proposeComment(v *session.View, comment text.Edit) (*session.Proposal, error) {
	change, err := fix.Edit(v.File, []text.Edit{comment})
	if err != nil {
		return nil, err
	}
	overlay := v.Overlay()
	edit, err := overlay.App().PrepareChanges(change)
	if err != nil {
		return nil, err
	}
	return overlay.Propose(edit), nil
}

// buildFixEverywhere fixes the rule of one finding across the project, in unsaved buffers too.
func buildFixEverywhere(ctx context.Context, s *session.Session, v *session.View, req Request) (*session.Proposal, error) {
	e := entryWithID(v, req.ID)
	if e == nil {
		return nil, ErrStale
	}
	overlay := v.Overlay()
	report, err := scanProject(ctx, s, overlay, e.Rule)
	if err != nil {
		return nil, err
	}
	fixes, err := app.FixEverywhere(ctx, report, v.Location.Path, e.Rule)
	if err != nil {
		return nil, err
	}
	p, err := proposeFixes(overlay, fixes)
	if err != nil {
		return nil, err
	}
	p.Summary = summaryOf(p.Edit) // even if it is all in this document, which the user could not know
	return p, nil
}

// scanProject finds all findings of a whole root, old ones too, while the editor shows "Looking for" and what is wanted.
// It then warns of unsaved files that a linter could not check, of linters that failed, and of files with too many findings.
func scanProject(ctx context.Context, s *session.Session, overlay *session.Overlay, wanted string) (*scan.Report, error) {
	progress, end := s.Client().BeginProgress(ctx, "Looking for "+wanted)
	defer end()
	report, err := overlay.App().Scan(ctx, scan.Options{Progress: progress, Scope: scan.Scope{AllFindings: true}})
	if err != nil {
		return nil, err
	}
	missed := report.Unsaved
	for _, failure := range slices.Concat(report.Failures, report.OverLimit) {
		missed = append(missed, failure.Error())
	}
	if len(missed) > 0 {
		s.Client().Warn("%s", strings.Join(missed, "\n"))
	}
	return report, nil
}

// proposeFixes proposes an edit that is journalled once it is made, with a receipt for each plan.
func proposeFixes(overlay *session.Overlay, fixes *fix.Result) (*session.Proposal, error) {
	edit, err := overlay.App().PrepareFixes(fixes)
	if err != nil {
		return nil, err
	}
	edit.Command = JournalCommand
	p := overlay.Propose(edit)
	p.Title = fmt.Sprintf("Fix %s in %s", text.Count(edit.CountFixed(), "finding"), edit.Where())
	p.Notices = slices.Concat(fixes.NewFindings, fixes.Notices)
	return p, nil
}

// summaryOf returns the sentence that says that an edit has been made.
func summaryOf(edit *app.Edit) string {
	switch fixed := edit.CountFixed(); {
	case len(edit.Changes) == 0:
		return "There was nothing to change."
	case fixed > 0:
		return fmt.Sprintf("Fixed %s in %s.", text.Count(fixed, "finding"), edit.Where())
	}
	return fmt.Sprintf("Changed %s.", edit.Where())
}
