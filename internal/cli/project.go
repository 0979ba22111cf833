package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fixpack/fixpack/internal/pipeline"
)

// open returns the project of the working directory.
func (a *app) open() (*pipeline.Project, error) { return a.openAt(".", pipeline.Config{}) }

// openAt returns the project that dir is in, under --policy, once a run
// that was killed in it has been finished or undone.
func (a *app) openAt(dir string, config pipeline.Config) (*pipeline.Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if a.policy != "" {
		if config.Policy, err = filepath.Abs(a.policy); err != nil {
			return nil, err
		}
	}
	project, err := pipeline.Open(dir, config)
	if err != nil {
		return nil, err
	}
	if notice, err := project.Recover(); err != nil {
		a.warn("%v", err)
	} else if notice != "" {
		a.warn("%s", notice)
	}
	return project, nil
}

// A target is a project, and the paths in it that the command line names.
type target struct {
	*pipeline.Project
	typed []string
	paths []string // absolute; the working directory if none was typed
	// away says that the working directory is not in this project.
	away bool
	// here is the working directory, with symlinks resolved like the root's.
	here string
	// forceExclude says that --force-exclude was given, which a suggested command must repeat.
	forceExclude bool
}

// target returns the project that holds the typed paths. That is the working
// directory's, unless they all lie elsewhere.
func (a *app) target(typed []string, config pipeline.Config) (*target, error) {
	here, err := workingDirectory()
	if err != nil {
		return nil, err
	}
	t := &target{typed: typed, paths: []string{here}, here: here, forceExclude: config.ForceExclude}
	if len(typed) > 0 {
		if t.paths, err = absolute(typed); err != nil {
			return nil, err
		}
	}
	if t.Project, err = a.openAt(here, config); err != nil {
		return nil, err
	}
	if t.away = allOutside(t.Root(), t.paths); t.away {
		t.Project, err = a.openAt(commonFolder(t.paths), config)
	}
	return t, err
}

// writableTarget is like target for a command that writes. It keeps to the
// working directory's project, in whose journal revert will look.
func (a *app) writableTarget(typed []string, config pipeline.Config) (*target, error) {
	t, err := a.target(typed, config)
	if err == nil && t.away {
		return nil, fmt.Errorf("%s is outside the root; to write there, first: cd %s", typed[0], shellWord(t.Root().Dir()))
	}
	return t, err
}

func workingDirectory() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("finding the working directory: %w", err)
	}
	return filepath.EvalSymlinks(dir)
}

// scan analyses the target's paths, with a progress bar, and prints the notices.
func (a *app) scan(ctx context.Context, t *target) (*pipeline.Report, error) {
	update, erase := a.progress("Analysing")
	report, err := t.Scan(ctx, t.paths, update)
	erase()
	if err != nil {
		return nil, err
	}
	a.warnAll(report.Notices)
	return report, nil
}

func (a *app) warnAll(notices []string) {
	for _, notice := range notices {
		a.warn("%s", notice)
	}
}

// unreadable returns the error that ends a command whose scan missed some files.
func unreadable(report *pipeline.Report) error {
	if len(report.Unreadable) == 0 {
		return nil
	}
	return fmt.Errorf("not everything could be read:\n%w", errors.Join(report.Unreadable...))
}
