package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/workspace"
)

// open returns an App for the project of the working directory.
func (c *cli) open() (*app.App, error) {
	p, err := c.openAt(".", project.Config{Trust: c.linterFlags.trust})
	if err != nil {
		return nil, err
	}
	return app.New(p, nil), nil
}

// openAt returns the project that dir is in, under --policy. It first finishes or
// undoes a run that was killed there.
func (c *cli) openAt(dir string, config project.Config) (p *project.Project, err error) {
	if c.policy != "" {
		config.Policy, err = filepath.Abs(c.policy)
		if err != nil {
			return nil, err
		}
	}
	p, err = project.Open(dir, config)
	if err != nil {
		return nil, err
	}
	if warning := app.Recover(p); warning != "" {
		c.warn("%s", warning)
	}
	return p, nil
}

// A target is a project, and the paths in it that the command line names.
type target struct {
	app *app.App
	// typed holds the paths as they were given.
	typed []string
	// paths holds them as absolute paths, or the working directory if none was typed.
	paths []string
	// workDir is the working directory, with symlinks resolved like the root's.
	workDir string
	// elsewhere says that the working directory is not in this project.
	elsewhere bool

	// These are the options that a suggested command must repeat.
	policyFlag   string
	forceExclude bool
	linterFlags  linterFlags
	scopeFlags   scopeFlags
}

func (t *target) root() *workspace.Root { return t.app.Root() }

// target returns the project that holds the typed paths. That is the working
// directory's, unless they all lie elsewhere.
func (c *cli) target(typed []string, config project.Config) (*target, error) {
	workDir, err := workingDirectory()
	if err != nil {
		return nil, err
	}
	t := &target{
		typed: expandWildcards(typed), paths: []string{workDir}, workDir: workDir,
		policyFlag: c.policy, forceExclude: config.ForceExclude, linterFlags: c.linterFlags, scopeFlags: c.scopeFlags,
	}
	config.Linters = c.linterFlags.linters
	config.Trust = c.linterFlags.trust
	if len(typed) > 0 {
		t.paths, err = absolute(t.typed)
		if err != nil {
			return nil, err
		}
	}
	p, err := c.openAt(workDir, config)
	if err != nil {
		return nil, err
	}
	t.elsewhere = allOutside(p.Root(), t.paths)
	if t.elsewhere {
		p, err = c.openAt(commonFolder(t.paths), config)
		if err != nil {
			return nil, err
		}
	}
	t.app = app.New(p, nil)
	for _, name := range c.linterFlags.imports {
		if err := t.app.Import(name); err != nil {
			return nil, err
		}
	}
	return t, t.app.Narrow(c.scopeFlags.scope())
}

// writableTarget is like target for a command that writes. It keeps to the
// working directory's project, in whose journal revert will look.
func (c *cli) writableTarget(typed []string, config project.Config) (*target, error) {
	t, err := c.target(typed, config)
	if err == nil && t.elsewhere {
		return nil, fmt.Errorf("%s is outside the root; to write there, first: %s", typed[0], system.UserShell().ChangeFolder(t.root().Dir()))
	}
	return t, err
}

func workingDirectory() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("finding the working directory: %w", err)
	}
	return workspace.RealPath(dir), nil
}

// scan analyses the target's paths, with a progress bar, and prints the notices. ids are those that the command names.
func (c *cli) scan(ctx context.Context, t *target, opts scan.Options, ids ...string) (*scan.Report, error) {
	ctx, release := holdSignals(ctx)
	defer release()
	update, erase := c.progress("Analysing")
	opts.Paths = t.paths
	opts.Progress = update
	report, err := t.app.ScanFor(ctx, opts, ids)
	erase()
	if err != nil {
		return nil, err
	}
	c.warnAll(report.Notices)
	return report, nil
}

// missedFiles returns the error that ends a command whose scan missed some files, once it has dealt with the others.
func missedFiles(report *scan.Report) error {
	var unreadable error
	if len(report.Unreadable) > 0 {
		unreadable = fmt.Errorf("not everything could be read:\n%w", errors.Join(report.Unreadable...))
	}
	return errors.Join(errors.Join(report.OverLimit...), unreadable)
}
