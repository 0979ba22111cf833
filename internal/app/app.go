// Package app holds each use case once, for the editor, the command line and MCP.
// A front end turns a request into calls on an [App], and their results into its own
// protocol or text.
//
// Every change of files has two steps. A Prepare method returns an [Edit] that has passed
// the patch applier and the constraints. Then either [App.Write] writes it to disk, or an
// editor makes it and [App.Record] journals that. Between the two, [App.Verify] can hold it
// to the project's checks. [AsRefusal] gives any error its code.
package app

import (
	"context"

	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/workspace"
)

// An App serves one command, tool call or editor request. It reads each policy file
// once, so that the whole request sees one version of it.
type App struct {
	project  *project.Project
	settings *project.Settings
	source   workspace.Source
	imports  []*linter.Import
	scope    scan.Scope
}

// New returns an App for the project as it is now. buffers holds the texts of an
// editor's open documents by path, and may be nil.
func New(p *project.Project, buffers map[string]string) *App {
	return &App{project: p, settings: p.ReadSettings(), source: workspace.NewSource(p.Root(), buffers)}
}

// Settings returns the policies and the skiplist as the request sees them.
func (a *App) Settings() *project.Settings { return a.settings }

// Root returns the project's root, or nil if it has none.
func (a *App) Root() *workspace.Root { return a.project.Root() }

// Scan analyses files, and groups their findings into packs. The scope is the App's,
// except that opts may ask for all findings, or give the default revision.
func (a *App) Scan(ctx context.Context, opts scan.Options) (*scan.Report, error) {
	opts.Imports = a.imports
	asked := opts.Scope
	opts.Scope = a.scope
	opts.Scope.AllFindings = asked.AllFindings || a.scope.AllFindings
	opts.Scope.DefaultSince = asked.DefaultSince
	return scan.Run(ctx, a.settings, a.source, opts)
}

// Recover finishes or undoes a run that was killed half way. It returns a warning that says
// which, or why it could not. With no such run it writes nothing, and returns "". Front
// ends call it before they first read a project; each write also recovers by itself.
func Recover(p *project.Project) (warning string) {
	if p.Root() == nil {
		return ""
	}
	notice, err := p.Store().Recover(context.Background())
	if err != nil {
		return err.Error()
	}
	return notice
}

// locked runs do while it holds the lock that keeps other processes from writing to the project.
func (a *App) locked(ctx context.Context, do func(*state.Writer) error) error {
	if a.Root() == nil {
		return project.ErrNoRoot
	}
	w, err := a.project.Store().Lock(ctx)
	if err != nil {
		return err
	}
	defer w.Unlock()
	return do(w)
}
