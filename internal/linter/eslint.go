package linter

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/text"
)

var eslint = adapter{
	program: "eslint",
	flags:   []string{"--format", "json-with-metadata", "--no-error-on-unmatched-pattern"},
	refused: []string{
		"--fix", "--fix-dry-run", "--format", "-f", "--output-file", "-o", "--cache", "--cache-file", "--cache-location",
		"--suppress-all", "--suppress-rule", "--prune-suppressions", "--stdin", "--stdin-filename",
		"--exit-on-fatal-error", "--init", "--inspect-config", "--print-config", "--mcp",
	},
	configFiles:  append([]string{"eslint-suppressions.json"}, eslintConfigNames...),
	install:      "npm install --save-dev eslint",
	readsUnsaved: true,
	syntaxErrors: []string{eslintSyntaxError},
	check:        checkWithESLint,
	ignore:       ignoreForESLint,
	ignoreInFile: ignoreInFileForESLint,
	ruleURL:      eslintRuleURL,
}

var eslintConfigNames = []string{
	"eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", "eslint.config.mts", "eslint.config.cts",
}

// An eslintRun is a job for ESLint, with the overlay that holds its unsaved texts.
type eslintRun struct {
	*job
	overlay *eslintOverlay
}

func checkWithESLint(ctx context.Context, j *job) error {
	_, unsaved := j.savedAndUnsaved()
	overlay, err := newESLintOverlay(unsaved)
	if err != nil {
		return temporaryFilesFailed(j.linter, err)
	}
	defer overlay.remove()
	r := eslintRun{j, overlay}
	err = r.checkFrom(ctx, j.dir, j.documents)
	if lacksESLintConfig(err) {
		return r.checkMonorepo(ctx, err)
	}
	return err
}

// lacksESLintConfig reports whether err says that ESLint found no configuration for some file.
func lacksESLintConfig(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(failure.Output, "couldn't find an eslint.config")
}

// checkMonorepo checks a project in which only some folders have a configuration, and ignores the files
// outside them. If no folder has one it returns failure, which is ESLint's complaint.
func (r eslintRun) checkMonorepo(ctx context.Context, failure error) error {
	var covered []*document
	byFolder := map[string][]*document{}
	for _, doc := range r.documents {
		config := nearestFile(filepath.Dir(doc.abs), eslintConfigNames...)
		doc.ignored = config == ""
		if config != "" {
			covered = append(covered, doc)
			byFolder[filepath.Dir(config)] = append(byFolder[filepath.Dir(config)], doc)
		}
	}
	if len(covered) == 0 && !hasESLintConfig(r.root) {
		return failure
	}
	if len(covered) < len(r.documents) {
		if err := r.checkFrom(ctx, r.dir, covered); !lacksESLintConfig(err) {
			return err
		}
	}
	// Before version 10, ESLint looks for its configuration from the folder in which it runs.
	folders := slices.Sorted(maps.Keys(byFolder))
	return parallel.ForEach(ctx, len(folders), nil, func(i int) error { return r.checkFrom(ctx, folders[i], byFolder[folders[i]]) })
}

// hasESLintConfig reports whether any of the project's own folders has a configuration.
func hasESLintConfig(root string) (found bool) {
	// A folder that cannot be read is passed over.
	_ = fs.WalkDir(os.DirFS(root), ".", func(rel string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && rel != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case slices.Contains(eslintConfigNames, entry.Name()):
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// checkFrom checks documents, with ESLint started in dir.
func (r eslintRun) checkFrom(ctx context.Context, dir string, documents []*document) error {
	paths := make([]string, len(documents))
	for i, doc := range documents {
		paths[i] = pathArgument(dir, doc.abs)
	}
	checked := map[*document]eslintResult{}
	for _, batch := range batches(paths) {
		// Without a cache of its own to delete, ESLint deletes the project's.
		command := r.checkCommand(slices.Concat([]string{"--cache-location", filepath.Join(r.overlay.dir, "cache")}, batch)...)
		command.Dir = dir
		command.Env = r.overlay.env
		results, err := r.results(ctx, command)
		if err != nil {
			return err
		}
		for _, result := range results {
			checked[r.document(result.FilePath)] = result
		}
	}
	served := r.overlay.served(r.job)
	return parallel.ForEach(ctx, len(documents), nil, func(i int) error {
		doc := documents[i]
		result, ok := checked[doc]
		switch {
		case !doc.Saved && !served[doc] && !result.isIgnored():
			// The command hands the work to a daemon or a container, which the overlay does not reach.
			return r.checkText(ctx, dir, doc)
		case !ok && !r.leavesFilesOut():
			return r.failed(process.Output{}, "left %s out of its report", text.ShowPath(doc.Path))
		}
		return r.add(doc, result)
	})
}

// checkText checks one document through standard input.
func (r eslintRun) checkText(ctx context.Context, dir string, doc *document) error {
	command := r.checkCommand("--stdin", "--stdin-filename", pathArgument(dir, doc.abs))
	command.Dir = dir
	command.Stdin = doc.Text
	results, err := r.results(ctx, command)
	switch {
	case err != nil:
		return err
	case len(results) == 1:
		return r.add(doc, results[0])
	case !r.leavesFilesOut():
		return r.failed(process.Output{}, "left %s out of its report", text.ShowPath(doc.Path))
	}
	return nil
}

// leavesFilesOut reports whether ESLint was told to say nothing about some files. Otherwise it lists each one.
func (r eslintRun) leavesFilesOut() bool {
	args := slices.Concat(r.linter.Command, r.linter.Args)
	return slices.Contains(args, "--quiet") || slices.Contains(args, "--no-warn-ignored")
}

// eslintWarning matches one of ESLint's own warnings on standard error. The group is its text.
var eslintWarning = lazy.Regexp(`\bESLint\w*Warning: (.*)`)

// results runs ESLint, and returns what it says about each file.
func (r eslintRun) results(ctx context.Context, command process.Command) ([]eslintResult, error) {
	out, err := r.run(ctx, command)
	if err != nil {
		return nil, err
	}
	// Once a finding in the baseline is fixed, ESLint prints its report and exits with 2. The
	// option that prevents that is younger than the baseline, and older versions refuse it.
	hasStaleBaseline := out.ExitCode == 2 && strings.Contains(string(out.Stderr), "suppressions left that do not occur anymore")
	if out.ExitCode > 1 && !hasStaleBaseline {
		return nil, r.failed(out, "exited with status %d", out.ExitCode)
	}
	if hasStaleBaseline {
		r.notice("its baseline holds findings that are gone; once the fixes are saved, run eslint --prune-suppressions")
	}
	for _, match := range eslintWarning().FindAllStringSubmatch(plain(string(out.Stderr)), -1) {
		r.notice(match[1])
	}
	results, err := parseESLintReport(out.Stdout)
	if err != nil {
		return nil, r.unreadable(out, err)
	}
	return results, nil
}

// eslintRuleSites gives the address that a rule's name follows, by the name of its plugin.
var eslintRuleSites = map[string]string{
	"":                    "https://eslint.org/docs/latest/rules/",
	"@typescript-eslint/": "https://typescript-eslint.io/rules/",
}

// eslintRuleName matches a rule's name. The groups are its plugin, with the slash, and the rest.
var eslintRuleName = lazy.Regexp(`^((?:[@\w.-]+/)*)([\w-]+)$`)

func eslintRuleURL(code string) string {
	match := eslintRuleName().FindStringSubmatch(code)
	if match == nil || isESLintItself(code) || eslintRuleSites[match[1]] == "" {
		return ""
	}
	return eslintRuleSites[match[1]] + match[2]
}
