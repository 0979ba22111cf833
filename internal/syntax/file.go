// Package syntax turns source text into syntax trees, scopes and syntax errors.
//
// A file is cut into pieces that parse on their own: in Python, Go, JavaScript and TypeScript,
// top-level statements and the members of top-level classes. Each piece's tree is a flat Go slice.
// Python and shell have parsers in Go; a tree of tree-sitter's is copied and freed at once. So a walk makes no
// cgo call, nothing needs closing, a half-typed function cannot upset the parse of
// the next one, and an edit costs the parse of the piece that it touches.
//
// Tree-sitter's own incremental parse is not used because its error recovery depends
// on the edits that led to a text. Here a tree depends on the text alone.
//
// The package also holds the registry of languages: see [Language] and [FileType].
package syntax

import (
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fixpack/fixpack/internal/text"
)

// A Span is a range of bytes.
type Span struct {
	// Start is the offset of the first byte.
	Start int
	// End is the offset just past the last.
	End int
}

// A File is an immutable parsed text.
type File struct {
	// Language is the one that Text was parsed as.
	Language *Language
	// Text is the whole source.
	Text string
	// Parts cover Text in order. There is always one.
	Parts []Part

	scopesOnce sync.Once
	scopes     []Scope
	// named holds the scopes once they are known. Until then it holds any of an earlier text, whose paths may serve again.
	named atomic.Pointer[[]Scope]
}

// A Part is a piece at its place in a file. Offsets within the piece count from Offset.
type Part struct {
	// Piece may be shared with other files.
	*Piece
	// Offset is where in the file the piece begins.
	Offset int
}

// Parse parses src. If a File of the same text is still in use, Parse returns that one.
// Likewise it reuses any piece that a File in use has.
func Parse(lang *Language, src string) *File {
	if f := filesInUse.get(fileKey{lang, len(src)}); f != nil && f.Text == src {
		return f
	}
	return newFile(lang, src, parseParts(lang, src, lang.cutAll(src), sharedPiece))
}

// ParseOnce is like [Parse] for a text that will not be edited, such as a file of a scan. It
// is quicker because it shares no piece with other files. [Parse] still finds the File itself.
func ParseOnce(lang *Language, src string) *File {
	return newFile(lang, src, parseForReading(lang, src, newPiece))
}

// ParseOutline is like [Parse] for a caller that needs only scopes, comments and strings, such as an index.
// It is quicker because it leaves out any parse that serves only to find errors, and so it shares nothing that it parses.
func ParseOutline(lang *Language, src string) *File {
	if f := filesInUse.get(fileKey{lang, len(src)}); f != nil && f.Text == src {
		return f
	}
	return &File{Language: lang, Text: src, Parts: parseForReading(lang, src, outlinePiece)}
}

// parseForReading returns the parts of a text that will not be edited. Where pieces serve speed alone, valid code
// means the same without them, and one parse is a little quicker than many. Code in which a parser finds an error is cut
// as always, since the cuts decide how it recovers. That includes valid code that is too new for the grammar,
// which queries see with no rewrite. A long text is cut too, since the cuts bound the parser's memory.
func parseForReading(lang *Language, src string, parse func(*Language, string, cut) *Piece) []Part {
	const short = 256 << 10
	if lang.PiecesStandAlone || len(src) > short || mentionsFlow(src) {
		return parseParts(lang, src, lang.cutAll(src), parse)
	}
	whole := parseParts(lang, src, []cut{{end: len(src)}}, parse)
	if !whole[0].isBroken() && !whole[0].troublesGrammar {
		return whole
	}
	if cuts := lang.cutAll(src); len(cuts) > 1 {
		return parseParts(lang, src, cuts, parse)
	}
	return whole
}

// ParseWhole parses src as one piece, which costs a parse of all of it. For valid code the
// scopes, comments and strings are those of [Parse]. The result must not be updated.
func ParseWhole(lang *Language, src string) *File {
	return &File{Language: lang, Text: src, Parts: parseParts(lang, src, []cut{{end: len(src)}}, sharedPiece)}
}

func newFile(lang *Language, src string, parts []Part) *File {
	f := &File{Language: lang, Text: src, Parts: parts}
	filesInUse.put(fileKey{lang, len(src)}, f)
	return f
}

// Update returns what Parse would for src, but scans only around the text that differs.
func (f *File) Update(src string) *File {
	prefix, suffix := text.Common(f.Text, src)
	shift := len(src) - len(f.Text)
	// Begin a piece early, because a piece's first line decides where the piece before it ends.
	first := max(0, f.PartAt(prefix)-1)
	from := cut{start: f.Parts[first].Offset, member: f.Parts[first].Member}
	// Stop where a piece begins in the unchanged suffix just as an old one did. The rest is the same.
	cuts, next := f.Language.cutUntil(src, from, func(next cut) bool {
		if next.start < len(src)-suffix {
			return false
		}
		old := f.PartAt(next.start - shift)
		return old > 0 && f.Parts[old].Offset == next.start-shift && f.Parts[old].Member == next.member
	})
	kept := len(f.Parts) // the first old part that comes after the new ones
	if next.start < len(src) {
		kept = f.PartAt(next.start - shift)
	}

	count := first + len(cuts) + len(f.Parts) - kept
	if count > maxPieces {
		return Parse(f.Language, src)
	}
	parts := make([]Part, 0, count)
	parts = append(parts, f.Parts[:first]...)
	parts = append(parts, parseParts(f.Language, src, cuts, sharedPiece)...)
	for _, part := range f.Parts[kept:] {
		parts = append(parts, Part{part.Piece, part.Offset + shift})
	}
	updated := newFile(f.Language, src, parts)
	updated.named.CompareAndSwap(nil, f.named.Load())
	return updated
}

// PartAt returns the index of the part that holds offset.
func (f *File) PartAt(offset int) int {
	return max(0, sort.Search(len(f.Parts), func(i int) bool { return f.Parts[i].Offset > offset })-1)
}

// Comments returns the spans of the file's comments, in order.
func (f *File) Comments() []Span { return f.spans(func(p *Piece) []Span { return p.Comments }) }

// Strings returns the spans of the file's outermost string literals, in order.
func (f *File) Strings() []Span { return f.spans(func(p *Piece) []Span { return p.Strings }) }

func (f *File) spans(of func(*Piece) []Span) []Span {
	var spans []Span
	for _, part := range f.Parts {
		for _, span := range of(part.Piece) {
			spans = append(spans, Span{part.Offset + span.Start, part.Offset + span.End})
		}
	}
	return spans
}

// Covers reports whether one of spans, which are in order and disjoint, holds offset.
func Covers(spans []Span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Start <= offset
}

// Docstrings returns the spans of the triple-quoted strings that begin a line, in a language
// where those are documentation. They are among [File.Strings] too.
func (f *File) Docstrings() (docstrings []Span) {
	if !f.Language.HasDocstrings {
		return nil
	}
	for _, span := range f.Strings() {
		before := strings.TrimRight(f.Text[:span.Start], " \t")
		beginsLine := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
		if beginsLine && strings.HasSuffix(f.Text[:span.End], `"""`) {
			docstrings = append(docstrings, span)
		}
	}
	return docstrings
}
