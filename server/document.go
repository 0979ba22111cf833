package server

import (
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/text"
)

// A document is one immutable version of a text that is open in the editor.
type document struct {
	*buffer
	*text.Mapper
	version int32
	// lost says that a change could not be read, so the editor's text is unknown.
	lost bool
}

// A buffer is what the versions of a document share, from its opening to its closing.
type buffer struct {
	// key is the URI in canonical form, to compare; uri is the client's own spelling, to answer with.
	key, uri   uri.URI
	languageID string
	encoding   text.Encoding
	memo       memo
}

// offsetAt returns the byte offset of a position.
func (d *document) offsetAt(p protocol.Position) int {
	return d.Offset(int(p.Line), int(p.Character), d.encoding)
}

// rangeOf returns the range between two byte offsets.
func (d *document) rangeOf(start, end int) protocol.Range {
	return rangeBy(d.Cursor(d.encoding), start, end)
}

// rangeBy is rangeOf for many ranges in order, which may all lie on one long line.
func rangeBy(cursor *text.Cursor, start, end int) protocol.Range {
	position := func(offset int) protocol.Position {
		line, column := cursor.Position(offset)
		return protocol.Position{Line: uint32(line), Character: uint32(column)}
	}
	return protocol.Range{Start: position(start), End: position(end)}
}

// A contentChange stands in for the protocol package's union, which reads a
// change with a bad range as the document's whole new text.
type contentChange struct {
	Range *protocol.Range `json:"range"`
	Text  *string         `json:"text"`
}

// changed returns the document after one change.
func (d *document) changed(change contentChange) (*document, error) {
	next := *d
	switch {
	case change.Text == nil:
		return nil, errors.New("it has no text")
	case change.Range == nil:
		next.Mapper, next.lost = text.NewMapper(*change.Text), false
	default:
		start, end := d.offsetAt(change.Range.Start), d.offsetAt(change.Range.End)
		if start > end {
			return nil, errors.New("its range ends before it starts")
		}
		next.Mapper = d.Replace(text.Edit{Start: start, End: end, New: *change.Text})
	}
	return &next, nil
}

// name is what messages call the document.
func (b *buffer) name() string { return uri.Basename(b.key) }

// canonical returns the one spelling of a URI by which documents are looked up.
func canonical(spelled string) uri.URI {
	key, err := uri.Parse(spelled)
	if err != nil {
		return uri.URI(spelled)
	}
	return key
}
