package setup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/rulename"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// chooseScope sets the revision to compare with, so that what is committed today is old.
// It returns how many findings the finished policy reports.
func (s *survey) chooseScope(ctx context.Context) (findings int, err error) {
	s.OnStep("Checking the policy")
	repository, err := git.Open(ctx, s.root.Dir())
	if err != nil {
		s.draft.scopeReason = "Old findings can be told from new ones only with git. Uncomment this once the project is committed"
		if !s.root.IsRepository() {
			return s.exemptOldFindings(ctx)
		}
		s.warn("old findings are reported too, since %v; mend that, and uncomment new_since in the policy", err)
		return s.countFindings(ctx)
	}
	if _, err := repository.Resolve(ctx, "HEAD"); err != nil {
		s.warn("there is no commit yet, so every finding is new until the first one")
	}
	s.draft.newSince = "HEAD"
	uncommitted, err := s.countFindings(ctx)
	branch := repository.DefaultBranch(ctx)
	if err != nil || branch == "" {
		s.draft.scopeReason = "Report only what is not committed, as no default branch was found. With one, write it here, as in \"origin/main\""
		return uncommitted, err
	}
	s.draft.newSince = branch
	s.draft.scopeReason = "Report only the findings that the default branch does not have"
	if !strings.Contains(branch, "/") {
		s.draft.scopeReason += ". There is no remote, so what you commit on " + branch + " itself is old at once"
	}
	findings, err = s.countFindings(ctx)
	if err != nil || findings <= uncommitted {
		return findings, err
	}
	added := fmt.Sprintf("this checkout adds %s to %s", text.Count(findings-uncommitted, "finding"), branch)
	s.draft.newSince = "HEAD"
	s.draft.scopeReason = fmt.Sprintf("Report only what is not committed, as %s. Once it is merged, write %q here", added, branch)
	s.warn("%s, so the policy compares with HEAD; to see what it adds: fixpack analyze --new-since %s", added, branch)
	return uncommitted, nil
}

// maxOldPaths is the most paths that exemptOldFindings puts in a policy, which is meant to be read.
const maxOldPaths = 500

// exemptOldFindings stands in for new_since where there is no repository: it switches
// each rule off in the files that break it today. It returns how many findings are left.
func (s *survey) exemptOldFindings(ctx context.Context) (int, error) {
	const remedy = "run `git init`, commit, and uncomment new_since in the policy"
	const reason = "The files that broke each rule at the start. Delete all from here on once new_since is set"
	old, err := s.findings(ctx)
	if err != nil || len(old) == 0 {
		return 0, err
	}
	pathsOf := map[string][]string{}
	count := 0
	for _, f := range old {
		pattern := anchored(literal(s.local(f.Path)))
		for _, name := range namesToExempt(f) {
			if !slices.Contains(pathsOf[name], pattern) {
				pathsOf[name] = append(pathsOf[name], pattern)
				count++
			}
		}
	}
	if count > maxOldPaths {
		s.warn("there is no git repository, so old findings are reported too; %s", remedy)
		return len(old), nil
	}
	for _, name := range slices.Sorted(maps.Keys(pathsOf)) {
		s.draft.exempt(exemption{name, pathsOf[name], reason})
	}
	s.warn("there is no git repository, so the policy hides %s by switching rules off in their files, where new ones are then missed too; %s",
		text.Count(len(old), "old finding"), remedy)
	return s.countFindings(ctx)
}

// namesToExempt returns the name of a finding's rule, and those of the built-in twins that would be reported in its place.
// A built-in rule gets its short name, as in "PY-S101", which keeps its key apart from one that is there for another reason.
func namesToExempt(f *packs.Entry) []string {
	if f.Source == "" {
		return []string{rulename.Code(f.Rule)}
	}
	names := []string{f.Rule}
	for builtin, twins := range catalog.Named(f.Source).Twins {
		if slices.Contains(twins, f.Rule) {
			names = append(names, rulename.Code(builtin))
		}
	}
	return names
}

// findings returns those that the draft reports. The error is also that of any linter that failed.
func (s *survey) findings(ctx context.Context) ([]*packs.Entry, error) {
	report, err := s.scan(ctx, !s.RunNothing)
	if err != nil {
		return nil, err
	}
	// The remedy for a file with too many findings is in the policy, so that has to be written.
	for _, err := range report.OverLimit {
		if !slices.Contains(s.warnings, err.Error()) {
			s.warnings = append(s.warnings, err.Error())
		}
	}
	return report.Entries, errors.Join(report.Failures...)
}

func (s *survey) countFindings(ctx context.Context) (int, error) {
	findings, err := s.findings(ctx)
	return len(findings), err
}
