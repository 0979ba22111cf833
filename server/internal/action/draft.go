package action

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// DraftFile works out a request to draft a patch from a note. It returns the name of a
// new file in the root, and a patch that creates that file with the draft inside.
func DraftFile(v *session.View, req Request) (path, creation string, err error) {
	move, err := findNoteMove(v, req)
	if err != nil {
		return "", "", err
	}
	draft, ok := move.note.Draft(move.path, move.src, move.anchor)
	if !ok {
		return "", "", move.errCannotStand()
	}
	// A marker's name may hold anything but a space.
	stem := strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(strings.ToLower(move.anchor.Name))
	path, err = unusedName(v.Overlay().App(), stem)
	if err != nil {
		return "", "", err
	}
	creation, err = patch.Write(patch.V4A, patch.Change{Path: path, After: draft, Created: true})
	return path, creation, err
}

// unusedName returns the first of stem.v4a, stem-2.v4a and so on that is no file yet.
func unusedName(a *app.App, stem string) (string, error) {
	path := stem + ".v4a"
	for n := 2; ; n++ {
		_, err := a.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil
		}
		if err != nil {
			return "", err
		}
		path = fmt.Sprintf("%s-%d.v4a", stem, n)
	}
}

// buildDraft proposes the new file, which is opened once it is there.
func buildDraft(ctx context.Context, v *session.View, req Request) (*session.Proposal, error) {
	path, creation, err := DraftFile(v, req)
	if err != nil {
		return nil, err
	}
	overlay := v.Overlay()
	edit, err := overlay.App().PreparePatch(ctx, creation, app.PatchOptions{})
	if err != nil {
		return nil, err
	}
	edit.Command = "" // so that the journal calls it a draft, and not a patch
	p := overlay.Propose(edit)
	p.OpenAfter = path
	return p, nil
}
