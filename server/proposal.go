package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// A desk is a root as the user sees it: the disk, with the open documents on top.
type desk struct {
	*root
	snap *snapshot
	// buffers holds the open documents by their paths from the root.
	buffers map[string]*document
}

func (snap *snapshot) desk(r *root) *desk {
	d := &desk{root: r, snap: snap, buffers: map[string]*document{}}
	for _, doc := range snap.documents {
		p := snap.placeOf(doc)
		path, belongs := workspace.Within(r.dir(), p.abs)
		if p.abs == "" || r.dir() == "" {
			path, belongs = p.path, p.root == r
		}
		// One file may be open under two names. Any choice will do that is the same each time.
		if other := d.buffers[path]; belongs && (other == nil || doc.key < other.key) {
			d.buffers[path] = doc
		}
	}
	return d
}

// desk returns the desk on which the document lies.
func (v *view) desk() *desk {
	d := v.snap.desk(v.root)
	d.buffers[v.path] = v.document
	return d
}

// overlay returns the texts that take the place of the disk's.
func (d *desk) overlay() pipeline.Overlay {
	overlay := make(pipeline.Overlay, len(d.buffers))
	for path, doc := range d.buffers {
		overlay[path] = doc.Text()
	}
	return overlay
}

// read returns a file as the user sees it.
func (d *desk) read(path string) (string, error) {
	read, opts := d.PatchFiles(d.patchOptions(""))
	if d.buffers[path] == nil && opts.Resolve != nil {
		// The path may have come from the client, in an intent.
		if _, err := opts.Resolve(path); err != nil {
			return "", err
		}
	}
	return read(path)
}

// uriOf returns the URI by which the client knows, or will know, the file at path.
func (d *desk) uriOf(path string) uri.URI {
	if doc := d.buffers[path]; doc != nil {
		return doc.uri
	}
	return d.snap.roots.uriOf(d.abs(path))
}

// A proposal is a change that the patch applier has built and the constraints allow.
type proposal struct {
	*desk
	run pipeline.Run
	// landed, if not nil, is called once the change is seen to have been made.
	landed func(context.Context) error
	// notice, if not empty, is shown then.
	notice string
}

// propose returns the proposal to make changes that leave no receipt.
func (d *desk) propose(changes ...patch.Change) (*proposal, error) {
	if err := d.CheckConstraints(changes); err != nil {
		return nil, err
	}
	return &proposal{desk: d, run: pipeline.Run{Changes: changes}}, nil
}

// proposeEdits is like propose for changes of texts that have yet to go through the applier.
func (d *desk) proposeEdits(changes ...patch.Change) (_ *proposal, err error) {
	for i, change := range changes {
		if changes[i], err = d.ThroughApplier(change); err != nil {
			return nil, err
		}
	}
	return d.propose(changes...)
}

// proposeRun returns the proposal of a run, which is journalled once it lands.
func (d *desk) proposeRun(run pipeline.Run) (*proposal, error) {
	p, err := d.propose(run.Changes...)
	if err != nil {
		return nil, err
	}
	if p.run = run; p.recordable() {
		p.landed = func(ctx context.Context) error { return d.RecordEditorEdit(ctx, run) }
	}
	return p, nil
}

// recordable reports false for untitled buffers, and where a journal would litter a folder that is no project.
func (p *proposal) recordable() bool {
	for _, change := range p.run.Changes {
		if doc := p.buffers[origin(change)]; doc != nil && p.snap.placeOf(doc).abs == "" {
			return false
		}
	}
	return !p.loose && len(p.run.Changes) > 0
}

// outdated reports whether a file of the proposal has been edited, opened or closed since it was built.
func (p *proposal) outdated(now *snapshot) bool {
	if now == p.snap {
		return false
	}
	buffers := now.desk(p.root).buffers
	for _, change := range p.run.Changes {
		doc := p.buffers[origin(change)]
		if doc != nil && now.documents[doc.key] != doc || doc == nil && buffers[origin(change)] != nil {
			return true
		}
	}
	return false
}

var errTyping = errors.New("the text kept changing while the edit was built; try again")

// upToDate builds a proposal, and again if the user typed meanwhile: VS Code
// applies an action's edit whatever version it names.
func (s *server) upToDate(snap *snapshot, build func(*snapshot) (*proposal, error)) (*proposal, error) {
	const attempts = 4
	for range attempts {
		p, err := build(snap)
		if snap = s.snapshot(); err != nil || !p.outdated(snap) {
			return p, err
		}
	}
	return nil, errTyping
}

// apply has the client make a proposal's changes. What the editor cannot do
// is written to disk instead, provided that none of the files is open.
func (s *server) apply(ctx context.Context, p *proposal, label string) error {
	if len(p.run.Changes) == 0 {
		return nil
	}
	edit, err := s.workspaceEdit(p)
	if err == nil && !s.client.appliesEdits {
		err = fmt.Errorf("%w: it takes no workspace/applyEdit", errBeyondEditor)
	}
	if errors.Is(err, errBeyondEditor) {
		return p.write(ctx, err)
	} else if err != nil {
		return err
	}
	s.expect(p)
	// The mark of a refactoring makes VS Code save the files together, as it does for an action.
	params := &protocol.ApplyWorkspaceEditParams{
		Label: &label, Edit: *edit, Metadata: &protocol.WorkspaceEditMetadata{IsRefactoring: new(len(p.run.Changes) > 1)},
	}
	var result protocol.ApplyWorkspaceEditResult
	if _, err := s.conn.Call(ctx, protocol.MethodWorkspaceApplyEdit, params, &result); err != nil {
		return fmt.Errorf("the editor did not apply the edit: %w", err)
	}
	if !result.Applied {
		return fmt.Errorf("the editor did not apply the edit: %s", cmp.Or(orZero(result.FailureReason), "a file may have changed meanwhile"))
	}
	s.observeDisk()
	return nil
}

func (p *proposal) write(ctx context.Context, because error) error {
	for _, change := range p.run.Changes {
		if p.buffers[origin(change)] != nil {
			return fmt.Errorf("%w. Close %s, so that fixpack can write the files itself, or use the command line", because, origin(change))
		}
	}
	if p.run.Command == "" {
		return fmt.Errorf("%w. Use the command line", because)
	}
	_, err := p.Write(ctx, p.run)
	return err
}
