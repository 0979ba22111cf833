// Package parse finds the patches in a text and reads them into sections and hunks.
//
// One pass walks the text. Prose and fences are passed over; a line that opens a block
// of some format hands over to that format's reader, which takes the block's own indent
// off every line. Whatever might be the remains of a block is refused, never passed
// over, since that would apply half of a patch.
package parse

import (
	"io/fs"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// The formats, by their public names.
const (
	V4A           = "v4a"
	Compact       = "compact"
	SearchReplace = "search-replace"
	Unified       = "unified"
)

// An Action is what a section does to its file.
type Action int

// The actions. The hunks of a Create apply to an empty text, and those of a Delete must leave one.
const (
	Update Action = iota
	Create
	Delete
)

// A Section is the part of a patch that concerns one file.
type Section struct {
	Format    string
	PatchLine int
	Action    Action
	Name
	// MoveTo is the file's new path. With Copy, the old file stays.
	MoveTo string
	Copy   bool
	Mode   fs.FileMode
	Hunks  []*hunk.Hunk
}

// A Name is what a patch says about the path of a file. It may say nothing.
type Name struct {
	// Guesses come first, but only one that names an existing file counts.
	Guesses []string
	Path    string
	// Mentions are paths in the prose above, for when nothing else names a file.
	Mentions []string
	// Introduced says that the prose ends on its last mention, and MayBeNew that
	// the one guess has the look of a path even if there is no such file.
	Introduced, MayBeNew bool
}

// A Span is the bytes of one patch in a text, and the line, from 1, where they begin.
type Span struct {
	Start, End, Line int
	Format           string
}

// A row is a line of the text.
type row struct {
	text   string
	crlf   bool
	offset int
}

type parser struct {
	rows []row
	at   int // the next row
	size int
	// indent is that of the block being read.
	indent string
	prose
	sections []*Section
	spans    []Span
}

func newParser(src string) *parser {
	p := &parser{size: len(src), rows: make([]row, 0, strings.Count(src, "\n")+1)}
	body := strings.TrimPrefix(src, text.BOM)
	if !strings.Contains(body, "\n") {
		body = strings.ReplaceAll(body, "\r", "\n")
	}
	offset := len(src) - len(body)
	// As in diff tools, a lone CR ends no row: it belongs to the file that is patched.
	for line := range strings.Lines(body) {
		content, crlf := strings.CutSuffix(strings.TrimSuffix(line, "\n"), "\r")
		p.rows = append(p.rows, row{content, crlf, offset})
		offset += len(line)
	}
	return p
}

// Patch returns the sections of all the blocks in src, in order.
func Patch(src string) ([]*Section, *refusal.Error) {
	p := newParser(src)
	for p.more() {
		if err := p.step(); err != nil {
			return nil, err
		}
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	switch {
	case len(p.sections) > 0:
		return p.sections, nil
	case hunk.IsBlank(src):
		return nil, syntaxError(0, "the patch is empty")
	}
	return nil, syntaxError(0, "no patch found: expected *** Begin Patch, @@ markers, a unified diff, <<<<<<< SEARCH or a compact block")
}

// readLeniently reads all of src, and goes on past the parts that do not parse.
func readLeniently(src string) *parser {
	p := newParser(src)
	for p.more() {
		if from := p.at; p.step() != nil {
			p.skipBroken(from)
		}
	}
	return p
}

// Spans returns where the patches of a document lie. A fence and all in it is one patch.
func Spans(src string) []Span {
	p := readLeniently(src)
	if len(p.fences) > 0 && p.fences[0].holdsPatch {
		p.extendSpan(len(p.rows))
	}
	return p.spans
}

// step reads one block, or one line of prose.
func (p *parser) step() *refusal.Error {
	p.indent = text.Indent(p.rows[p.at].text)
	format, read := p.reader()
	if read == nil {
		return p.readProse()
	}
	p.beginSpan(format)
	err := read()
	p.extendSpan(p.at)
	p.endBlock(format)
	return err
}

// reader returns the reader of the block that opens at the next row, if one does.
func (p *parser) reader() (format string, read func() *refusal.Error) {
	switch line := p.line(); {
	case p.opensEnvelope():
		return V4A, p.readEnvelope
	case isFileHeader(line):
		return V4A, p.readBareSection
	case p.opensDiff():
		return Unified, p.readDiff
	case isMarker(line) && p.continuesDiff():
		return Unified, p.readMoreDiff
	case isMarker(line):
		return V4A, p.readMoreBare
	case hunk.Search.Length(line) > 0:
		return SearchReplace, p.readSearchReplace
	case p.opensCompact():
		return Compact, p.readCompact
	}
	return "", nil
}

func (p *parser) more() bool { return p.at < len(p.rows) }

// line returns the next row, less the block's indent.
func (p *parser) line() string { return p.lineAt(p.at) }

func (p *parser) lineAt(i int) string {
	if i >= len(p.rows) {
		return ""
	}
	line, ok := strings.CutPrefix(p.rows[i].text, p.indent)
	if !ok {
		return line[len(text.Indent(line)):]
	}
	return line
}

func (p *parser) offset(i int) int {
	if i >= len(p.rows) {
		return p.size
	}
	return p.rows[i].offset
}

func (p *parser) addSection(format string, name Name) *Section {
	s := &Section{Format: format, PatchLine: p.at + 1, Name: name}
	p.sections = append(p.sections, s)
	return s
}

// lastSection returns the latest section if it has that format and takes hunks.
func (p *parser) lastSection(format string) *Section {
	if n := len(p.sections) - 1; n >= 0 && p.sections[n].Format == format && p.sections[n].Action == Update {
		return p.sections[n]
	}
	return nil
}

// syntaxError refuses the row of that index.
func syntaxError(row int, format string, args ...any) *refusal.Error {
	return refusal.New(refusal.Syntax, row+1, format, args...)
}

// cutOff refuses a block that opens at a row and lacks its closer.
func cutOff(row int, what, closer string) *refusal.Error {
	return syntaxError(row, "%s never ends, so the answer may be cut off: send all of it, closed by %s", what, closer)
}
