package server

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// errBeyondEditor is wrapped by the error for a change that the client could
// not make faithfully, although a write to the disk could.
var errBeyondEditor = errors.New("the editor cannot make this change")

// workspaceEdit turns a proposal into one edit. Clients stop at the first step
// that fails and keep the earlier ones, so every file is checked here.
func (s *server) workspaceEdit(p *proposal) (*protocol.WorkspaceEdit, error) {
	var edits, deletions, moves, creations []protocol.DocumentChange
	for _, change := range p.run.Changes {
		if err := s.client.canMake(p, change); err != nil {
			return nil, err
		}
		target := p.uriOf(origin(change))
		switch {
		case change.Deleted:
			deletions = append(deletions, &protocol.DeleteFile{Kind: "delete", URI: target})
		case change.Created:
			creations = append(creations, &protocol.CreateFile{Kind: "create", URI: target})
			if change.After != "" {
				creations = append(creations, documentEdit(target, nil, s.client.textEdits(text.NewMapper(""), change.After)))
			}
		case change.Before != change.After:
			// A file is edited under its old name, to which its version belongs.
			edits = append(edits, s.changeEdit(target, p.buffers[origin(change)], change))
		}
		if change.MovedFrom != "" {
			moves = append(moves, &protocol.RenameFile{Kind: "rename", OldURI: target, NewURI: p.uriOf(change.Path)})
		}
	}
	if !s.client.versionsEdits {
		return unversioned(edits), nil
	}
	return &protocol.WorkspaceEdit{DocumentChanges: slices.Concat(edits, deletions, moves, creations)}, nil
}

// origin returns the path that held a change's old text.
func origin(change patch.Change) string {
	if change.MovedFrom != "" {
		return change.MovedFrom
	}
	return change.Path
}

func (c *client) canMake(p *proposal, change patch.Change) error {
	path := origin(change)
	doc, operation := p.buffers[path], fileOperation(change)
	switch {
	case doc != nil && doc.lost:
		return fmt.Errorf("a change to %s was missed: close the file and open it again", path)
	case operation != "" && !slices.Contains(c.fileOperations, operation):
		return fmt.Errorf("%w: it does not %s files for a server", errBeyondEditor, operation)
	case change.MovedFrom != "" && slices.ContainsFunc(p.run.Changes, func(other patch.Change) bool { return other.MovedFrom == change.Path }):
		return fmt.Errorf("%w: %s moves onto a file that moves too", errBeyondEditor, path)
	case change.Created && p.takesPlaceOfOtherKind(path):
		return fmt.Errorf("%w: %s takes the place of a folder, a symlink or a file above it", errBeyondEditor, path)
	case doc != nil || change.Deleted || change.Before == change.After:
		return nil
	case !utf8.ValidString(change.Before) || !utf8.ValidString(change.After):
		// An editor has to guess the encoding, and saving a wrong guess destroys text.
		return fmt.Errorf("%w: %s is not UTF-8, and is not open", errBeyondEditor, path)
	case strings.Count(change.Before, "\r") != strings.Count(change.Before, "\r\n"):
		return fmt.Errorf("%w: editors differ on whether the lone CR in %s ends a line", errBeyondEditor, path)
	}
	return nil
}

// takesPlaceOfOtherKind reports whether something on disk stands in the way of a new file until
// the same edit deletes it. Editors check each new file against the disk as it was.
func (p *proposal) takesPlaceOfOtherKind(path string) bool {
	info, err := os.Lstat(p.abs(path))
	return errors.Is(err, syscall.ENOTDIR) || err == nil && !info.Mode().IsRegular()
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

// changeEdit edits doc or, if that is nil, the file on disk.
func (s *server) changeEdit(target uri.URI, doc *document, change patch.Change) *protocol.TextDocumentEdit {
	if doc != nil {
		return documentEdit(target, &doc.version, s.client.textEdits(doc.Mapper, change.After))
	}
	// The editor will take the BOM off when it loads the file, and put it back when it saves.
	before, after := strings.TrimPrefix(change.Before, text.BOM), strings.TrimPrefix(change.After, text.BOM)
	return documentEdit(target, nil, s.client.textEdits(text.NewMapper(before), after))
}

func documentEdit(target uri.URI, version *int32, edits []protocol.TextEdit) *protocol.TextDocumentEdit {
	edit := new(protocol.TextDocumentEdit)
	edit.TextDocument.URI, edit.TextDocument.Version = target, version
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
