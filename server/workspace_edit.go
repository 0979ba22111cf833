package server

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// errEditorCannot is wrapped by the error for a change that the client could
// not make faithfully, although a write to the disk could.
var errEditorCannot = errors.New("the editor cannot make this change")

// workspaceEdit turns a proposal into one edit. Clients stop at the first step
// that fails and keep the earlier ones, so every file is checked here.
func (c *client) workspaceEdit(p *session.Proposal) (*protocol.WorkspaceEdit, error) {
	if link := p.Edit.RestoredSymlink(); link != "" {
		return nil, fmt.Errorf("%w: it cannot restore the symlink %s", errEditorCannot, link)
	}
	var edits, deletions, moves, creations []protocol.DocumentChange
	for _, change := range p.Edit.Changes {
		if err := c.checkChange(p, change); err != nil {
			return nil, err
		}
		target := p.Overlay.URIOf(session.OldPath(change))
		switch {
		case change.Deleted:
			deletions = append(deletions, &protocol.DeleteFile{Kind: "delete", URI: target})
		case change.Created:
			creations = append(creations, &protocol.CreateFile{Kind: "create", URI: target})
			if change.After != "" {
				creations = append(creations, c.fillEdit(target, p.Overlay.Leftover(change.Path), change.After))
			}
		case change.Before != change.After:
			// A file is edited under its old name, to which its version belongs.
			edits = append(edits, c.changeEdit(target, p.DocumentOf(change), change))
		}
		if change.MovedFrom != "" {
			moves = append(moves, &protocol.RenameFile{Kind: "rename", OldURI: target, NewURI: p.Overlay.URIOf(change.Path)})
		}
	}
	if !c.can.versionedEdits {
		return unversioned(edits), nil
	}
	return &protocol.WorkspaceEdit{DocumentChanges: slices.Concat(edits, deletions, moves, creations)}, nil
}

// checkChange returns an error if the client cannot be trusted to make one of a proposal's changes.
func (c *client) checkChange(p *session.Proposal, change patch.Change) error {
	path := session.OldPath(change)
	doc := p.DocumentOf(change)
	operation := fileOperation(change)
	movesAway := func(other patch.Change) bool { return other.MovedFrom == change.Path }
	switch {
	case doc != nil && doc.OutOfSync:
		return fmt.Errorf("a change to %s was missed: close the file and open it again", path)
	case operation != "" && !slices.Contains(c.can.fileOperations, operation):
		return fmt.Errorf("%w: it does not %s files for a server", errEditorCannot, operation)
	case change.MovedFrom != "" && slices.ContainsFunc(p.Edit.Changes, movesAway):
		return fmt.Errorf("%w: %s moves onto a file that moves too", errEditorCannot, path)
	case change.Created && isObstructed(p.Overlay.Root.Abs(path)):
		return fmt.Errorf("%w: %s takes the place of a folder, a symlink or a file above it", errEditorCannot, path)
	case (change.Created || change.MovedFrom != "") && isTakenInOtherCase(p.Overlay.Root.Abs(change.Path)):
		return fmt.Errorf("%w: only the case of the name %s changes", errEditorCannot, change.Path)
	case doc != nil || change.Deleted || change.Before == change.After:
		return nil
	case !utf8.ValidString(change.Before) || !utf8.ValidString(change.After):
		// An editor has to guess the encoding, and saving a wrong guess destroys text.
		return fmt.Errorf("%w: %s is not UTF-8, and is not open", errEditorCannot, path)
	case strings.Count(change.Before, "\r") != strings.Count(change.Before, "\r\n"):
		return fmt.Errorf("%w: editors differ on whether the lone CR in %s ends a line", errEditorCannot, path)
	case hasMixedLineEnds(change.Before) && !c.can.review: // our plugins keep them, or refuse
		return fmt.Errorf("%w: %s has both kinds of line end, which an editor makes uniform", errEditorCannot, path)
	}
	return nil
}

func hasMixedLineEnds(src string) bool {
	windows := strings.Count(src, "\r\n")
	return 0 < windows && windows < strings.Count(src, "\n")
}

// isObstructed reports whether a folder, a symlink or a file above it is in the way of a new file.
// The same edit may delete that, but editors check each new file against the disk as it was.
func isObstructed(abs string) bool {
	if mode, err := system.ModeOf(abs); err == nil {
		return !mode.IsRegular()
	}
	// The error does not tell, since Windows has the same one for a missing folder as for a file in its place.
	for dir := filepath.Dir(abs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil {
			return !info.IsDir()
		}
	}
	return false
}

// isTakenInOtherCase reports whether the disk finds a file at abs whose name is in another letter case.
// Editors differ on a move to such a name: Neovim skips it, since the file seems to be there already.
func isTakenInOtherCase(abs string) bool {
	return text.IsRespelling(filepath.Base(workspace.RealPath(abs)), filepath.Base(abs))
}

func fileOperation(change patch.Change) protocol.ResourceOperationKind {
	switch {
	case change.Created:
		return protocol.ResourceOperationKindCreate
	case change.Deleted:
		return protocol.ResourceOperationKindDelete
	case change.MovedFrom != "":
		return protocol.ResourceOperationKindRename
	}
	return ""
}

// fillEdit gives a new file its text. If the editor has kept a document of an earlier file
// there, it may or may not have emptied that. A range over the old text is right either way.
func (c *client) fillEdit(target uri.URI, leftover *session.Document, src string) *protocol.TextDocumentEdit {
	edits := c.textEdits(text.NewMapper(""), src)
	if leftover != nil {
		edits[0].Range = c.ranges(leftover.Lines).between(0, len(leftover.Text()))
	}
	return documentEdit(target, nil, edits)
}

// changeEdit edits doc or, if that is nil, the file on disk.
func (c *client) changeEdit(target uri.URI, doc *session.Document, change patch.Change) *protocol.TextDocumentEdit {
	if doc != nil {
		return documentEdit(target, &doc.Version, c.textEdits(doc.Lines, change.After))
	}
	// The editor will take the BOM off when it loads the file, and put it back when it saves.
	before := strings.TrimPrefix(change.Before, text.BOM)
	after := strings.TrimPrefix(change.After, text.BOM)
	return documentEdit(target, nil, c.textEdits(text.NewMapper(before), after))
}

func documentEdit(target uri.URI, version *int32, edits []protocol.TextEdit) *protocol.TextDocumentEdit {
	edit := new(protocol.TextDocumentEdit)
	edit.TextDocument.URI = target
	edit.TextDocument.Version = version
	for i := range edits {
		edit.Edits = append(edit.Edits, &edits[i])
	}
	return edit
}

// unversioned puts edits of documents in the form that the oldest clients know.
func unversioned(edits []protocol.DocumentChange) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		edit := edit.(*protocol.TextDocumentEdit)
		for _, element := range edit.Edits {
			changes[edit.TextDocument.URI] = append(changes[edit.TextDocument.URI], *element.(*protocol.TextEdit))
		}
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}
