package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
)

// ErrUnsaved is the error of a linter that reads only the disk, for a text that is not there.
var ErrUnsaved = errors.New("it reads only saved files")

// Results hold what linters have reported in one text, by each linter's name. A linter that
// found nothing has an empty entry, and one that has not checked the text has none.
type Results map[string][]analysis.Finding

// NeedsLint reports whether one of the file's linters has yet to check its text.
func (f *File) NeedsLint() bool { return slices.ContainsFunc(f.Linters, f.awaits) }

func (f *File) awaits(l *policy.Linter) bool {
	_, checked := f.results[l.Name]
	return !checked
}

// FixWaitsForSlowLinter reports whether a fix of the file has to wait for a linter that takes long to start.
// A linter that reads only saved files does not count, since it cannot check a fix.
func (f *File) FixWaitsForSlowLinter() bool {
	return slices.ContainsFunc(f.Linters, func(l *policy.Linter) bool { return linter.ReadsUnsaved(l) && !linter.IsQuick(l) })
}

// WithResults returns the file with the findings of the linters in results, which must be for
// its text. The other linters are taken off the file, so later fixes do not run them either.
func (f *File) WithResults(results Results) *File {
	next := f.clone()
	next.results = results
	next.Linters = nil
	for _, l := range f.Linters {
		if next.awaits(l) {
			next.absent = append(slices.Clip(next.absent), l)
		} else {
			next.Linters = append(next.Linters, l)
		}
	}
	next.mergeFindings()
	return next
}

// Check runs one of the file's linters on its text and, if need be, on the texts that it is compared with.
func (f *File) Check(ctx context.Context, l *policy.Linter) ([]analysis.Finding, error) {
	b := &batch{linter: l, files: []*File{f}}
	b.run(ctx)
	if len(b.unsaved) > 0 {
		return nil, ErrUnsaved
	}
	if err := cmp.Or(b.err, b.overLimit[f.Path]); err != nil {
		return nil, err
	}
	return b.findings[f.Path], f.checkHistory(ctx, l)
}

// A LintReport is what [Lint] has to say besides findings.
type LintReport struct {
	// Notices are the linters' warnings.
	Notices []string
	// Unsaved has a notice for each linter that could not check some files, because they are not saved.
	Unsaved []string
	// Failures has an error for each linter that is not trusted, or did not do its job.
	Failures []error
	// OverLimit has, by path, an error for each file in which a linter finds too much. The file lacks that linter's findings.
	OverLimit map[string]error
}

// Lint replaces each of the files with one that has the findings of its linters. A linter
// gets all the files that await it at once. The error is that of ctx.
func Lint(ctx context.Context, files []*File) (LintReport, error) {
	return lintWithCache(ctx, files, "")
}

func lintWithCache(ctx context.Context, files []*File, cacheDir string) (LintReport, error) {
	batches := batchesOf(files)
	err := parallel.ForEach(ctx, len(batches), nil, func(i int) error {
		batches[i].cacheDir = cacheDir
		batches[i].run(ctx)
		return ctx.Err()
	})
	if err != nil {
		return LintReport{}, err
	}
	byLinter := map[*policy.Linter]*batch{}
	for _, b := range batches {
		byLinter[b.linter] = b
	}
	err = parallel.ForEach(ctx, len(files), nil, func(i int) error {
		if files[i].NeedsLint() {
			files[i] = files[i].WithResults(resultsFor(files[i], byLinter))
		}
		return nil
	})
	return reportOn(batches), err
}

// resultsFor returns the results that a file has already, and those that the batches add.
func resultsFor(f *File, batches map[*policy.Linter]*batch) Results {
	results := Results{}
	maps.Copy(results, f.results)
	for _, l := range f.Linters {
		if !f.awaits(l) {
			continue
		}
		if found, checked := batches[l].findings[f.Path]; checked {
			results[l.Name] = found
		}
	}
	return results
}

// A batch is one linter with the files that await it and, once it has run, what came of that.
type batch struct {
	linter   *policy.Linter
	files    []*File
	cacheDir string // where the linter may keep a cache, or ""

	findings  map[string][]analysis.Finding // with an entry for each file that was checked
	unsaved   []string                      // the files that it could not read
	overLimit map[string]error              // by path, for the files in which it finds too much
	notices   []string
	err       error
}

func batchesOf(files []*File) (batches []*batch) {
	byLinter := map[*policy.Linter]*batch{}
	for _, f := range files {
		for _, l := range f.Linters {
			if !f.awaits(l) {
				continue
			}
			if byLinter[l] == nil {
				byLinter[l] = &batch{linter: l}
				batches = append(batches, byLinter[l])
			}
			byLinter[l].files = append(byLinter[l].files, f)
		}
	}
	return batches
}

