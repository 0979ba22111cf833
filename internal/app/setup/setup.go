// Package setup writes a project's first policy, from the tools that it has and the code that is in it.
//
// [Propose] looks at the project and changes nothing. [Proposal.Write] then writes the policy and trusts its commands.
package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// Options say where a policy is to go, and what may be done to draft it.
type Options struct {
	// Dir is the policy's folder, from the root.
	Dir string
	// RunNothing keeps linters and formatters from being tried, since they can run the project's code.
	// One that is installed is then taken to work.
	RunNothing bool
	// OnStep is told of each step that may take a while, as in "Trying eslint".
	OnStep func(step string)
}

// A Proposal is a policy that has not been written yet.
type Proposal struct {
	// Path is that of the policy's file, from the root.
	Path string
	// Text is the policy, with a comment on each decision.
	Text string
	// Notes say what was found, for a person to read.
	Notes []Note
	// Warnings say what is left for that person to do.
	Warnings []string
	// NewSince is the revision that the policy compares with, or "" where there is no repository.
	NewSince string
	// Findings is how many findings a scan of the policy's files reports now.
	Findings int
	// Programs are the commands that the policy names.
	Programs []project.Program

	project *project.Project
}

// A Note is one thing that was found in the project.
type Note struct {
	// Topic is a word such as "linter" or "tests".
	Topic string
	// Text is one line, fit to print.
	Text string
}

// Propose drafts a policy for a folder of a project. It writes nothing, and ignores a policy that the folder has.
func Propose(ctx context.Context, p *project.Project, opts Options) (*Proposal, error) {
	// A trial takes only a few files. If a linter then fails on others, all is decided again without it.
	failed := map[string]error{}
	for {
		proposal, err := propose(ctx, p, opts, failed)
		failure, ok := errors.AsType[*linter.Error](err)
		if !ok || failed[failure.Linter] != nil {
			return proposal, err
		}
		failed[failure.Linter] = failure
	}
}

func propose(ctx context.Context, p *project.Project, opts Options, failed map[string]error) (*Proposal, error) {
	s, err := newSurvey(p.Root(), opts, failed)
	if err != nil {
		return nil, err
	}
	s.takeOverRuffLimits()
	s.findLinters(ctx)
	s.findFormatters(ctx)
	s.findTests()
	if err := s.findHabits(ctx); err != nil {
		return nil, err
	}
	s.switchOffCoveredRules(ctx)
	findings, err := s.chooseScope(ctx)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err // a trial that was cancelled says nothing about its tool
	}
	src := s.draft.text()
	pol, problems := policy.Parse(s.path, src)
	if err := policy.ErrorOf(problems); err != nil {
		return nil, err
	}
	return &Proposal{
		Path: s.path, Text: src, Notes: s.draft.notes(), Warnings: s.warnings,
		NewSince: s.draft.newSince, Findings: findings, Programs: project.ProgramsOf(pol), project: p,
	}, nil
}

// Write creates the policy's file, and trusts the commands in it and no others.
// It never replaces a file: the error is then an [*ExistsError].
func (p *Proposal) Write() error {
	root := p.project.Root()
	if err := CheckVacant(root, path.Dir(p.Path)); err != nil {
		return err
	}
	if err := createFile(root.Abs(p.Path), p.Text); err != nil {
		return err
	}
	if len(p.Programs) == 0 {
		return nil
	}
	if err := app.Trust(p.project, p.Programs); err != nil {
		return fmt.Errorf("%s was written, but %w", text.ShowPath(p.Path), err)
	}
	return nil
}

// createFile writes a new file, and leaves no part of it behind if that fails.
func createFile(name, content string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

// An ExistsError says that a folder has a policy already, or something else by that name.
type ExistsError struct {
	// Path is that of the file, from the root.
	Path string
	// IsPolicy says that fixpack reads the file as its policy, though perhaps a broken one.
	IsPolicy bool
}

func (e *ExistsError) Error() string {
	if e.IsPolicy {
		return text.ShowPath(e.Path) + " holds a policy already; edit it, or compare it with what `fixpack init --dry-run` prints"
	}
	return text.ShowPath(e.Path) + " exists, and is not a policy of fixpack's; " +
		"put what `fixpack init --dry-run` prints under [tool.fixpack] in pyproject.toml, or in a file that you name with --policy"
}

// CheckVacant returns an [*ExistsError] if a new policy in dir, which is from the root, would replace or hide a file.
func CheckVacant(root *workspace.Root, dir string) error {
	own := path.Join(dir, policy.FileName)
	for _, rel := range []string{own, path.Join(dir, policy.Pyproject)} {
		src, err := root.Read(rel)
		if err != nil {
			continue
		}
		if pol, problems := policy.Parse(rel, src); pol != nil || policy.ErrorOf(problems) != nil {
			return &ExistsError{Path: rel, IsPolicy: true}
		}
	}
	// Lstat also sees a link that leads nowhere.
	if _, err := os.Lstat(root.Abs(own)); err == nil {
		return &ExistsError{Path: own}
	}
	return nil
}
