package server

import (
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// A changedFile is one file of an edit, as a message or a review lists it.
type changedFile struct {
	URI       uri.URI `json:"uri"`
	Path      string  `json:"path"`
	Action    string  `json:"action"`
	MovedFrom string  `json:"movedFrom,omitzero"`
	// Line is the first that differs, from 0.
	Line int `json:"line"`
}

func changedFiles(overlay *session.Overlay, changes []patch.Change) []changedFile {
	files := make([]changedFile, len(changes))
	for i, change := range changes {
		same, _ := text.Common(change.Before, change.After)
		files[i] = changedFile{
			URI:       overlay.URIOf(change.Path),
			Path:      change.Path,
			Action:    app.DescribeChange(change).Action,
			MovedFrom: change.MovedFrom,
			Line:      strings.Count(change.After[:same], "\n"),
		}
	}
	return files
}

// announce does what is due once a proposal's changes are made. journal is the ID of its run, or "".
func (s *server) announce(p *session.Proposal, journal string) {
	s.lastEdited.Store(p.Overlay.Root)
	s.overview.DiskChanged()
	if p.OpenAfter != "" {
		s.client.Open(p.Overlay.URIOf(p.OpenAfter))
	}
	// An edit in plain view needs no message, unless there is something to say about it.
	if p.Summary == "" && len(p.Notices) == 0 {
		return
	}
	m := newMessage(protocol.MessageTypeInfo, strings.Join(append([]string{p.Summary}, p.Notices...), "\n"))
	if p.Summary != "" {
		m.Files = changedFiles(p.Overlay, p.Edit.Changes)
	}
	if p.Summary != "" && len(p.Notices) > 0 {
		m.Type = protocol.MessageTypeWarning
		m.Message = fmt.Sprintf("%s, with %s.", strings.TrimSuffix(m.Message, "."), text.Count(len(p.Notices), "warning"))
	}
	if p.Edit.Reverts() == "" {
		m.Actions = undoButton(p.Overlay, journal)
	}
	s.client.send(m)
}

// undoButton returns the button that reverts a run, or none if the ID is empty.
func undoButton(overlay *session.Overlay, journal string) []protocol.Command {
	if journal == "" {
		return nil
	}
	return []protocol.Command{newCommand("Undo", commandRevert, revertArguments{URI: overlay.RootURI(), Journal: journal, Review: reviewAlways, SkipNothing: true})}
}
