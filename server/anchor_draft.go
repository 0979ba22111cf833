package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/patch"
)

const doDraftPatch = "draft-patch"

// draftOffer turns the offer into a command for a client that cannot create files. The server then writes the draft itself.
func (s *server) draftOffer(v *view, o offer) (offer, bool) {
	if v.root.Root() == nil {
		return o, false
	}
	if slices.Contains(s.client.fileOperations, protocol.ResourceOperationKindCreate) {
		return o, true
	}
	o.intent.Version = v.version
	_, creation, err := v.draft(o.intent)
	o.intent, o.command = nil, command(o.title, commandApplyPatch, applyPatchArguments{Patch: &creation, URI: v.key})
	return o, err == nil
}

// draft returns the name of a new file at the root, and the patch that creates it with a draft inside.
func (v *view) draft(in *intent) (path, creation string, err error) {
	to, err := v.findDelivery(in)
	if err != nil {
		return "", "", err
	}
	content, ok := to.note.Draft(to.path, to.src, to.anchor)
	if !ok {
		return "", "", to.errNoPlace()
	}
	// A marker's name may hold anything but a space.
	if path, err = v.desk().unusedName(strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(strings.ToLower(to.anchor.Name))); err != nil {
		return "", "", err
	}
	creation, err = patch.Write(patch.V4A, patch.Change{Path: path, After: content, Created: true})
	return path, creation, err
}

func (d *desk) unusedName(stem string) (string, error) {
	for n, path := 2, stem+".v4a"; ; n, path = n+1, fmt.Sprintf("%s-%d.v4a", stem, n) {
		if _, err := d.read(path); errors.Is(err, fs.ErrNotExist) {
			return path, nil
		} else if err != nil {
			return "", err
		}
	}
}

// draftPatch proposes the new file, which is shown once it is there.
func (s *server) draftPatch(ctx context.Context, v *view, in *intent) (*proposal, error) {
	path, creation, err := v.draft(in)
	if err != nil {
		return nil, err
	}
	d := v.desk()
	result, err := d.PreparePatch(ctx, creation, d.patchOptions(""))
	if err != nil {
		return nil, err
	}
	p, err := d.propose(result.Changes...)
	if err == nil && s.client.showsDocuments {
		p.landed = func(context.Context) error {
			s.ask(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: d.uriOf(path), TakeFocus: new(true)})
			return nil
		}
	}
	return p, err
}
