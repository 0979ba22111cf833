// Package linter runs other people's linters and formatters, and turns their reports into findings.
//
// Each tool has an adapter, in a file of its own, and a line in the table in adapter.go. An adapter gets a
// job, which starts the program, finds the document that a report names, and collects the findings.
//
// A linter that fails in any way gives an [*Error], and never an empty result. None writes a file.
// Whether a project's commands are trusted is for the caller to decide.
package linter

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A File is a text to check or format.
type File struct {
	// Path is from the root, with slashes.
	Path string
	// Text is what fixpack holds. All offsets refer to it.
	Text string
	// Saved says that the disk has the same text.
	Saved bool
}

// A Result is what one linter said about the files that it was given.
type Result struct {
	// Findings is by path, and each list is in source order. The caller fills in
	// each finding's ID, lines, columns and scopes.
	Findings map[string][]analysis.Finding
	// Ignored holds the files that the tool says its own configuration leaves out. Not every tool says so.
	Ignored map[string]bool
	// Notices are the tool's warnings, each once.
	Notices []string
}

// Run checks files with a linter. root is absolute.
// The error is ctx.Err() if the run was cancelled, and otherwise an [*Error].
func Run(ctx context.Context, root string, l *policy.Linter, files []File) (Result, error) {
	return RunWithCache(ctx, root, "", l, files)
}

// RunWithCache is like [Run], but lets the linter keep a cache in a folder of its own within cacheDir, unless that is "".
func RunWithCache(ctx context.Context, root, cacheDir string, l *policy.Linter, files []File) (Result, error) {
	if err := Check(l); err != nil {
		return Result{}, err
	}
	if i := slices.IndexFunc(files, func(f File) bool { return !f.Saved }); i >= 0 && !ReadsUnsaved(l) {
		return Result{}, &Error{Linter: l.Name, Problem: "reads only saved files", Remedy: "save " + text.ShowPath(files[i].Path)}
	}
	files = slices.Clone(files)
	// Each further pass has fewer saved files than the last, so the loop ends.
	for {
		result, err := runOnce(ctx, root, cacheDir, l, files)
		// This comes before err, since a changed file can be its cause.
		changed := markChanged(ctx, root, files)
		switch {
		case ctx.Err() != nil:
			return Result{}, ctx.Err()
		case len(changed) == 0:
			return result, err
		case !ReadsUnsaved(l):
			problem := fmt.Sprintf("may have read other text than fixpack did, because %s changed", text.FirstFew(changed, 3))
			return Result{}, &Error{Linter: l.Name, Problem: problem, Remedy: "run it again"}
		}
	}
}

// runOnce runs each copy of the linter's program on the files that are nearest to it.
func runOnce(ctx context.Context, root, cacheDir string, l *policy.Linter, files []File) (Result, error) {
	jobs, err := newJobs(root, l, files)
	if err != nil {
		return Result{}, err
	}
	result := Result{Findings: map[string][]analysis.Finding{}, Ignored: map[string]bool{}}
	for _, j := range jobs {
		j.cacheDir = cacheDir
		if err := j.adapter.check(ctx, j); err != nil {
			return Result{}, err
		}
		j.addTo(&result)
	}
	return result, nil
}

// markChanged clears Saved in the files whose text is no longer on disk, and returns their paths.
func markChanged(ctx context.Context, root string, files []File) (changed []string) {
	differs := make([]bool, len(files))
	// The only error is that of ctx, which the caller checks.
	_ = parallel.ForEach(ctx, len(files), nil, func(i int) error {
		if files[i].Saved {
			data, err := os.ReadFile(filepath.Join(root, files[i].Path))
			differs[i] = err != nil || string(data) != files[i].Text
		}
		return nil
	})
	for i := range files {
		if differs[i] {
			files[i].Saved = false
			changed = append(changed, text.ShowPath(files[i].Path))
		}
	}
	return changed
}

// ReadsUnsaved reports whether a linter can check a text that is not on disk.
func ReadsUnsaved(l *policy.Linter) bool {
	a := adapterFor(l)
	return a != nil && a.readsUnsaved
}

// ChecksPackages reports whether a linter's findings in a file depend on the other files in its folder.
func ChecksPackages(l *policy.Linter) bool {
	a := adapterFor(l)
	return a != nil && a.checksPackages
}

// IsQuick reports whether a linter is fast enough for fix on save.
func IsQuick(l *policy.Linter) bool {
	a := adapterFor(l)
	return a != nil && a.isQuick
}

// CommandLine returns the command that checks saved files, with [policy.FilesPlaceholder] for their paths.
func CommandLine(l *policy.Linter) []string {
	a := adapterFor(l)
	if a == nil || a.program == "" {
		return slices.Clone(l.Command)
	}
	return slices.Concat(a.command(l), a.flagsFor(l), l.Args, []string{policy.FilesPlaceholder})
}

// Ignore returns the edit that silences f with its linter's own comment, and false if there is no such
// comment or no place for it. src is the text in which f was found. language may be nil.
func Ignore(f analysis.Finding, language *syntax.Language, src string) (analysis.Edit, bool) {
	a, code := adapterOfRule(f.Rule)
	if a == nil || a.ignore == nil || f.Start < 0 || f.Start > len(src) {
		return analysis.Edit{}, false
	}
	return a.ignore(code, f, language, src)
}

// RuleURL returns the address of a rule's page, or "" if the ID alone does not give it.
func RuleURL(ruleID string) string {
	a, code := adapterOfRule(ruleID)
	if a == nil || a.ruleURL == nil {
		return ""
	}
	return a.ruleURL(code)
}

// Describe returns the linter's own text on one of its rules, or "" if it has none.
func Describe(ctx context.Context, root string, l *policy.Linter, ruleID string) (string, error) {
	a, code := adapterOfRule(ruleID)
	// The code becomes an argument, so it must not look like an option.
	if a == nil || a != adapterFor(l) || a.describe == nil || strings.HasPrefix(code, "-") {
		return "", nil
	}
	program, err := process.NewLocator(root, l.Dir).Find(a.command(l)[0], l.Dir)
	if err != nil {
		return "", missingProgram(l, a)
	}
	return a.describe(ctx, newJob(root, l, program, nil), code)
}
