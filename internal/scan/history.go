package scan

import (
	"context"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan/baseline"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A history is what a file's findings are compared with. All later texts of the file share it.
type history struct {
	past Past
	// before is the file as it was. Its text is empty if there was none.
	before *earlier
	// donors are the other files from which code has come into this one.
	donors  []donor
	renames baseline.Renames
	// claims are shared by the files of one scan. They are nil in an editor.
	claims *baseline.Claims
}

type donor struct {
	before *earlier
	now    *baseline.Text
}

// all returns the earlier texts whose findings may be in the file now.
func (h *history) all() []*earlier {
	all := []*earlier{h.before}
	for _, d := range h.donors {
		all = append(all, d.before)
	}
	return all
}

// old returns the IDs of those of a file's findings that were there before.
func (h *history) old(f *File) map[string]bool {
	if len(f.Findings) == 0 {
		return nil
	}
	before := h.before.version()
	// Our rules missed findings past a syntax error that has been mended since.
	if h.before.file.Gap != nil && f.Gap == nil {
		before.CheckedBy = slices.DeleteFunc(slices.Clone(before.CheckedBy), func(name string) bool { return name == "" })
	}
	moves := make([]baseline.Move, len(h.donors))
	for i, d := range h.donors {
		moves[i] = baseline.Move{Before: d.before.version(), Now: d.now}
	}
	now := baseline.Version{Path: f.Path, Text: baseline.NewText(f.Text, f.scopeList), Findings: f.Findings}
	old := map[string]bool{}
	for i, isOld := range baseline.Old(before, now, baseline.Elsewhere{Moves: moves, Renames: h.renames, Claims: h.claims}) {
		old[f.Findings[i].ID] = isOld && !h.hidesChanges(f, &f.Findings[i])
	}
	return old
}

// hidesChanges reports whether a finding says that its linter could not check code that has changed. Such a
// finding counts however old it is, since the changes would otherwise pass for clean.
func (h *history) hidesChanges(f *File, finding *analysis.Finding) bool {
	checksPackage := func(l *policy.Linter) bool { return l.Name == finding.Source && linter.ChecksPackages(l) }
	return linter.IsSyntaxError(*finding) && (f.Text != h.before.file.Text || slices.ContainsFunc(f.Linters, checksPackage))
}

// IsOld reports whether one of the file's findings was there before. It is false where all findings count.
func (f *File) IsOld(finding *analysis.Finding) bool {
	if f.history == nil || f.hidesOld {
		return false
	}
	return f.derived.oldIDs.Get(func() map[string]bool { return f.history.old(f) })[finding.ID]
}

// OnlyNew returns the file less its old findings. They stay out of its later texts too, so no fix is made of them.
func (f *File) OnlyNew() *File { return f.derived.onlyNew.Get(f.withoutOld) }

func (f *File) withoutOld() *File {
	if f.history == nil && !f.lacksHistory {
		return f
	}
	next := f.clone()
	next.hidesOld = true
	next.mergeFindings()
	return next
}

// hideOld takes the old findings out of a file that is not shared yet.
func (f *File) hideOld() {
	if f.lacksHistory {
		f.Findings = nil // any of them may be old
		return
	}
	old := f.history.old(f)
	// One fix may settle several findings, as Ruff's does for the unused names of one import.
	fixesOld := map[string]bool{}
	keyOf := func(finding *analysis.Finding) string { return fmt.Sprint(finding.Rule, finding.Fix.Edits) }
	var kept []analysis.Finding
	for _, finding := range f.Findings {
		if !old[finding.ID] {
			kept = append(kept, finding)
		} else if finding.Fix != nil {
			fixesOld[keyOf(&finding)] = true
		}
	}
	for i := range kept {
		if finding := &kept[i]; finding.Fix != nil && fixesOld[keyOf(finding)] {
			finding.Fix = forReview(*finding.Fix)
			finding.Advice = append(slices.Clip(finding.Advice), "This fix also settles an old finding, so it is not made unasked.")
		}
	}
	f.Findings = kept
}

// WithHistory returns an editor's document with the means to tell its old findings from the new, if its
// policy asks for that. source holds the other files. If that cannot be told, it returns the error along
// with a file in which no finding counts as old, and of which [File.OnlyNew] leaves none.
func (f *File) WithHistory(ctx context.Context, source workspace.Source) (*File, error) {
	if f.Policy.NewSince == "" {
		return f, nil
	}
	next := f.clone()
	var histories []*history
	base, err := f.Settings.NewSince(ctx, f.Policy.NewSince)
	if err == nil {
		histories, err = newComparison(base, f.Settings, source).historiesOf(ctx, []*File{f})
	}
	if err != nil {
		next.lacksHistory = true
		return next, err
	}
	next.lacksHistory = false
	next.history = histories[0]
	return next, nil
}

// HasSameHistory reports whether two analyses of a document are compared with the same files.
func (f *File) HasSameHistory(other *File) bool {
	if f.history == nil || other.history == nil {
		return f.history == other.history
	}
	return slices.EqualFunc(f.history.all(), other.history.all(), func(a, b *earlier) bool { return a.oldPath == b.oldPath })
}

// checkHistory has a linter check the earlier texts of an editor's document, unless it has, or nothing has changed.
func (f *File) checkHistory(ctx context.Context, l *policy.Linter) error {
	if f.history == nil {
		return nil
	}
	c := newComparison(f.history.past, f.Settings, workspace.NewSource(f.Settings.Project().Root(), nil))
	if f.Text == f.history.before.file.Text {
		if isAffected, err := c.affects(ctx, f.Path, l); !isAffected {
			return err
		}
	}
	return c.lint(ctx, l, f.history.all())
}
