package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

const (
	doFix           = "fix"
	doIgnore        = "ignore"
	doFixEverywhere = "fix-everywhere"

	// maxFindings bounds a menu, when a whole file is selected, and the IDs that an action carries.
	maxFindings = 32
	// editorCommand is what the journal calls a run that was made in an editor.
	editorCommand = "editor"
)

// quickFixes offers, for the findings on the selected lines: their packs, their
// own fixes, to ignore them, to skip their packs, and to fix their like everywhere.
func (s *server) quickFixes(v *view, sel selection) []offer {
	if v.file == nil || !sel.wants(protocol.CodeActionKindQuickFix) || v.file.Protected() {
		return nil
	}
	var packed, single, ignores, skips, everywhere []offer
	packsFirst := v.file.Policy.Packs.PreferPacks
	for _, e := range v.entriesIn(sel) {
		settles := []protocol.Diagnostic{findingDiagnostic(v.Cursor(v.encoding), e.Finding)}
		add := func(list *[]offer, o offer) {
			o.kind, o.settles = protocol.CodeActionKindQuickFix, settles
			*list = append(*list, o)
		}
		isNew := func(list []offer, title string) bool {
			return !slices.ContainsFunc(list, func(o offer) bool { return o.title == title })
		}
		plan := packPlanOf(e)
		if plan != nil && isNew(packed, plan.Title()) {
			add(&packed, offer{title: plan.Title(), preferred: packsFirst, intent: fixIntent(plan)})
		}
		if e.Fixable() {
			preferred := (plan == nil || !packsFirst) && e.Fix.Safety != analysis.Review
			add(&single, offer{title: e.Fix.Title, preferred: preferred, intent: fixIntent(e.Plan())})
		}
		if _, ok := v.file.Ignore(*e.Finding); ok {
			add(&ignores, offer{title: "Ignore " + e.Rule + " on this line", intent: &intent{Do: doIgnore, ID: e.ID}})
		}
		if title := skipTitle(e.Pack); title != "" && v.abs != "" && isNew(skips, title) {
			add(&skips, offer{title: title, command: command(title, commandSkipPack, skipArguments{URI: v.key, Pack: e.Pack.ID})})
		}
		if title, ok := v.file.OffersEverywhere(e); ok && v.abs != "" && !v.root.loose && isNew(everywhere, title) {
			add(&everywhere, s.everywhereOffer(v, e, title))
		}
	}
	if !packsFirst {
		packed, single = single, packed
	}
	return slices.Concat(packed, single, ignores, skips, everywhere)
}

// entriesIn returns the findings on the selected lines, first those that the selection touches.
func (v *view) entriesIn(sel selection) []*packs.Entry {
	var touched, near []*packs.Entry
	for i := range v.file.Findings {
		switch f := &v.file.Findings[i]; {
		case f.Start <= sel.end && sel.start <= f.End && f.Line-1 <= sel.lastLine:
			touched = append(touched, &v.file.Packs().Entries[i])
		case f.Line-1 <= sel.lastLine && sel.firstLine <= v.Line(max(f.Start, f.End-1)):
			near = append(near, &v.file.Packs().Entries[i])
		}
	}
	entries := append(touched, near...) //nolint:gocritic // touched is not used again
	return entries[:min(len(entries), maxFindings)]
}

// proposed reports whether a pack is to be put before the user.
func proposed(pack *packs.Pack) bool { return pack != nil && pack.Decision.Reaches(packs.Suggest) }

// packPlanOf returns the plan of the proposed pack that a finding is in, or nil.
func packPlanOf(e *packs.Entry) *packs.Plan {
	if !proposed(e.Pack) {
		return nil
	}
	return e.Pack.Plan
}

func skipTitle(pack *packs.Pack) string {
	if !proposed(pack) {
		return ""
	}
	return "Skip pack " + pack.Recipe.ID + " in " + pack.Context
}

// everywhereOffer gives a command to a client that wants its edits at once, as
// the project is too much to scan each time that a menu opens.
func (s *server) everywhereOffer(v *view, e *packs.Entry, title string) offer {
	if s.client.resolves {
		return offer{title: title, intent: &intent{Do: doFixEverywhere, ID: e.ID}}
	}
	return offer{title: title, command: command(title, commandApplyPlan, target{URI: v.key, Plan: e.ID, Everywhere: true})}
}

func fixIntent(plan *packs.Plan) *intent {
	in := &intent{Do: doFix, ID: plan.ID}
	if plan.Pack != nil && len(plan.Members) <= maxFindings {
		for _, e := range plan.Members {
			in.Findings = append(in.Findings, e.ID)
		}
	}
	return in
}

// fix looks its plan up again. An ID holds no position and never passes to a
// look-alike, so what is found is the code that was meant, wherever it is now.
func fix(v *view, in *intent) (*proposal, error) {
	if v.file == nil {
		return nil, errStale
	}
	plan := v.file.Packs().Plan(in.ID)
	if plan == nil {
		plan = v.regroup(in)
	}
	if plan == nil {
		return nil, errStale
	}
	fixes, err := v.file.Fix(plan)
	if err != nil {
		return nil, err
	}
	return v.desk().proposeRun(fixes.Run(editorCommand))
}

// regroup returns a plan of just the findings that were offered, for a pack
// that has since gained or lost others. It returns nil unless all are still there.
func (v *view) regroup(in *intent) *packs.Plan {
	plan := &packs.Plan{ID: in.ID}
	var edits []text.Edit
	for _, id := range in.Findings {
		e := v.entry(id)
		if e == nil || !e.Fixable() {
			return nil
		}
		plan.Members, edits = append(plan.Members, e), append(edits, e.Fix.Edits...)
	}
	merged, ok := text.Merge(edits)
	if !ok || len(merged) == 0 {
		return nil
	}
	plan.Pack = plan.Members[len(plan.Members)-1].Pack // the first may be the import block, which moves between packs
	plan.Files = []packs.FileEdits{{Path: v.path, Edits: merged}}
	return plan
}

// entry returns the finding with that ID, or nil.
func (v *view) entry(id string) *packs.Entry {
	if v.file == nil {
		return nil
	}
	if i := slices.IndexFunc(v.file.Findings, func(f analysis.Finding) bool { return f.ID == id }); i >= 0 {
		return &v.file.Packs().Entries[i]
	}
	return nil
}

func ignore(v *view, in *intent) (*proposal, error) {
	e := v.entry(in.ID)
	if e == nil {
		return nil, errStale
	}
	edit, ok := v.file.Ignore(*e.Finding)
	if !ok {
		return nil, errStale
	}
	change, err := v.file.Edit([]text.Edit{edit})
	if err != nil {
		return nil, err
	}
	return v.desk().propose(change)
}

// fixEverywhere fixes the rule of one finding across the project, in unsaved buffers too.
func (s *server) fixEverywhere(ctx context.Context, v *view, findingID string) (*proposal, error) {
	e := v.entry(findingID)
	if e == nil {
		return nil, errStale
	}
	d, progress := v.desk(), s.beginProgress(ctx, "Looking for "+e.Rule)
	defer progress.end()
	report, err := d.ScanUnsaved(ctx, nil, d.overlay(), progress.report)
	if err != nil {
		return nil, err
	}
	plan, err := report.Everywhere(v.path, e.Rule)
	if err != nil {
		return nil, err
	}
	fixes, err := report.Fix(ctx, plan)
	if err != nil {
		return nil, err
	}
	s.warnOfAll(fixes.Notices)
	return d.proposeRun(fixes.Run(editorCommand))
}
