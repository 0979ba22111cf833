package cli

import (
	"cmp"
	"slices"

	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/packs"
)

// compareImportance puts the most severe finding first and, among equals, the one that --fail-on counts soonest.
func compareImportance(a, b *packs.Entry) int {
	decisions := []packs.Decision{packs.Auto, packs.Suggest, packs.Skip}
	return cmp.Or(
		policy.CompareSeverities(b.Severity, a.Severity),
		slices.Index(decisions, a.Outcome().Decision)-slices.Index(decisions, b.Outcome().Decision),
	)
}

// byImportance returns a sorted copy of entries.
func byImportance(entries []*packs.Entry) []*packs.Entry {
	return slices.SortedStableFunc(slices.Values(entries), compareImportance)
}
