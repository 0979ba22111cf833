package scan

import (
	"context"
	"errors"
	"slices"

	"github.com/fixpack/fixpack/internal/cores"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/workspace"
)

// These bound what [Stream] holds at once. A linter is started once for each batch.
const (
	batchFiles = 500
	batchBytes = 3 << 20
)

// A Checked is what [Stream] has made of one file.
type Checked struct {
	// Path is relative to the root.
	Path string
	// File is nil if it was passed over, or can have no new finding. Its fixes may be from the cache, so they are only for show.
	File *File
	// Problems say why findings may be missing.
	Problems []string
	// LinterFailed says that one of those is a linter's failure, which may pass.
	LinterFailed bool
}

// Sources lists the files under paths that a scan would look at.
func Sources(settings *project.Settings, paths []string) (project.Listing, error) {
	return settings.Walk(paths, func(rel string) bool { return mayBeSource(settings, rel) })
}

// Stream analyses and lints some of the [Sources], and hands them to use a batch at a time. Unlike [Run] it keeps none, so
// any number fit in memory, and it leaves a core free. Of opts it takes Scope, NoCache, Progress and GiveWay.
func Stream(ctx context.Context, settings *project.Settings, source workspace.Source, files []string, opts Options, use func([]Checked)) error {
	opts.ReportOnly = true
	s := scanner{settings: settings, source: source, opts: opts}
	if !opts.NoCache {
		s.cache = openCache(settings.Project())
	}
	// What a scan that is stopped has done need not be done again.
	defer s.save(s.cache)
	finished := 0
	for finished < len(files) {
		batch := firstBatch(files[finished:], source)
		checked, err := s.checkBatch(ctx, batch)
		if err != nil {
			return err
		}
		use(checked)
		finished += len(batch)
		if opts.Progress != nil {
			opts.Progress(finished, len(files))
		}
	}
	return nil
}

func firstBatch(files []string, source workspace.Source) []string {
	var size int64
	for i, rel := range files {
		if i == batchFiles || size > batchBytes {
			return files[:i]
		}
		size += source.Stamp(rel).Size()
	}
	return files
}

func (s *scanner) checkBatch(ctx context.Context, paths []string) ([]Checked, error) {
	results := make([]fileResult, len(paths))
	err := parallel.ForEachOn(ctx, max(1, cores.Count()-1), len(paths), nil, func(i int) error {
		if s.opts.GiveWay != nil {
			s.opts.GiveWay()
		}
		results[i] = s.scanFile(ctx, paths[i])
		return results[i].fatal
	})
	if err != nil {
		return nil, err
	}
	files, linted, err := s.lint(ctx, results)
	if err != nil {
		return nil, err
	}
	compared := &Report{}
	if err := s.hideOld(ctx, files, compared); err != nil {
		return nil, err
	}
	checked := make([]Checked, len(paths))
	for i, result := range results {
		checked[i].Path = paths[i]
		switch {
		case result.unreadable != nil:
			checked[i].Problems = []string{result.unreadable.Error()}
		case result.overLimit != nil:
			checked[i].Problems = []string{result.overLimit.Error()}
		case result.notice != "":
			checked[i].Problems = []string{result.notice}
		case result.file != nil:
			checked[i] = withProblems(files[0], linted, compared.Failures)
			files = files[1:]
		}
	}
	return checked, nil
}

// withProblems returns a file with those of its batch's problems that concern it.
func withProblems(f *File, linted LintReport, earlierFailures []error) Checked {
	c := Checked{Path: f.Path, File: f, Problems: slices.Concat(f.Warnings, gapNotices([]*File{f}, map[string]bool{f.Path: true}))}
	var failures []error
	if len(f.absent) > 0 {
		failures = linted.Failures
		c.Problems = append(c.Problems, linted.Unsaved...)
	}
	if len(f.Linters) > 0 {
		failures = slices.Concat(failures, earlierFailures)
	}
	for _, err := range failures {
		c.Problems = append(c.Problems, err.Error())
		c.LinterFailed = c.LinterFailed || !errors.As(err, new(*UntrustedError))
	}
	return c
}
