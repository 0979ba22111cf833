package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/policy"
	"github.com/fixpack/fixpack/packs"
)

// A Report is the result of a scan.
type Report struct {
	// Checked counts the files that were analysed. Files are those with findings, sorted by path.
	Checked int
	Files   []*File
	// Entries are all findings with their verdicts, by file and then in source order.
	Entries []*packs.Entry
	// Packs are in the order of [packs.Compare], project-wide ones among them.
	Packs []*packs.Pack
	// Notices tell of warnings in policies, files that were skipped, and rules that were cut off.
	Notices []string
	// Unreadable holds an error for each file or folder that could not be read.
	Unreadable []error

	settings *settings
	sets     []*packs.Set // one for each policy
}

// decide scores and groups the findings, those under one policy together.
func (r *Report) decide() {
	var policies []*policy.Policy
	files := map[*policy.Policy][]*File{}
	for _, f := range r.Files {
		if files[f.Policy] == nil {
			policies = append(policies, f.Policy)
		}
		files[f.Policy] = append(files[f.Policy], f)
	}
	r.sets, r.Entries, r.Packs = nil, nil, nil
	for _, pol := range policies {
		set := packs.Find(findingsOf(files[pol]), r.settings.packOptions(pol))
		r.sets, r.Packs = append(r.sets, set), append(r.Packs, set.Packs...)
		r.Entries = slices.Grow(r.Entries, len(set.Entries))
		for i := range set.Entries {
			r.Entries = append(r.Entries, &set.Entries[i])
		}
	}
	if len(policies) > 1 {
		slices.SortStableFunc(r.Entries, func(a, b *packs.Entry) int { return strings.Compare(a.Path, b.Path) })
		slices.SortStableFunc(r.Packs, packs.Compare)
	}
}

func findingsOf(files []*File) []analysis.Finding {
	lists := make([][]analysis.Finding, len(files))
	for i, f := range files {
		lists[i] = f.Findings
	}
	return slices.Concat(lists...)
}

// File returns the file at rel, or nil if it has no findings.
func (r *Report) File(rel string) *File {
	if i, ok := slices.BinarySearchFunc(r.Files, rel, func(f *File, rel string) int { return strings.Compare(f.Path, rel) }); ok {
		return r.Files[i]
	}
	return nil
}

// Plans returns the plans whose decision reaches least, by file and then in source order.
// All are for the texts as they are, so two may overlap; [Report.FixAll] sees to that.
func (r *Report) Plans(least packs.Decision) []*packs.Plan {
	var plans []*packs.Plan
	for _, set := range r.sets {
		plans = append(plans, set.Plans(least)...)
	}
	slices.SortStableFunc(plans, func(a, b *packs.Plan) int { return cmp.Compare(a.Files[0].Path, b.Files[0].Path) })
	return plans
}

// Plan returns the plan with that ID, or that of the pack or finding with that ID, or nil.
func (r *Report) Plan(id string) *packs.Plan {
	for _, set := range r.sets {
		if plan := set.Plan(id); plan != nil {
			return plan
		}
	}
	return nil
}
