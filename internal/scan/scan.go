// Package scan turns files into findings. A [File] is the analysis of one text, and
// a [Report] that of many, with the packs that their findings form.
package scan

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan/cache"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// Options choose what a scan looks at. The zero value scans the whole project.
type Options struct {
	// Paths are files and folders, absolute or relative to the root.
	Paths []string
	// NoCache neither reads nor writes the cache.
	NoCache bool
	// ReportOnly promises that no edit will be applied or shown. Only then may
	// findings that have fixes come from the cache. It also lets the scan go on after a
	// linter has failed, as an editor's scan always does.
	ReportOnly bool
	// NoText promises, besides ReportOnly, that no code will be quoted. The files may then lack their text, and need not be read.
	NoText bool
	// Imports are reports that linters made elsewhere.
	Imports []*linter.Import
	// Scope says which findings count.
	Scope Scope
	// Since, if not nil, is the past against which findings must be new, in place of any revision.
	Since Past
	// Progress, if not nil, counts the files.
	Progress parallel.Progress
	// GiveWay, if not nil, is called by [Stream] before each file, and may wait for more urgent work.
	GiveWay func()
}

// Run analyses the source files under opts.Paths, on all cores, and has their linters check them.
func Run(ctx context.Context, settings *project.Settings, source workspace.Source, opts Options) (*Report, error) {
	p := settings.Project()
	if p.Root() == nil {
		return nil, project.ErrNoRoot
	}
	// A broken policy at the root is an error even if there turns out to be no file.
	rootPolicy, err := settings.Policy(".")
	if err != nil {
		return nil, err
	}
	s := scanner{settings: settings, source: source, opts: opts, named: p.Named(opts.Paths), imported: importsByPath(opts.Imports)}
	// So is an unknown revision.
	if _, err := s.comparisonFor(ctx, rootPolicy); err != nil {
		return nil, err
	}
	listing, err := settings.Walk(opts.Paths, s.wants)
	if err != nil {
		return nil, err
	}
	if err := s.checkRuleNames(listing.Files); err != nil {
		return nil, err
	}
	defer settings.UseFolders(listing)()
	if len(listing.Files) > 0 && !opts.NoCache {
		s.cache = openCache(p)
	}
	results := make([]fileResult, len(listing.Files))
	err = parallel.ForEach(ctx, len(results), opts.Progress, func(i int) error {
		results[i] = s.scanFile(ctx, listing.Files[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.save(s.cache)
	return s.report(ctx, listing, results)
}

var errExempt = errors.New("the policy leaves out its path or its language")

type scanner struct {
	settings *project.Settings
	source   workspace.Source
	opts     Options
	// named holds the paths that the user gave. If one of them is passed over, a notice says why.
	named map[string]bool
	// imported holds, by path, the imported reports that have findings in a file.
	imported map[string][]*linter.Import
	cache    *cache.Cache // nil with no cache

	mu sync.Mutex
	// comparisons has one for each past that a policy or an option names.
	comparisons []*comparison
}

// A fileResult is what came of one file. At most one field is set, and none for a
// file that is passed over in silence.
type fileResult struct {
	file        *File
	isUnchanged bool   // only new findings count, and it can have none
	notice      string // why it was skipped
	unreadable  error
	overLimit   error // it has too many findings
	fatal       error // such as a broken policy, which ends the scan
}

// wants reports whether the walk is to list a file.
func (s *scanner) wants(rel string) bool {
	return (mayBeSource(s.settings, rel) || s.named[rel] || s.imported[rel] != nil) && !s.opts.Scope.Exclude.Covers(rel)
}

// mayBeSource goes by the name alone. A file with no extension may be a script.
func mayBeSource(settings *project.Settings, rel string) bool {
	return path.Ext(rel) == "" || syntax.Detect(rel, "") != nil || settings.MayLint(rel)
}

// hasLinter reports whether a linter has something to say about a file in no known language.
func (s *scanner) hasLinter(rel string) bool {
	return s.imported[rel] != nil || s.settings.MayLint(rel)
}

func (s *scanner) scanFile(ctx context.Context, rel string) fileResult {
	language := s.languageOf(rel)
	if language == nil && !s.hasLinter(rel) {
		return s.passOver(rel, analysis.ErrUnsupported)
	}
	f, err := newFile(s.settings, rel, language)
	if err != nil {
		return fileResult{fatal: err}
	}
	hasImports := s.imported[rel] != nil && !f.Policy.Suppresses(rel)
	if !f.runsRules() && len(f.Linters) == 0 && !hasImports {
		return s.passOver(rel, errExempt)
	}
	past, err := s.comparisonFor(ctx, f.Policy)
	if err != nil {
		return fileResult{fatal: err}
	}
	if isUnchanged, err := s.isUnchanged(ctx, past, f); isUnchanged || err != nil {
		return fileResult{isUnchanged: isUnchanged, fatal: err}
	}
	f.scope = &s.opts.Scope
	_, f.isBuffer = s.source.Buffer(rel)
	quotesFindings := !s.opts.NoText || past != nil
	unread := s.unread(f, quotesFindings)
	if unread.IsKnown {
		f.takeCached(unread.Result)
		return fileResult{file: f}
	}
	result := s.readAndAnalyze(f)
	if f = result.file; f == nil {
		return result
	}
	if s.cache != nil {
		s.cache.Remember(rel, unread)
	}
	if hasImports {
		s.addImports(f)
	}
	if len(f.Linters) == 0 && (len(f.Findings) == 0 || !quotesFindings) {
		f.Text = "" // nothing will quote or edit it, so its memory can be freed
	}
	return result
}

func (s *scanner) readAndAnalyze(f *File) fileResult {
	var err error
	f.Text, err = s.source.Read(f.Path)
	if errors.Is(err, workspace.ErrTooLarge) {
		return skipped(f.Path, analysis.ErrTooLarge)
	}
	if err != nil {
		return fileResult{unreadable: err}
	}
	analysed, err := analyzeWithCache(s.cache, f, s.opts.ReportOnly)
	if errors.Is(err, analysis.ErrTooManyFindings) {
		return overLimit(f.Path, err)
	}
	if err != nil {
		return skipped(f.Path, err)
	}
	analysed.isFromDisk = !f.isBuffer
	return fileResult{file: analysed}
}

func (s *scanner) languageOf(rel string) *syntax.Language {
	if path.Ext(rel) != "" {
		return syntax.Detect(rel, "")
	}
	return syntax.Detect(rel, s.source.Head(rel))
}

// passOver leaves a file out, and says why only if the user named it.
func (s *scanner) passOver(rel string, cause error) fileResult {
	if s.named[rel] {
		return skipped(rel, cause)
	}
	return fileResult{}
}

func skipped(rel string, cause error) fileResult {
	return fileResult{notice: fmt.Sprintf("%s: skipped: %v", rel, cause)}
}

func overLimit(rel string, cause error) fileResult {
	return fileResult{overLimit: fmt.Errorf("%s is not checked: %w", text.ShowPath(rel), cause)}
}

// lint has the linters check the files among results, and returns those files in their order.
// One in which a linter finds too much is left out, and its result is changed to say so.
func (s *scanner) lint(ctx context.Context, results []fileResult) ([]*File, LintReport, error) {
	var files []*File
	for _, result := range results {
		if result.file != nil {
			files = append(files, result.file)
		}
	}
	linted, err := lintWithCache(ctx, files, s.linterCacheDir())
	if err != nil {
		return nil, LintReport{}, err
	}
	isOverLimit := func(f *File) bool { return f != nil && linted.OverLimit[f.Path] != nil }
	for i, result := range results {
		if f := result.file; isOverLimit(f) {
			results[i] = overLimit(f.Path, linted.OverLimit[f.Path])
		}
	}
	return slices.DeleteFunc(files, isOverLimit), linted, nil
}

func (s *scanner) report(ctx context.Context, listing project.Listing, results []fileResult) (*Report, error) {
	for _, result := range results {
		if result.fatal != nil {
			return nil, result.fatal
		}
	}
	files, linted, err := s.lint(ctx, results)
	if err != nil {
		return nil, err
	}
	r := &Report{TestData: listing.TestData, Notices: listing.Notices, Unreadable: listing.Unreadable, Failures: linted.Failures, Settings: s.settings}
	r.coverage = s.coverage(listing, results)
	for _, file := range s.settings.PolicyFiles() {
		for _, problem := range file.Problems {
			r.Notices = append(r.Notices, problem.String())
		}
	}
	for _, result := range results {
		switch {
		case result.unreadable != nil:
			r.Unreadable = append(r.Unreadable, result.unreadable)
		case result.overLimit != nil:
			r.OverLimit = append(r.OverLimit, result.overLimit)
		case result.isUnchanged:
			r.Unchanged++
		case result.notice != "":
			r.Notices = append(r.Notices, result.notice)
		}
	}
	r.Notices = append(r.Notices, s.unseenRuleNotices(files)...)
	if err := s.hideOld(ctx, files, r); err != nil {
		return nil, err
	}
	// An editor goes on without a linter, as it does in an open document.
	if len(r.Failures) > 0 && !s.opts.ReportOnly && !s.settings.Project().Config().Lenient {
		return nil, errors.Join(r.Failures...)
	}
	r.Unsaved = linted.Unsaved
	for _, f := range files {
		r.add(f)
	}
	r.Notices = slices.Concat(r.Notices, gapNotices(files, s.named), linted.Notices, linted.Unsaved, s.importNotices(listing))
	r.group()
	return r, nil
}
