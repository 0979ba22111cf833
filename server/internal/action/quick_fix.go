package action

import (
	"cmp"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/server/internal/session"
)

// A quickFixMenu collects the offers for some findings, in the sections that the menu shows.
type quickFixMenu struct {
	view                                                                       *session.View
	packs, singles, checked, ignores, fileIgnores, turnOffs, skips, everywhere []Offer
}

// quickFixOffers offers, for the findings on the selected lines: their packs, their own
// fixes, one of those with checks, to ignore them on their line or in the file,
// to turn their rules off, to skip their packs, and to fix their rules across the project.
func quickFixOffers(v *session.View, sel Selection) []Offer {
	if v.File == nil || !sel.wants(QuickFix) || v.File.Protected() {
		return nil
	}
	menu := quickFixMenu{view: v}
	for _, e := range entriesAt(v, sel) {
		menu.add(e)
	}
	fixes := slices.Concat(menu.packs, menu.singles)
	if !v.File.Policy.Packs.PreferPacks {
		fixes = slices.Concat(menu.singles, menu.packs)
	}
	return slices.Concat(fixes, menu.checked, menu.ignores, menu.fileIgnores, menu.turnOffs, menu.skips, menu.everywhere)
}

func (m *quickFixMenu) add(e *packs.Entry) {
	file := m.view.File
	offer := func(title string, preferred bool, req Request) Offer {
		return Offer{Title: title, Kind: QuickFix, Preferred: preferred, Finding: e.Finding, Request: req}
	}
	preferPacks := file.Policy.Packs.PreferPacks
	packPlan := PackPlanOf(e)
	title := ""
	if packPlan != nil {
		title = packTitle(packPlan, e)
		m.packs = appendOnce(m.packs, offer(title, preferPacks, fixRequest(packPlan)))
	}
	if e.Fixable() {
		preferred := (packPlan == nil || !preferPacks) && e.Fix.Safety != analysis.Review
		m.singles = append(m.singles, offer(e.Fix.Title, preferred, fixRequest(e.Plan())))
	}
	if plan := cmp.Or(packPlan, e.Plan()); plan != nil && HasChecks(m.view) {
		m.checked = appendOnce(m.checked, offer(cmp.Or(title, plan.Title())+", with checks", false, Request{Do: DoFixWithChecks, ID: plan.ID}))
	}
	// One comment silences all of a rule's findings on a line.
	isOffered := slices.ContainsFunc(m.ignores, func(o Offer) bool { return o.Finding.Rule == e.Rule && o.Finding.Line == e.Line })
	if _, ok := file.Ignore(*e.Finding); ok && !isOffered {
		m.ignores = append(m.ignores, offer("Ignore "+e.Rule+" on this line", false, Request{Do: DoIgnore, ID: e.ID}))
	}
	if _, ok := file.IgnoreInFile(e.Rule); ok {
		m.fileIgnores = appendOnce(m.fileIgnores, offer("Ignore "+e.Rule+" in this file", false, Request{Do: DoIgnoreInFile, ID: e.ID}))
	}
	if m.view.Location.Abs == "" {
		return // an untitled buffer is in no project
	}
	if title, ok := turnOffTitle(m.view, e); ok {
		m.turnOffs = appendOnce(m.turnOffs, offer(title, false, Request{Do: DoTurnOff, ID: e.ID}))
	}
	if IsProposed(e.Pack) {
		title := "Skip pack " + e.Pack.Recipe.ID + " in " + e.Pack.Context
		m.skips = appendOnce(m.skips, offer(title, false, Request{Do: DoSkipPack, ID: e.Pack.ID}))
	}
	if title, ok := fix.EverywhereTitle(file, e); ok && !m.view.Location.Root.Standalone {
		m.everywhere = appendOnce(m.everywhere, offer(title, false, Request{Do: DoFixEverywhere, ID: e.ID}))
	}
}

// appendOnce appends an offer, unless another finding has brought one with the same title or the same target.
func appendOnce(offers []Offer, offer Offer) []Offer {
	if slices.ContainsFunc(offers, func(o Offer) bool { return o.Title == offer.Title || o.Request.ID == offer.Request.ID }) {
		return offers
	}
	return append(offers, offer)
}

// entriesAt returns the findings on the selected lines, first those that the selection touches.
func entriesAt(v *session.View, sel Selection) []*packs.Entry {
	firstLine, lastLine := sel.lines(v)
	var touched, onSameLines []*packs.Entry
	for i := range v.File.Findings {
		f := &v.File.Findings[i]
		switch {
		case f.Line-1 > lastLine:
			continue
		case f.Start <= sel.End && sel.Start <= f.End:
			touched = append(touched, &v.File.Packs().Entries[i])
		case firstLine <= v.Document.Lines.Line(max(f.Start, f.End-1)):
			onSameLines = append(onSameLines, &v.File.Packs().Entries[i])
		}
	}
	entries := slices.Concat(touched, onSameLines)
	return entries[:min(len(entries), maxOffers)]
}

// IsProposed reports whether a pack, which may be nil, is to be put before the user.
func IsProposed(pack *packs.Pack) bool { return pack != nil && pack.Decision.Reaches(packs.Suggest) }

// PackPlanOf returns the plan of the proposed pack that a finding is in, or nil.
func PackPlanOf(e *packs.Entry) *packs.Plan {
	if !IsProposed(e.Pack) {
		return nil
	}
	return e.Pack.Plan
}

func fixRequest(plan *packs.Plan) Request {
	const maxListed = 32 // the IDs travel with every menu
	req := Request{Do: DoFix, ID: plan.ID}
	if plan.Pack != nil && len(plan.Members) <= maxListed {
		for _, e := range plan.Members {
			req.Findings = append(req.Findings, e.ID)
		}
	}
	return req
}
