package server

import (
	"encoding/json"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/server/internal/session"
	"github.com/fixpack/fixpack/server/internal/wire"
)

// didOpenParams stands in for the protocol package's type, which respells the URI.
type didOpenParams struct {
	TextDocument struct {
		URI        string `json:"uri"`
		LanguageID string `json:"languageId"`
		Version    int32  `json:"version"`
		Text       string `json:"text"`
	} `json:"textDocument"`
}

func (s *server) didOpen(params *didOpenParams) error {
	item := params.TextDocument
	doc := session.NewDocument(item.URI, item.LanguageID, item.Version, item.Text)
	s.session.SetDocument(doc)
	s.publisher.publish(doc.Key)
	s.session.ObserveDocument(doc)
	return nil
}

type didChangeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	ContentChanges []contentChange                          `json:"contentChanges"`
}

// A contentChange stands in for the protocol package's union, which reads a
// change with a bad range as the document's whole new text.
type contentChange struct {
	Range *protocol.Range `json:"range"`
	Text  *string         `json:"text"`
}

func (s *server) didChange(params *didChangeParams) error {
	key := params.TextDocument.URI
	doc := s.session.Snapshot().Documents[key]
	if doc == nil {
		return fmt.Errorf("%s is not open", key)
	}
	doc = doc.WithVersion(params.TextDocument.Version)
	// An edit that waits for this change must not go out before the snapshot has it.
	defer s.session.PauseEdits()()
	for _, change := range params.ContentChanges {
		var err error
		doc, err = change.applyTo(doc, s.client)
		if err != nil {
			s.markOutOfSync(key, err)
			return err
		}
		// Each step is looked at, as Neovim sends an edit and the typing after it in one notification.
		s.session.ObserveDocument(doc)
	}
	s.session.SetDocument(doc)
	s.publisher.publish(key)
	return nil
}

func (change contentChange) applyTo(doc *session.Document, c *client) (*session.Document, error) {
	if change.Text == nil {
		return nil, errors.New("it has no text")
	}
	if change.Range == nil {
		return doc.WithText(*change.Text), nil
	}
	start := c.offsetAt(doc.Lines, change.Range.Start)
	end := c.offsetAt(doc.Lines, change.Range.End)
	if start > end {
		return nil, errors.New("its range ends before it starts")
	}
	return doc.WithEdit(text.Edit{Start: start, End: end, New: *change.Text}), nil
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) error {
	s.session.Saved(params.TextDocument.URI)
	s.filesChanged(params.TextDocument.URI)
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	s.session.CloseDocument(params.TextDocument.URI)
	s.publisher.publish(params.TextDocument.URI)
	return nil
}

// onDroppedMessage is told of each message that could not be framed or parsed.
func (s *server) onDroppedMessage(message wire.Dropped) {
	s.log.Warn("skipped a message: " + message.Reason.Error())
	if message.Method == protocol.MethodTextDocumentDidChange && s.phase == serving {
		s.markOutOfSync(session.Canonical(message.URI), message.Reason)
	}
}

// onInvalidNotification is told of each notification whose parameters are not valid.
func (s *server) onInvalidNotification(method string, params []byte, reason error) {
	var about struct{ TextDocument struct{ URI string } }
	if method == protocol.MethodTextDocumentDidChange && json.Unmarshal(params, &about) == nil {
		s.markOutOfSync(session.Canonical(about.TextDocument.URI), reason)
	}
}

// markOutOfSync stops all work on a document that has missed a change, since any
// edit of ours would land in the wrong place.
func (s *server) markOutOfSync(key uri.URI, reason error) {
	doc := s.session.Snapshot().Documents[key]
	if doc == nil || doc.OutOfSync {
		return
	}
	s.session.SetDocument(doc.WithMissedChange())
	s.publisher.publish(key)
	s.client.Warn("a change to %s could not be read (%v). Close the file and open it again.", doc.Name(), reason)
}
