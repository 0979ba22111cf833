package scan

import (
	"context"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// A Report is the result of a scan.
type Report struct {
	// Checked counts the files that were analysed.
	Checked int
	// Bases are the commits that findings were compared with. The report holds only those that are new.
	Bases []*project.Base
	// Unchanged counts the files that were not analysed because they can have no new finding.
	Unchanged int
	// Old counts the findings that were left out of the other files for not being new.
	Old int
	// Incomplete counts the analysed files on which some check did not happen.
	Incomplete int
	// Files are those with findings, sorted by path.
	Files []*File
	// Entries are all findings with their verdicts, by file and then in source order.
	Entries []*packs.Entry
	// Packs are in the order of [packs.Compare], project-wide ones among them.
	Packs []*packs.Pack
	// TestData holds the outermost folders and files that were passed over as test data.
	TestData []string
	// Notices tell of warnings in policies, files that were skipped or checked only in part, and rules that were cut off.
	Notices []string
	// Unreadable holds an error for each file or folder that could not be read.
	Unreadable []error
	// OverLimit holds an error for each file that is left out because it has too many findings.
	OverLimit []error
	// Failures has an error for each linter that is not trusted, or did not do its job.
	// Only a scan that is [Options.ReportOnly], or an editor's, goes on after such an error.
	Failures []error
	// Unsaved holds those of Notices that name files which a linter could not check, because they are not saved.
	Unsaved []string
	// Settings are those that the files were analysed with.
	Settings *project.Settings

	coverage coverage
}

// ReportOf returns the report of one file, such as an open document. It has no project-wide packs.
func ReportOf(f *File) *Report {
	r := &Report{Settings: f.Settings}
	r.add(f)
	r.addPacks(f.Packs())
	return r
}

// Errors returns all the reasons for which findings are missing: those in Failures, OverLimit and Unreadable.
func (r *Report) Errors() []error { return slices.Concat(r.Failures, r.OverLimit, r.Unreadable) }

// File returns the file at rel, or nil if it has no findings.
func (r *Report) File(rel string) *File {
	i, found := slices.BinarySearchFunc(r.Files, rel, func(f *File, rel string) int { return strings.Compare(f.Path, rel) })
	if !found {
		return nil
	}
	return r.Files[i]
}

// After returns the findings and packs that the report's files would have once changes were made.
// known holds, by path, the changed files that have been analysed already, as all with linters must be.
func (r *Report) After(ctx context.Context, changes []patch.Change, known map[string]*File) (*Report, error) {
	texts := map[string]string{}
	for _, change := range changes {
		texts[change.Path] = change.After
	}
	next := &Report{Files: slices.Clone(r.Files), Settings: r.Settings}
	err := parallel.ForEach(ctx, len(r.Files), nil, func(i int) (err error) {
		if f := known[r.Files[i].Path]; f != nil {
			next.Files[i] = f
		} else if src, changed := texts[r.Files[i].Path]; changed {
			next.Files[i], err = r.Files[i].updateWithoutTree(src)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	next.group()
	return next, nil
}

// add counts a file that was analysed. Files must come in the order of their paths.
func (r *Report) add(f *File) {
	r.Checked++
	r.Notices = append(r.Notices, f.Warnings...)
	if f.Gap != nil || len(f.Warnings) > 0 {
		r.Incomplete++
	}
	if len(f.Findings) > 0 {
		r.Files = append(r.Files, f)
	}
}

// group scores the findings and forms their packs. The files under one policy are
// taken together, since a project-wide pack can span them.
func (r *Report) group() {
	var policies []*policy.Policy
	findings := map[*policy.Policy][][]analysis.Finding{}
	for _, f := range r.Files {
		if findings[f.Policy] == nil {
			policies = append(policies, f.Policy)
		}
		findings[f.Policy] = append(findings[f.Policy], f.Findings)
	}
	for _, pol := range policies {
		r.addPacks(packs.FindInFiles(findings[pol], r.Settings.PackOptions(pol)))
	}
	if len(policies) > 1 {
		slices.SortStableFunc(r.Entries, func(a, b *packs.Entry) int { return strings.Compare(a.Path, b.Path) })
		slices.SortStableFunc(r.Packs, packs.Compare)
	}
}

func (r *Report) addPacks(set *packs.Set) {
	r.Packs = append(r.Packs, set.Packs...)
	r.Entries = slices.Grow(r.Entries, len(set.Entries))
	for i := range set.Entries {
		r.Entries = append(r.Entries, &set.Entries[i])
	}
}
