package session

import (
	"sync"
	"sync/atomic"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

// A Document is one immutable version of a text that is open in the editor.
type Document struct {
	// Key is the URI in canonical form, by which documents are looked up.
	Key uri.URI
	// URI is the client's own spelling, to answer with.
	URI uri.URI
	// Version is the client's number for this text.
	Version int32
	// Lines holds the text, and maps between its offsets and lines.
	Lines *text.Mapper
	// OutOfSync says that a change could not be read, so the editor's real text is unknown.
	OutOfSync bool

	languageID string
	cache      *documentCache
}

// A documentCache is shared by all versions of a document, from its opening to its closing.
type documentCache struct {
	location atomic.Pointer[Location]
	// diagnosed is the text that diagnostics were last asked for.
	diagnosed atomic.Pointer[text.Mapper]
	// dependencies are the files that the document's patches were last checked against.
	dependencies atomic.Pointer[dependencies]
	linting      *linting
	fixes        fixHistory

	// mu lets one analysis run at a time, and guards the fields below.
	mu sync.Mutex
	// file is the latest analysis, from which the next one starts.
	file *scan.File
	// failure is set if the last analysis failed. The user has then been told why.
	failure failure
}

// A failure is why a text could not be analysed under some settings.
type failure struct {
	err      error
	lines    *text.Mapper
	settings *project.Settings
}

// NewDocument returns a document that the client has just opened.
func NewDocument(spelled, languageID string, version int32, src string) *Document {
	return &Document{
		Key:        Canonical(spelled),
		URI:        uri.URI(spelled),
		Version:    version,
		Lines:      text.NewMapper(src),
		languageID: languageID,
		cache:      &documentCache{linting: newLinting()},
	}
}

// Canonical returns the one spelling of a URI by which documents are looked up.
func Canonical(spelled string) uri.URI {
	key, err := uri.Parse(spelled)
	if err != nil {
		return uri.URI(spelled)
	}
	return key
}

// Text returns the document's text.
func (d *Document) Text() string { return d.Lines.Text() }

// Name returns what messages call the document.
func (d *Document) Name() string { return uri.Basename(d.Key) }

// WithVersion returns a copy with another version number.
func (d *Document) WithVersion(version int32) *Document {
	next := *d
	next.Version = version
	return &next
}

// WithEdit returns a copy with one edit made.
func (d *Document) WithEdit(edit text.Edit) *Document {
	next := *d
	next.Lines = d.Lines.Replace(edit)
	return &next
}

// WithText returns a copy with a whole new text. That also brings it back in sync.
func (d *Document) WithText(src string) *Document {
	next := *d
	next.Lines = text.NewMapper(src)
	next.OutOfSync = false
	return &next
}

// WithMissedChange returns a copy that is out of sync.
func (d *Document) WithMissedChange() *Document {
	next := *d
	next.OutOfSync = true
	return &next
}
