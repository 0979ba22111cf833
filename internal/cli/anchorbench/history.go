package anchorbench

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// minSubjectWords leaves out subjects such as "wip" and "fix typo", which nobody would search for.
const minSubjectWords = 3

// A Case is a commit that changed one function, taken as a request and its answer.
type Case struct {
	// Commit is the commit's ID.
	Commit string `json:"commit"`
	// Request is its subject.
	Request string `json:"request"`
	// File holds the function.
	File string `json:"file"`
	// Scope is the function's path, such as "Client.fetch".
	Scope string `json:"scope"`

	// parent is the commit whose files are searched.
	parent string
}

// FindCases returns the newest commits, at most limit, that change the code of exactly one function
// outside the tests. Of those with the same subject, it returns only the newest.
func FindCases(ctx context.Context, repo *git.Repository, limit int) (cases []Case, err error) {
	const pageSize = 500
	seen := map[string]bool{}
	for skip := 0; ; skip += pageSize {
		entries, err := repo.Log(ctx, skip, pageSize)
		if err != nil || len(entries) == 0 {
			return cases, err
		}
		for _, entry := range entries {
			change, ok := onlySourceChange(entry)
			if !ok || seen[entry.Subject] || len(strings.Fields(entry.Subject)) < minSubjectWords {
				continue
			}
			texts, err := repo.ReadBlobs(ctx, []string{change.Before, change.After})
			if err != nil {
				return nil, err
			}
			if scope, ok := onlyChangedFunction(change.Path, texts[0], texts[1]); ok {
				seen[entry.Subject] = true
				cases = append(cases, Case{Commit: entry.ID, Request: entry.Subject, File: change.Path, Scope: scope, parent: entry.Parent})
			}
			if len(cases) == limit {
				return cases, nil
			}
		}
	}
}

// onlySourceChange returns the one source file outside the tests that a commit touches, if it only modifies it.
func onlySourceChange(entry git.LogEntry) (git.BlobChange, bool) {
	sources := slices.DeleteFunc(slices.Clone(entry.Changes), func(c git.BlobChange) bool {
		return !syntax.Detect(c.Path, "").HasScopes() || workspace.IsTest(c.Path) || isPassedOver(c.Path)
	})
	if len(sources) != 1 {
		return git.BlobChange{}, false
	}
	return sources[0], sources[0].Modified
}

// isPassedOver reports whether a file lies in a folder that a search of the project would not enter.
// A commit has no disk to look at, so this goes by names alone.
func isPassedOver(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(name string) bool {
		return workspace.IsToolFolder(name) || name == "vendor" || name == "testdata"
	})
}

// onlyChangedFunction returns the one function whose code differs between two texts of a file.
// It reports false if there is none or several, or if a function was added or removed.
func onlyChangedFunction(file, before, after string) (scope string, ok bool) {
	was, is := codeOfFunctions(file, before), codeOfFunctions(file, after)
	var changed []string
	for name, code := range was {
		now, remains := is[name]
		if !remains {
			return "", false
		}
		if now != code {
			changed = append(changed, name)
		}
	}
	if len(changed) != 1 || len(was) != len(is) {
		return "", false
	}
	return changed[0], true
}

// codeOfFunctions returns the code of each function by its path. That leaves out white space,
// comments, docstrings, and the functions inside it.
func codeOfFunctions(file, src string) map[string]string {
	if len(src) > text.MaxSource {
		return nil
	}
	src = strings.TrimPrefix(src, text.BOM)
	parsed := syntax.Parse(syntax.Detect(file, ""), src)
	code := []byte(src)
	for _, span := range slices.Concat(parsed.Comments(), parsed.Docstrings()) {
		copy(code[span.Start:], strings.Repeat(" ", span.End-span.Start))
	}
	functions := map[string]string{}
	// Going backwards takes each function out before the one around it is read.
	for _, scope := range slices.Backward(parsed.Scopes()) {
		if scope.Kind == syntax.Function {
			functions[scope.Path] = strings.Join(strings.Fields(string(code[scope.Start:scope.End])), "")
			copy(code[scope.Start:], strings.Repeat(" ", scope.End-scope.Start))
		}
	}
	return functions
}