func (b *batch) run(ctx context.Context) {
	first := b.files[0]
	b.err = first.checkTrust(project.Program{Linter: b.linter})
	if b.err != nil {
		return
	}
	var inputs []linter.File
	hasAddedBOM := map[string]bool{}
	for _, f := range b.files {
		input := f.linterInput()
		if !input.Saved && !linter.ReadsUnsaved(b.linter) {
			b.unsaved = append(b.unsaved, f.Path)
			continue
		}
		hasAddedBOM[f.Path] = len(input.Text) > len(f.Text)
		inputs = append(inputs, input)
	}
	if len(inputs) == 0 {
		return
	}
	result, err := linter.RunWithCache(ctx, first.rootDir(), b.cacheDir, b.linter, inputs)
	if err != nil {
		b.err = err
		return
	}
	b.notices = result.Notices
	// To leave out some files is routine. To leave out all would pass for a clean result.
	if len(result.Ignored) == len(inputs) {
		ignored := slices.Sorted(maps.Keys(result.Ignored))
		b.notices = append(b.notices, fmt.Sprintf("%s checked no file: its configuration leaves out %s", b.linter.Name, firstFewPaths(ignored)))
	}
	b.findings = make(map[string][]analysis.Finding, len(inputs))
	for _, input := range inputs {
		found := result.Findings[input.Path]
		if hasAddedBOM[input.Path] {
			found = withoutBOM(found)
		}
		b.findings[input.Path] = found
	}
	b.overLimit = map[string]error{}
	for _, f := range b.files {
		if f.areTooMany(b.findings[f.Path]) {
			b.overLimit[f.Path] = fmt.Errorf("by %s's report, %w", b.linter.Name, analysis.ErrTooManyFindings)
			delete(b.findings, f.Path)
		}
	}
}

// areTooMany reports whether a linter's findings in the file are past the limit, apart from those that the policy drops.
func (f *File) areTooMany(findings []analysis.Finding) bool {
	isDropped := func(finding analysis.Finding) bool { return f.Policy.DropsLinterRule(f.Path, finding.Rule) }
	return len(findings) > text.MaxFindings && len(slices.DeleteFunc(slices.Clone(findings), isDropped)) > text.MaxFindings
}

// linterInput returns the file as a linter is to get it. An editor takes the byte order mark off
// a file that it loads, and puts it back when it saves. So the linter gets it too.
func (f *File) linterInput() linter.File {
	if f.isFromDisk {
		return linter.File{Path: f.Path, Text: f.Text, Saved: true}
	}
	saved, err := f.Settings.Project().Root().Read(f.Path)
	src := f.Text
	if f.isBuffer && strings.HasPrefix(saved, text.BOM) && !strings.HasPrefix(src, text.BOM) {
		src = text.BOM + src
	}
	return linter.File{Path: f.Path, Text: src, Saved: err == nil && saved == src}
}

// withoutBOM moves findings from a text that begins with a byte order mark to the same text without it.
// A fix that changes the mark cannot be made there.
func withoutBOM(findings []analysis.Finding) []analysis.Finding {
	moved := func(offset int) int { return max(0, offset-len(text.BOM)) }
	changesMark := func(e text.Edit) bool { return e.Start < len(text.BOM) && e.End > 0 }
	for i := range findings {
		f := &findings[i]
		f.Start, f.End = moved(f.Start), moved(f.End)
		if f.Fix == nil || slices.ContainsFunc(f.Fix.Edits, changesMark) {
			f.Fix = nil
			continue
		}
		for n, edit := range f.Fix.Edits {
			f.Fix.Edits[n] = text.Edit{Start: moved(edit.Start), End: moved(edit.End), New: edit.New}
		}
	}
	return findings
}

func (f *File) rootDir() string { return f.Settings.Project().Root().Dir() }

// reportOn gathers the notices and the failures of batches, each once. All the linters that are not trusted share one error.
func reportOn(batches []*batch) (report LintReport) {
	untrusted := &UntrustedError{}
	report.OverLimit = map[string]error{}
	for _, b := range batches {
		maps.Copy(report.OverLimit, b.overLimit)
		report.Notices = append(report.Notices, b.notices...)
		if len(b.unsaved) > 0 {
			report.Unsaved = append(report.Unsaved, fmt.Sprintf("%s did not check %s: %v", b.linter.Name, firstFewPaths(b.unsaved), ErrUnsaved))
		}
		isRepeat := slices.ContainsFunc(report.Failures, func(err error) bool { return b.err != nil && err.Error() == b.err.Error() })
		if refusal, ok := errors.AsType[*UntrustedError](b.err); ok {
			untrusted.Programs = append(untrusted.Programs, refusal.Programs...)
			untrusted.Restricted = refusal.Restricted
		} else if b.err != nil && !isRepeat {
			report.Failures = append(report.Failures, b.err)
		}
	}
	if len(untrusted.Programs) > 0 {
		report.Failures = append(report.Failures, untrusted)
	}
	slices.Sort(report.Notices)
	report.Notices = slices.Compact(report.Notices)
	return report
}
