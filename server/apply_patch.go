package server

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/patchdoc"
	"github.com/fixpack/fixpack/server/internal/session"
)

type applyPatchArguments struct {
	Patch *string `json:"patch"`
	// URI picks the root, and is the file for hunks that name none.
	URI    uri.URI    `json:"uri"`
	DryRun bool       `json:"dryRun"`
	Review reviewMode `json:"review,omitzero"`
}

// applyPatch applies a patch to the files as the user sees them, as one edit. It returns a refusal as its result.
func (s *server) applyPatch(ctx context.Context, snap *session.Snapshot, args *applyPatchArguments) (app.Outcome, error) {
	if args.Patch == nil {
		return app.Outcome{}, invalidParams(`fixpack.applyPatch takes {"patch": TEXT, "uri": URI}, of which "uri" may be left out`)
	}
	req := editRequest{review: args.Review, build: func(snap *session.Snapshot) (*session.Proposal, error) {
		target, file := patchTarget(snap, args.URI, *args.Patch)
		p, err := s.proposePatch(ctx, target, *args.Patch, file)
		if err == nil && args.Review == "" {
			p.Summary = "" // a program shows the result as it likes
			p.Notices = nil
		}
		return p, err
	}}
	if args.DryRun {
		p, err := s.session.BuildOnLatest(snap, req.build)
		return app.NewOutcome(orZero(p).Edit, err, true), ctx.Err()
	}
	if args.Review != "" {
		req.click = args
	}
	p, err := s.makeEdit(ctx, snap, req)
	if err != nil {
		if args.Review != "" && !s.client.isSilent(err) {
			s.showRefusedPatch(snap, args, err)
		}
		return app.NewOutcome(nil, err, false), ctx.Err()
	}
	outcome := app.NewOutcome(p.Edit, nil, false)
	outcome.Warnings = append(outcome.Warnings, s.permissionWarnings(p)...)
	outcome.Diff, _ = p.Edit.Diff() // the edit is made, whether or not it can be shown
	return outcome, ctx.Err()
}

// showRefusedPatch tells the user of a refusal, and hands the patch back for editing.
func (s *server) showRefusedPatch(snap *session.Snapshot, args *applyPatchArguments, err error) {
	target, file := patchTarget(snap, args.URI, *args.Patch)
	refusal := newMessage(protocol.MessageTypeError, err.Error())
	refusal.Patch = *args.Patch
	refusal.Root = target.RootURI()
	// As a document of its own, a patch that was aimed by the active tab must name its file.
	if rel, inRoot := workspace.Within(target.Root.Dir(), target.Root.Abs(file)); inRoot && file != "" && !namesFile(*args.Patch) {
		for _, header := range []string{rel, "*** Update File: " + rel} {
			if named := header + "\n" + *args.Patch; namesFile(named) {
				refusal.Patch = named
				break
			}
		}
	}
	s.client.send(refusal)
}

// patchTarget returns the files for a patch that comes with a URI, and the file for its hunks that name none.
func patchTarget(snap *session.Snapshot, key uri.URI, src string) (target *session.Overlay, defaultFile string) {
	root := snap.WorkspaceRootFor(key)
	if root != snap.RootFor(key) {
		// The tab is outside the workspace. It is meant only by a patch that names no file at all.
		if namesFile(src) {
			return snap.Overlay(root), ""
		}
		root = snap.RootFor(key)
	}
	if doc := snap.Documents[key]; doc != nil {
		v := &session.View{Snapshot: snap, Document: doc, Location: snap.LocationOf(doc)}
		if v.Location.IsPatch {
			return patchdoc.Target(v), ""
		}
		if v.Location.Root != nil {
			return v.Overlay(), v.Location.Path
		}
	}
	target = snap.Overlay(root)
	if !key.IsFile() || target.Root.Dir() == "" {
		return target, ""
	}
	path := workspace.RealPath(key.FsPath())
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return target, ""
	}
	return target, path
}

// namesFile reports whether a hunk of a patch says which file it is for.
func namesFile(src string) bool {
	hunks, _ := patch.Check(src, func(string) (string, error) { return "", fs.ErrNotExist }, patch.Options{}) // a patch that cannot be read names none
	return slices.ContainsFunc(hunks, func(h patch.Hunk) bool { return h.File != "" })
}

// proposePatch proposes a patch. defaultFile is for hunks that name no file, and may be empty.
func (s *server) proposePatch(ctx context.Context, target *session.Overlay, src, defaultFile string) (*session.Proposal, error) {
	s.session.Recover(target.Root)
	edit, err := target.App().PreparePatch(ctx, src, app.PatchOptions{Options: patch.Options{File: defaultFile}})
	if err != nil {
		return nil, err
	}
	edit.Command = action.JournalCommand + " patch"
	p := target.Propose(edit)
	p.Title = "Patch " + edit.Where()
	p.Summary = app.NewOutcome(edit, nil, false).Message
	p.Notices = slices.Concat(edit.Warnings, s.permissionWarnings(p))
	return p, nil
}

// permissionWarnings tells of the file modes that a patch sets, which LSP has no way to say.
func (s *server) permissionWarnings(p *session.Proposal) (warnings []string) {
	if s.client.can.review && !p.TouchesOpenDocument() {
		return nil // the server writes these files itself
	}
	for _, change := range p.Edit.Changes {
		isPlainNewFile := change.Created && change.Mode&0o111 == 0
		if change.Mode != 0 && !isPlainNewFile {
			warnings = append(warnings, fmt.Sprintf("an editor cannot set permissions: run chmod %o on %s", change.Mode.Perm(), change.Path))
		}
	}
	return warnings
}
