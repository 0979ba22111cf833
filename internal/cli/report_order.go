package cli

import (
	"cmp"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/packs"
)

// severities holds the severities, least first.
var severities = []analysis.Severity{analysis.Info, analysis.Low, analysis.Medium, analysis.High, analysis.Critical}

// compareSeverities is positive if a is the more severe.
func compareSeverities(a, b analysis.Severity) int {
	return slices.Index(severities, a) - slices.Index(severities, b)
}

// compareImportance puts the most severe finding first and, among equals, the one that --fail-on counts soonest.
func compareImportance(a, b *packs.Entry) int {
	decisions := []packs.Decision{packs.Auto, packs.Suggest, packs.Skip}
	return cmp.Or(
		compareSeverities(b.Severity, a.Severity),
		slices.Index(decisions, a.Outcome().Decision)-slices.Index(decisions, b.Outcome().Decision),
	)
}

// byImportance returns a sorted copy of entries.
func byImportance(entries []*packs.Entry) []*packs.Entry {
	return slices.SortedStableFunc(slices.Values(entries), compareImportance)
}
