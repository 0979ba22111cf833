package setup

import (
	"context"
	"errors"
	"fmt"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/text"
)

// chooseScope sets the revision to compare with, so that what is committed today is old.
// It returns how many findings the finished policy reports.
func (s *survey) chooseScope(ctx context.Context) (findings int, err error) {
	s.OnStep("Checking the policy")
	repository, err := git.Open(ctx, s.root.Dir())
	if err != nil {
		s.draft.scopeReason = "Old findings can be told from new ones only in a git repository. Once there is one, uncomment this"
		remedy := "run `git init`, commit, and uncomment new_since in the policy"
		if s.root.IsRepository() {
			remedy = err.Error()
		}
		s.warn("without git, old findings are reported too; %s", remedy)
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

// countFindings returns how many findings the draft reports. The error is that of any linter that failed.
func (s *survey) countFindings(ctx context.Context) (int, error) {
	report, err := s.scan(ctx, !s.RunNothing)
	if err != nil {
		return 0, err
	}
	return len(report.Entries), errors.Join(report.Failures...)
}
