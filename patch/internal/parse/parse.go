// Package parse finds the patches in an answer and reads them into sections and hunks.
//
// One pass accounts for every line. A line that opens a block of some format hands over to
// that format's reader, which takes the block's own indent off every line. Any other line
// must pass as prose (remains.go): one that looks like part of an edit refuses the whole
// answer, since passing over it would apply half of a patch. Prose is kept until the next
// block, because it may name that block's file (name.go).
package parse

import (
	"io/fs"
	"slices"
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
	// OldHash and NewHash are the starts of git's hashes of the file, from an index line.
	OldHash, NewHash string
	Hunks            []*hunk.Hunk
	// Fallback is a second reading of a block, for when its lines as written match nothing.
	Fallback *hunk.Hunk
	// IsHeadless says that the section has no header, so that its hunks may go on with those before.
	IsHeadless bool

	// prefixes are the folders that a diff's two names start with, where those are not a and b.
	prefixes [2]string
	// hasFolder says that a cd has put a folder before its paths already.
	hasFolder bool
}

// An Answer is what was read from a text.
type Answer struct {
	Sections []*Section
	// Warnings name the commands beside the patch, which are not run.
	Warnings []string
	Listings []Listing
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
	// tail is filled in by the reader of that block, and command is the one that it is given to.
	tail    tail
	command *command

	// fences are open: a Markdown fence, a here-document, or the one in the other.
	fences      []fence
	gap         gap
	shell       shell
	inReasoning bool
	// openTags holds the names of the XML tags that prose has opened.
	openTags map[string]bool

	sections []*Section
	warnings []string
	listings []Listing
	spans    []Span
}

func newParser(src string) *parser {
	p := &parser{size: len(src), openTags: map[string]bool{}, rows: make([]row, 0, strings.Count(src, "\n")+1)}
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
func Patch(src string) (Answer, *refusal.Error) {
	p := newParser(src)
	err := p.skipReasoning()
	for err == nil && p.more() {
		err = p.step()
	}
	if err == nil {
		err = p.finish()
	}
	switch {
	case err != nil:
		return Answer{}, err
	case len(p.sections) > 0:
		settlePrefixes(p.sections)
		return Answer{p.sections, p.warnings, p.listings}, nil
	case hunk.IsBlank(src):
		return Answer{}, syntaxError(0, "the patch is empty")
	case text.IsBinary(src):
		return Answer{}, refusal.New(refusal.Encoding, 1, "the patch holds NUL bytes: save it as UTF-8, or as UTF-16 with a byte order mark")
	}
	return Answer{}, syntaxError(0, "no patch found: expected *** Begin Patch, @@ markers, a unified diff, <<<<<<< SEARCH or a compact block")
}

// readLeniently reads all of src, and goes on past the parts that do not parse.
func readLeniently(src string) *parser {
	p := newParser(src)
	_ = p.skipReasoning() // reasoning that never ends leaves nothing to read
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
	err := p.readBlock(read)
	p.extendSpan(p.at)
	p.endBlock(format)
	return err
}

// readBlock runs a reader, and applies to its sections what the command around them says.
func (p *parser) readBlock(read func() *refusal.Error) *refusal.Error {
	row, first := p.at, len(p.sections)
	p.command = p.commandOfBlock()
	switch err := read(); {
	case err != nil:
		return err
	case p.inReasoning:
		return syntaxError(row, "this block stands between reasoning tags in the middle of the answer, so it may be only a draft: move it out of them, or leave it out")
	case p.command == nil:
		p.noteTitle(p.sections[first:])
		return nil
	case p.command.problem != "":
		return syntaxError(row, "this patch is given to a command, and %s", p.command.problem)
	}
	for _, r := range p.rows[row:p.at] {
		if slices.ContainsFunc(p.command.escapes, func(escape string) bool { return strings.Contains(r.text, escape) }) {
			return syntaxError(row, "this patch is given to a command, and it is unclear whether its backslashes are for the shell or for the file: send the patch alone, or in <<'EOF'")
		}
	}
	for _, s := range p.sections[first:] {
		s.moveInto(p.command.dir)
	}
	return nil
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

// addHeadless adds a section for hunks with no header, whose file the text above must name.
// They can go on only with a section of their own format that takes hunks.
func (p *parser) addHeadless(format string) (*Section, *refusal.Error) {
	name, _, err := p.nameAbove()
	last := len(p.sections) - 1
	name.Inherits = name.Inherits && last >= 0 && p.sections[last].Format == format && p.sections[last].Action == Update
	s := p.addSection(format, name)
	s.IsHeadless = true
	return s, err
}

// syntaxError refuses the row of that index.
func syntaxError(row int, format string, args ...any) *refusal.Error {
	return refusal.New(refusal.Syntax, row+1, format, args...)
}

// cutOff refuses a block that opens at a row and lacks its closer.
func cutOff(row int, what, closer string) *refusal.Error {
	return syntaxError(row, "%s never ends, so the answer may be cut off: send all of it, closed by %s", what, closer)
}
